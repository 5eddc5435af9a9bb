#!/usr/bin/env bash
# Draws the README's animation, which is three demos side by side: scripts/overview.sh [FILE]
# CORPUSCLE names a program to use in place of ./run.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
# shellcheck source=scripts/build.sh
. "$root/scripts/build.sh"
ensure_ffmpeg
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

film() { # DEMO FRAMES
  "${CORPUSCLE:-$root/run}" render "demo:$1" --frames "$2" --size 280x240 --set view.legends=none \
    --set output.frame_rate=12 -o "$scratch/$1.mp4"
}

film protein 0:40
film galaxies 0:480:12
film sorting 0:160:4
ffmpeg -loglevel error -y -i "$scratch/protein.mp4" -i "$scratch/galaxies.mp4" -i "$scratch/sorting.mp4" \
  -filter_complex 'hstack=3,split[a][b];[a]palettegen=128[p];[b][p]paletteuse=dither=none' \
  "${1:-$root/docs/images/overview.gif}"
