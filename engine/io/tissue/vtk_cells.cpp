// Polygons and polyhedra in VTK's legacy text format, which ParaView and VisIt read.
#include "base/strings.hpp"
#include "io/tissue/cell_files.hpp"

namespace corpuscle::io {

void write_vtk_cells(OutputFile& file, const Frame& frame, const CellFaces& cells) {
  constexpr int vtk_polyhedron = 42;
  const size_t count = frame.count();
  const bool is_flat = frame.rings.has_value();
  file.write(
      text("# vtk DataFile Version 3.0\nCells at step {}\nASCII\nDATASET {}\nFIELD "
           "FieldData 1\nTimeValue 1 1 double\n{}\nPOINTS {} double\n",
           frame.step, is_flat ? "POLYDATA" : "UNSTRUCTURED_GRID", frame.time.value_or(0),
           cells.corners.size()));
  for (const dvec3 corner : cells.corners)
    file.write(text("{:.12g} {:.12g} {:.12g}\n", corner.x, corner.y, corner.z));
  const auto numbers_in = [](const std::vector<std::vector<uint64_t>>& faces) {
    size_t numbers = faces.size();
    for (const std::vector<uint64_t>& face : faces) numbers += face.size();
    return numbers;
  };
  size_t numbers = is_flat ? 0 : 2 * count;
  for (const auto& faces : cells.faces) numbers += numbers_in(faces);
  file.write(text("{} {} {}\n", is_flat ? "POLYGONS" : "CELLS", count, numbers));
  for (const auto& faces : cells.faces) {
    std::string row = is_flat ? "" : text("{} {} ", 1 + numbers_in(faces), faces.size());
    for (const std::vector<uint64_t>& face : faces) {
      row += text("{} ", face.size());
      for (const uint64_t corner : face) row += text("{} ", corner);
    }
    row.back() = '\n';
    file.write(row);
  }
  if (!is_flat) file.write(text("CELL_TYPES {}\n", count));
  for (size_t i = 0; i < count && !is_flat; ++i) file.write(text("{}\n", vtk_polyhedron));
  file.write(
      text("CELL_DATA {0}\nFIELD cells {1}\nid 1 {0} long\n", count, frame.columns.size() + 1));
  for (const int64_t id : frame.ids.host()) file.write(text("{}\n", id));
  for (const auto& [name, column] : frame.columns) {
    file.write(text("{} {} {} {}\n", name, column.width, count,
                    is_one_of(name, whole_columns) ? "int" : "float"));
    for (const float value : column.values.host()) file.write(text("{}\n", value));
  }
}

}  // namespace corpuscle::io
