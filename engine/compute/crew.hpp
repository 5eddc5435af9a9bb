// Threads that stay together through many loops, so that a simulation takes many steps without the
// host. Its twin is cuda/primitives/crew.cuh.
#pragma once

#include <omp.h>

#include <cstdint>

#include "compute/atomics.hpp"

namespace corpuscle {

/// The threads that share one item of work. On the CPU there is one.
struct Solo {
  static constexpr uint32_t lanes = 1;

  uint32_t lane() const { return 0; }
  /// Waits for the team, which can then read what any of it wrote.
  void meet() const {}
  /// The best of the lanes' values, in every lane. `better` must order them totally.
  template <class T, class Better>
  T best(T own, Better /*better*/) const {
    return own;
  }
  /// The first lane's value, in every lane.
  uint32_t share(uint32_t own) const { return own; }
};

class CpuCrew {
 public:
  using Team = Solo;

  /// Every thread of a crew calls `work(crew)`. Its loops have about `items` items.
  template <class Work>
  static void run(size_t items, const Work& work) {
#pragma omp parallel if (items > 2048)
    work(CpuCrew());
  }

  /// True in one thread.
  bool leads() const { return omp_get_thread_num() == 0; }

  /// Every thread must come here, and waits until all items are done.
  template <class Body>
  void for_each(uint32_t count, Body body) const {
#pragma omp for schedule(static)
    for (uint32_t i = 0; i < count; ++i) body(i);
  }

  /// The same, with a Team for each item.
  template <class Body>
  void for_each_as_teams(uint32_t count, Body body) const {
    for_each(count, body);
  }
};

}  // namespace corpuscle
