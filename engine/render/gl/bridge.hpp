#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "compute/device.hpp"

namespace corpuscle::render {

/// Lends OpenGL buffers to a back end to write. Only the thread that owns OpenGL may use it.
class GlBridge {
 public:
  struct Mapping {
    unsigned buffer = 0;
    size_t bytes = 0;      ///< more than 0
    void* data = nullptr;  ///< set by map()
    bool is_read = false;  ///< Whether the back end reads the buffer, and does not write it.
  };

  virtual ~GlBridge() = default;

  /// "interop" if kernels write OpenGL's own memory, and otherwise "copy".
  virtual std::string_view route() const = 0;
  /// Mapping is slow, so a frame maps all its buffers in one call. Those to be written lose
  /// their content.
  virtual void map(std::span<Mapping> mappings) = 0;
  virtual void unmap(std::span<const Mapping> mappings) = 0;
  /// Must be called before a buffer is deleted.
  virtual void forget(unsigned buffer) = 0;
};

/// For the CPU back end, and for a GPU other than the one that draws.
std::unique_ptr<GlBridge> make_copying_bridge(Device& device);

}  // namespace corpuscle::render
