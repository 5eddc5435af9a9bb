// Polygons in VTK's legacy text format, which ParaView and VisIt read.
#include "base/strings.hpp"
#include "io/tissue/cell_files.hpp"

namespace corpuscle::io {

void write_vtk_cells(OutputFile& file, const Frame& frame, std::span<const dvec2> corners) {
  const size_t count = frame.count();
  file.write(
      text("# vtk DataFile Version 3.0\nVoronoi cells at step {}\nASCII\nDATASET POLYDATA\nFIELD "
           "FieldData 1\nTimeValue 1 1 double\n{}\nPOINTS {} double\n",
           frame.step, frame.time.value_or(0), corners.size()));
  for (const dvec2 corner : corners) file.write(text("{:.12g} {:.12g} 0\n", corner.x, corner.y));
  file.write(text("POLYGONS {} {}\n", count, count + corners.size()));
  for (const Ring ring : frame.rings->rings.host()) {
    std::string row = std::to_string(ring.count);
    for (uint32_t k = 0; k < ring.count; ++k) row += text(" {}", ring.first + k);
    file.write(row += '\n');
  }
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
