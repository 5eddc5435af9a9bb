// SIMD on the CPU: each cell of a batch takes a vector lane. The results equal those of the scalar
// code, bit for bit.
#pragma once

#include <array>

#include "tissue/mechanics.hpp"

namespace corpuscle::tissue {

struct CellBatch {
  static constexpr uint32_t most = 16;
  template <class T>
  using Each = std::array<T, most>;

  uint32_t first;
  uint32_t count;

  Each<vec2> forces(const RingView& view, const Mechanics& mechanics) const;
  /// Which rings pass the test of a step. Only their cells are measured.
  Each<bool> measure_if_sound(const RingView& view, const Mechanics& mechanics) const;
};

}  // namespace corpuscle::tissue
