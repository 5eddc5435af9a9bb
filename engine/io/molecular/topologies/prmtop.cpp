// Amber topologies: sections under %FLAG, each in the fixed columns of its Fortran %FORMAT.
#include <algorithm>
#include <cmath>
#include <map>

#include "base/strings.hpp"
#include "io/formats.hpp"
#include "molecule/chemistry/atom_table.hpp"
#include "molecule/chemistry/elements.hpp"

namespace corpuscle::io {
namespace {

constexpr std::string_view text_flags = "ATOM_NAME AMBER_ATOM_TYPE RESIDUE_LABEL RESIDUE_CHAINID";
constexpr std::string_view number_flags =
    "POINTERS CHARGE MASS ATOMIC_NUMBER ATOM_TYPE_INDEX NONBONDED_PARM_INDEX RESIDUE_POINTER "
    "LENNARD_JONES_ACOEF LENNARD_JONES_BCOEF BONDS_INC_HYDROGEN BONDS_WITHOUT_HYDROGEN "
    "BOX_DIMENSIONS";
/// Charges are stored so that their product over a distance is in kcal/mol.
constexpr double charge_unit = 18.2223;

/// The width of a field in "%FORMAT(5E16.8)".
size_t field_width(const LineReader& lines, std::string_view line) {
  const size_t letter = line.find_first_of("aAiIeEfF", line.find('('));
  const std::string_view rest = letter == std::string_view::npos ? "" : line.substr(letter + 1);
  const int64_t width = parse_integer(rest.substr(0, rest.find_first_of(".)"))).value_or(0);
  if (width < 1) lines.refuse("{} is not a format like %FORMAT(5E16.8).", excerpt(line));
  return width;
}

class Sections {
 public:
  explicit Sections(const InputFile& file) : name_(file.name()) {
    LineReader lines(file);
    std::string flag;
    size_t width = 0;
    while (const auto line = lines.next()) {
      if (flag != "RESIDUE_CHAINID" && trim(*line).empty()) continue;
      const std::string mark = line->starts_with('%') ? upper_case(line->substr(0, 5)) : "";
      if (mark == "%FLAG") {
        flag = upper_case(trim(line->substr(5)));
        if (!is_one_of(flag, text_flags) && !is_one_of(flag, number_flags)) flag.clear();
        width = 0;
      } else if (!flag.empty() && mark == "%FORM") {
        width = field_width(lines, *line);
      } else if (!flag.empty() && mark.empty()) {
        if (width == 0 && trim(*line).empty()) continue;
        if (width == 0) lines.refuse("{} has no %FORMAT.", flag);
        read_fields(lines, *line, flag, width);
      }
    }
    if (!numbers_.contains("POINTERS")) {
      fail(
          "{}: the file has no %FLAG POINTERS, so it is not an Amber topology. For a GROMACS "
          "system, open its .gro file, and give this one to an ILS layer as its force field.",
          name_);
    }
  }

  bool has(const std::string& flag) const {
    return numbers_.contains(flag) || texts_.contains(flag);
  }
  const std::vector<double>& numbers(const std::string& flag, size_t count) {
    return sized(numbers_, flag, count);
  }
  const std::vector<std::string>& texts(const std::string& flag, size_t count) {
    return sized(texts_, flag, count);
  }

  std::string_view chain(size_t residue) const {
    return residue < chains_.size() ? std::string_view(chains_[residue]) : "";
  }

  /// An entry of POINTERS, which are counts.
  size_t pointer(size_t place) const {
    const std::vector<double>& pointers = numbers_.at("POINTERS");
    if (place >= pointers.size()) fail("{}: POINTERS is cut short.", name_);
    return index(pointers[place], max_particles, "POINTERS");
  }

  size_t index(double value, size_t limit, std::string_view flag) const {
    if (value < 0 || value >= static_cast<double>(limit)) {
      fail("{}: {} has an entry out of range.", name_, flag);
    }
    return static_cast<size_t>(value);
  }

 private:
  /// Chains may be blank, so each line counts as full even if it has lost its spaces.
  void add_chains(std::string_view line, size_t width) {
    constexpr size_t line_width = 80;
    for (size_t at = 0; at < line_width; at += width)
      chains_.emplace_back(columns(line, at, width));
  }

  void read_fields(const LineReader& lines, std::string_view line, const std::string& flag,
                   size_t width) {
    if (flag == "RESIDUE_CHAINID") return add_chains(line, width);
    while (is_space(line.back())) line.remove_suffix(1);
    const bool is_text = is_one_of(flag, text_flags);
    for (size_t at = 0; at < line.size(); at += width) {
      if (is_text) {
        texts_[flag].emplace_back(columns(line, at, width));
      } else {
        numbers_[flag].push_back(lines.number(columns(line, at, width), flag));
      }
    }
  }

  template <class T>
  const T& sized(std::map<std::string, T>& sections, const std::string& flag, size_t count) const {
    const T& values = sections[flag];
    if (values.size() != count) {
      fail("{}: {} has {} entries, where POINTERS calls for {}.", name_, flag, values.size(),
           count);
    }
    return values;
  }

  std::string name_;
  std::vector<std::string> chains_;
  std::map<std::string, std::vector<double>> numbers_;
  std::map<std::string, std::vector<std::string>> texts_;
};

// Places in POINTERS.
constexpr size_t atom_count = 0;
constexpr size_t type_count = 1;
constexpr size_t hydrogen_bond_count = 2;
constexpr size_t residue_count = 11;
constexpr size_t heavy_bond_count = 12;

void add_residues(Sections& sections, molecule::AtomTable& table) {
  const size_t count = sections.pointer(residue_count);
  const auto& labels = sections.texts("RESIDUE_LABEL", count);
  const auto& firsts = sections.numbers("RESIDUE_POINTER", count);
  for (size_t residue = 0; residue < count; ++residue) {
    const size_t end = residue + 1 < count
                           ? sections.index(firsts[residue + 1] - 1, table.count, "RESIDUE_POINTER")
                           : table.count;
    while (table.resid.size() < end) {
      table.resid.push_back(residue + 1);
      table.texts["resname"].push_back(labels[residue]);
      table.texts["chain"].push_back(sections.chain(residue));
    }
  }
}

void add_bonds(Sections& sections, const std::string& flag, size_t count,
               molecule::AtomTable& table) {
  // Two atoms, as offsets into an array of coordinates, and a type.
  const auto& triples = sections.numbers(flag, 3 * count);
  const auto atom = [&](size_t i) {
    return static_cast<uint32_t>(sections.index(triples[i] / 3, table.count, flag));
  };
  for (size_t i = 0; i < triples.size(); i += 3) table.bonds.push_back({atom(i), atom(i + 1)});
}

/// Finds ε and Rmin/2 from each type's coefficients with itself: A = ε Rmin¹² and B = 2 ε Rmin⁶.
void add_lennard_jones(Sections& sections, molecule::AtomTable& table) {
  const size_t types = sections.pointer(type_count);
  const size_t pairs = types * (types + 1) / 2;
  const auto& pair_of = sections.numbers("NONBONDED_PARM_INDEX", types * types);
  const auto& a = sections.numbers("LENNARD_JONES_ACOEF", pairs);
  const auto& b = sections.numbers("LENNARD_JONES_BCOEF", pairs);
  std::vector<float> epsilons;
  std::vector<float> half_rmins;
  for (const double entry : sections.numbers("ATOM_TYPE_INDEX", table.count)) {
    const double place = pair_of[sections.index(entry - 1, types, "ATOM_TYPE_INDEX") * (types + 1)];
    // A negative place is a 10-12 hydrogen bond, which has no Lennard-Jones term.
    const size_t pair = place < 0 ? 0 : sections.index(place - 1, pairs, "NONBONDED_PARM_INDEX");
    const bool interacts = place > 0 && a[pair] > 0 && b[pair] > 0;
    epsilons.push_back(interacts ? b[pair] * b[pair] / (4 * a[pair]) : 0);
    half_rmins.push_back(interacts ? std::pow(2 * a[pair] / b[pair], 1.0 / 6) / 2 : 0);
  }
  table.numbers["epsilon"] = number_column(std::move(epsilons));
  table.numbers["rmin_half"] = number_column(std::move(half_rmins));
}

}  // namespace

std::shared_ptr<const Topology> read_prmtop(const InputFile& file) {
  Sections sections(file);
  molecule::AtomTable table{.count = sections.pointer(atom_count)};
  for (const auto& [flag, column] :
       {std::pair("ATOM_NAME", "name"), std::pair("AMBER_ATOM_TYPE", "type")}) {
    for (const std::string& label : sections.texts(flag, table.count)) {
      table.texts[column].push_back(label);
    }
  }
  if (sections.has("ATOMIC_NUMBER")) {
    for (const double number : sections.numbers("ATOMIC_NUMBER", table.count)) {
      table.texts["element"].push_back(
          molecule::element(static_cast<uint8_t>(std::clamp(number, 0.0, 255.0))).symbol);
    }
  }
  const auto& masses = sections.numbers("MASS", table.count);
  table.numbers["mass"] = number_column({masses.begin(), masses.end()});
  std::vector<float> charges = mapped(sections.numbers("CHARGE", table.count),
                                      [](double stored) -> float { return stored / charge_unit; });
  table.numbers["charge"] = number_column(std::move(charges));
  add_residues(sections, table);
  add_bonds(sections, "BONDS_INC_HYDROGEN", sections.pointer(hydrogen_bond_count), table);
  add_bonds(sections, "BONDS_WITHOUT_HYDROGEN", sections.pointer(heavy_bond_count), table);
  if (sections.has("LENNARD_JONES_ACOEF")) add_lennard_jones(sections, table);
  if (sections.has("BOX_DIMENSIONS")) {
    // Only β is stored. A truncated octahedron has it for all three angles.
    const double beta = sections.numbers("BOX_DIMENSIONS", 4)[0];
    table.cell_angles = std::abs(beta - 109.47) < 0.1 ? dvec3(beta) : dvec3(90, beta, 90);
  }
  return molecule::make_topology(std::move(table));
}

}  // namespace corpuscle::io
