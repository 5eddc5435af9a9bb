#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "compute/buffer.hpp"

namespace corpuscle {

/// Immutable values that start on the host or on a device, and reach the other side when first
/// asked for there. A copy shares what exists when it is made. What it fetches later is its own,
/// so frames in a cache hold no device memory when only copies of them are drawn.
template <class T>
class Array {
 public:
  Array() = default;
  explicit Array(std::vector<T> values) : size_(values.size()), host_(share(std::move(values))) {}
  /// Of host memory that `first` keeps alive.
  Array(std::shared_ptr<const T> first, size_t size) : size_(size), host_(std::move(first)) {}
  explicit Array(Buffer<T> values) : size_(values.size()), device_(share(std::move(values))) {}
  Array(const Array& other) { *this = other; }
  Array& operator=(const Array& other) {
    if (this == &other) return *this;
    const std::scoped_lock lock(mutex_, other.mutex_);
    size_ = other.size_;
    host_ = other.host_;
    device_ = other.device_;
    return *this;
  }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  std::span<const T> host() const {
    if (empty()) return {};
    const std::scoped_lock lock(mutex_);
    if (!host_) host_ = share(device_->download());
    return {host_.get(), size_};
  }

  std::span<const T> on(Device& device) const {
    if (empty()) return {};
    const std::scoped_lock lock(mutex_);
    if (device_ && &device_->device() == &device) return device_->span();
    if (device.is_host()) return host();
    Buffer<T> buffer(device);
    buffer.upload(host());
    device_ = share(std::move(buffer));
    return device_->span();
  }

 private:
  static std::shared_ptr<const T> share(std::vector<T> values) {
    const auto owner = std::make_shared<const std::vector<T>>(std::move(values));
    return {owner, owner->data()};
  }
  static std::shared_ptr<Buffer<T>> share(Buffer<T> values) {
    return {new Buffer<T>(std::move(values)), [](Buffer<T>* buffer) {
              buffer->recycle();
              delete buffer;
            }};
  }

  size_t size_ = 0;
  mutable std::recursive_mutex mutex_;
  mutable std::shared_ptr<const T> host_;
  mutable std::shared_ptr<Buffer<T>> device_;
};

}  // namespace corpuscle
