# Mesa's llvmpipe, for machines without an OpenGL driver. ./run installs it into .env/mesa.
name: corpuscle-software-opengl
channels:
  - conda-forge
dependencies:
  - mesalib=26
