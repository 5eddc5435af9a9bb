// The cells of a tissue in extended XYZ.
#include "base/strings.hpp"
#include "io/extxyz/extxyz.hpp"
#include "io/tissue/cell_files.hpp"

namespace corpuscle::io {
namespace {

constexpr std::string_view properties = "type area0 perimeter0 v0 heading pinned";
constexpr std::string_view results =
    "area perimeter shape_index neighbours psi6 pressure velo forces pin_force polarity "
    "displacement";

dvec2 box_of(const ExtxyzHeader& header, const std::string& name, const Warn& warn) {
  const glm::dmat3& edges = header.lattice;
  const dvec2 box(edges[0].x, edges[1].y);
  const double lean =
      std::abs(edges[0].y) + std::abs(edges[0].z) + std::abs(edges[1].x) + std::abs(edges[1].z);
  if (box.x < 0 || box.y < 0 || lean > 1e-9 * (box.x + box.y)) {
    fail("{}: a tissue needs a rectangular box, whose first two edges run along x and y.", name);
  }
  if (header.cell && !(header.cell->periodic.x && header.cell->periodic.y)) {
    warn(text("{}: its box is taken as periodic in x and y, though its pbc says otherwise.", name));
  }
  return box;
}

}  // namespace

Monolayer read_extxyz_cells(const InputFile& file, const Warn& warn) {
  const std::optional<Place> last = find_last_extxyz_frame(file, warn);
  if (!last) return {};
  LineReader lines(file, *last);
  const size_t count = read_extxyz_count(lines, true).value();
  const ExtxyzHeader header = read_extxyz_header(lines);
  Monolayer monolayer{box_of(header, file.name(), warn), header.origin, header.time.value_or(0)};
  std::vector<std::pair<std::string, size_t>> places;
  for (const ExtxyzHeader::Property& each : header.properties) {
    const std::string name = lower_case(each.name);
    if (is_one_of(name, properties)) {
      if (each.width != 1 || monolayer.columns.contains(name))
        lines.refuse("{} must be one column.", name);
      monolayer.columns[name].reserve(count);
      places.emplace_back(name, header.place_of(name, 1).value());
    } else if (!is_one_of(name, results) && !is_one_of(name, "species pos id mass radius")) {
      warn(text("{}: the column {} is not used.", file.name(), excerpt(each.name)));
    }
  }
  const size_t position = header.place_of("pos", 3).value();
  const auto id = header.place_of("id", 1);
  const auto species =
      monolayer.columns.contains("type") ? std::nullopt : header.place_of("species", 1);

  ExtxyzRows rows(lines, header);
  double height = 0;
  TextColumn names;
  for (size_t i = 0; i < count; ++i) {
    rows.next();
    monolayer.positions.emplace_back(rows.number(position, "x"), rows.number(position + 1, "y"));
    const double z = rows.number(position + 2, "z");
    if (i == 0) height = z;
    if (std::abs(z - height) > 1e-6)
      lines.refuse("a tissue is flat, but z is {} here and {} in the first row.", z, height);
    if (id) monolayer.ids.push_back(rows.integer(*id, "the id"));
    if (species) names.push_back(rows.word(*species));
    for (const auto& [name, place] : places) {
      const std::string word = lower_case(rows.word(place));
      const bool is_truth = name == "pinned" && is_one_of(word, "t true f false");
      monolayer.columns[name].push_back(!is_truth        ? rows.number(place, name)
                                        : word[0] == 't' ? 1
                                                         : 0);
    }
  }
  if (names.labels().size() > 1) {
    warn(text("{}: it has no column type, so its species are numbered from 0 as they first appear.",
              file.name()));
    monolayer.columns["type"].assign(names.codes().begin(), names.codes().end());
  }
  return monolayer;
}

void write_extxyz_cells(OutputFile& file, const Frame& frame) {
  const Rings& rings = frame.rings.value();
  std::string declared = "species:S:1:pos:R:3:id:I:1";
  for (const auto& [name, column] : frame.columns) {
    declared += text(":{}:{}:{}", name, is_one_of(name, whole_columns) ? 'I' : 'R', column.width);
  }
  file.write(
      text("{}\nLattice=\"{} 0 0 0 {} 0 0 0 {}\" Origin=\"{} {} 0\" Properties={} Time={} Step={} "
           "pbc=\"T T F\"\n",
           frame.count(), rings.box.x, rings.box.y, frame.cell->edges[2].z, rings.corner.x,
           rings.corner.y, declared, frame.time.value_or(0), frame.step));
  const std::span<const Spot> spots = rings.spots.host();
  const std::span<const int64_t> ids = frame.ids.host();
  for (size_t i = 0; i < frame.count(); ++i) {
    const dvec2 position = dvec2(rings.corner) + from_spot(spots[i], rings.box);
    std::string row = text("X {} {} 0 {}", position.x, position.y, ids[i]);
    for (const auto& [name, column] : frame.columns) {
      for (const float value : column.values.host().subspan(i * column.width, column.width))
        row += text(" {}", value + 0.0F);
    }
    file.write(row += '\n');
  }
}

}  // namespace corpuscle::io
