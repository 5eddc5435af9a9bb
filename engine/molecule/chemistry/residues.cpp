#include "molecule/chemistry/residues.hpp"

#include <string>
#include <unordered_map>

#include "base/strings.hpp"

namespace corpuscle::molecule {
namespace {

/// The standard name first, then protonation states and common modified forms.
constexpr std::string_view amino_acids[] = {
    "ALA DALA AIB",
    "ARG ARGN ARN",
    "ASN ASN1",
    "ASP ASH ASPH ASPP AS4 ASX",
    "CYS CYX CYM CYN CYS1 CYS2 CYSH CSO CSD CME OCS SEC",
    "GLN QLN",
    "GLU GLH GLUH GLUP GL4 GLX PGLU PCA",
    "GLY",
    "HIS HSD HSE HSP HID HIE HIP HISA HISB HISD HISE HISH HISP HIS1 HIS2",
    "ILE",
    "LEU NLE",
    "LYS LYN LSN LYP LYSH LYSN MLY M3L KCX ALY PYL ORN",
    "MET MSE FME SME",
    "PHE",
    "PRO HYP",
    "SER SEP",
    "THR TPO",
    "TRP",
    "TYR TYM PTR TYS",
    "VAL"};

constexpr std::pair<ResidueKind, std::string_view> other_residues[] = {
    {ResidueKind::protein, "ACE NME NMA NHE NH2 UNK"},
    {ResidueKind::nucleic, "ADE CYT GUA THY URA"},
    {ResidueKind::water,
     "HOH H2O OH2 DOD D2O SOL WAT TIP TIP2 TIP3 TIP4 TIP5 T3P T4P T5P TP3 TP4 TP5 SPC SPCE OPC "
     "HO4 HO5 SWM4 SWM6 TIP3P TIP4P TIP5P TIPS3P TIP4PEW TIP3F TIP4F TIP4D TP4E T4E T4PE T4D OPC3 "
     "OP3 "
     "FB3 FB4 SPE SPF SPCF SPCFW SPC/E OHH WATER"},
    {ResidueKind::ion,
     "NA NA+ SOD K K+ POT CL CL- CLA MG MG2 CA CA2 CAL ZN ZN2 LI LI+ LIT RB RB+ RUB CS CS+ CES BA "
     "BAR SR CD CD2 MN FE FE2 CU CU1 CO NI HG F F- BR BR- IOD I- CIO ION"},
    {ResidueKind::lipid,
     "DLPC DLPE DLPG DLPS DMPC DMPE DMPG DMPS DPPC DPPE DPPG DPPS DSPC DSPE DOPC DOPE DOPG DOPS "
     "DOPA POPC POPE POPG POPS POPA POPI SOPC SDPC SAPI DIPC PSM SSM DPSM TOCL CHL CHL1 CHOL CLR "
     "ERG LPPC PALM OLEO STEA PCGL GPC PC PE PS PGR PA OL MY"}};

struct Meaning {
  ResidueKind kind = ResidueKind::other;
  std::string_view amino_acid;
};

std::unordered_map<std::string, Meaning> make_dictionary() {
  std::unordered_map<std::string, Meaning> dictionary;
  for (const auto& [kind, names] : other_residues) {
    for (const std::string& name : split(names, ' ')) dictionary[name] = {kind, {}};
  }
  for (const std::string_view names : amino_acids) {
    for (const std::string& name : split(names, ' ')) {
      // Amber marks the two ends of a chain with a prefix.
      for (const char* end : {"", "N", "C"}) {
        if (*end == 0 || name.size() == 3) {
          dictionary[end + name] = {ResidueKind::protein, names.substr(0, 3)};
        }
      }
    }
  }
  for (const std::string base : {"A", "C", "G", "T", "U", "I"}) {
    for (const char* sugar : {"", "D", "R"}) {
      for (const char* end : {"", "3", "5", "N"}) {
        dictionary.try_emplace(sugar + base + end, Meaning{ResidueKind::nucleic, {}});
      }
    }
  }
  return dictionary;
}

Meaning meaning(std::string_view name) {
  static const auto dictionary = make_dictionary();
  const auto* found = find_in(dictionary, upper_case(name));
  return found == nullptr ? Meaning{} : *found;
}

}  // namespace

ResidueKind residue_kind(std::string_view name) {
  return meaning(name).kind;
}

std::vector<ResidueKind> residue_kinds(std::span<const std::string> names) {
  return mapped(names, residue_kind);
}

std::vector<ResidueKind> kinds_of_atoms(const Topology& topology) {
  const TextColumn& residues = topology.labels("resname");
  const TextColumn& names = topology.labels("name");
  const std::vector<ResidueKind> by_code = residue_kinds(residues.labels());
  std::vector<uint8_t> backbone_bits(topology.residue_count());
  for (size_t i = 0; i < topology.count; ++i) {
    if (by_code[residues.codes()[i]] != ResidueKind::other || residues[i].empty()) continue;
    backbone_bits[topology.residue[i]] |= names[i] == "N"    ? 1
                                          : names[i] == "CA" ? 2
                                          : names[i] == "C"  ? 4
                                                             : 0;
  }
  std::vector<ResidueKind> kinds(topology.count);
  for (size_t i = 0; i < topology.count; ++i) {
    kinds[i] = backbone_bits[topology.residue[i]] == 7 ? ResidueKind::protein
                                                       : by_code[residues.codes()[i]];
  }
  return kinds;
}

bool is_uncharged_form(std::string_view name) {
  constexpr std::string_view forms =
      "ASH ASPH ASPP ASX GLH GLUH GLUP GLX PGLU PCA HSD HSE HID HIE HISA HISB HISD HISE HIS1 HIS2 "
      "LYN LSN LYSN ALY KCX PYL ARGN ARN";
  const std::string upper = upper_case(name);
  return is_one_of(upper, forms) ||
         (upper.size() == 4 && upper.find_first_of("NC") == 0 && is_one_of(upper.substr(1), forms));
}

std::string_view standard_amino_acid(std::string_view name) {
  return meaning(name).amino_acid;
}

bool is_backbone_atom(ResidueKind kind, std::string_view atom_name) {
  if (kind == ResidueKind::protein) {
    return is_one_of(atom_name, "N CA C O OXT OT1 OT2 OC1 OC2 O1 O2");
  }
  return kind == ResidueKind::nucleic &&
         is_one_of(atom_name, "P OP1 OP2 O1P O2P O5' C5' C4' C3' O3' O5* C5* C4* C3* O3*");
}

}  // namespace corpuscle::molecule
