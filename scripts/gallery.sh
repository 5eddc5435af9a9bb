#!/usr/bin/env bash
# Draws the README's gallery and the pictures of docs/recipes: scripts/gallery.sh [FOLDER]
# CORPUSCLE names a program to use in place of ./run, and PYTHON a Python that has Matplotlib.
# The pocket is drawn if CORPUSCLE_3SN6 names the mmCIF file of that PDB entry, and the membrane if
# CORPUSCLE_BILAYER names martini_dppc_chol_bilayer.gro of MDAnalysisTests.
set -euo pipefail
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/..
folder=${1:-$root/docs/images}
protein=(builtin:demo/lysozyme.prmtop.gz builtin:demo/lysozyme.xtc)
python=${PYTHON:-python3}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

corpuscle() { "${CORPUSCLE:-$root/run}" "$@"; }

render() { # FILE ARGUMENT... where each KEY=VALUE is set
  local file=$1 word words=()
  shift
  for word in "$@"; do
    if [[ $word == *=* ]]; then words+=(--set "$word"); else words+=("$word"); fi
  done
  corpuscle render "${words[@]}" --size 720x540 -o "$file"
}

draw() { render "$folder/gallery-$1.png" "${@:2}"; }

recipe() { # NAME ARGUMENT... A picture of 250 kB or more is reduced to 256 colours.
  render "$folder/recipe-$1.png" "${@:2}"
  "$python" - "$folder/recipe-$1.png" <<'PYTHON'
import os, sys
from PIL import Image

file = sys.argv[1]
Image.open(file).convert("RGB").save(file, optimize=True)
if os.path.getsize(file) >= 250_000:
    image = Image.open(file)
    image.quantize(palette=image.quantize(256, kmeans=2)).save(file, optimize=True)
PYTHON
}

chart() { # NAME X_LABEL Y_LABEL TABLE... plots the first two columns of each $scratch/TABLE.csv
  "$python" - "$scratch" "$folder/recipe-$1.png" "${@:2}" <<'PYTHON'
import sys
import matplotlib.pyplot as plt
import numpy as np

scratch, file, x_label, y_label, *tables = sys.argv[1:]
plt.rcParams.update({"font.size": 14, "axes.spines.top": False, "axes.spines.right": False})
figure, axes = plt.subplots(figsize=(7.2, 5.4), layout="constrained")
for table in tables:
    rows = np.loadtxt(f"{scratch}/{table}.csv", delimiter=",", skiprows=1)
    axes.plot(rows[:, 0], rows[:, 1], linewidth=2, label=table)
axes.set(xlabel=x_label, ylabel=y_label, xmargin=0, ylim=(0, None))
axes.legend(frameon=False)
figure.savefig(file, dpi=100)
PYTHON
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

# docs/recipes/molecules.md
if [[ -n ${CORPUSCLE_3SN6:-} ]]; then
  recipe pocket "$CORPUSCLE_3SN6" --layer 'excluded_surface:protein and chain R' --layer 'ball_and_stick:resname P0G' \
    layers.0.colour_by=single layers.0.spacing=0.3 layers.1.colours=C=#f0a030 layers.1.clipped=false \
    'camera.zoom_to=resname P0G' view.clip=view view.look=paper
fi
if [[ -n ${CORPUSCLE_BILAYER:-} ]]; then
  recipe membrane "$CORPUSCLE_BILAYER" view.look=paper view.scale_bar=true
  for group in 'phosphates:name PO4' 'tails:name "C.[AB]"' 'hydroxyls:name ROH'; do
    corpuscle analyse profile "$CORPUSCLE_BILAYER" --column number_density --bins 50 --select "${group#*:}" \
      -o "$scratch/${group%%:*}.csv"
  done
  chart profile 'z (Å)' 'Number density (Å⁻³)' phosphates tails hydroxyls
fi
corpuscle convert demo:protein --frame 0 -o "$scratch/system.gro"
corpuscle convert demo:protein -o "$scratch/run.xtc"
recipe movie "$scratch/system.gro" "$scratch/run.xtc" --frame 100 --layer cartoon layers.0.colour_by=structure \
  sources.0.align=auto sources.0.smooth=2 view.look=outlined view.time_stamp=true

# docs/recipes/materials.md
cube=('camera.rotation=20,-28,-5' view.look=paper)
corpuscle run md --model liquid --atoms 2048 --density 1.15 --temperature 1.15 --thermostat bussi --dt 0.008 \
  --steps 12500 -o "$scratch/crystal.dump"
recipe defects "$scratch/crystal.dump" --modify ptm --layer 'spheres:not structure fcc' --layer cell "${cube[@]}"
corpuscle run md --atoms 4000 --density 0.06 --temperature 0.65 --thermostat bussi --dt 0.008 --steps 20000 \
  --every 1000 -o "$scratch/vapour.dump"
recipe clusters "$scratch/vapour.dump" --frame -1 --modify clusters modifiers.clusters.cutoff=1.5 \
  modifiers.clusters.min_size=10 --layer 'spheres:cluster > 0' --layer cell "${cube[@]}"
corpuscle run md --model liquid --atoms 2048 --density 0.85 --temperature 0.85 --thermostat bussi --steps 3000 \
  --every 100 -o "$scratch/liquid.dump"
corpuscle analyse rdf "$scratch/liquid.dump" --frames 10: --cutoff 5 -o "$scratch/liquid.csv"
corpuscle analyse rdf "$scratch/crystal.dump" --cutoff 5 -o "$scratch/crystal.csv"
chart rdf 'r (σ)' 'g(r)' liquid crystal
recipe voronoi "$scratch/liquid.dump" --frame -1 --modify voronoi --layer polyhedra "${cube[@]}"

# docs/recipes/galaxies.md. Each of the two runs takes minutes on a CPU.
corpuscle run gravity --model cloud --bodies 8000 --softening 0.04 --integrator blocks --dt 0.00390625 --steps 560 \
  -o "$scratch/cloud.hdf5"
recipe gas "$scratch/cloud.hdf5" --layer 'projection:component gas' layers.0.colour_low=0.1 layers.0.colour_high=30 \
  camera.projection=orthographic camera.distance=2 view.scale_bar=true
awk 'BEGIN { n = 16000; print n; print "Lattice=\"1 0 0 0 1 0 0 0 1\" Properties=pos:R:3:mass:R:1"
  while (i++ < n) print rand(), rand(), rand(), 1 / n }' >"$scratch/box.extxyz"
corpuscle run gravity "$scratch/box.extxyz" --softening 0.005 --dt 0.005 --steps 300 -o "$scratch/evolved.hdf5"
recipe box "$scratch/evolved.hdf5" --layer projection camera.projection=orthographic
recipe halos "$scratch/evolved.hdf5" --modify clusters modifiers.clusters.linking=0.2 modifiers.clusters.min_size=20 \
  --layer projection layers.0.scale_palette=greys --layer 'spheres:cluster > 0' layers.1.radius_scale=0.3 \
  camera.projection=orthographic view.legends=none

# docs/recipes/tissues.md. A disc of the sorted tissue stands for measured centres.
corpuscle run tissue --cells 1024 --types 2 --p0 3.9 --v0 0.2 --tension 0.05 --dt 0.02 --steps 15000 \
  -o "$scratch/sorted.extxyz"
recipe sorting "$scratch/sorted.extxyz" view.look=paper view.legends=all
corpuscle convert "$scratch/sorted.extxyz" --select 'sqr(x - 16) + sqr(y - 16) < 100' -o "$scratch/disc.csv"
awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; print "Centroid X µm,Centroid Y µm,Class"; next }
  { printf "%.1f,%.1f,%s\n", 12 * $at["x"], 12 * $at["y"], $at["type"] ? "Stroma" : "Tumour" }' \
  "$scratch/disc.csv" >"$scratch/centres.csv"
recipe centres tissue "$scratch/centres.csv" --frame 100 sources.0.p0=3.9 view.look=paper view.legends=all \
  view.scale_bar=true
recipe wound demo:wound --frame 60 view.look=paper view.time_stamp=true camera.target=10.5,15,0 camera.distance=64
recipe organoid demo:organoid --frame 400 'layers.0.selection=type 1 2 and z < 0' view.clip=off view.look=paper \
  view.legends=all
