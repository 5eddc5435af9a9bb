#pragma once

#include "pipeline/maps/map_report.hpp"

namespace corpuscle::pipeline {

Parameters map_display_parameters();

/// Draws a report's map, region and path as a layer's settings say.
class MapDisplay {
 public:
  explicit MapDisplay(Backend& backend)
      : device_(backend.device()), mesher_(backend.make<surface::MapMesher>()) {}

  /// Also gives the report its legend. `openness`, if any, is from 0 to 1 by voxel, and the map is
  /// not shown where it is 1. Both must live until write() has returned.
  Geometry describe(MapReport& report, const Settings& settings, const Array<float>& openness = {});
  void write(GeometryMemory memory);

 private:
  Device& device_;
  std::unique_ptr<surface::MapMesher> mesher_;
  surface::MapStyle style_;
  Shape shape_ = Shape::mesh;
};

}  // namespace corpuscle::pipeline
