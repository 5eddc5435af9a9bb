#pragma once

#include <span>
#include <utility>
#include <vector>

#include "compute/device.hpp"

namespace corpuscle {

/// The size to allocate for `bytes`, with room for the next frames to be a little larger.
constexpr size_t with_headroom(size_t bytes) {
  constexpr size_t large = 32 << 20;
  return bytes + bytes / (bytes < large ? 4 : 16) + 256;
}

/// Uninitialised memory on a device, which grows and never shrinks.
template <class T>
class Buffer {
 public:
  explicit Buffer(Device& device) : device_(&device) {}
  Buffer(Buffer&& other) noexcept
      : device_(other.device_),
        block_(std::exchange(other.block_, {})),
        size_(std::exchange(other.size_, 0)) {}
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(block_, other.block_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~Buffer() { device_->release(block_); }

  /// Growing loses the content.
  T* resize(size_t count) {
    if (count * sizeof(T) > block_.bytes) {
      size_ = 0;
      device_->release(std::exchange(block_, {}));
      block_ = device_->allocate(with_headroom(count * sizeof(T)));
    }
    size_ = count;
    return data();
  }
  void upload(std::span<const T> values) {
    device_->copy(resize(values.size()), values.data(), values.size_bytes());
  }
  std::vector<T> download() const {
    std::vector<T> values(size_);
    device_->copy(values.data(), data(), size_ * sizeof(T));
    return values;
  }
  /// Empties the buffer, and leaves its memory for the next that needs as much.
  void recycle() {
    size_ = 0;
    device_->recycle(std::exchange(block_, {}));
  }

  T* data() const { return static_cast<T*>(block_.data); }
  size_t size() const { return size_; }
  std::span<T> span() const { return {data(), size_}; }
  Device& device() const { return *device_; }

 private:
  Device* device_;
  Device::Block block_;
  size_t size_ = 0;
};

}  // namespace corpuscle
