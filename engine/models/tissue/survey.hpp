// What is seen of a tissue: the sums over its cells, and the columns of a frame.
#pragma once

#include "data/column_writer.hpp"
#include "tissue/cell_laws.hpp"

namespace corpuscle::tissue {

/// The columns that come from shapes alone.
struct ShapeColumns {
  float* area;
  float* perimeter;
  float* shape_index;
  float* neighbours;
  float* psi6;  ///< It is null in three dimensions.

  explicit ShapeColumns(ColumnWriter& writer, bool is_flat = true)
      : area(writer.add(is_flat ? "area" : "volume")),
        perimeter(writer.add(is_flat ? "perimeter" : "surface")),
        shape_index(writer.add("shape_index")),
        neighbours(writer.add("neighbours")),
        psi6(is_flat ? writer.add("psi6") : nullptr) {}

  CORPUSCLE_HD void write(size_t i, const CellShape& shape) const {
    area[i] = shape.outline.area;
    perimeter[i] = shape.outline.perimeter;
    shape_index[i] = shape.shape_index(psi6 != nullptr);
    neighbours[i] = static_cast<float>(shape.neighbours);
    if (psi6 != nullptr) psi6[i] = glm::length(shape.psi6);
  }
};

CORPUSCLE_HD inline TissueSums sums_of(const CellState& cell, const CellReport& report,
                                       const CellLaws& laws) {
  const CellTraits& traits = report.traits;
  const CellLoad& load = report.load;
  const Outline outline = report.shape.outline;
  const bool is_flat = laws.box.is_flat();
  const double stretch = outline.area - traits.area0;
  const double excess = outline.perimeter - traits.perimeter0;
  TissueSums sums{laws.ka * stretch * stretch + laws.kp * excess * excess + load.edge_energy,
                  outline.area,
                  outline.area > 0 ? report.shape.shape_index(is_flat) : 0,
                  traits.area0 > 0 ? traits.perimeter0 / perimeter_scale(traits.area0, is_flat) : 0,
                  load.border,
                  load.free_length,
                  report.shape.psi6,
                  glm::length(report.shape.psi6),
                  load.virial.normal,
                  load.virial.shear.x};
  if (traits.is_fixed != 0) return sums;
  sums.free_cells = 1;
  sums.travel = laws.box.length_of(cell.whole_travel());
  sums.travel_squared = glm::dot(sums.travel, sums.travel);
  sums.polarity = cell.polarity();
  sums.v0_squared = traits.v0 * traits.v0;
  sums.largest_force = glm::length(report.force);
  return sums;
}

/// `radius` is that of cells with free edges, or else 0.
template <class Loops>
Frame tabulate_cells(Device& device, Loops& loops, std::span<const CellState> all,
                     const CellReport* reports, const TissueBox& box, float radius) {
  const CellState* cells = all.data();
  const bool is_flat = box.is_flat();
  Buffer<vec3> position_buffer(device);
  Buffer<int64_t> id_buffer(device);
  vec3* positions = position_buffer.resize(all.size());
  int64_t* ids = id_buffer.resize(all.size());
  ColumnWriter writer(device, all.size());
  const ShapeColumns shapes(writer, is_flat);
  float* type = writer.add("type");
  float* pinned = writer.add("pinned");
  float* pressure = writer.add("pressure");
  float* area0 = writer.add(is_flat ? "area0" : "volume0");
  float* perimeter0 = writer.add(is_flat ? "perimeter0" : "surface0");
  vec3* velo = writer.add<vec3>("velo");
  vec3* forces = writer.add<vec3>("forces");
  vec3* pin_force = writer.add<vec3>("pin_force");
  vec3* polarity = writer.add<vec3>("polarity");
  vec3* displacement = writer.add<vec3>("displacement");
  auto* stress = writer.add<glm::mat3>("stress");
  float* shear_stress = writer.add("shear_stress");
  float* free_edge = radius > 0 ? writer.add("free_edge") : nullptr;
  float* cell_radius = radius > 0 ? writer.add("cell_radius") : nullptr;
  loops.for_each(all.size(), [=] CORPUSCLE_HD(size_t i) {
    const CellState cell = cells[i];
    const CellReport report = reports[i];
    const bool is_fixed = report.traits.is_fixed != 0;
    positions[i] = box.length_of(cell.site());
    ids[i] = cell.id;
    shapes.write(i, report.shape);
    type[i] = cell.type;
    pinned[i] = is_fixed ? 1 : 0;
    pressure[i] = report.pressure;
    area0[i] = report.traits.area0;
    perimeter0[i] = fmaxf(report.traits.perimeter0, 0);
    velo[i] = report.velocity;
    forces[i] = is_fixed ? vec3(0) : report.force;
    pin_force[i] = is_fixed ? -report.force : vec3(0);
    polarity[i] = cell.polarity();
    displacement[i] = box.length_of(cell.whole_travel());
    const float share = report.shape.outline.area > 0 ? 1 / report.shape.outline.area : 0;
    const vec3 normal = share * report.load.virial.normal;
    const vec3 shear = share * report.load.virial.shear;
    stress[i] = {normal.x, shear.x, shear.y, shear.x, normal.y,
                 shear.z,  shear.y, shear.z, normal.z};
    shear_stress[i] = shear.x;
    if (free_edge == nullptr) return;
    free_edge[i] = report.load.free_length;
    cell_radius[i] = radius;
  });
  loops.finish("making a frame");
  Frame frame;
  frame.positions = Array(std::move(position_buffer));
  frame.ids = Array(std::move(id_buffer));
  writer.move_to(frame.columns);
  return frame;
}

}  // namespace corpuscle::tissue
