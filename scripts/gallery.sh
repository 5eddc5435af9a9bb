#!/usr/bin/env bash
# Draws the README's gallery from the demos: scripts/gallery.sh [FOLDER]
# CORPUSCLE names a program to use in place of ./run. The pocket is drawn if CORPUSCLE_3SN6 names
# the mmCIF file of that PDB entry.
set -euo pipefail
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/..
folder=${1:-$root/docs/images}
protein=(builtin:demo/lysozyme.prmtop.gz builtin:demo/lysozyme.xtc)

draw() { # NAME ARGUMENT... where each KEY=VALUE is set
  local name=$1 word words=()
  shift
  for word in "$@"; do
    if [[ $word == *=* ]]; then words+=(--set "$word"); else words+=("$word"); fi
  done
  "${CORPUSCLE:-$root/run}" render "${words[@]}" --size 720x540 -o "$folder/gallery-$name.png"
}

draw cartoon "${protein[@]}" --layer cartoon layers.0.colour_by=structure view.look=outlined camera.rotation=-68,-5,124
draw veiled "${protein[@]}" --layer surface --layer cartoon layers.0.opacity=0.2 layers.0.colour_by=single \
  layers.0.resolution=0.6 layers.1.colour_by=resid view.legends=none view.look=paper camera.rotation=-68,-5,124
draw ils demo:ils layers.ils.average=all view.look=studio view.text_size=30
draw galaxies demo:galaxies --frame 330 view.legends=none
draw tissue demo:sorting --frame 150 view.legends=none
draw droplet demo:droplet --frame 2000 view.look=paper
draw excluded "${protein[@]}" --layer excluded_surface layers.0.colour_by=residue layers.0.spacing=0.3 view.look=studio
draw polyhedra demo:crystal --frame 250 --layer polyhedra sources.0.atoms=2048 layers.0.visible=false layers.1.visible=false view.look=paper
if [[ -n ${CORPUSCLE_3SN6:-} ]]; then draw pocket "$CORPUSCLE_3SN6" --binding-site auto view.text_size=32; fi
