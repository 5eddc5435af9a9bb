#pragma once

#include "molecule/attributes.hpp"
#include "pipeline/geometry_sink.hpp"
#include "pipeline/particle_chooser.hpp"

namespace corpuscle::test {

/// Calls one layer as the evaluator does, so that a test can choose each call's settings.
class LayerRun {
 public:
  LayerRun(const pipeline::LayerKind& kind, Backend& backend)
      : device_(backend.device()), layer_(kind.make(backend)), chooser_(backend), kind_(kind) {}

  Geometry compute(const FramePointer& frame, const Settings& settings, Progress& progress,
                   std::shared_ptr<const pipeline::ModifierChain> chain = nullptr,
                   bool waits = true) {
    molecule::need_positions(*frame);
    frame_ = layer_->complete(frame);
    return geometry_ =
               layer_->compute({*frame_, chooser_.choose(frame_, settings, kind_.second_selection),
                                settings, std::move(chain), waits},
                               progress);
  }
  std::shared_ptr<const pipeline::LayerReport> report() const { return layer_->report(); }

  /// Writes the latest result, and gives its points.
  template <class Point>
  std::vector<Point> points() {
    std::vector<Point> all(geometry_.points);
    if (all.empty()) return all;
    layer_->write(buffers_.room_for(geometry_));
    device_.copy(all.data(), buffers_.points.data(), geometry_.point_bytes());
    return all;
  }
  Mesh mesh() {
    Mesh made{points<Vertex>(), std::vector<Triangle>(geometry_.links), geometry_.origin};
    device_.copy(made.triangles.data(), buffers_.links.data(), geometry_.link_bytes());
    return made;
  }

 private:
  Device& device_;
  std::unique_ptr<pipeline::Layer> layer_;
  pipeline::ParticleChooser chooser_;
  const pipeline::LayerKind& kind_;
  FramePointer frame_;
  Geometry geometry_;
  pipeline::GeometryBuffers buffers_{device_};
};

}  // namespace corpuscle::test
