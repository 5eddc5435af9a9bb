// A small file of our own in each text format of atoms.
#pragma once

#include <string_view>

namespace corpuscle::test {

constexpr std::string_view water_pqr =
    "REMARK with chains, without, and in PDB's columns\n"
    "ATOM 1 OW SOL A 7 1.000 2.000 3.000 -0.8340 1.7683\n"
    "ATOM 2 HW1 SOL A 7 1.957 2.000 3.000 0.4170 0.2245\n"
    "ATOM      3  HW2 SOL A   7       0.760   2.927   3.000  0.4170 0.2245\n"
    "HETATM10004 OW SOL 8B -101.000-102.000 3.000 -0.8340 1.7683\n"
    "END\n";

constexpr std::string_view water_crd =
    "* two atoms\n*\n    2\n"
    "    1    1 TIP3 OH2    1.00000   2.00000   3.00000 SOLV 27B    0.50000\n"
    "1000010001 TIP3 OH2 -101.00000-102.00000   3.00000      28     0.00000\n";

constexpr std::string_view water_mol2 =
    "# a comment\n@<TRIPOS>MOLECULE\nfirst\n3 2\nSMALL\nUSER_CHARGES\n\n@<TRIPOS>ATOM\n"
    "10 O 1.0 2.0 3.0 O.3 1 HOH27 -0.8\n20 CA 9.0 2.0 3.0 ca 2 LIG 0.4\n"
    "30 X1 0.7 2.9 3.0 Cl 2 LIG 0.4\n@<TRIPOS>BOND\n1 10 20 1\n2 30 10 ar\n"
    "@<TRIPOS>MOLECULE\n12\n1 0\nSMALL\nNO_CHARGES\n@<TRIPOS>ATOM\n1 NA 5.0 5.0 5.0 Na\n";

constexpr std::string_view water_sdf =
    "\n  by hand\n\n  3  2  0  0  0  0  0  0  0  0999 V2000\n"
    "    1.0000    2.0000    3.0000 O   0  0\n-1001.0000-1002.0000    3.0000 Cl  0  0\n"
    "    0.7600    2.9270    3.0000 H   0  0\n  1  2  1  0\n  1  3  1  0\nM  END\n"
    "> <note>\n  3  2\n\n$$$$\n"
    "second\n\n\n  0  0  0     0  0            999 V3000\nM  V30 BEGIN CTAB\n"
    "M  V30 COUNTS 2 1 0 0 0\nM  V30 BEGIN ATOM\nM  V30 5 N 1.5 -\nM  V30 2.5 3.5 0\n"
    "M  V30 9 N 2.6 2.5 3.5 0\nM  V30 END ATOM\nM  V30 BEGIN BOND\nM  V30 1 3 5 9\n"
    "M  V30 END BOND\nM  V30 END CTAB\nM  END\n$$$$\n";

/// Assembly 1 turns chain A by a quarter about z, and 2 then moves both copies along x.
constexpr std::string_view dimer_cif = R"(data_TEST
_struct.title
;A title with loop_ and
_atom_site.id in it
;
_cell.length_a 10 _cell.length_b 20 _cell.length_c 30
_cell.angle_alpha 90 _cell.angle_beta 100 _cell.angle_gamma 90
_symmetry.space_group_name_H-M 'P 1 21 1'
loop_
_atom_site.type_symbol _atom_site.label_atom_id _atom_site.label_alt_id _atom_site.label_comp_id
_atom_site.label_asym_id _atom_site.label_seq_id _atom_site.auth_seq_id _atom_site.auth_asym_id
_atom_site.pdbx_PDB_ins_code _atom_site.Cartn_x _atom_site.Cartn_y _atom_site.Cartn_z
_atom_site.B_iso_or_equiv _atom_site.pdbx_PDB_model_num
O "O5'" . DA A 1 12 AA ? 1 0 0 15.5 1
C CA B ALA A 2 13 AA C 2 0
  0 ? 1 # a row may run on
CA CA . CA B . 99 AA ? 0 0 7 1 1
O "O5'" . DA A 1 12 AA ? 1 0 1 15.5 2
C CA B ALA A 2 13 AA C 2 0 1 ? 2
CA CA . CA B . 99 AA ? 0 0 8 1 2
loop_
_pdbx_struct_assembly_gen.assembly_id _pdbx_struct_assembly_gen.oper_expression
_pdbx_struct_assembly_gen.asym_id_list
1 1,2 A
1 1 B
2 '(T)(1-2)' A
loop_
_pdbx_struct_oper_list.id
_pdbx_struct_oper_list.matrix[1][1] _pdbx_struct_oper_list.matrix[1][2]
_pdbx_struct_oper_list.matrix[1][3] _pdbx_struct_oper_list.vector[1]
_pdbx_struct_oper_list.matrix[2][1] _pdbx_struct_oper_list.matrix[2][2]
_pdbx_struct_oper_list.matrix[2][3] _pdbx_struct_oper_list.vector[2]
_pdbx_struct_oper_list.matrix[3][1] _pdbx_struct_oper_list.matrix[3][2]
_pdbx_struct_oper_list.matrix[3][3] _pdbx_struct_oper_list.vector[3]
1 1 0 0 0 0 1 0 0 0 0 1 0
2 0 -1 0 0 1 0 0 0 0 0 1 0
T 1 0 0 50 0 1 0 0 0 0 1 0
)";

constexpr std::string_view water_data =
    "a title\n\n3 atoms\n2 bonds\n1 angles\n2 atom types\n1 bond types\n1 angle types\n"
    "-1 9 xlo xhi\n0 10 ylo yhi\n0 10 zlo zhi\n2 0 -1 xy xz yz\n\n"
    "Masses\n\n1 15.9994\n2 1.008\n\nBond Coeffs # harmonic\n\n1 450 0.96\n\n"
    "Atoms\n\n30 7 2 0.4 0.76 2.93 3 0 0 0\n10 7 1 -0.8 1 2 3 0 0 0\n20 7 2 0.4 1.96 2 3 0 1 0\n\n"
    "Velocities\n\n20 2 0 0\n10 1 0 0\n30 3 0 0\n\nAngles\n\n1 1 20 10 30\n\n"
    "Bonds\n\n1 1 10 20\n2 1 10 30\n";

/// The same box, with rows out of order: scaled, then unwrapped, and then with one more atom.
constexpr std::string_view water_dump =
    "ITEM: UNITS\nreal\nITEM: TIME\n500\nITEM: TIMESTEP\n250\nITEM: NUMBER OF ATOMS\n3\n"
    "ITEM: BOX BOUNDS xy xz yz pp pp fm\n-1 11 2\n-1 10 0\n0 10 -1\n"
    "ITEM: ATOMS type id xs ys zs vx vy vz c_s[1]\n"
    "2 30 0.5 0.5 0.5 3 0 0 nan\n1 10 0 0 0 1 0 0 7\n2 20 1 1 1 2 0 0 8\n"
    "ITEM: TIMESTEP\n300\nITEM: NUMBER OF ATOMS\n3\nITEM: BOX BOUNDS pp pp pp\n0 9\n0 9\n0 9\n"
    "ITEM: ATOMS id type xu yu zu\n20 2 -12 0 0\n30 2 0 0 0\n10 1 25 0 0\n"
    "ITEM: TIMESTEP\n350\nITEM: NUMBER OF ATOMS\n4\nITEM: BOX BOUNDS pp pp pp\n0 9\n0 9\n0 9\n"
    "ITEM: ATOMS id type x y z\n20 2 2 0 0\n30 2 3 0 0\n10 1 1 0 0\n5 1 4 4 4\n";

constexpr std::string_view water_restart =
    "\n    3  0.2500000E+02\n"
    "   1.0000000   2.0000000   3.0000000-101.0000000-102.0000000   3.0000000\n"
    "   0.7600000   2.9270000   3.0000000\n"
    "   1.0000000   0.0000000   0.0000000   0.0000000   0.0000000   0.0000000\n"
    "   0.0000000   0.0000000   0.0000000\n"
    "  20.0000000  21.0000000  22.0000000  90.0000000 100.0000000  90.0000000\n";

/// Of four atoms.
constexpr std::string_view water_mdcrd =
    "title\n"
    "   1.000   2.000   3.000-101.000-102.000   3.000   0.760   2.927   3.000   4.000\n"
    "   5.000   6.000\n  20.000  21.000  22.000\n"
    "   1.500   2.000   3.000-101.000-102.000   3.000   0.760   2.927   3.000   4.000\n"
    "   5.000   6.500\n  20.000  21.000  23.000\n";

}  // namespace corpuscle::test
