#pragma once

#include <vector>

#include "compute/device.hpp"
#include "data/geometry.hpp"
#include "render/gl/bridge.hpp"

namespace corpuscle {
class Backend;
}

namespace corpuscle::render {

/// An OpenGL buffer that a back end writes through a bridge. It grows, and counts as device memory.
class InteropBuffer {
 public:
  InteropBuffer(Device& device, GlBridge& bridge) : device_(device), bridge_(bridge) {}
  InteropBuffer(const InteropBuffer&) = delete;
  InteropBuffer& operator=(const InteropBuffer&) = delete;
  ~InteropBuffer() { release(); }

  /// Growing loses the content. Throws OutOfMemory.
  void reserve(size_t bytes);
  void release();
  unsigned name() const { return name_; }
  /// Copies from the buffer, which must not be mapped.
  void read(size_t offset, std::span<std::byte> bytes) const;

 private:
  Device& device_;
  GlBridge& bridge_;
  unsigned name_ = 0;
  std::optional<Charge> capacity_;
};

/// The 3D texture of a map. It counts as device memory.
class MapTexture {
 public:
  explicit MapTexture(Device& device) : device_(device) {}
  MapTexture(const MapTexture&) = delete;
  MapTexture& operator=(const MapTexture&) = delete;
  ~MapTexture() { resize(ivec3(0)); }

  /// A new size loses the content, and 0 frees the texture. Throws OutOfMemory.
  void resize(ivec3 counts);
  /// Copies within the GPU.
  void fill(const InteropBuffer& texels);
  unsigned name() const { return name_; }

 private:
  Device& device_;
  unsigned name_ = 0;
  ivec3 counts_{0};
  std::optional<Charge> charge_;
};

class ComputeRasteriser;

/// A layer's geometry, as it lies in OpenGL.
struct Drawable {
  Drawable(Device& device, GlBridge& bridge)
      : points(device, bridge),
        links(device, bridge),
        map(device),
        mark_balls(device, bridge),
        mark_sticks(device, bridge) {}

  /// Makes room for a geometry. Throws OutOfMemory.
  void reserve(const Geometry& next);
  /// Takes that geometry, once its points and links are written and no longer mapped.
  void show(const Geometry& next);

  Geometry geometry;
  InteropBuffer points;
  InteropBuffer links;
  MapTexture map;
  InteropBuffer mark_balls;
  InteropBuffer mark_sticks;
  ComputeRasteriser* compute_rasteriser = nullptr;  ///< which must use the same bridge
  Backend* backend = nullptr;                       ///< which computes the picture of a projection
};

}  // namespace corpuscle::render
