#pragma once

#include <vector>

#include "core/device.hpp"
#include "render/geometry.hpp"
#include "render/gl_bridge.hpp"

namespace corpuscle {

/// An OpenGL buffer that a back end writes through a bridge. It grows, and counts as device memory.
class SharedBuffer {
 public:
  SharedBuffer(Device& device, GlBridge& bridge) : device_(device), bridge_(bridge) {}
  SharedBuffer(const SharedBuffer&) = delete;
  SharedBuffer& operator=(const SharedBuffer&) = delete;
  ~SharedBuffer() { release(); }

  /// Growing loses the content. Throws OutOfMemory.
  void reserve(size_t bytes);
  unsigned name() const { return name_; }

 private:
  void release();

  Device& device_;
  GlBridge& bridge_;
  unsigned name_ = 0;
  size_t capacity_ = 0;
};

/// A layer's geometry, as it lies in OpenGL.
struct Drawable {
  Drawable(Device& device, GlBridge& bridge) : points(device, bridge), links(device, bridge) {}

  Geometry geometry;
  SharedBuffer points;
  SharedBuffer links;
};

}  // namespace corpuscle
