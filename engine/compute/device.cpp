#include "compute/device.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace corpuscle {
namespace {

constexpr size_t most_recycled_blocks = 64;

[[noreturn]] void refuse(const Device& device, size_t bytes) {
  throw OutOfMemory(text("{} more is needed on {}, where {} is free.", size_in_words(bytes),
                         device.name(), size_in_words(device.available())));
}

}  // namespace

Device::Block Device::allocate(size_t bytes) {
  const std::scoped_lock lock(mutex_);
  const auto fits = [&](const Block& each) {
    return each.bytes >= bytes && each.bytes / 2 < bytes;
  };
  if (const auto found = std::ranges::find_if(recycled_, fits); found != recycled_.end()) {
    const Block block = *found;
    recycled_.erase(found);
    return block;
  }
  charge(bytes);
  void* data = obtain(bytes);
  if (data == nullptr && !recycled_.empty()) {
    free_recycled();
    data = obtain(bytes);
  }
  if (data == nullptr) {
    refund(bytes);
    refuse(*this, bytes);
  }
  return {data, bytes};
}

void Device::release(Block block) {
  if (block.data == nullptr) return;
  give_up(block.data);
  refund(block.bytes);
}

void Device::recycle(Block block) {
  if (block.data == nullptr) return;
  const std::scoped_lock lock(mutex_);
  if (recycled_.size() == most_recycled_blocks) {
    release(recycled_.front());
    recycled_.erase(recycled_.begin());
  }
  recycled_.push_back(block);
}

void Device::charge(size_t bytes) {
  const std::scoped_lock lock(mutex_);
  const auto passes_cap = [&] { return bytes > cap_ - std::min<size_t>(used_, cap_); };
  if (passes_cap()) free_recycled();
  if (passes_cap()) refuse(*this, bytes);
  used_ += bytes;
  peak_ = std::max<size_t>(peak_, used_);
  ++allocation_count_;
}

size_t Device::available() const {
  return std::min(free_bytes(), cap_ - std::min<size_t>(used_, cap_));
}

void Device::expect_room(double bytes, std::string_view what) const {
  if (bytes <= static_cast<double>(available())) return;
  throw OutOfMemory(text("{} need about {}, and {} has {} free.", what, size_in_words(bytes),
                         name(), size_in_words(available())));
}

void Device::reset_peak() {
  const std::scoped_lock lock(mutex_);
  free_recycled();
  peak_ = used();
}

void Device::free_recycled() {
  const std::scoped_lock lock(mutex_);
  for (const Block& block : recycled_) release(block);
  recycled_.clear();
}

}  // namespace corpuscle
