#include "render/gl/bridge.hpp"

#include <glad/glad.h>

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "compute/buffer.hpp"

namespace corpuscle::render {
namespace {

class CopyingBridge final : public GlBridge {
 public:
  explicit CopyingBridge(Device& device) : device_(device) {}

  std::string_view route() const override { return "copy"; }

  void map(std::span<Mapping> mappings) override {
    // The rasteriser reads a layer, and writes over buffers that were just drawn from. Mesa's
    // llvmpipe does not wait for the shaders that still read those.
    if (std::ranges::any_of(mappings, &Mapping::is_read)) glFinish();
    for (Mapping& mapping : mappings) {
      mapping.data =
          device_.is_host() ? map_for_host(mapping) : staging(mapping).resize(mapping.bytes);
      if (mapping.is_read && !device_.is_host())
        device_.copy(mapping.data, map_for_host(mapping), mapping.bytes);
    }
  }

  void unmap(std::span<const Mapping> mappings) override {
    for (const Mapping& mapping : mappings) {
      if (!device_.is_host() && !mapping.is_read)
        device_.copy(map_for_host(mapping), mapping.data, mapping.bytes);
      glUnmapNamedBuffer(mapping.buffer);
    }
  }

  void forget(unsigned buffer) override { staging_.erase(buffer); }

 private:
  static void* map_for_host(const Mapping& mapping) {
    void* data = glMapNamedBufferRange(
        mapping.buffer, 0, mapping.bytes,
        mapping.is_read ? GL_MAP_READ_BIT : GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    if (data == nullptr) fail("OpenGL could not map a buffer of {} bytes.", mapping.bytes);
    return data;
  }

  Buffer<std::byte>& staging(const Mapping& mapping) {
    return staging_.try_emplace(mapping.buffer, device_).first->second;
  }

  Device& device_;
  std::map<unsigned, Buffer<std::byte>> staging_;
};

}  // namespace

std::unique_ptr<GlBridge> make_copying_bridge(Device& device) {
  return std::make_unique<CopyingBridge>(device);
}

}  // namespace corpuscle::render
