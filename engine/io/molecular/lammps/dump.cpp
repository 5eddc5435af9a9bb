// LAMMPS's text dumps of the styles atom and custom. Rows are put in the order of their ids.
#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/strings.hpp"
#include "io/formats.hpp"
#include "io/molecular/lammps/dump_heading.hpp"
#include "io/molecular/structures/structure_model.hpp"
#include "io/units.hpp"

namespace corpuscle::io {
namespace {

struct Column {
  std::string name;
  std::vector<size_t> places;
  double scale = 1;
  bool is_text = false;
  std::vector<double> values;
  TextColumn labels;
};

/// What a column of the dump becomes: one of its own, or a vector with two others.
Column column_for(const std::string& name, const std::map<std::string, size_t>& places,
                  const LammpsUnits& units) {
  const auto find_all = [&](const std::string& stem, std::initializer_list<const char*> ends) {
    std::vector<size_t> found;
    for (const char* end : ends) {
      if (const auto* place = find_in(places, stem + end)) found.push_back(*place);
    }
    return found;
  };
  const std::vector own{places.at(name)};
  if (is_one_of(name, "vx vy vz fx fy fz")) {
    const double scale = name[0] == 'v' ? units.velocity : units.force;
    const std::vector<size_t> axes = find_all(name.substr(0, 1), {"x", "y", "z"});
    if (axes.size() == 3) return {name[0] == 'v' ? "velo" : "forces", axes, scale};
    return {name, own, scale};
  }
  if (const size_t bracket = name.find('['); bracket != std::string::npos) {
    const std::string stem = name.substr(0, bracket);
    const std::vector<size_t> parts = find_all(stem, {"[1]", "[2]", "[3]"});
    if (parts.size() == 3 && contains(parts, own[0]) && find_all(stem, {"", "[4]"}).empty())
      return {as_identifier(stem), parts};
    return {as_identifier(name), own};
  }
  if (name == "q") return {"charge", own, units.charge};
  if (name == "mass") return {name, own, units.mass};
  if (is_one_of(name, "radius diameter"))
    return {"radius", own, units.length * (name[0] == 'd' ? 0.5 : 1)};
  return {name == "typelabel" ? "name" : name, own, 1, is_one_of(name, "element name typelabel")};
}

std::vector<Column> choose_columns(const DumpHeading& heading, bool is_unwrapped,
                                   const LammpsUnits& units) {
  std::map<std::string, size_t> places;
  for (size_t i = 0; i < heading.columns.size(); ++i) places.emplace(heading.columns[i], i);
  std::vector<Column> columns;
  std::set<std::string> taken;
  for (const std::string& name : heading.columns) {
    if (is_one_of(name, "id mol x y z xs ys zs xu yu zu xsu ysu zsu") ||
        (is_unwrapped && is_one_of(name, "ix iy iz")))
      continue;
    Column column = column_for(name, places, units);
    if (taken.insert(column.name).second) columns.push_back(std::move(column));
  }
  return columns;
}

void add_value(const LineReader& lines, Column& column, std::string_view word) {
  if (column.values.empty() && column.name == "type" && !parse_number(word)) column.is_text = true;
  if (column.is_text) return column.labels.push_back(word);
  const auto value = parse_number(word);
  const bool is_unknown = !value && is_one_of(lower_case(word), "nan -nan inf -inf");
  column.values.push_back(column.scale * (value        ? *value
                                          : is_unknown ? NAN
                                                       : lines.number(word, column.name)));
}

StructureModel read_model(LineReader& lines, const DumpHeading& heading, const LammpsUnits& units,
                          const std::string& path) {
  DumpRows rows(lines, heading);
  std::vector<Column> columns = choose_columns(heading, rows.is_unwrapped(), units);
  const size_t id = heading.place_of("id");
  const size_t molecule = heading.place_of("mol");
  const bool implies_images = rows.implies_images();
  std::vector<dvec3> images;
  StructureModel model;
  std::vector<dvec3> positions;
  std::vector<int64_t> ids;
  for (size_t i = 0; i < heading.atoms; ++i) {
    const std::span<const std::string_view> words = rows.next();
    positions.push_back(units.length * rows.position());
    if (implies_images) images.push_back(rows.implied_image());
    if (id < words.size()) ids.push_back(lines.integer(words[id], "the id"));
    if (molecule < words.size())
      model.atoms.resid.push_back(lines.integer(words[molecule], "the molecule"));
    for (Column& column : columns) {
      for (const size_t place : column.places) add_value(lines, column, words[place]);
    }
  }

  model.set_positions(positions);
  Frame& frame = model.frame;
  frame.step = heading.step;
  frame.is_unwrapped = rows.is_unwrapped();
  if (heading.time) frame.time = units.time * *heading.time;
  if (heading.box.edges != glm::dmat3(1))
    frame.cell = Cell::from_edges(units.length * heading.box.edges);
  if (frame.cell) {
    frame.cell->periodic = frame.cell->periodic && heading.box.periodic;
    frame.cell->corner = units.length * heading.box.corner;
  }
  for (Column& column : columns) {
    if (column.is_text) {
      model.atoms.texts[column.name] = std::move(column.labels);
    } else {
      frame.columns[column.name] = exact_column(std::move(column.values), column.places.size());
    }
  }
  for (int axis = 0; axis < 3 && implies_images; ++axis) {
    frame.columns[text("i{}", "xyz"[axis])] =
        exact_column(mapped(images, [&](dvec3 image) { return image[axis]; }), 1);
  }
  const std::vector<uint32_t> order = order_of_ids(ids, path);
  frame.ids = Array(std::move(ids));
  if (!std::ranges::is_sorted(order)) model = rows_of(model, order);
  model.identify_particles(units.length);
  return model;
}

class Dump final : public TextTrajectory {
 public:
  explicit Dump(const Opening& opening) : TextTrajectory(opening), style_(opening.lammps_units()) {}

 private:
  bool skip_frame(LineReader& lines) override {
    const auto heading = read_dump_heading(lines, is_first_);
    if (!heading) return false;
    if (std::exchange(is_first_, false) && !heading->units.empty()) style_ = heading->units;
    lines.skip_frame(heading->atoms);
    return true;
  }

  Frame decode(Place place, size_t /*index*/) const override {
    LineReader lines(file(), place);
    const auto heading = read_dump_heading(lines, false);
    if (!heading) throw CutShort();
    StructureModel model = read_model(lines, *heading, LammpsUnits::of(style_).value(), name());
    model.atoms.lammps_units = style_;
    return namer_.named(std::move(model));
  }

  std::string style_;  ///< the unit style of its first frame, or else of its data file
  bool is_first_ = true;
  AtomNamer namer_;
};

}  // namespace

std::unique_ptr<Trajectory> open_lammps_dump(const Opening& opening) {
  return std::make_unique<Dump>(opening);
}

}  // namespace corpuscle::io
