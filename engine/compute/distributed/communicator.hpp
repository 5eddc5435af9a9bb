// The processes of one MPI launch, and what they send each other.
#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <mutex>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/progress.hpp"
#include "compute/distributed/part.hpp"

namespace corpuscle {

template <class T>
std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

template <class T>
void append_values(std::string_view bytes, std::vector<T>& values) {
  const size_t count = bytes.size() / sizeof(T);
  values.resize(values.size() + count);
  if (count > 0)
    std::memcpy(static_cast<void*>(&values[values.size() - count]), bytes.data(),
                count * sizeof(T));
}

/// This class is a process on its own, and engine/mpi derives the one for several.
///
/// All ranks call the same functions in the same order, one thread at a time, within together().
class Communicator {
 public:
  using Work = std::function<void()>;
  struct Message {
    int peer;
    void* data;
    uint64_t bytes;
  };

  Communicator() = default;
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  virtual ~Communicator() = default;

  virtual int rank() const { return 0; }
  virtual int size() const { return 1; }
  bool is_first() const { return rank() == 0; }
  bool is_alone() const { return size() == 1; }
  Part part() const { return {static_cast<uint64_t>(rank()), static_cast<uint64_t>(size())}; }
  /// Held by the thread that is using the communicator.
  std::mutex& turn() { return turn_; }

  /// If the work throws on any rank, this throws on all: the lowest that failed throws its own
  /// exception, and the rest its message. They learn of it in their next call here, or if they
  /// are busy for long, by `progress` being cancelled.
  virtual void together(Progress& /*progress*/, const Work& work) { work(); }

  /// Gives every rank the bytes of each. It is for a few megabytes at most.
  virtual std::vector<std::string> gather_bytes(std::string_view own) { return {std::string(own)}; }
  /// Messages between two ranks match in their order. `meanwhile` runs while they travel, and must
  /// not use this object.
  virtual void exchange(std::span<const Message> /*sends*/, std::span<const Message> /*receives*/,
                        const Work& meanwhile) {
    meanwhile();
  }
  /// Whether messages may lie in a GPU's memory.
  virtual bool takes_device_memory() const { return false; }

  template <class T>
  std::vector<std::vector<T>> gather_lists(const std::vector<T>& own) {
    std::vector<std::vector<T>> all;
    for (const std::string& bytes : gather_bytes(bytes_of<T>(own)))
      append_values(bytes, all.emplace_back());
    return all;
  }
  template <class T>
  std::vector<T> gather_joined(const std::vector<T>& own) {
    std::vector<T> all;
    for (const std::string& bytes : gather_bytes(bytes_of<T>(own))) append_values(bytes, all);
    return all;
  }
  template <class T>
  std::vector<T> gather(const T& own) {
    return gather_joined(std::vector{own});
  }
  /// Adds in the order of the ranks, so that all get the same bits.
  template <class T>
  T sum(const T& own) {
    const std::vector<T> all = gather(own);
    return std::accumulate(all.begin() + 1, all.end(), all[0]);
  }
  template <class T>
  std::vector<T> sum_lists(const std::vector<T>& own) {
    std::vector<std::vector<T>> all = gather_lists(own);
    for (size_t other = 1; other < all.size(); ++other) {
      for (size_t i = 0; i < own.size(); ++i) all[0][i] += all[other][i];
    }
    return all[0];
  }

  /// The first rank takes the items of each in turn, as bytes, and at most `most` at a time.
  void funnel(uint64_t own_items, uint64_t most, const std::function<std::string(IndexRange)>& make,
              const std::function<void(std::string_view)>& take);
  /// As the funnel() above, for an array of bytes.
  void funnel(std::string_view own, const std::function<void(std::string_view)>& take);

  /// Deals out the numbers below `count` in turn, from the first rank on. It is a together().
  void deal(size_t count, Progress& progress, const std::function<void(size_t)>& work);

 private:
  std::mutex turn_;
};

/// For work that involves no other process. It has no state.
Communicator& alone();

// What a launcher such as mpirun or srun tells a process through its environment.

/// Whether this process was started as one of several that MPI can join.
bool is_launched();
std::optional<int64_t> launched_count();
/// This process's number among the launch's processes on its node.
int place_on_node();

}  // namespace corpuscle
