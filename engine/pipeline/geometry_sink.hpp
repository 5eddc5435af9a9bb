#pragma once

#include <span>

#include "compute/buffer.hpp"
#include "data/geometry.hpp"

namespace corpuscle::pipeline {

/// Where a LayerEvaluator writes its results: OpenGL's buffers, or plain ones. Layers are named by
/// their ids. Only the thread that updates the evaluator calls it.
class GeometrySink {
 public:
  struct Delivery {
    uint64_t layer;
    Geometry geometry;
    GeometryMemory memory;
  };

  virtual ~GeometrySink() = default;

  /// Frees the memory of layers that are not in `kept`. The layers in `shown` are to be drawn, in
  /// that order.
  virtual void arrange(std::span<const uint64_t> /*kept*/, std::span<const uint64_t> /*shown*/) {}
  /// Makes room for a layer's next result. Throws OutOfMemory.
  virtual void reserve(uint64_t layer, const Geometry& geometry) = 0;
  /// Points each delivery's memory at that room.
  virtual void map(std::span<Delivery> deliveries) = 0;
  /// Takes the written results. It follows every map(), even one that threw. A layer that failed
  /// has an empty geometry by now.
  virtual void unmap(std::span<const Delivery> /*deliveries*/) {}
};

/// A geometry's arrays in plain memory of the back end.
struct GeometryBuffers {
  explicit GeometryBuffers(Device& device) : points(device), links(device) {}
  GeometryMemory room_for(const Geometry& geometry) {
    return {points.resize(geometry.point_bytes()), links.resize(geometry.link_bytes())};
  }

  Buffer<std::byte> points;
  Buffer<std::byte> links;
};

}  // namespace corpuscle::pipeline
