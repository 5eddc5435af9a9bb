// LAMMPS's data files, to be shown: atoms of any common style in the order of their ids, and bonds.
#include <map>
#include <set>

#include "io/formats.hpp"
#include "io/molecular/lammps/lines.hpp"
#include "io/molecular/structures/structure_model.hpp"

namespace corpuscle::io {
namespace {

/// The places of values in a row of Atoms, which starts with the id. 0 is for none.
struct AtomStyle {
  std::string_view names;
  size_t type;
  size_t position;
  size_t molecule = 0;
  size_t charge = 0;
  size_t diameter = 0;
  /// The values between the position and any image flags, if the style alone tells how many.
  std::optional<size_t> further_values = 0;
};

/// The styles that can be guessed from the columns alone come first, in order of likelihood.
constexpr AtomStyle atom_styles[] = {{"atomic", 1, 2},
                                     {"molecular bond angle", 2, 3, 1},
                                     {"charge", 1, 3, 0, 2},
                                     {"full amoeba", 2, 4, 1, 3},
                                     {"sphere", 1, 4, 0, 0, 2},
                                     {"bpm/sphere", 2, 5, 1, 0, 3},
                                     {"ellipsoid body peri edpd", 1, 4},
                                     {"line tri", 2, 5, 1},
                                     {"dpd mdpd", 1, 3},
                                     {"sph meso", 1, 5},
                                     {"electron", 1, 5, 0, 2},
                                     {"template", 4, 5, 1},
                                     {"dipole", 1, 3, 0, 2, 0, 3},
                                     {"dielectric", 2, 4, 1, 3, 0, 8},
                                     {"spin", 1, 2, 0, 0, 0, 4},
                                     {"hybrid tdpd", 1, 2, 0, 0, 0, std::nullopt}};
constexpr size_t guessed_styles = 5;

class StructureReader : LammpsLines {
 public:
  explicit StructureReader(const InputFile& file) : LammpsLines(file) {}

  Frame read() {
    const std::string unit_style = read_unit_style();
    const bool is_reduced = unit_style == "lj";
    units_ = LammpsUnits::of(unit_style).value();
    bool has_more = next();
    for (; has_more && parse_number(words_[0]); has_more = next()) read_count();
    if (atoms_ == 0)
      fail("{}: its header counts no atoms, so it is not a LAMMPS data file.", name_);
    if (has_more && std::ranges::any_of(words_[0], is_digit)) expect_other_count(words_from(0));
    std::set<std::string> seen;
    for (bool is_counted = false; has_more; has_more = next()) {
      if (parse_number(words_[0]) && is_counted)
        lines_.refuse("the section before has more rows than the header counts.");
      // Sections of anything else are passed over, row by row.
      const std::string section = parse_number(words_[0]) ? "" : words_from(0);
      is_counted =
          is_one_of(section, "atoms velocities bonds masses") || section == "atom type labels";
      if (!is_counted) continue;
      if (!seen.insert(section).second)
        lines_.refuse("the section {} comes twice.", excerpt(section));
      if (section == "atoms") read_atoms();
      if (section == "velocities") read_velocities();
      if (section == "bonds") read_bonds();
      if (section == "masses") read_masses();
      if (section == "atom type labels") read_labels();
    }
    if (!seen.contains("atoms"))
      fail("{}: its header counts {} atoms, but the file has no section Atoms.", name_, atoms_);
    if (bonds_ > 0 && !seen.contains("bonds"))
      fail("{}: its header counts {} bonds, but the file has no section Bonds.", name_, bonds_);

    if (edges_ != glm::dmat3(1)) model_.frame.cell = Cell::from_edges(units_.length * edges_);
    if (model_.frame.cell) model_.frame.cell->corner = units_.length * corner_;
    model_.atoms.lammps_units = unit_style;
    add_names();
    // In reduced units, a mass says nothing of an element, and σ is about 1.
    if (is_reduced)
      model_.frame.columns.try_emplace("radius", number_column(std::vector(atoms_, 0.5F)));
    if (is_reduced) model_.identify_particles();
    add_masses();
    if (!is_reduced) model_.identify_particles(units_.length);
    return std::move(model_).named();
  }

 private:
  void read_count() {
    const std::string name = words_from(1);
    const std::string vector = words_from(3);
    if (name == "atoms" || name == "bonds") {
      (name == "atoms" ? atoms_ : bonds_) = lines_.count(words_[0], name, 8);
    } else if (name == "atom types") {
      types_ = lines_.count(words_[0], name, 0);
    } else if (words_.size() == 4 && is_one_of(lower_case(words_[2]), "xlo ylo zlo")) {
      const int axis = lower_case(words_[2])[0] - 'x';
      corner_[axis] = lines_.number(words_[0], "a side of the box");
      edges_[axis][axis] = lines_.number(words_[1], "a side of the box") - corner_[axis];
    } else if (vector == "xy xz yz") {
      const dvec3 tilts = three(0, "a tilt");
      edges_[1].x = tilts[0];
      edges_[2].x = tilts[1];
      edges_[2].y = tilts[2];
    } else if (is_one_of(vector, "avec bvec cvec")) {
      edges_[vector[0] - 'a'] = three(0, "an edge of the box");
    } else if (vector == "abc origin") {
      corner_ = three(0, "the box's origin");
    } else {
      expect_other_count(name);
    }
  }

  std::optional<int64_t> find_type(std::string_view word) const {
    const auto* label = find_in(labels_, word);
    const auto type = label != nullptr ? *label : parse_integer(word);
    return type && *type >= 1 && std::cmp_less_equal(*type, types_) ? type : std::nullopt;
  }

  int64_t type_at(size_t place) const {
    if (const auto type = find_type(words_[place])) return *type;
    lines_.refuse("there is no type {}: the header counts {}.", excerpt(words_[place]), types_);
  }

  void read_labels() {
    for (size_t i = 0; i < types_; ++i) {
      next_row(2, 2);
      labels_.emplace(words_[1], type_at(0));
    }
  }

  void read_masses() {
    for (size_t i = 0; i < types_; ++i) {
      next_row(2, 2);
      masses_[type_at(0)] = units_.mass * lines_.number(words_[1], "the mass");
      if (!comment_.empty() && comment_.find_first_of(" \t") == std::string::npos)
        commented_names_[type_at(0)] = comment_;
    }
  }

  /// Names the atoms by their types' labels, or else by the comments of Masses, as VMD and
  /// Moltemplate write them.
  void add_names() {
    std::map<int64_t, std::string> names;
    for (const auto& [label, type] : labels_) names[type] = label;
    if (names.empty() && commented_names_.size() == types_) names = commented_names_;
    if (names.empty()) return;
    for (const float type : model_.frame.columns["type"].values.host())
      model_.atoms.texts["name"].push_back(names[static_cast<int64_t>(type)]);
  }

  void add_masses() {
    std::vector<double> masses;
    for (const float type : model_.frame.columns["type"].values.host()) {
      const auto* found = find_in(masses_, static_cast<int64_t>(type));
      if (found == nullptr) return;
      masses.push_back(*found);
    }
    model_.frame.columns["mass"] = exact_column(std::move(masses));
  }

  bool has_width_of(const AtomStyle& style) const {
    const size_t width = style.position + 3 + style.further_values.value_or(0);
    return words_.size() == width || words_.size() == width + 3 ||
           (style.further_values != 0U && words_.size() >= style.position + 3);
  }

  /// The atom style in the heading's comment, or else the first that suits every row.
  const AtomStyle& find_style() {
    const std::string named = commented_style();
    for (const AtomStyle& style : atom_styles) {
      if (is_one_of(named, style.names) ||
          is_one_of(named.substr(0, named.rfind("/kk")), style.names))
        return style;
    }
    const Place start = lines_.place();
    for (const AtomStyle& style : std::span(atom_styles).first(guessed_styles)) {
      bool suits = true;
      for (size_t i = 0; i < atoms_ && suits; ++i) {
        next_row(5, SIZE_MAX);
        suits = has_width_of(style) && find_type(words_[style.type]) &&
                parse_integer(words_[style.molecule]);
      }
      lines_.seek(start);
      if (suits) return style;
    }
    lines_.refuse(
        "the atoms' columns and types match no common atom style. Name the style in the heading, "
        "as in: Atoms # ellipsoid.");
  }

  void read_atoms() {
    const AtomStyle& style = find_style();
    std::vector<dvec3> positions;
    std::vector<float> types;
    std::vector<double> charges;
    std::vector<double> radii;
    std::vector<double> image_flags;
    for (size_t i = 0; i < atoms_; ++i) {
      next_row(style.position + 3, SIZE_MAX);
      if (!has_width_of(style))
        lines_.refuse("the row has {} values, which does not match its atom style.", words_.size());
      ids_.push_back(lines_.integer(words_[0], "the id"));
      types.push_back(static_cast<float>(type_at(style.type)));
      positions.push_back(units_.length * three(style.position, "a position"));
      if (style.further_values && words_.size() == style.position + 6 + *style.further_values) {
        const dvec3 flags = three(words_.size() - 3, "an image flag");
        image_flags.insert(image_flags.end(), {flags.x, flags.y, flags.z});
      }
      if (style.molecule > 0)
        model_.atoms.resid.push_back(lines_.integer(words_[style.molecule], "the molecule"));
      if (style.charge > 0)
        charges.push_back(units_.charge * lines_.number(words_[style.charge], "the charge"));
      if (style.diameter > 0)
        radii.push_back(units_.length * lines_.number(words_[style.diameter], "the diameter") / 2);
    }
    model_.set_positions(positions);
    if (image_flags.size() == 3 * atoms_) model_.set_image_flags(image_flags);
    model_.frame.ids = Array(ids_);
    model_.frame.columns["type"] = number_column(std::move(types));
    if (style.charge > 0) model_.frame.columns["charge"] = exact_column(std::move(charges));
    if (style.diameter > 0) model_.frame.columns["radius"] = exact_column(std::move(radii));
    model_ = rows_of(model_, order_of_ids(ids_, name_));
    std::ranges::sort(ids_);
  }

  uint32_t atom_at(size_t place) const {
    const int64_t id = lines_.integer(words_[place], "an atom's id");
    const auto found = std::ranges::lower_bound(ids_, id);
    if (found == ids_.end() || *found != id)
      lines_.refuse("the atom {} is missing from the section Atoms before this.", id);
    return found - ids_.begin();
  }

  void read_velocities() {
    std::vector<double> velocities(3 * ids_.size());
    for (size_t i = 0; i < atoms_; ++i) {
      next_row(4, SIZE_MAX);
      const size_t atom = atom_at(0);
      const dvec3 velocity = three(1, "a velocity");
      for (int axis = 0; axis < 3; ++axis)
        velocities[3 * atom + axis] = units_.velocity * velocity[axis];
    }
    model_.frame.columns["velo"] = exact_column(std::move(velocities), 3);
  }

  void read_bonds() {
    for (size_t i = 0; i < bonds_; ++i) {
      next_row(4, 4);
      model_.atoms.bonds.push_back({atom_at(2), atom_at(3)});
    }
  }

  size_t types_ = 0;
  glm::dmat3 edges_{1};
  dvec3 corner_{-0.5};
  std::map<std::string, int64_t, std::less<>> labels_;
  std::map<int64_t, std::string> commented_names_;
  std::map<int64_t, double> masses_;
  LammpsUnits units_;
  std::vector<int64_t> ids_;
  StructureModel model_;
};

}  // namespace

std::unique_ptr<Trajectory> open_lammps_data(const Opening& opening) {
  return single_frame(opening, StructureReader(*opening.file).read());
}

}  // namespace corpuscle::io
