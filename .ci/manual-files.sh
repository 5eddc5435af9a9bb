#!/usr/bin/env bash
# Makes the files that stand for a reader's own in the manual's commands, from the demos and in the
# working folder. manual.py calls it, with corpuscle on the PATH.
set -euo pipefail
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/..

for name in protein.pdb closed.pdb system.gro; do corpuscle convert demo:protein --frame 0 -o "$name"; done
corpuscle convert demo:protein --frame -1 -o open.pdb
for name in run.dcd run.xtc run.part1.xtc; do corpuscle convert demo:protein --frames :3 -o "$name"; done
corpuscle convert demo:protein --frames 3:6 -o run.part2.xtc

# The program writes neither PSF nor mmCIF, so those are made from the PDB's columns.
atoms() { # FORMAT, of the serial number, name, residue's name and number, x, y, z, element and mass
  awk -v format="$1\n" 'BEGIN { split("H 1.008 C 12.011 N 14.007 O 15.999 S 32.06", list)
                                for (i = 1; i in list; i += 2) mass[list[i]] = list[i + 1] }
    /^(ATOM|HETATM)/ { printf format, $2, substr($0, 13, 4), substr($0, 18, 4), substr($0, 23, 4),
                              substr($0, 31, 8), substr($0, 39, 8), substr($0, 47, 8), $NF, mass[$NF] }' protein.pdb
}
rows=$(atoms '%s %s %s %s %s %s %s %s %s')
{
  printf 'PSF\n\n%d !NATOM\n' "$(wc -l <<<"$rows")"
  awk '{ print $1, "A", $4, $3, $2, $2, "0.0", $9 }' <<<"$rows"
} >system.psf
{
  printf 'data_demo\nloop_\n'
  printf '_atom_site.%s\n' id label_atom_id label_comp_id label_seq_id Cartn_{x,y,z} type_symbol label_asym_id
  awk '{ $9 = "A"; print }' <<<"$rows"
  printf '_pdbx_struct_assembly_gen.%s\n' 'assembly_id 1' 'oper_expression 1,2' 'asym_id_list A'
  printf 'loop_\n'
  printf '_pdbx_struct_oper_list.%s\n' id 'matrix['{1,2,3}']['{1,2,3}']' 'vector['{1,2,3}']'
  printf '%s\n' '1  1 0 0  0 1 0  0 0 1  0 0 0' '2  -1 0 0  0 -1 0  0 0 1  0 0 0'
} | gzip >capsid.cif.gz

# A receptor with a ligand, for which the ring of one tryptophan is renamed.
{
  printf 'data_demo\nloop_\n'
  printf '_atom_site.%s\n' id label_atom_id label_comp_id label_seq_id Cartn_{x,y,z} type_symbol label_asym_id
  awk '$8 == "H" { next } { $9 = "R" } $4 != 138 { print; next }
       $2 !~ /^(N|CA|C|O)$/ { $3 = "P0G"; $4 = 1601; ligand = ligand $0 "\n" } END { printf "%s", ligand }' <<<"$rows"
} | gzip >3sn6.cif.gz

# A Martini bilayer of 32 straight molecules.
awk 'BEGIN { beads["DPPC"] = "NC3 PO4 GL1 C1A C2A C3A"; beads["CHOL"] = "ROH R1 R2 R3 C1 C2"
             print "Bilayer\n" 32 * 6
             for (m = 0; m < 32; m++) {
               kind = m % 4 ? "DPPC" : "CHOL"
               split(beads[kind], names)
               for (b = 1; b <= 6; b++)
                 printf "%5d%-5s%5s%5d%8.3f%8.3f%8.3f\n", m + 1, kind, names[b], 6 * m + b,
                        m % 4 * 0.8, int(m / 4) % 4 * 0.8, 4 + (m < 16 ? 0.4 : -0.4) * (6.5 - b) }
             print "3.2 3.2 8.0" }' >bilayer.gro

cp "$root/assets/force_field/charmm36.str" par_all36m_prot.prm
cp par_all36m_prot.prm ligand.str

corpuscle run md --model chains --atoms 500 --steps 0 -o system.data
corpuscle run tissue --cells 256 --steps 0 -o cells.extxyz
awk 'NR == 1 { print "x,y" } NR > 2 { print $2 "," $3 }' cells.extxyz >cells.csv
awk -F, 'NR == 1 { print "Centroid X µm,Centroid Y µm,Class"; next }
  { print 12 * $1 "," 12 * $2 "," (NR % 2 ? "Stroma" : "Tumour") }' cells.csv >centres.csv

cat >scene.toml <<'TOML'
format = 1
[[sources]]
files = ["system.psf", "run.dcd"]
[[layers]]
kind = "surface"
plot = "area"
TOML
