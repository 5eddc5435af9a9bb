#include "base/strings.hpp"
#include "io/export/frame_files.hpp"
#include "io/nbody/body_files.hpp"

namespace corpuscle::io {
namespace {

/// Such as " [pc]", or nothing.
std::string unit_of(const Metadata& metadata, std::string_view key) {
  const auto* found = find_in(metadata, key);
  return found == nullptr ? "" : text(" [{}]", *found);
}

std::string heading_of(const WrittenColumn& column, size_t component, const Metadata& metadata) {
  const std::string& name = column.name;
  if (name == "species") return "element";
  if (name == "mass") return name + unit_of(metadata, "Mass_unit");
  if (column.width != 3) return column.width == 1 ? name : text("{}_{}", name, component);
  const char axis = "xyz"[component];
  if (name == "pos") return axis + unit_of(metadata, "Length_unit");
  if (name == "velo") return text("v{}{}", axis, unit_of(metadata, "Speed_unit"));
  return text("{}_{}", name, axis);
}

/// A row of the values that all particles share, or of their headings.
std::string shared_cells(std::optional<double> time, const Metadata& metadata, bool as_headings) {
  std::string cells;
  if (time) cells += as_headings ? ",time" : text(",{:.15g}", *time);
  if (const auto* g = find_in(metadata, "G"))
    cells += ',' + csv_cell(as_headings ? "gravitational_constant" : *g);
  return cells;
}

/// Whether a column of a snapshot or a table was not in its file, and was only filled in for
/// drawing.
bool is_filled_in(const Frame& frame, const std::string& name) {
  const auto* components = find_in(frame.topology->texts, "component");
  if (components == nullptr) return false;
  if (name == "component")
    return components->labels() == std::vector<std::string>{"stars"} &&
           !frame.columns.contains("mass");
  return is_one_of(name, "mass velo radius density smoothing") && frame.column(name) != nullptr &&
         !frame.column(name)->has_exact();
}

std::string headings_of(const std::vector<WrittenColumn>& columns, std::optional<double> time,
                        const Metadata& metadata) {
  std::vector<std::string> headings;
  for (const WrittenColumn& column : columns) {
    for (size_t k = 0; k < column.width; ++k)
      headings.push_back(csv_cell(heading_of(column, k, metadata)));
  }
  return join(headings, ",") + shared_cells(time, metadata, true) + '\n';
}

}  // namespace

void CsvWriter::add(const Frame& frame, std::span<const uint32_t> atoms) {
  std::vector<WrittenColumn> columns = written_columns(frame);
  if (frame.topology->labels("element").labels() == std::vector<std::string>{"X"})
    columns.erase(columns.begin());
  std::erase_if(columns, [&](const WrittenColumn& column) {
    // A file may have brought columns of the names that are added here.
    return is_filled_in(frame, column.name) || (column.name == "frame" && numbers_frames_) ||
           (column.name == "time" && frame.time);
  });
  const Metadata& metadata = frame.topology->metadata;
  const std::string headings =
      (numbers_frames_ ? "frame," : "") + headings_of(columns, frame.time, metadata);
  if (frames_ == 0) file_.write(headings_ = headings);
  if (headings != headings_)
    fail(
        "{}: frame {} has other columns than the first frame. Save one frame, or save as extended "
        "XYZ.",
        file_.path(), frame.index);
  const std::string start = numbers_frames_ ? text("{},", frames_) : "";
  const std::string end = shared_cells(frame.time, metadata, false) + '\n';
  for (const uint32_t i : atoms) {
    std::string row = start;
    for (const WrittenColumn& column : columns) {
      for (size_t k = 0; k < column.width; ++k)
        (row += column.type == 'S' ? csv_cell(column.value(i, k)) : column.value(i, k)) += ',';
    }
    row.pop_back();
    file_.write(row + end);
  }
  ++frames_;
}

void write_csv_frame(OutputFile& file, const Frame& frame) {
  CsvWriter(file, false).add(frame, indices_below(frame.count()));
}

std::string data_table_text(const DataTable& table, std::optional<size_t> frame,
                            bool with_headings) {
  std::string lines;
  std::vector<std::string> cells;
  const auto end_row = [&](const std::string& first) {
    lines += text("{}{}\n", frame ? first + "," : "", join(std::exchange(cells, {}), ","));
  };
  if (with_headings) {
    for (const DataTable::Column& column : table.columns) cells.push_back(csv_cell(column.name));
    end_row("frame");
  }
  for (size_t row = 0; row < table.rows(); ++row) {
    for (const DataTable::Column& column : table.columns) {
      const double value = column.values.host()[row];
      cells.push_back(column.labels ? csv_cell((*column.labels)[static_cast<size_t>(value)])
                      : std::isfinite(value) ? text("{:.9g}", value)
                                             : "");
    }
    end_row(std::to_string(frame.value_or(0)));
  }
  return lines;
}

void write_csv_bodies(OutputFile& file, const Bodies& bodies, Communicator& ranks) {
  const Metadata metadata = metadata_of(bodies);
  std::vector<WrittenColumn> columns{
      {"id", 'I', 1},   {"component", 'S', 1}, {"mass", 'R', 1},     {"pos", 'R', 3},
      {"velo", 'R', 3}, {"forces", 'R', 3},    {"potential", 'R', 1}};
  const std::vector<GasColumn> gas = saved_gas_columns(bodies, ranks);
  for (const GasColumn& column : gas) columns.push_back({std::string(column.name), 'R', 1});
  file.write(headings_of(columns, bodies.time, metadata));
  const std::string end = shared_cells(bodies.time, metadata, false);
  const auto rows_of = [&](IndexRange piece) {
    std::string rows;
    for (size_t i = piece.begin; i < piece.end; ++i) {
      const dvec3 p = bodies.positions[i];
      const dvec3 v = bodies.velocities[i];
      const dvec3 force = bodies.masses[i] * dvec3(bodies.fields[i]);
      rows += text("{},{},{},{},{},{},{},{},{},{:.8g},{:.8g},{:.8g},{}", bodies.ids[i],
                   component_names[static_cast<size_t>(bodies.components[i])], bodies.masses[i],
                   p.x, p.y, p.z, v.x, v.y, v.z, force.x, force.y, force.z, bodies.fields[i].w);
      for (const GasColumn& column : gas) rows += text(",{}", column.value(i));
      rows += end + '\n';
    }
    return rows;
  };
  constexpr uint64_t most_rows = 1 << 16;
  ranks.funnel(bodies.size(), most_rows, rows_of, [&](std::string_view rows) { file.write(rows); });
}

void write_csv_fluid(OutputFile& file, const Fluid& fluid) {
  file.write(headings_of({{"id", 'I', 1},
                          {"type", 'I', 1},
                          {"mass", 'R', 1},
                          {"pos", 'R', 3},
                          {"velo", 'R', 3},
                          {"forces", 'R', 3}},
                         fluid.time, {}));
  const std::string end = shared_cells(fluid.time, {}, false);
  for (size_t i = 0; i < fluid.size(); ++i) {
    const dvec3 p = fluid.wrapped(i);
    const vec3 v = fluid.velocities[i];
    const vec3 f = fluid.forces[i];
    file.write(text("{},{},{},{:.13g},{:.13g},{:.13g},{},{},{},{},{},{}{}\n", fluid.ids[i],
                    fluid.types[i] + 1, fluid.coefficients.at("mass")[fluid.types[i]], p.x, p.y,
                    p.z, v.x, v.y, v.z, f.x, f.y, f.z, end));
  }
}

}  // namespace corpuscle::io
