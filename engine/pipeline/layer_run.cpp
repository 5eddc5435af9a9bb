#include "pipeline/layer_run.hpp"

#include <cmath>

#include "base/stopwatch.hpp"
#include "molecule/attributes.hpp"

namespace corpuscle::pipeline {

Mesh download_mesh(const Geometry& geometry, GeometryMemory memory, Device& device) {
  Mesh mesh{std::vector<Vertex>(geometry.points), std::vector<Triangle>(geometry.links),
            geometry.origin};
  device.copy(mesh.vertices.data(), memory.points, geometry.point_bytes());
  device.copy(mesh.triangles.data(), memory.links, geometry.link_bytes());
  return mesh;
}

Geometry LayerRun::compute(const FramePointer& frame, const Settings& settings, Progress& progress,
                           std::shared_ptr<const ModifierChain> chain, bool waits) {
  if (!frame->has_positions()) molecule::need_positions(*frame);
  Stopwatch watch;
  has_result_ = false;
  particles_ = nullptr;
  if (frame != given_) frame_ = layer_->complete(frame);
  given_ = frame;
  const double completing_ms = watch.lap_ms();
  settings_ = settings;
  particles_ = &chooser_.choose(frame_, settings);
  selecting_ms_ = watch.lap_ms();
  progress.check();
  Geometry geometry = layer_->compute(
      {*frame_, *particles_, *settings_, std::move(chain), waits, purpose_ == Purpose::measuring},
      progress);
  building_ms_ = completing_ms + watch.ms();
  has_result_ = true;
  return geometry;
}

void LayerRun::write(GeometryMemory memory) {
  const Stopwatch watch;
  if (memory.points != nullptr) layer_->write(memory);
  building_ms_ += watch.ms();
}

double LayerRun::expected_ms(const Frame& frame, const Settings& settings) const {
  if (!has_result_ || !chooser_.is_routine(frame, settings) ||
      !layer_->is_routine(frame, settings)) {
    return HUGE_VAL;
  }
  const double growth = layer_->relative_cost(settings) / layer_->relative_cost(*settings_);
  return (&frame == given_.get() ? 0 : selecting_ms_) + building_ms_ * growth;
}

}  // namespace corpuscle::pipeline
