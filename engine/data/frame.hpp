#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "base/vector.hpp"
#include "compute/array.hpp"
#include "data/cell.hpp"
#include "data/columns.hpp"
#include "data/data_table.hpp"
#include "data/grid.hpp"
#include "data/rings.hpp"
#include "data/topology.hpp"

namespace corpuscle {

/// The particles at one moment. A shared frame never changes, so its address is its version.
struct Frame {
  /// Null only between a trajectory reader and the source that gives it one.
  std::shared_ptr<const Topology> topology;
  int64_t step = 0;
  std::optional<double> time;
  std::optional<Cell> cell;
  /// Positions are measured from here, so that floats keep their digits far from zero.
  dvec3 origin{0};
  /// Finite. Empty for a topology that has no coordinates.
  Array<vec3> positions;
  /// Identities that last from frame to frame. Empty when each particle's id is its index.
  Array<int64_t> ids;
  /// Values of this frame, which hide the topology's columns of the same name.
  NumberColumns columns;
  /// A map that came with the frame, or in place of any particles.
  std::optional<Grid> grid;
  /// Its place among its source's frames.
  size_t index = 0;
  /// The Voronoi tessellation of a flat frame, if its source knows it.
  std::optional<Rings> rings;
  /// Temperature and pair cutoff of the simulation, in the source's units; 0 if unknown.
  double temperature = 0;
  double cutoff = 0;
  /// The positions with every digit of their file and measured from zero, or empty. Only writers
  /// read them, and whatever moves the particles empties them.
  Array<dvec3> exact_positions;
  /// Whether each particle is in the image that it has moved to, so that measures must leave it
  /// there.
  bool is_unwrapped = false;
  /// What modifiers found out about the frame as a whole.
  std::map<std::string, double, std::less<>> scalars;
  std::map<std::string, DataTable, std::less<>> tables;
  /// The column that best shows what the latest modifier found, if any.
  std::string result_column;
  /// From the source's own axes to those of this frame, which differ once it has been fitted.
  glm::dmat3 turn{1};

  size_t count() const { return topology ? topology->count : positions.size(); }
  bool has_positions() const { return positions.size() == count(); }
  bool is_periodic() const { return cell && cell->any_periodic(); }

  /// The frame's column of this name, or else the topology's, or else null.
  const NumberColumn* column(std::string_view name) const {
    if (const auto found = columns.find(name); found != columns.end()) return &found->second;
    if (!topology) return nullptr;
    const auto found = topology->numbers.find(name);
    return found == topology->numbers.end() ? nullptr : &found->second;
  }
};

using FramePointer = std::shared_ptr<const Frame>;

}  // namespace corpuscle
