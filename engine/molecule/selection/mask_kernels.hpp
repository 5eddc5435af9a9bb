// The parts of selections that follow the frame, for a back end to evaluate. A GPU then keeps the
// positions, the result and its colours to itself.
#pragma once

#include <vector>

#include "base/colour.hpp"
#include "data/frame.hpp"

namespace corpuscle::molecule {

/// 1 or 0 for each particle.
using MaskArray = Array<uint8_t>;

/// Both ends are included.
struct Interval {
  double low;
  double high;
};

/// A number as it would be had a file held it. Columns are floats, so that `occupancy 0.1` and
/// `charge <= -0.3` must compare with the float nearest to what was typed. Whole numbers stay.
CORPUSCLE_HD inline double as_stored(double number) {
  return number == trunc(number) ? number : static_cast<float>(number);
}

/// A number for each particle, in the back end's memory.
struct StridedNumbers {
  const float* first;
  size_t stride;
  double offset;  ///< which is added to each
};

class MaskKernels {
 public:
  enum class Logic { both, either, second_only };

  virtual ~MaskKernels() = default;
  virtual Device& device() const = 0;

  virtual MaskArray combine(Logic logic, const MaskArray& first, const MaskArray& second) = 0;
  virtual MaskArray invert(const MaskArray& mask) = 0;
  /// The intervals must rise in both of their ends.
  virtual MaskArray in_intervals(StridedNumbers numbers, size_t count,
                                 const Array<Interval>& intervals) = 0;
  /// The centres, and the particles within a distance of any, also across the cell if one is given.
  virtual MaskArray near(const Frame& frame, const std::optional<Cell>& cell,
                         const MaskArray& centres, float distance) = 0;
  /// The particles that share a group with any of the examples.  Groups count from 0, and are no
  /// more than the particles.
  virtual MaskArray in_same_group(const Array<uint32_t>& groups, const MaskArray& examples) = 0;
  /// The particles that a mask chooses, in increasing order.
  virtual Array<uint32_t> indices(const MaskArray& mask) = 0;
  /// The colour of each chosen particle's kind. `is_used` gets a flag for each kind.
  virtual Array<Rgba> colours(const Array<uint32_t>& chosen, const Array<uint32_t>& kinds,
                              const Array<Rgba>& by_kind, std::vector<uint32_t>& is_used) = 0;
};

}  // namespace corpuscle::molecule
