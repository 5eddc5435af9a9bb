// GROMACS topologies: the values of each atom type and of special pairs of types, and the type of
// each atom of the system.
#include <cmath>

#include "base/ranges.hpp"
#include "base/strings.hpp"
#include "io/forcefield/gromacs_preprocessor.hpp"
#include "io/forcefield/parameter_files.hpp"

namespace corpuscle::io {
namespace {

using Words = std::vector<std::string_view>;

class TopologyReader {
 public:
  explicit TopologyReader(molecule::ForceField& field) : field_(field) {}

  void take(const Words& words, const LineReader& lines) {
    if (words[0].starts_with('[')) {
      section_ = lower_case(join({words.begin(), words.end()}, ""));
      if (!section_.ends_with(']'))
        lines.refuse("a section's heading must be a name in square brackets, such as [ atoms ].");
      std::erase_if(section_, [](char c) { return !is_letter(c); });
      ++headings_;
      return;
    }
    if (section_ == "defaults") read_defaults(words, lines);
    if (section_ == "atomtypes") read_type(words, lines);
    if (section_ == "nonbondparams") read_pair(words, lines);
    if (section_ == "moleculetype") molecule_ = &(molecules_[lower_case(words[0])] = {});
    if (section_ == "atoms") read_atom(words, lines);
    if (section_ == "molecules") read_copies(words, lines);
  }

  size_t headings() const { return headings_; }

  /// Lets atoms be found by name, for an input that is not the listed system.
  void list_residues() const {
    const auto same_values = [&](const std::string& a, const std::string& b) {
      return field_.types.contains(a) && field_.types.contains(b) &&
             field_.types[a] == field_.types[b];
    };
    for (const auto& [name, atoms] : molecules_) {
      for (const molecule::TypedAtom& atom : atoms) {
        auto& names = field_.residues[upper_case(atom.residue)];
        std::string& type = names.try_emplace(upper_case(atom.name), atom.type).first->second;
        if (type != atom.type && !same_values(type, atom.type)) type.clear();
      }
    }
  }

 private:
  void read_defaults(const Words& words, const LineReader& lines) {
    if (lines.integer(words[0], "nbfunc") != 1) {
      lines.refuse("nbfunc is {}, and only 1 is the Lennard-Jones potential.", words[0]);
    }
    rule_ = lines.integer(words.size() > 1 ? words[1] : "", "comb-rule");
    if (rule_ < 1 || rule_ > 3) lines.refuse("comb-rule must be 1, 2 or 3.");
  }

  /// The bonded type and the atomic number may each be left out, so columns count from the end.
  void read_type(const Words& words, const LineReader& lines) {
    const size_t count = words.size();
    if (count < 6 || count > 8 || !is_one_of(upper_case(words[count - 3]), "A S V D B N")) {
      lines.refuse(
          "an atom type's line must end in its mass, charge, particle type (such as A) and two "
          "Lennard-Jones values.");
    }
    field_.types[std::string(words[0])] = values_at_end(words, lines);
  }

  void read_pair(const Words& words, const LineReader& lines) {
    if (words.size() != 5 || words[2] != "1")
      lines.refuse("a line of nonbond_params must have two types, the function 1, and two values.");
    field_.fix_pair(words[0], words[1], values_at_end(words, lines));
  }

  molecule::LennardJones values_at_end(const Words& words, const LineReader& lines) const {
    const size_t count = words.size();
    const double v = lines.number(words[count - 2], rule_ == 1 ? "C6" : "sigma");
    const double w = lines.number(words[count - 1], rule_ == 1 ? "C12" : "epsilon");
    constexpr double least_sigma = 0.03;  // nm, and more than any C6
    if (rule_ == 0 && w > 0 && v < least_sigma) {
      lines.refuse(
          "the values of {} look like C6 and C12, but no [ defaults ] before them says so. "
          "Give the topology or forcefield.itp that includes this file.",
          excerpt(words[0]));
    }
    if (v < 0 || w < 0 || (rule_ == 1 && v > 0 && w == 0)) {
      lines.refuse("the values of {} describe no Lennard-Jones well.", excerpt(words[0]));
    }
    molecule::LennardJones values;
    if (v > 0 && w > 0) {
      const double rmin = rule_ == 1 ? std::pow(2 * w / v, 1.0 / 6) : std::pow(2, 1.0 / 6) * v;
      values = {static_cast<float>((rule_ == 1 ? v * v / (4 * w) : w) / 4.184),
                static_cast<float>(10 * rmin / 2)};
    }
    if (!values.is_usable()) lines.refuse("the values of {} are out of range.", excerpt(words[0]));
    return values;
  }

  void read_atom(const Words& words, const LineReader& lines) {
    if (molecule_ == nullptr) lines.refuse("[ atoms ] must follow a [ moleculetype ].");
    if (words.size() < 5) {
      lines.refuse("an atom needs a number, a type, a residue's number and name, and a name.");
    }
    if (lines.integer(words[0], "the atom's number") != std::ssize(*molecule_) + 1) {
      lines.refuse("atom {} follows atom {}, but atoms must be numbered 1, 2, 3 and so on.",
                   words[0], molecule_->size());
    }
    molecule_->push_back({std::string(words[3]), std::string(words[4]), std::string(words[1])});
  }

  void read_copies(const Words& words, const LineReader& lines) {
    const auto* found = find_in(molecules_, lower_case(words[0]));
    if (found == nullptr) lines.refuse("no [ moleculetype ] is named {}.", excerpt(words[0]));
    const size_t copies = lines.count(words.size() > 1 ? words[1] : "", "molecules", 0);
    if (copies == 0 || found->empty()) return;
    for (const molecule::TypedAtom& atom : *found) {
      if (field_.types.contains(atom.type)) continue;
      lines.refuse("{} has an atom of the type {}, to which no [ atomtypes ] gives values.",
                   excerpt(words[0]), excerpt(atom.type));
    }
    field_.system.push_back({*found, copies});
  }

  molecule::ForceField& field_;
  std::string section_;
  int64_t rule_ = 0;
  std::map<std::string, std::vector<molecule::TypedAtom>> molecules_;
  std::vector<molecule::TypedAtom>* molecule_ = nullptr;
  size_t headings_ = 0;
};

}  // namespace

void read_gromacs(const std::vector<std::string>& paths, molecule::ForceField& field,
                  const Progress& progress) {
  TopologyReader reader(field);
  GromacsPreprocessor preprocessor(
      [&](const Words& words, const LineReader& lines) { reader.take(words, lines); }, progress);
  for (const std::string& path : paths) {
    const size_t before = reader.headings();
    preprocessor.read(path);
    if (reader.headings() > before) continue;
    fail("{}: it has none of the sections of a GROMACS topology, such as [ atomtypes ].", path);
  }
  reader.list_residues();
}

}  // namespace corpuscle::io
