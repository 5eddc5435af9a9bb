#include "pipeline/sources/frame_cache.hpp"

#include <algorithm>
#include <utility>

namespace corpuscle::pipeline {
namespace {

size_t reading_threads() {
  static const size_t count = std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
  return count;
}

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

size_t cache_budget(size_t stated_bytes, size_t frame_bytes) {
  if (stated_bytes > 0) return stated_bytes;
  // Half of it is for reading ahead, where each thread should have a frame.
  static const size_t most = make_host_device()->available() / 8;
  return std::max<size_t>(512 << 20, std::min(2 * reading_threads() * frame_bytes, most));
}

FrameCache::FrameCache(Read read, size_t stated_bytes)
    : read_(std::move(read)), stated_bytes_(stated_bytes) {
  for (size_t i = 0; i < reading_threads(); ++i) {
    readers_.emplace_back([this](const std::stop_token& stop) { read_wanted(stop); });
  }
}

size_t FrameCache::frames_ahead() const {
  if (frame_bytes_ == 0) return 0;
  // Half of the budget at most, or frames read ahead would push each other out.
  return std::min(std::max<size_t>(8, 2 * readers_.size()),
                  cache_budget(stated_bytes_, frame_bytes_) / 2 / frame_bytes_);
}

FramePointer FrameCache::get(size_t index, const Cursor& cursor, size_t count) {
  std::unique_lock lock(mutex_);
  std::erase_if(wanted_, [&](const Wanted& each) {
    return each.cursor.expired() || each.cursor.lock() == cursor.identity;
  });
  const Wanted asked{cursor.identity, index, cursor.waits && cursor.stride != 0, true};
  // The window, which does not wait, is served first.
  auto queue = std::inserter(wanted_, cursor.waits ? wanted_.end() : wanted_.begin());
  if (!cursor.waits && !entries_.contains(index) && !being_read_.contains(index)) queue = asked;
  const auto frames = static_cast<int64_t>(count);
  for (int64_t i = 1; cursor.stride != 0 && std::cmp_less_equal(i, frames_ahead()); ++i) {
    const int64_t next = static_cast<int64_t>(index) + i * cursor.stride;
    queue = {cursor.identity, static_cast<size_t>((next % frames + frames) % frames),
             asked.is_passing};
  }
  changed_.notify_all();

  if (cursor.waits) changed_.wait(lock, [&] { return !being_read_.contains(index); });
  if (cursor.waits && !entries_.contains(index)) load(asked, lock);
  if (!entries_.contains(index)) return nullptr;
  Entry entry = take(index);
  // A failure is reported once. The next try reads the file again, which may be whole by then.
  if (entry.failure) std::rethrow_exception(entry.failure);
  entry.is_passing = entry.is_passing && asked.is_passing;
  keep(index, entry);
  return entry.frame;
}

void FrameCache::keep(size_t index, Entry entry) {
  entry.last_use = ++clock_;
  by_last_use_[clock_] = index;
  if (entry.is_passing) passing_by_last_use_[clock_] = index;
  bytes_ += entry.bytes;
  passing_bytes_ += entry.is_passing ? entry.bytes : 0;
  entries_[index] = std::move(entry);
}

FrameCache::Entry FrameCache::take(size_t index) {
  Entry entry = std::move(entries_.extract(index).mapped());
  by_last_use_.erase(entry.last_use);
  passing_by_last_use_.erase(entry.last_use);
  bytes_ -= entry.bytes;
  passing_bytes_ -= entry.is_passing ? entry.bytes : 0;
  return entry;
}

size_t FrameCache::bytes() const {
  const std::scoped_lock lock(mutex_);
  return bytes_;
}

void FrameCache::read_wanted(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !wanted_.empty(); }) && !stop.stop_requested()) {
    const Wanted next = wanted_.front();
    wanted_.pop_front();
    if (!entries_.contains(next.index) && !being_read_.contains(next.index)) load(next, lock);
  }
}

void FrameCache::load(const Wanted& wanted, std::unique_lock<std::mutex>& lock) {
  being_read_.insert(wanted.index);
  lock.unlock();
  Entry entry{.is_passing = wanted.is_passing};
  try {
    entry.frame = std::make_shared<const Frame>(read_(wanted.index));
    entry.bytes = size_of(*entry.frame, entry.frame->topology.use_count() == 1);
  } catch (...) {
    entry.failure = std::current_exception();
  }
  lock.lock();
  being_read_.erase(wanted.index);
  changed_.notify_all();
  if (entry.failure && !wanted.is_asked) return;
  frame_bytes_ = std::max(frame_bytes_, entry.bytes);
  // Few passing frames are kept, also because fresh memory is slow to touch.
  const size_t passing_limit = std::max<size_t>(64 << 20, 2 * (frames_ahead() + 1) * frame_bytes_);
  while (entry.is_passing && passing_bytes_ + entry.bytes > passing_limit)
    take(passing_by_last_use_.begin()->second);
  while (!entries_.empty() && bytes_ + entry.bytes > cache_budget(stated_bytes_, frame_bytes_))
    take(by_last_use_.begin()->second);
  keep(wanted.index, std::move(entry));
}

}  // namespace corpuscle::pipeline
