#pragma once

#include "compute/distributed/device_exchange.hpp"
#include "pipeline/layer_evaluator.hpp"
#include "surface/mesh_measurer.hpp"

namespace corpuscle::pipeline {

/// One layer whose result is measured or saved, with the plain buffers that are its sink.
class BufferedLayer final : GeometrySink {
 public:
  BufferedLayer(const LayerKind& kind, Settings settings,
                std::shared_ptr<const ModifierChain> chain, Backend& backend)
      : backend_(backend), request_{0, &kind, std::move(settings), nullptr, std::move(chain)} {}

  /// Waits for the result, and throws if the layer fails.
  const LayerStatus& evaluate(const FramePointer& frame, Progress& progress);
  /// mesh() and measures() need the latest result to be a mesh.
  Mesh mesh() const;
  MeshMeasures measures();
  /// Hands over the latest result, after which only evaluate() may be called.
  GeometryBuffers take_buffers();
  const GeometryMemory& memory() const { return memory_; }

 private:
  void reserve(uint64_t layer, const Geometry& geometry) override;
  void map(std::span<Delivery> deliveries) override { deliveries[0].memory = memory_; }

  Backend& backend_;
  LayerRequest request_;
  GeometryBuffers buffers_{backend_.device()};
  std::unique_ptr<PinnedMemory> pinned_;  ///< for a result that the GPU cannot hold
  std::unique_ptr<surface::MeshMeasurer> measurer_;
  GeometryMemory memory_;
  LayerEvaluator evaluator_{backend_, *this, LayerEvaluator::Purpose::measuring};
};

}  // namespace corpuscle::pipeline
