// Tripos MOL2. Each molecule is a frame.
#include <map>

#include "base/strings.hpp"
#include "io/formats.hpp"
#include "io/molecular/structures/structure_model.hpp"
#include "molecule/chemistry/residues.hpp"

namespace corpuscle::io {
namespace {

class Molecule {
 public:
  explicit Molecule(LineReader& lines) : lines_(lines) {}

  std::optional<StructureModel> read() {
    if (!find_section("MOLECULE")) return std::nullopt;
    // The name may be blank, or a number.
    for (int line = 0; line == 0 || (line == 1 && (words_.size() < 2 || !are_counts())); ++line)
      next_row();
    if (!are_counts()) lines_.refuse("the numbers of atoms and bonds should be here.");
    const size_t atoms = lines_.count(words_[0], "atoms", 0);
    const size_t bonds = words_.size() > 1 ? lines_.count(words_[1], "bonds", 0) : 0;
    if (atoms == 0) lines_.refuse("the molecule has no atoms.");
    if (!find_section("ATOM")) throw CutShort();
    read_atoms(atoms);
    if (bonds > 0 && !find_section("BOND")) throw CutShort();
    for (size_t i = 0; i < bonds; ++i) {
      next_row(3, "bonds");
      model_.atoms.bonds.push_back({atom_of(words_[1]), atom_of(words_[2])});
      if (words_.size() > 3)
        model_.atoms.bond_orders.state(model_.atoms.bonds.back(), bond_order_named(words_[3]));
    }
    model_.bonds_by_distance = bonds == 0;
    return std::move(model_);
  }

 private:
  bool are_counts() const {
    return parse_integer(words_[0]) && (words_.size() == 1 || parse_integer(words_[1]));
  }

  bool next() {
    while (const auto line = lines_.next_filled()) {
      split_words(*line, words_);
      if (!words_[0].starts_with('#')) return true;
    }
    return false;
  }

  void next_row(size_t fewest = 1, std::string_view items = "lines") {
    if (!next() || (words_.size() < fewest && !lines_.line_ended())) throw CutShort();
    if (words_[0].starts_with('@'))
      lines_.refuse("the molecule has fewer {} than its MOLECULE section states.", items);
    if (words_.size() < fewest)
      lines_.refuse("the row has {} values, and needs {}.", words_.size(), fewest);
  }

  bool find_section(std::string_view name) {
    while (next()) {
      const std::string mark = upper_case(words_[0]);
      if (mark == text("@<TRIPOS>{}", name)) return true;
      if (mark == "@<TRIPOS>MOLECULE")
        lines_.refuse("the previous molecule has no section {}.", name);
    }
    return false;
  }

  uint32_t atom_of(std::string_view word) const {
    const auto* found = find_in(places_, lines_.integer(word, "an atom of a bond"));
    if (found == nullptr) lines_.refuse("a bond names the atom {}, which is missing.", word);
    return *found;
  }

  /// SYBYL's types start with a symbol. Amber's, such as CA and ca, do not.
  static std::string_view symbol_of(std::string_view type) {
    const std::string_view stem = type.substr(0, type.find('.'));
    const bool is_symbol = !stem.empty() && stem[0] < 'a' && (stem.size() == 1 || stem[1] >= 'a');
    return is_symbol ? stem : "";
  }

  void read_atoms(size_t count) {
    TextColumns& texts = model_.atoms.texts;
    std::vector<dvec3> positions;
    std::vector<float> charges;
    for (size_t i = 0; i < count; ++i) {
      next_row(6, "atoms");
      if (!places_.emplace(lines_.integer(words_[0], "the atom's number"), i).second)
        lines_.refuse("two atoms have the number {}.", words_[0]);
      positions.push_back(lines_.position(words_[2], words_[3], words_[4]));
      texts["name"].push_back(words_[1]);
      texts["type"].push_back(words_[5]);
      texts["element"].push_back(symbol_of(words_[5]));
      add_residue();
      if (words_.size() > 8) charges.push_back(lines_.number(words_[8], "the charge"));
    }
    model_.set_positions(positions);
    if (charges.size() == count) model_.frame.columns["charge"] = number_column(std::move(charges));
    const Place end = lines_.place();
    if (next() && !words_[0].starts_with('@'))
      lines_.refuse("more atoms follow than the {} that the MOLECULE section states.", count);
    lines_.seek(end);
  }

  /// In a polymer, a substructure's name is its residue's name and number, as in ALA27.
  void add_residue() {
    int64_t resid = words_.size() > 6 ? lines_.integer(words_[6], "the substructure's number") : 1;
    std::string_view name = words_.size() > 7 ? words_[7] : "";
    // Added hydrogens often follow all the other atoms.
    const auto found =
        substructures_.try_emplace({resid, std::string(name)}, substructures_.size()).first;
    model_.atoms.residue.push_back(found->second);
    const size_t digits = std::min(name.find_first_of("0123456789"), name.size());
    const auto number = parse_integer(name.substr(digits));
    if (number && molecule::residue_kind(name.substr(0, digits)) != molecule::ResidueKind::other) {
      resid = *number;
      name = name.substr(0, digits);
    }
    model_.atoms.resid.push_back(static_cast<int32_t>(resid));
    model_.atoms.texts["resname"].push_back(name);
  }

  LineReader& lines_;
  std::vector<std::string_view> words_;
  std::map<int64_t, uint32_t> places_;
  std::map<std::pair<int64_t, std::string>, uint32_t> substructures_;
  StructureModel model_;
};

}  // namespace

std::unique_ptr<Trajectory> open_mol2(const Opening& opening) {
  return std::make_unique<ModelTrajectory>(
      opening, [](LineReader& lines) { return Molecule(lines).read(); });
}

}  // namespace corpuscle::io
