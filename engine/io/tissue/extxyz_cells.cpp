// The cells of a tissue in extended XYZ.
#include "base/strings.hpp"
#include "io/extxyz/extxyz.hpp"
#include "io/tissue/cell_files.hpp"

namespace corpuscle::io {
namespace {

constexpr std::string_view properties =
    "type area0 perimeter0 volume0 surface0 v0 heading elevation pinned cell_radius";
constexpr std::string_view results =
    "area perimeter volume surface shape_index neighbours psi6 pressure velo forces pin_force "
    "polarity displacement stress shear_stress free_edge";

CellCentres in_box_of(const ExtxyzHeader& header, const std::string& name) {
  const glm::dmat3& edges = header.lattice;
  const dvec3 box(edges[0].x, edges[1].y, edges[2].z);
  const double lean = std::abs(edges[0].y) + std::abs(edges[0].z) + std::abs(edges[1].z);
  if (box.x < 0 || box.y < 0 || lean > 1e-9 * (box.x + box.y) || (box.y == 0 && edges[1].x != 0)) {
    fail(
        "{}: a tissue needs a rectangular box along the axes, or one that is sheared only along x.",
        name);
  }
  // A third edge that leans is of no use to a tissue, and a flat one needs none.
  const bool is_upright = box.z > 0 && std::abs(edges[2].x) + std::abs(edges[2].y) <= 1e-9 * box.z;
  const dvec3 sides(box.x, box.y, is_upright ? box.z : 0);
  return {
      sides,
      glm::greaterThan(sides, dvec3(0)) && (header.box ? header.box->periodic : glm::bvec3(true)),
      header.origin, edges[1].x, header.time.value_or(0)};
}

}  // namespace

CellCentres read_extxyz_cells(const InputFile& file, const Warn& warn) {
  const std::optional<Place> last = find_last_extxyz_frame(file, warn);
  if (!last) return {};
  LineReader lines(file, *last);
  const size_t count = read_extxyz_count(lines, true).value();
  const ExtxyzHeader header = read_extxyz_header(lines);
  CellCentres centres = in_box_of(header, file.name());
  std::vector<std::pair<std::string, size_t>> places;
  for (const ExtxyzHeader::Property& each : header.properties) {
    const std::string name = lower_case(each.name);
    if (is_one_of(name, properties)) {
      if (each.width != 1 || centres.columns.contains(name))
        lines.refuse("{} must be one column.", name);
      centres.columns[name].reserve(count);
      places.emplace_back(name, header.place_of(name, 1).value());
    } else if (!is_one_of(name, results) && !is_one_of(name, "species pos id mass radius")) {
      warn(text("{}: the column {} is not used.", file.name(), excerpt(each.name)));
    }
  }
  const size_t position = header.place_of("pos", 3).value();
  const auto id = header.place_of("id", 1);
  const auto species =
      centres.columns.contains("type") ? std::nullopt : header.place_of("species", 1);

  ExtxyzRows rows(lines, header);
  TextColumn names;
  for (size_t i = 0; i < count; ++i) {
    rows.next();
    centres.positions.emplace_back(rows.number(position, "x"), rows.number(position + 1, "y"),
                                   rows.number(position + 2, "z"));
    if (id) centres.ids.push_back(rows.integer(*id, "the id"));
    if (species) names.push_back(rows.word(*species));
    for (const auto& [name, place] : places) {
      const std::string word = lower_case(rows.word(place));
      const bool is_truth = name == "pinned" && is_one_of(word, "t true f false");
      centres.columns[name].push_back(!is_truth        ? rows.number(place, name)
                                      : word[0] == 't' ? 1
                                                       : 0);
    }
  }
  if (names.labels().size() > 1) {
    warn(text("{}: it has no column type, so its species are numbered from 0 as they first appear.",
              file.name()));
    centres.columns["type"].assign(names.codes().begin(), names.codes().end());
  }
  return centres;
}

void write_extxyz_cells(OutputFile& file, const Frame& frame) {
  const Cell& cell = frame.cell.value();
  std::string declared = "species:S:1:pos:R:3:id:I:1";
  for (const auto& [name, column] : frame.columns) {
    declared += text(":{}:{}:{}", name, is_one_of(name, whole_columns) ? 'I' : 'R', column.width);
  }
  file.write(text(
      "{}\nLattice=\"{} 0 0 {} {} 0 0 0 {}\" Origin=\"{} {} {}\" Properties={} Time={} Step={} "
      "pbc=\"T T {}\"\n",
      frame.count(), cell.edges[0].x, cell.edges[1].x, cell.edges[1].y, cell.edges[2].z,
      cell.corner.x, cell.corner.y, cell.corner.z, declared, frame.time.value_or(0), frame.step,
      cell.periodic.z ? 'T' : 'F'));
  const std::span<const int64_t> ids = frame.ids.host();
  for (size_t i = 0; i < frame.count(); ++i) {
    const dvec3 position = frame.exact_positions.host()[i];
    std::string row = text("X {} {} {} {}", position.x, position.y, position.z, ids[i]);
    for (const auto& [name, column] : frame.columns) {
      for (const float value : column.values.host().subspan(i * column.width, column.width))
        row += text(" {}", value + 0.0F);
    }
    file.write(row += '\n');
  }
}

}  // namespace corpuscle::io
