// Sorts and packs a rank's bodies for other ranks. Arrays are in the back end's memory.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "compute/distributed/part.hpp"
#include "gravity/body_kernels.hpp"
#include "gravity/distributed/partition.hpp"

namespace corpuscle::gravity {

struct HeldBodies {
  uint32_t count;
  dvec3* positions;
  dvec3* velocities;
  double* masses;
  float* shares;
  uint64_t* places;    ///< each body's index in the input
  const vec4* fields;  ///< null if they are not wanted
};

struct alignas(16) PackedBody {
  dvec3 position;
  dvec3 velocity;
  double mass;
  uint64_t place;
  vec4 field;
};

/// The fields of a body that are drawn, packed for sending to the first rank.
struct PackedSample {
  vec3 position;
  vec3 velocity;
  float potential;
  float share;
  uint32_t place;  ///< in the sample
};

struct SampleColumns {
  BodyColumns drawn;
  float* ranks;
  dvec3* positions;  ///< With `shares`, the input of a tree.
  float* shares;
};

class BodyMover {
 public:
  virtual ~BodyMover() = default;

  /// Each sort gives the number of bodies for each rank, and sets the order in which they are
  /// packed. Those of one rank stay in the order `among`, or else in their own.
  virtual std::vector<uint64_t> sort_by_key(const HeldBodies& bodies, const Partition& partition,
                                            const uint32_t* among) = 0;
  /// `bounds` has the first place of each rank, and then the end. Only bodies whose places are
  /// multiples of `stride` go anywhere.
  virtual std::vector<uint64_t> sort_by_place(const HeldBodies& bodies,
                                              const std::vector<uint64_t>& bounds,
                                              uint64_t stride) = 0;

  /// Packs the bodies in the sorted order, but for the range that stays on this rank.
  virtual void pack(const HeldBodies& bodies, IndexRange staying, PackedBody* packed) = 0;
  /// Fills `to` with the bodies that stay, and then with those that have arrived.
  virtual void settle(const HeldBodies& bodies, IndexRange staying, const PackedBody* arrived,
                      double total_mass, const HeldBodies& to) = 0;

  virtual void pack(const HeldBodies& bodies, const FixedPotential& fixed, dvec3 origin,
                    uint64_t stride, std::span<PackedSample> packed) = 0;
  virtual void unpack(std::span<const PackedSample> packed, int rank,
                      const SampleColumns& columns) = 0;
};

}  // namespace corpuscle::gravity
