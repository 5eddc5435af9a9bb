// LAMMPS's text dumps of the styles atom and custom. Rows are put in the order of their ids.
#include <algorithm>
#include <cmath>
#include <set>

#include "core/strings.hpp"
#include "io/formats.hpp"
#include "io/model.hpp"

namespace corpuscle {
namespace {

using Words = std::vector<std::string_view>;

struct Heading {
  int64_t step = 0;
  std::optional<double> time;
  std::string units;
  size_t atoms = 0;
  Cell box;
  std::vector<std::string> columns;

  /// The number of columns if there is none such.
  size_t place_of(std::string_view name) const {
    return std::ranges::find(columns, name) - columns.begin();
  }
  bool has(std::string_view name) const { return place_of(name) < columns.size(); }
};

/// A line that the file ends in may be only a part of itself.
std::string_view whole_line(LineReader& lines) {
  const auto line = lines.next_filled();
  if (!line || !lines.line_ended()) throw CutShort();
  return trim(*line);
}

/// `item` is the line before, in lower case.
Cell read_box(LineReader& lines, const std::string& item) {
  const bool is_general = item.find("abc") != std::string::npos;
  const bool is_tilted = item.find("xy") != std::string::npos;
  Words words;
  split_words(item, words);
  Cell box;
  for (int axis = 0;
       axis < 3 && words.size() > 3 && is_one_of(words.back().substr(0, 1), "p f s m"); ++axis)
    box.periodic[axis] = words[words.size() - 3 + axis] == "pp";
  glm::dvec4 rows[3] = {};
  for (glm::dvec4& row : rows) {
    split_words(whole_line(lines), words);
    if (words.size() != (is_general ? 4U : is_tilted ? 3U : 2U))
      lines.refuse("this is no row of BOX BOUNDS of its kind.");
    for (size_t i = 0; i < words.size(); ++i) row[i] = lines.number(words[i], "a bound of the box");
  }
  if (is_general) {
    box.edges = {dvec3(rows[0]), dvec3(rows[1]), dvec3(rows[2])};
    box.corner = {rows[0].w, rows[1].w, rows[2].w};
    return box;
  }
  // The bounds are those of a box around the tilted one.
  const double xy = rows[0].z;
  const double xz = rows[1].z;
  const double yz = rows[2].z;
  box.corner = {rows[0].x - std::min(xy, 0.0) - std::min(xz, 0.0), rows[1].x - std::min(yz, 0.0),
                rows[2].x};
  box.edges = {dvec3(rows[0].y - rows[0].x - std::abs(xy) - std::abs(xz), 0, 0),
               dvec3(xy, rows[1].y - rows[1].x - std::abs(yz), 0),
               dvec3(xz, yz, rows[2].y - rows[2].x)};
  return box;
}

/// Nothing at the end of the file.
std::optional<Heading> read_heading(LineReader& lines, bool is_first) {
  const Place start = lines.place();
  if (!lines.next_filled()) return std::nullopt;
  if (!lines.line_ended()) throw CutShort();
  lines.seek(start);
  Heading heading;
  Words words;
  bool has_count = false;
  while (true) {
    const std::string line(whole_line(lines));
    split_words(line, words);
    const std::string item = lower_case(join({words.begin(), words.end()}, " "));
    if (item.starts_with("item: atoms") && has_count) {
      heading.columns.assign(words.begin() + 2, words.end());
      return heading;
    }
    if (item == "item: timestep") {
      heading.step = lines.integer(whole_line(lines), "the step");
    } else if (item == "item: time") {
      heading.time = lines.number(whole_line(lines), "the time");
    } else if (item == "item: units") {
      heading.units = lower_case(whole_line(lines));
    } else if (item == "item: number of atoms") {
      heading.atoms = lines.count(whole_line(lines), "atoms", is_first ? 4 : 0);
      has_count = true;
    } else if (item.starts_with("item: box bounds")) {
      heading.box = read_box(lines, item);
    } else {
      lines.refuse("{} is no ITEM of a dump of atoms. Is the number of atoms before it right?",
                   excerpt(line));
    }
  }
}

/// Gathers the rows of one frame.
class Rows {
 public:
  Rows(const LineReader& lines, const Heading& heading) : lines_(lines), heading_(heading) {
    for (const char* form : {"", "s", "u", "su"}) {
      if (!heading.has(text("x{}", form)) || !heading.has(text("y{}", form))) continue;
      for (int axis = 0; axis < 3; ++axis)
        axes_[axis] = heading.place_of(text("{}{}", "xyz"[axis], form));
      is_scaled_ = form[0] == 's';
      choose_columns();
      return;
    }
    lines.refuse("the dump has no positions: x y z, xs ys zs, xu yu zu or xsu ysu zsu.");
  }

  void add(std::string_view line) {
    split_words(line, words_);
    if (words_.size() != heading_.columns.size())
      lines_.refuse("the row has {} values, where ITEM: ATOMS names {}.", words_.size(),
                    heading_.columns.size());
    const dvec3 stored = lines_.position(words_[axes_[0]], words_[axes_[1]],
                                         axes_[2] < words_.size() ? words_[axes_[2]] : "0");
    positions_.push_back(is_scaled_ ? heading_.box.corner + heading_.box.edges * stored : stored);
    if (id_ < words_.size()) ids_.push_back(lines_.integer(words_[id_], "the id"));
    if (molecule_ < words_.size())
      model_.atoms.resid.push_back(lines_.integer(words_[molecule_], "the molecule"));
    for (Column& column : columns_) {
      for (const size_t place : column.places) add(column, words_[place]);
    }
  }

  Model finish(const std::string& path) {
    model_.set_positions(positions_);
    Frame& frame = model_.frame;
    frame.step = heading_.step;
    frame.time = heading_.time;
    if (Cell::from_edges(heading_.box.edges)) frame.cell = heading_.box;
    for (Column& column : columns_) {
      if (column.is_text) model_.atoms.texts[column.name] = std::move(column.labels);
      if (column.is_text) continue;
      for (float& value : column.values) value *= column.scale;
      frame.columns[column.name] = number_column(std::move(column.values), column.places.size());
    }
    const std::vector<uint32_t> order = order_of_ids(ids_, path);
    frame.ids = Array(std::move(ids_));
    if (!std::ranges::is_sorted(order)) model_ = rows_of(model_, order);
    model_.identify_particles();
    return std::move(model_);
  }

 private:
  struct Column {
    std::string name;
    std::vector<size_t> places;
    float scale = 1;
    bool is_text = false;
    std::vector<float> values;
    TextColumn labels;
  };

  void choose_columns() {
    std::set<std::string> taken;
    for (size_t place = 0; place < heading_.columns.size(); ++place) {
      std::string name = heading_.columns[place];
      if (is_one_of(name, "id mol x y z xs ys zs xu yu zu xsu ysu zsu")) continue;
      Column column{.places = {place}, .scale = name == "diameter" ? 0.5F : 1};
      const char stem = name[0];
      if (is_one_of(name, "vx vy vz fx fy fz") &&
          std::ranges::all_of(std::string_view("xyz"),
                              [&](char axis) { return heading_.has(std::string{stem, axis}); })) {
        column.places.clear();
        for (const char axis : {'x', 'y', 'z'})
          column.places.push_back(heading_.place_of(std::string{stem, axis}));
        name = stem == 'v' ? "velo" : "forces";
      }
      std::ranges::replace(name, '[', '_');  // so that a selection can name c_stress[1]
      std::erase(name, ']');
      column.name = name == "q"           ? "charge"
                    : name == "diameter"  ? "radius"
                    : name == "typelabel" ? "name"
                                          : name;
      column.is_text = is_one_of(column.name, "element name");
      if (taken.insert(column.name).second) columns_.push_back(std::move(column));
    }
  }

  void add(Column& column, std::string_view word) {
    if (positions_.size() == 1 && column.name == "type" && !parse_number(word))
      column.is_text = true;
    if (column.is_text) return column.labels.push_back(word);
    const auto value = parse_number(word);
    const bool is_unknown = !value && is_one_of(lower_case(word), "nan -nan inf -inf");
    column.values.push_back(value ? *value : is_unknown ? NAN : lines_.number(word, column.name));
  }

  const LineReader& lines_;
  const Heading& heading_;
  size_t axes_[3] = {};
  bool is_scaled_ = false;
  size_t id_ = heading_.place_of("id");
  size_t molecule_ = heading_.place_of("mol");
  std::vector<Column> columns_;
  Words words_;
  std::vector<dvec3> positions_;
  std::vector<int64_t> ids_;
  Model model_;
};

class Dump final : public TextTrajectory {
 public:
  using TextTrajectory::TextTrajectory;

 private:
  bool skip_frame(LineReader& lines) override {
    const auto heading = read_heading(lines, !units_);
    if (!heading) return false;
    if (!units_) units_ = heading->units;
    lines.skip_frame(heading->atoms);
    return true;
  }

  Frame decode(Place place, size_t /*index*/) const override {
    LineReader lines(file(), place);
    const auto heading = read_heading(lines, false);
    if (!heading) throw CutShort();
    Rows rows(lines, *heading);
    for (size_t i = 0; i < heading->atoms; ++i) {
      const auto line = lines.next_filled();
      if (!line) throw CutShort();
      rows.add(*line);
    }
    Frame frame = namer_.named(rows.finish(name()));
    if (frame.time && units_ == "real") *frame.time /= 1000;  // femtoseconds
    return frame;
  }

  std::optional<std::string> units_;  ///< which only the first frame states
  AtomNamer namer_;
};

}  // namespace

std::unique_ptr<Trajectory> open_lammps_dump(InputPointer file, Warn warn) {
  return std::make_unique<Dump>(std::move(file), std::move(warn));
}

}  // namespace corpuscle
