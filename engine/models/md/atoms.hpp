// Atoms as steps see them: sorted into bins, each with a list of those that may come into range.
//
// A list holds every atom that was within the cutoff and the skin when it was built, apart from
// those bonded to it. It is built again before any atom has moved half of the skin.
#pragma once

#include "compute/atomics.hpp"

namespace corpuscle::md {

struct alignas(16) AtomSpot {
  uint32_t x, y, z;
  uint32_t type;
};

struct alignas(16) AtomVector {
  float x, y, z;
  float mass;

  CORPUSCLE_HD vec3 vector() const { return {x, y, z}; }
  CORPUSCLE_HD AtomVector with(vec3 other) const { return {other.x, other.y, other.z, mass}; }
};

/// Four entries of a neighbour list. Unused entries hold the atom's own index.
struct alignas(16) Quad {
  uint32_t atoms[4];

  /// Lists are read once in a step, so they should not push positions out of a GPU's caches.
  CORPUSCLE_HD static Quad streamed(const Quad* from) {
#ifdef __CUDA_ARCH__
    const uint4 loaded = __ldcs(reinterpret_cast<const uint4*>(from));
    return {{loaded.x, loaded.y, loaded.z, loaded.w}};
#else
    return *from;
#endif
  }
};

struct BondEnd {
  uint32_t rank;
  uint32_t type;
};

/// What a step can bring about, as bits.
struct MdEvents {
  static constexpr uint32_t stale_lists = 1;
  static constexpr uint32_t runaway = 2;
  static constexpr uint32_t torn_bond = 4;
  static constexpr uint32_t full_list = 8;
};

struct MdStatus {
  /// The events that have halted the steps. Every later kernel then does nothing.
  uint32_t faults;
  /// Each round of a kernel reads one and raises the other, so that its threads agree on them.
  uint32_t events[2];
  uint32_t has_full_list;
  int64_t step;  ///< The step that a full list has interrupted, after its atoms moved.
  int64_t builds;

  CORPUSCLE_HD bool has_halted() const { return faults != 0; }
};

struct MdAtoms {
  static constexpr uint32_t tile = 32;

  uint32_t count;
  vec3 part;  ///< the box's sides over 2³², which is the unit of an AtomSpot
  AtomSpot* spots;
  AtomSpot* homes;  ///< where they were when the lists were built
  AtomVector* velocities;
  AtomVector* forces;
  uint32_t* ranks;
  uint32_t* places;  ///< This and the next three are in the order of the input.
  ivec3* images;
  const uint32_t* bond_starts;  ///< null without bonds
  const BondEnd* bond_ends;

  /// The number of lists, and so of threads, for each atom. With few atoms, one thread each would
  /// leave a GPU idle.
  uint32_t shares;
  Quad* quads;  ///< interleaved within a tile of lists
  uint32_t* quad_counts;
  uint32_t most_quads;
  MdStatus* status;

  CORPUSCLE_HD Quad* list(uint32_t which) const {
    return quads + size_t{which / tile} * tile * most_quads + which % tile;
  }

  /// The vector from one atom to the nearest image of another.
  CORPUSCLE_HD vec3 between(const AtomSpot& from, const AtomSpot& to) const {
    return {static_cast<float>(static_cast<int32_t>(to.x - from.x)) * part.x,
            static_cast<float>(static_cast<int32_t>(to.y - from.y)) * part.y,
            static_cast<float>(static_cast<int32_t>(to.z - from.z)) * part.z};
  }
};

/// The cell list. Bins are as wide as a neighbour list reaches along y and z, and shorter along x.
struct MdBins {
  ivec3 counts;
  vec3 side;
  uint32_t* starts;

  CORPUSCLE_HD uint32_t size() const { return counts.x * counts.y * counts.z; }
  CORPUSCLE_HD ivec3 bin(const AtomSpot& spot) const {
    return {uint64_t{spot.x} * counts.x >> 32, uint64_t{spot.y} * counts.y >> 32,
            uint64_t{spot.z} * counts.z >> 32};
  }
  CORPUSCLE_HD uint32_t index(const AtomSpot& spot) const {
    const ivec3 at = bin(spot);
    return (at.z * counts.y + at.y) * counts.x + at.x;
  }

  /// Calls `visit` with runs of atoms, which hold once each atom whose home is within reach.
  template <class Visit>
  CORPUSCLE_HD void for_each_run(const AtomSpot& spot, float reach, Visit visit) const {
    const ivec3 own = bin(spot);
    const vec3 within = vec3(spot.x * counts.x, spot.y * counts.y, spot.z * counts.z) * 0x1p-32F;
    reach *= 1.0001F;
    // The bins from the atom's own, which go round the box at most once
    const auto span = [](float from, float bins, int all) {
      const glm::ivec2 ends(floorf(from - bins), floorf(from + bins));
      return ends.y - ends.x < all ? ends : glm::ivec2(-all / 2, all - 1 - all / 2);
    };
    const auto wrap = [](int at, int all) { return at < 0 ? at + all : at >= all ? at - all : at; };
    const auto gap = [](float from, int to, int all) {
      const float direct = fabsf(static_cast<float>(to) + 0.5F - from);
      const float least = (direct < all - direct ? direct : all - direct) - 0.5F;
      return least > 0 ? least : 0;
    };
    const glm::ivec2 zs = span(within.z, reach / side.z, counts.z);
    const glm::ivec2 ys = span(within.y, reach / side.y, counts.y);
    for (int z = zs.x; z <= zs.y; ++z) {
      for (int y = ys.x; y <= ys.y; ++y) {
        const vec2 gaps(gap(within.y, y, counts.y) * side.y, gap(within.z, z, counts.z) * side.z);
        const float chord = reach * reach - glm::dot(gaps, gaps);
        const glm::ivec2 xs = span(within.x, sqrtf(chord > 0 ? chord : 0) / side.x, counts.x);
        const uint32_t* row =
            starts + (wrap(own.z + z, counts.z) * counts.y + wrap(own.y + y, counts.y)) * counts.x;
        const int first = wrap(own.x + xs.x, counts.x);
        const int end = first + xs.y - xs.x + 1;
        for (int piece = 0; chord > 0 && piece <= (end > counts.x ? 1 : 0); ++piece) {
          visit(row[piece == 0 ? first : 0],
                row[piece == 0 ? glm::min(end, counts.x) : end - counts.x]);
        }
      }
    }
  }
};

}  // namespace corpuscle::md
