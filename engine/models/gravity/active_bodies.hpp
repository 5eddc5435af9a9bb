#pragma once

#include "compute/buffer.hpp"
#include "compute/distributed/device_exchange.hpp"
#include "gravity/packet_walk.hpp"

namespace corpuscle::gravity {

/// Ranks that each hold all the bodies, and share out the finding of their forces.
struct Replicas {
  Communicator& ranks;
  DeviceExchange& exchange;
};

/// The bodies of a tree whose steps have ended, in its order. Each rank takes a run of them.
template <class Loops>
class ActiveBodies {
 public:
  explicit ActiveBodies(Device& device) : device_(device) {}

  /// `is_active(place)` takes a place in the tree's order.
  template <class IsActive>
  void choose(uint32_t bodies, Part part, IsActive is_active) {
    uint32_t* sums = sums_.resize(bodies);
    uint32_t* places = places_.resize(bodies);
    loops_.for_each(bodies, [=] CORPUSCLE_HD(size_t k) { sums[k] = is_active(k) ? 1 : 0; });
    loops_.running_sum(sums, bodies);
    loops_.for_each(bodies, [=] CORPUSCLE_HD(size_t k) {
      if (sums[k] != (k > 0 ? sums[k - 1] : 0)) places[sums[k] - 1] = k;
    });
    count_ = loops_.fetch(sums + bodies - 1);
    own_ = part.of(count_);
  }

  TargetList all() const { return {places_.data(), count_}; }
  TargetList own() const {
    return {places_.data() + own_.begin, static_cast<uint32_t>(own_.size())};
  }
  IndexRange own_range() const { return own_; }
  /// For each place in the tree, the number of active bodies up to and with it.
  const uint32_t* counts() const { return sums_.data(); }

  /// Gives every rank the results of all. They are by place in the tree.
  template <class T>
  void share(T* results, const Replicas& replicas) {
    Communicator& ranks = replicas.ranks;
    if (ranks.is_alone()) return;
    T* packed = reinterpret_cast<T*>(packed_.resize(count_ * sizeof(T)));
    const uint32_t* places = places_.data();
    const size_t first = own_.begin;
    loops_.for_each(own_.size(),
                    [=] CORPUSCLE_HD(size_t k) { packed[first + k] = results[places[first + k]]; });
    loops_.finish("packing forces");
    std::vector<Communicator::Message> sends;
    std::vector<Communicator::Message> receives;
    for (int peer = 0; peer < ranks.size(); ++peer) {
      if (peer == ranks.rank()) continue;
      const IndexRange theirs = Part{static_cast<uint64_t>(peer), ranks.part().count}.of(count_);
      sends.push_back({peer, packed + first, own_.size() * sizeof(T)});
      receives.push_back({peer, packed + theirs.begin, theirs.size() * sizeof(T)});
    }
    replicas.exchange.exchange(sends, receives, [] {});
    loops_.for_each(count_, [=] CORPUSCLE_HD(size_t k) { results[places[k]] = packed[k]; });
  }

 private:
  Device& device_;
  Loops loops_{device_};
  Buffer<uint32_t> sums_{device_};
  Buffer<uint32_t> places_{device_};
  Buffer<std::byte> packed_{device_};
  uint32_t count_ = 0;
  IndexRange own_;
};

}  // namespace corpuscle::gravity
