#include "molecule/chemistry/elements.hpp"

#include <cmath>
#include <iterator>
#include <string>
#include <utility>

#include "base/strings.hpp"
#include "molecule/chemistry/residues.hpp"

namespace corpuscle::molecule {
namespace {

// Van der Waals radii are Bondi's (1964), then those of Mantina et al. (2009) for the main group,
// and 2 Å for the rest. Covalent radii are from Cordero et al. (2008).
constexpr Element elements[] = {
    {"X", 0, 1.5, 0},
    {"H", 1.008, 1.2, 0.31},
    {"He", 4.003, 1.4, 0.28},
    {"Li", 6.941, 1.82, 1.28},
    {"Be", 9.012, 1.53, 0.96},
    {"B", 10.812, 1.92, 0.84},
    {"C", 12.011, 1.7, 0.76},
    {"N", 14.007, 1.55, 0.71},
    {"O", 15.999, 1.52, 0.66},
    {"F", 18.998, 1.47, 0.57},
    {"Ne", 20.18, 1.54, 0.58},
    {"Na", 22.99, 2.27, 1.66},
    {"Mg", 24.305, 1.73, 1.41},
    {"Al", 26.982, 1.84, 1.21},
    {"Si", 28.086, 2.1, 1.11},
    {"P", 30.974, 1.8, 1.07},
    {"S", 32.066, 1.8, 1.05},
    {"Cl", 35.453, 1.75, 1.02},
    {"Ar", 39.948, 1.88, 1.06},
    {"K", 39.098, 2.75, 2.03},
    {"Ca", 40.078, 2.31, 1.76},
    {"Sc", 44.956, 2, 1.7},
    {"Ti", 47.867, 2, 1.6},
    {"V", 50.942, 2, 1.53},
    {"Cr", 51.996, 2, 1.39},
    {"Mn", 54.938, 2, 1.39},
    {"Fe", 55.845, 2, 1.32},
    {"Co", 58.933, 2, 1.26},
    {"Ni", 58.693, 1.63, 1.24},
    {"Cu", 63.546, 1.4, 1.32},
    {"Zn", 65.409, 1.39, 1.22},
    {"Ga", 69.723, 1.87, 1.22},
    {"Ge", 72.641, 2.11, 1.2},
    {"As", 74.922, 1.85, 1.19},
    {"Se", 78.963, 1.9, 1.2},
    {"Br", 79.904, 1.85, 1.2},
    {"Kr", 83.798, 2.02, 1.16},
    {"Rb", 85.468, 3.03, 2.2},
    {"Sr", 87.621, 2.49, 1.95},
    {"Y", 88.906, 2, 1.9},
    {"Zr", 91.224, 2, 1.75},
    {"Nb", 92.906, 2, 1.64},
    {"Mo", 95.942, 2, 1.54},
    {"Tc", 98, 2, 1.47},
    {"Ru", 101.072, 2, 1.46},
    {"Rh", 102.906, 2, 1.42},
    {"Pd", 106.421, 1.63, 1.39},
    {"Ag", 107.868, 1.72, 1.45},
    {"Cd", 112.412, 1.58, 1.44},
    {"In", 114.818, 1.93, 1.42},
    {"Sn", 118.711, 2.17, 1.39},
    {"Sb", 121.76, 2.06, 1.39},
    {"Te", 127.603, 2.06, 1.38},
    {"I", 126.904, 1.98, 1.39},
    {"Xe", 131.294, 2.16, 1.4},
    {"Cs", 132.905, 3.43, 2.44},
    {"Ba", 137.328, 2.68, 2.15},
    {"La", 138.905, 2, 2.07},
    {"Ce", 140.116, 2, 2.04},
    {"Pr", 140.908, 2, 2.03},
    {"Nd", 144.242, 2, 2.01},
    {"Pm", 145, 2, 1.99},
    {"Sm", 150.362, 2, 1.98},
    {"Eu", 151.964, 2, 1.98},
    {"Gd", 157.253, 2, 1.96},
    {"Tb", 158.925, 2, 1.94},
    {"Dy", 162.5, 2, 1.92},
    {"Ho", 164.93, 2, 1.92},
    {"Er", 167.259, 2, 1.89},
    {"Tm", 168.934, 2, 1.9},
    {"Yb", 173.043, 2, 1.87},
    {"Lu", 174.967, 2, 1.87},
    {"Hf", 178.492, 2, 1.75},
    {"Ta", 180.948, 2, 1.7},
    {"W", 183.841, 2, 1.62},
    {"Re", 186.207, 2, 1.51},
    {"Os", 190.233, 2, 1.44},
    {"Ir", 192.217, 2, 1.41},
    {"Pt", 195.085, 1.75, 1.36},
    {"Au", 196.967, 1.66, 1.36},
    {"Hg", 200.592, 1.55, 1.32},
    {"Tl", 204.383, 1.96, 1.45},
    {"Pb", 207.21, 2.02, 1.46},
    {"Bi", 208.98, 2.07, 1.48},
    {"Po", 209, 1.97, 1.4},
    {"At", 210, 2.02, 1.5},
    {"Rn", 222.018, 2.2, 1.5},
    {"Fr", 223, 3.48, 2.6},
    {"Ra", 226, 2.83, 2.21},
    {"Ac", 227, 2, 2.15},
    {"Th", 232.038, 2, 2.06},
    {"Pa", 231.036, 2, 2},
    {"U", 238.029, 1.86, 1.96},
    {"Np", 237, 2, 1.9},
    {"Pu", 244, 2, 1.87},
    {"Am", 243, 2, 1.8},
    {"Cm", 247, 2, 1.69},
};

/// Force fields' names for ions that are not their symbols.
uint8_t ion_by_name(std::string_view letters) {
  constexpr std::pair<std::string_view, std::string_view> aliases[] = {
      {"SOD", "Na"}, {"POT", "K"},  {"CLA", "Cl"}, {"CAL", "Ca"}, {"CES", "Cs"},
      {"LIT", "Li"}, {"RUB", "Rb"}, {"BAR", "Ba"}, {"IOD", "I"},  {"CIO", "Na"}};
  for (const auto& [alias, symbol] : aliases) {
    if (letters == alias) return atomic_number_of(symbol);
  }
  return atomic_number_of(letters);
}

/// The first run of letters, in capitals: "HB" of "1HB2".
std::string leading_letters(std::string_view name) {
  size_t start = 0;
  while (start < name.size() && !is_letter(name[start])) ++start;
  size_t end = start;
  while (end < name.size() && is_letter(name[end])) ++end;
  return upper_case(name.substr(start, end - start));
}

/// Whether a name that starts with D is a deuteron's, such as D1, DA or DG21. The others are of
/// dummy atoms (DU, DUM) and Drude particles (DCA, DOH2).
bool names_deuterium(std::string_view letters, ResidueKind kind) {
  return letters == "D" || (kind == ResidueKind::water && letters == "DW") ||
         (kind == ResidueKind::protein && letters.find_first_of("ABGDEZHX", 1) == 1);
}

uint8_t element_by_name(const AtomClues& atom) {
  const std::string letters = leading_letters(atom.name);
  const ResidueKind kind = residue_kind(atom.residue_name);
  const bool polymer = is_polymer(kind);
  // Two ions in a row may share a residue number, so the residue's name counts too.
  if (!polymer && (atom.alone_in_residue || kind == ResidueKind::ion)) {
    if (const uint8_t ion = ion_by_name(letters); ion != 0) return ion;
  }
  // Only symbols that do not also read as an atom and its place, as CA, CD, NE and HG do.
  const bool two_letters =
      letters == "SE" || (!polymer && is_one_of(letters, "FE ZN MG MN CU CL BR SI XE KR AR AU AG"));
  const std::string first = letters.substr(0, two_letters ? 2 : 1);
  if (first == "D" && !names_deuterium(letters, kind)) return 0;
  return two_letters || is_one_of(first, "H D C N O S P F I B") ? atomic_number_of(first) : 0;
}

}  // namespace

const Element& element(uint8_t atomic_number) {
  return elements[atomic_number < std::size(elements) ? atomic_number : 0];
}

uint8_t atomic_number_of(std::string_view symbol) {
  if (same_ignoring_case(symbol, "D")) return 1;
  for (size_t z = 1; z < std::size(elements); ++z) {
    if (same_ignoring_case(symbol, elements[z].symbol)) return z;
  }
  return 0;
}

uint8_t element_by_mass(float mass, float tolerance) {
  for (size_t z = 1; z < std::size(elements); ++z) {
    if (std::abs(elements[z].mass - mass) < tolerance) return z;
  }
  return 0;
}

bool is_virtual_site(const AtomClues& atom) {
  const std::string letters = leading_letters(atom.name);
  const ResidueKind kind = residue_kind(atom.residue_name);
  const bool is_light = atom.mass && *atom.mass < 0.9F;
  // GROMACS stands dummy masses, such as MCB1 and MNZ1, in for methyl and amino groups.
  return is_one_of(letters, "MW EP EPW DU DUM DUMM DUMMY") || letters.starts_with("LP") ||
         is_one_of(atom.residue_name, "DUM DUMM DUMMY") ||
         (kind == ResidueKind::water && is_one_of(letters, "M OM")) ||
         (kind == ResidueKind::protein && letters.starts_with('M')) ||
         (is_light && (letters.starts_with('D') || (atom.mass == 0 && element_by_name(atom) == 0)));
}

float bead_radius(const AtomClues& bead) {
  // Martini 2 has small beads of 45 daltons. Martini 3 has small ones of 54 and tiny ones of 36.
  constexpr std::pair<float, float> by_mass[] = {{72, 2.35F}, {45, 2.15F}, {54, 2.05F}, {36, 1.7F}};
  for (const auto& [mass, radius] : by_mass) {
    if (bead.mass == mass) return radius;
  }
  if (is_one_of(bead.residue_name, "SW TW")) return bead.residue_name == "SW" ? 2.05F : 1.7F;
  const bool is_in_ring = bead.name.starts_with("SC")
                              ? is_one_of(standard_amino_acid(bead.residue_name), "HIS PHE TRP TYR")
                              : bead.residue_name == "CHOL" && bead.name.starts_with('R');
  return is_in_ring ? 2.15F : 2.35F;
}

bool is_bead_name(std::string_view name) {
  return is_one_of(name, "BB BAS BB1 SC1 W WF WN PO4 NC3 GL1 AM1 ROH");
}

bool marks_beads(std::string_view name, std::string_view residue_name) {
  if (name.starts_with('W')) return is_one_of(residue_name, "W WF WN PW SW TW");
  const ResidueKind kind = residue_kind(residue_name);
  if (name == "SC1" || name == "AM1")
    return kind == ResidueKind::protein || kind == ResidueKind::lipid;
  return is_bead_name(name) && !residue_name.empty() && name != residue_name;
}

uint8_t guess_element(const AtomClues& atom) {
  if (is_virtual_site(atom)) return 0;
  const uint8_t by_name = element_by_name(atom);
  const uint8_t by_mass = atom.mass ? element_by_mass(*atom.mass, 0.05F) : 0;
  // United atoms and repartitioned hydrogens imitate other light elements: CH2 weighs what N does.
  const bool may_imitate = by_mass > 1 && by_mass <= 8 && by_name != 0 && by_name <= 8;
  return by_mass == 0 || may_imitate ? by_name : by_mass;
}

}  // namespace corpuscle::molecule
