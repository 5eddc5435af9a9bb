#include "pipeline/sources/frame_cache.hpp"

#include <algorithm>

namespace corpuscle {
namespace {

size_t size_of(const Frame& frame, bool has_own_topology) {
  constexpr size_t bookkeeping = 512;
  constexpr size_t topology_bytes_per_particle = 64;
  size_t bytes =
      bookkeeping + frame.positions.size() * sizeof(vec3) + frame.ids.size() * sizeof(int64_t);
  bytes += frame.exact_positions.size() * sizeof(dvec3);
  for (const auto& [name, column] : frame.columns)
    bytes += column.values.size() * (sizeof(float) + (column.has_exact() ? sizeof(double) : 0));
  return bytes + (has_own_topology ? frame.count() * topology_bytes_per_particle : 0);
}

}  // namespace

FrameCache::FrameCache(Read read, size_t budget_bytes)
    : read_(std::move(read)), budget_bytes_(budget_bytes) {
  const unsigned threads = std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
  for (unsigned i = 0; i < threads; ++i) {
    readers_.emplace_back([this](const std::stop_token& stop) { read_wanted(stop); });
  }
}

FramePointer FrameCache::get(size_t index, int64_t stride, size_t count, bool wait) {
  std::unique_lock lock(mutex_);
  const size_t most_read_ahead = std::max<size_t>(8, 2 * readers_.size());
  // Half of the budget at most, or frames read ahead would push each other out.
  const size_t ahead = frame_bytes_ == 0 || stride == 0
                           ? 0
                           : std::min(most_read_ahead, budget_bytes_ / 2 / frame_bytes_);
  // One who waits for frame after frame is passing through, and fresh memory is slow to touch.
  constexpr size_t passing_bytes = 64 << 20;
  limit_bytes_ =
      wait && stride != 0
          ? std::min(budget_bytes_, std::max(passing_bytes, 2 * (ahead + 1) * frame_bytes_))
          : budget_bytes_;
  const auto frames = static_cast<int64_t>(count);
  wanted_.clear();
  for (size_t i = wait ? 1 : 0; i <= ahead; ++i) {
    wanted_.push_back(
        ((static_cast<int64_t>(index) + static_cast<int64_t>(i) * stride) % frames + frames) %
        frames);
  }
  changed_.notify_all();

  if (wait) changed_.wait(lock, [&] { return !being_read_.contains(index); });
  if (wait && !entries_.contains(index)) load(index, lock);
  const auto found = entries_.find(index);
  if (found == entries_.end()) return nullptr;
  Entry& entry = found->second;
  by_last_use_.erase(entry.last_use);
  by_last_use_[entry.last_use = ++clock_] = index;
  if (entry.failure) std::rethrow_exception(entry.failure);
  return entry.frame;
}

size_t FrameCache::bytes() const {
  const std::scoped_lock lock(mutex_);
  return bytes_;
}

void FrameCache::read_wanted(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !wanted_.empty(); }) && !stop.stop_requested()) {
    const size_t index = wanted_.front();
    wanted_.pop_front();
    if (!entries_.contains(index) && !being_read_.contains(index)) load(index, lock);
  }
}

void FrameCache::load(size_t index, std::unique_lock<std::mutex>& lock) {
  being_read_.insert(index);
  lock.unlock();
  Entry entry;
  try {
    entry.frame = std::make_shared<const Frame>(read_(index));
    entry.bytes = size_of(*entry.frame, entry.frame->topology.use_count() == 1);
  } catch (...) {
    entry.failure = std::current_exception();
  }
  lock.lock();
  being_read_.erase(index);
  while (!entries_.empty() && bytes_ + entry.bytes > limit_bytes_) {
    const size_t oldest = by_last_use_.extract(by_last_use_.begin()).mapped();
    bytes_ -= entries_.extract(oldest).mapped().bytes;
  }
  bytes_ += entry.bytes;
  frame_bytes_ = std::max(frame_bytes_, entry.bytes);
  by_last_use_[entry.last_use = ++clock_] = index;
  entries_[index] = std::move(entry);
  changed_.notify_all();
}

}  // namespace corpuscle
