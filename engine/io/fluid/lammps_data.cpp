// LAMMPS's data files, as far as they hold Lennard-Jones atoms and harmonic bonds. Anything else
// that would change the physics is refused.
#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/ranges.hpp"
#include "base/strings.hpp"
#include "io/fluid/fluid_files.hpp"
#include "io/molecular/lammps/lines.hpp"

namespace corpuscle::io {
namespace {

class DataReader : LammpsLines {
 public:
  explicit DataReader(const InputFile& file) : LammpsLines(file) {}

  Fluid read() {
    check_units();
    bool has_more = next();
    for (; has_more && parse_number(words_[0]); has_more = next()) read_count();
    for (const char* name : {"xlo xhi", "ylo yhi", "zlo zhi", "atom types"}) {
      if (!seen_.contains(name))
        fail(
            "{}: its header has no line '{}', which a LAMMPS data file needs for molecular "
            "dynamics.",
            name_, name);
    }
    for (; has_more; has_more = next()) read_section();
    if (fluid_.size() != atoms_)
      fail("{}: its header counts {} atoms, but the file has no section Atoms.", name_, atoms_);
    if (fluid_.bonds.size() != bonds_)
      fail("{}: its header counts {} bonds, but the file has no section Bonds.", name_, bonds_);
    return std::move(fluid_);
  }

 private:
  void check_units() {
    if (const std::string style = read_unit_style(); !style.empty() && style != "lj")
      fail("{}: its units are {}, and only LAMMPS's lj units are simulated.", name_,
           excerpt(style));
  }

  void read_count() {
    const std::string name = words_from(1);
    if (words_.size() == 4 && is_one_of(lower_case(words_[2]), "xlo ylo zlo")) {
      const int axis = lower_case(words_[2])[0] - 'x';
      fluid_.corner[axis] = lines_.number(words_[0], "a side of the box");
      fluid_.box[axis] = lines_.number(words_[1], "a side of the box") - fluid_.corner[axis];
      seen_.insert(words_from(2));
    } else if (words_from(3) == "xy xz yz") {
      if (three(0, "a tilt") != dvec3(0))
        lines_.refuse("the box is triclinic, and only boxes along x, y and z are simulated.");
    } else if (name == "atoms" || name == "bonds") {
      (name == "atoms" ? atoms_ : bonds_) = lines_.count(words_[0], name, 8);
    } else if (name == "atom types" || name == "bond types") {
      const int64_t count = lines_.integer(words_[0], name);
      if (count < (name == "atom types" ? 1 : 0) || count > int64_t{most_atom_types})
        lines_.refuse("there may be up to {} {}.", most_atom_types, name);
      (name == "atom types" ? fluid_.type_count : fluid_.bond_type_count) = count;
      seen_.insert(name);
    } else if (is_one_of(name, other_counts)) {
      if (lines_.integer(words_[0], name) != 0)
        lines_.refuse("it has {}, which are not simulated: only pairs and bonds are.", name);
    } else {
      expect_other_count(name);
    }
  }

  void read_section() {
    const std::string name = words_from(0);
    if (parse_number(words_[0]))
      lines_.refuse("the section before has more rows than the header counts.");
    if (!seen_.insert(name + " section").second)
      lines_.refuse("the section {} comes twice.", excerpt(name));
    const std::string style = commented_style();
    if (name == "atoms") return read_atoms(style);
    if (name == "velocities") return read_velocities();
    if (name == "bonds") return read_bonds();
    if (name == "masses") return read_by_type({"mass"}, fluid_.type_count);
    if (name == "bond coeffs") {
      expect_style(style, "harmonic");
      return read_by_type({"bond_k", "bond_r0"}, fluid_.bond_type_count);
    }
    if (name != "pair coeffs" && name != "pairij coeffs")
      lines_.refuse(
          "the section {} describes something that is not simulated. Only Lennard-Jones pairs and "
          "harmonic bonds are.",
          excerpt(name));
    expect_style(style, "lj/cut");
    name == "pair coeffs" ? read_by_type({"epsilon", "sigma"}, fluid_.type_count) : read_pairs();
  }

  void expect_style(const std::string& style, const std::string& wanted) const {
    if (style.empty() ||
        (style.starts_with(wanted) &&
         (style == wanted || is_one_of(style.substr(wanted.size()), "/opt /omp /gpu /kk /intel"))))
      return;
    lines_.refuse("the style {} is not simulated: only {} is.", excerpt(style), wanted);
  }

  uint32_t type_at(size_t place, size_t count) const {
    const int64_t type = lines_.integer(words_[place], "a type");
    if (type < 1 || std::cmp_greater(type, count))
      lines_.refuse("there is no type {}: the header counts {}.", type, count);
    return type - 1;
  }
  uint32_t atom_at(size_t place, std::string_view what) const {
    const auto* found = find_in(places_, lines_.integer(words_[place], "an atom's id"));
    if (found == nullptr)
      lines_.refuse("{} names the atom {}, which is missing from the section Atoms before it.",
                    what, words_[place]);
    return *found;
  }

  void read_cutoff(size_t place) {
    if (words_.size() <= place) return;
    const double cutoff = lines_.number(words_[place], "the cutoff");
    if (fluid_.cutoff > 0 && cutoff != fluid_.cutoff)
      lines_.refuse(
          "pairs have the cutoffs {} and {}, but the simulation uses one cutoff for all pairs.",
          fluid_.cutoff, cutoff);
    fluid_.cutoff = cutoff;
  }

  void read_by_type(const std::vector<std::string>& names, size_t types) {
    std::set<uint32_t> given;
    for (size_t row = 0; row < types; ++row) {
      next_row(names.size() + 1, names.size() + (names[0] == "epsilon" ? 2 : 1));
      const uint32_t type = type_at(0, types);
      if (!given.insert(type).second) lines_.refuse("the type {} comes twice.", type + 1);
      for (size_t k = 0; k < names.size(); ++k) {
        fluid_.coefficients[names[k]].resize(types);
        fluid_.coefficients[names[k]][type] = lines_.number(words_[k + 1], names[k]);
      }
      read_cutoff(3);
    }
  }

  void read_pairs() {
    const size_t types = fluid_.type_count;
    fluid_.pairs.resize(types * types);
    for (const char* name : {"epsilon", "sigma"}) fluid_.coefficients[name].resize(types);
    std::set<std::pair<uint32_t, uint32_t>> given;
    for (size_t row = 0; row < types * (types + 1) / 2; ++row) {
      next_row(4, 5);
      const uint32_t a = type_at(0, types);
      const uint32_t b = type_at(1, types);
      if (!given.insert(std::minmax(a, b)).second)
        lines_.refuse("the types {} and {} come twice.", a + 1, b + 1);
      const dvec2 pair{lines_.number(words_[2], "epsilon"), lines_.number(words_[3], "sigma")};
      fluid_.pairs[a * types + b] = fluid_.pairs[b * types + a] = pair;
      read_cutoff(4);
      if (a != b) continue;
      fluid_.coefficients["epsilon"][a] = pair.x;
      fluid_.coefficients["sigma"][a] = pair.y;
    }
  }

  /// Six columns could be those of the style charge too, which has no bonds.
  std::string style_by_columns() const {
    const size_t width = words_.size() >= 8 ? words_.size() - 3 : words_.size();
    if (width == 6 && bonds_ == 0)
      lines_.refuse(
          "the six columns could be of two styles of atom, charge or molecular. Name the style in "
          "the heading, as in: Atoms # "
          "molecular.");
    return width == 5 ? "atomic" : width == 6 ? "bond" : "full";
  }

  void read_atoms(std::string style) {
    if (!style.empty() && !is_one_of(style, "atomic bond angle molecular charge full"))
      lines_.refuse("the atom style {} is not simulated.", excerpt(style));
    for (size_t i = 0; i < atoms_; ++i) {
      next_row(5, 10);
      if (style.empty()) style = style_by_columns();
      const size_t type = is_one_of(style, "atomic charge") ? 1 : 2;
      const size_t position = type + (is_one_of(style, "charge full") ? 2 : 1);
      if (words_.size() != position + 3 && words_.size() != position + 6)
        lines_.refuse("the row has {} values, where the style {} has {} or {}.", words_.size(),
                      style, position + 3, position + 6);
      if (position > type + 1 && lines_.number(words_[type + 1], "the charge") != 0)
        lines_.refuse("the atom has a charge, and charges are not simulated.");
      fluid_.ids.push_back(lines_.integer(words_[0], "the id"));
      if (!places_.emplace(fluid_.ids.back(), i).second)
        lines_.refuse("two atoms have the id {}.", words_[0]);
      if (type == 2) fluid_.molecules.push_back(lines_.integer(words_[1], "the molecule"));
      fluid_.types.push_back(type_at(type, fluid_.type_count));
      const dvec3 image =
          words_.size() > position + 3 ? three(position + 3, "an image flag") : dvec3(0);
      if (image != glm::floor(image)) lines_.refuse("image flags must be whole numbers.");
      fluid_.positions.push_back(three(position, "a position") + image * fluid_.box);
    }
  }

  void read_velocities() {
    fluid_.velocities.resize(atoms_);
    std::vector<bool> is_given(atoms_);
    for (size_t i = 0; i < atoms_; ++i) {
      next_row(4, 4);
      const uint32_t atom = atom_at(0, "a velocity");
      if (is_given[atom]) lines_.refuse("the atom {} has two velocities.", words_[0]);
      is_given[atom] = true;
      fluid_.velocities[atom] = three(1, "a velocity");
    }
  }

  void read_bonds() {
    for (size_t i = 0; i < bonds_; ++i) {
      next_row(4, 4);
      fluid_.bonds.push_back(
          {atom_at(2, "a bond"), atom_at(3, "a bond"), type_at(1, fluid_.bond_type_count)});
      if (fluid_.bonds.back().first == fluid_.bonds.back().second)
        lines_.refuse("the atom {} is bonded to itself.", words_[2]);
    }
  }

  std::set<std::string> seen_;
  std::unordered_map<int64_t, uint32_t> places_;
  Fluid fluid_;
};

}  // namespace

Fluid read_lammps_data(const InputFile& file) {
  return DataReader(file).read();
}

}  // namespace corpuscle::io
