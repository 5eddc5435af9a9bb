#pragma once

#include "compute/buffer.hpp"
#include "pipeline/layer.hpp"
#include "pipeline/particle_chooser.hpp"

namespace corpuscle::pipeline {

Mesh download_mesh(const Geometry& geometry, GeometryMemory memory, Device& device);

/// A geometry's arrays in plain memory of the back end.
struct GeometryBuffers {
  explicit GeometryBuffers(Device& device) : points(device), links(device) {}
  GeometryMemory room_for(const Geometry& geometry) {
    return {points.resize(geometry.point_bytes()), links.resize(geometry.link_bytes())};
  }
  Mesh download_mesh(const Geometry& geometry) const {
    return pipeline::download_mesh(geometry, {points.data(), links.data()}, points.device());
  }

  Buffer<std::byte> points;
  Buffer<std::byte> links;
};

/// A layer with its choice of particles, and the times that it took. LayerEvaluator has one for
/// each.
class LayerRun {
 public:
  enum class Purpose { drawing, measuring };

  LayerRun(const LayerKind& kind, Backend& backend, Purpose purpose = Purpose::drawing)
      : layer_(kind.make(backend)), chooser_(backend), purpose_(purpose) {}

  /// `chain` and `waits` are as in LayerInput.
  Geometry compute(const FramePointer& frame, const Settings& settings, Progress& progress,
                   std::shared_ptr<const ModifierChain> chain = nullptr, bool waits = true);
  /// Writes what compute() described.
  void write(GeometryMemory memory);

  /// How long the two are likely to take, or infinity if there is no telling.
  double expected_ms(const Frame& frame, const Settings& settings) const;
  double selecting_ms() const { return selecting_ms_; }
  double building_ms() const { return building_ms_; }
  /// The particles of the latest compute(), which must have succeeded.
  const Particles& particles() const { return *particles_; }
  /// The latest frame, with the columns that the layer added.
  const FramePointer& frame() const { return frame_; }
  std::shared_ptr<const LayerReport> report() const { return layer_->report(); }
  molecule::ColourKey key() const { return layer_->own_key().value_or(particles_->key); }

 private:
  std::unique_ptr<Layer> layer_;
  ParticleChooser chooser_;
  Purpose purpose_;
  const Particles* particles_ = nullptr;
  FramePointer given_;
  FramePointer frame_;
  std::optional<Settings> settings_;
  bool has_result_ = false;
  double selecting_ms_ = 0;
  double building_ms_ = 0;
};

}  // namespace corpuscle::pipeline
