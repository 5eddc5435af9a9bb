// GRO, whose fields have fixed columns.
#include "io/export/frame_files.hpp"
#include "io/molecular/structures/title_marks.hpp"
#include "io/stream/fixed_columns.hpp"
#include "io/units.hpp"

namespace corpuscle::io {

void write_gro_frame(OutputFile& file, const Frame& frame, std::span<const uint32_t> atoms) {
  constexpr double nanometres = 1 / angstroms_per_nanometre;
  file.write(text("{}\n{:5}\n", title_of(frame), atoms.size()));
  const Topology& topology = *frame.topology;
  const std::span<const vec3> positions = frame.positions.host();
  const std::span<const float> velocities = values_of(frame, "velo", 3);
  size_t serial = 0;
  for (const uint32_t i : atoms) {
    std::string line = text("{:5}{}{}{:5}", wrapped(topology.resid[i], 100000),
                            padded(topology.labels("resname")[i], 5),
                            padded(topology.labels("name")[i], 5, true), ++serial % 100000);
    // Readers find the columns' width from the points, so these cannot move.
    for (int axis = 0; axis < 3; ++axis) {
      const std::string digits =
          text("{:8.3f}", nanometres * (frame.origin[axis] + positions[i][axis]));
      if (digits.size() > 8)
        fail(
            "{}: the coordinate {} nm is too large for the fixed columns of GRO. Save as extended "
            "XYZ.",
            file.path(), digits);
      line += digits;
    }
    for (size_t k = 0; k < 3 && !velocities.empty(); ++k)
      line += fitted(file, nanometres * velocities[3 * i + k], 8, 4);
    file.write(line + "\n");
  }
  const glm::dmat3 box = frame.cell ? nanometres * frame.cell->edges : glm::dmat3(0);
  const std::array skew{box[0].y, box[0].z, box[1].x, box[1].z, box[2].x, box[2].y};
  file.write(text(" {:9.5f} {:9.5f} {:9.5f}", box[0].x, box[1].y, box[2].z));
  for (size_t k = 0; k < skew.size() && skew != std::array<double, 6>{}; ++k)
    file.write(text(" {:9.5f}", skew[k]));
  file.write("\n");
}

}  // namespace corpuscle::io
