// Sums the area and the volume of a mesh where it lies, so that only two numbers reach the host.
#pragma once

#include <functional>

#include "compute/device.hpp"
#include "data/mesh.hpp"

namespace corpuscle::surface {

class MeshMeasurer {
 public:
  virtual ~MeshMeasurer() = default;
  /// The arrays are in the back end's memory.
  virtual MeshMeasures measure(const Vertex* vertices, const Triangle* triangles, size_t count) = 0;
};

template <class Loops>
class MeshMeasurerOn final : public MeshMeasurer {
 public:
  explicit MeshMeasurerOn(Device& device) : loops_(device) {}

  MeshMeasures measure(const Vertex* vertices, const Triangle* triangles, size_t count) override {
    return loops_.reduce(
        count, MeshMeasures{},
        [=] CORPUSCLE_HD(size_t i) { return MeshMeasures::of(vertices, triangles[i]); },
        std::plus<>());
  }

 private:
  Loops loops_;
};

}  // namespace corpuscle::surface
