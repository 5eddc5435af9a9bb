# Encodes movies. ./run installs it into .env/ffmpeg, unless the PATH has an ffmpeg with x264.
name: corpuscle-ffmpeg
channels:
  - conda-forge
dependencies:
  - ffmpeg=*=gpl*
