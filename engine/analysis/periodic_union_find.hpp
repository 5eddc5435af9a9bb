// Union-find with path halving, which many threads may use at once.
// It also knows in which periodic image each member joins its set.
#pragma once

#include <atomic>
#include <cstdint>

#include "base/vector.hpp"

namespace corpuscle::analysis {

/// A root is its own parent, and is the lowest member of its set, whatever the order of the joins.
struct PeriodicUnionFind {
  struct Link {
    uint32_t parent;
    ivec3 image;  ///< of the member, in which it lies with its parent's image 0

    /// With ten bits for each axis, so a set may span 511 cells.
    CORPUSCLE_HD uint64_t packed() const {
      const glm::uvec3 bits = glm::uvec3(image) & 1023U;
      return uint64_t{parent} << 32 | bits.x << 22 | bits.y << 12 | bits.z << 2;
    }
    CORPUSCLE_HD static Link of(uint64_t packed) {
      const auto bits = static_cast<uint32_t>(packed);
      return {static_cast<uint32_t>(packed >> 32),
              ivec3(glm::uvec3(bits, bits << 10, bits << 20)) >> 22};
    }
  };

  uint64_t* links;

  CORPUSCLE_HD void start_set(uint32_t member) const {
    links[member] = Link{member, ivec3(0)}.packed();
  }

  /// The link from a member straight to its root.
  CORPUSCLE_HD Link find(uint32_t member) const {
    ivec3 image(0);
    while (true) {
      const Link up = load(member);
      if (up.parent == member) return {member, image};
      const Link beyond = load(up.parent);
      if (beyond.parent == up.parent) return {up.parent, image + up.image};
      store(member, {beyond.parent, up.image + beyond.image});
      image += up.image + beyond.image;
      member = beyond.parent;
    }
  }

  /// Joins `a` to an image of `b`. Gives a bit for each axis along which this closes a loop around
  /// the cell.
  CORPUSCLE_HD uint32_t join(uint32_t a, uint32_t b, ivec3 image) const {
    const Link of_a = find(a);
    const Link of_b = find(b);
    uint32_t member = of_b.parent;
    Link wanted{of_a.parent, of_a.image + image - of_b.image};
    while (member != wanted.parent) {
      if (member < wanted.parent) {
        const uint32_t lower = member;
        member = wanted.parent;
        wanted = {lower, -wanted.image};
      }
      const Link found = link_if_root(member, wanted);
      if (found.parent == member) return 0;
      member = found.parent;
      wanted.image -= found.image;
    }
    const ivec3 loop = Link::of(wanted.packed()).image;
    return (loop.x != 0 ? 1 : 0) | (loop.y != 0 ? 2 : 0) | (loop.z != 0 ? 4 : 0);
  }

 private:
  /// A GPU may give a link that is a little old, which is still true.
  CORPUSCLE_HD Link load(uint32_t member) const {
#ifdef __CUDA_ARCH__
    return Link::of(links[member]);
#else
    return Link::of(std::atomic_ref(links[member]).load(std::memory_order_relaxed));
#endif
  }
  CORPUSCLE_HD void store(uint32_t member, Link link) const {
#ifdef __CUDA_ARCH__
    links[member] = link.packed();
#else
    std::atomic_ref(links[member]).store(link.packed(), std::memory_order_relaxed);
#endif
  }
  /// Gives the link that the member had.
  CORPUSCLE_HD Link link_if_root(uint32_t member, Link link) const {
    uint64_t found = Link{member, ivec3(0)}.packed();
#ifdef __CUDA_ARCH__
    found = atomicCAS(reinterpret_cast<unsigned long long*>(links + member), found, link.packed());
#else
    std::atomic_ref(links[member])
        .compare_exchange_strong(found, link.packed(), std::memory_order_relaxed);
#endif
    return Link::of(found);
  }
};

}  // namespace corpuscle::analysis
