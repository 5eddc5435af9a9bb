// How a warp finds the atoms about a voxel, and sums them for a pose.
#pragma once

#include "cuda/primitives/warp.cuh"
#include "ils/binned_sampler.hpp"

namespace corpuscle::cuda {

template <int Capacity>
struct alignas(16) AtomList {
  static constexpr int capacity = Capacity;
  float4 places[Capacity];
  float root_epsilons[Capacity];

  __device__ ils::NearAtom operator[](int i) const {
    const float4 place = places[i];
    return {{place.x, place.y, place.z}, place.w, root_epsilons[i]};
  }
  __device__ void set(int i, const ils::NearAtom& atom) {
    places[i] = {atom.offset.x, atom.offset.y, atom.offset.z, atom.rmin_half};
    root_epsilons[i] = atom.root_epsilon;
  }
  /// There must be room for every lane's.
  __device__ void append(int& count, bool wanted, const ils::NearAtom& atom) {
    const uint32_t lanes = __ballot_sync(all_lanes, wanted);
    if (wanted) set(count + lanes_before(lanes), atom);
    count += __popc(lanes);
  }
};

/// A warp's way through the atoms that may be within a radius. Lane k holds the run of row k.
class AtomWalk {
 public:
  struct Found {
    ils::NearAtom atom;
    ils::AtomStrength strength;
    float squared;  ///< infinite for a lane that has no atom
    bool is_near;
  };

  __device__ AtomWalk(const ils::AtomBins& bins, vec3 centre, float radius)
      : bins_(bins),
        centre_(centre),
        own_(bins.row(centre, lane(), radius)),
        rows_left_(__ballot_sync(all_lanes, own_.begin < own_.end)) {}

  __device__ bool done() const { return rows_left_ == 0 && next_ >= end_; }

  __device__ Found next() {
    if (next_ >= end_) {
      const int row = __ffs(rows_left_) - 1;
      rows_left_ &= rows_left_ - 1;
      next_ = __shfl_sync(all_lanes, own_.begin, row);
      end_ = __shfl_sync(all_lanes, own_.end, row);
    }
    const bool exists = next_ + lane() < end_;
    const uint32_t i = exists ? next_ + lane() : next_;
    next_ += warp_lanes;
    const float4 place = __ldg(reinterpret_cast<const float4*>(bins_.places + i));
    const float4 loaded = __ldg(reinterpret_cast<const float4*>(bins_.strengths + i));
    const ils::AtomStrength strength{loaded.x, loaded.y, loaded.z, loaded.w};
    const vec3 offset = vec3(place.x, place.y, place.z) - centre_;
    const float squared = exists ? glm::dot(offset, offset) : INFINITY;
    return {
        {offset, strength.rmin_half, strength.root_epsilon}, strength, squared, squared < place.w};
  }

 private:
  const ils::AtomBins& bins_;
  vec3 centre_;
  ils::AtomRun own_;
  uint32_t rows_left_;
  uint32_t next_ = 0;
  uint32_t end_ = 0;
};

/// One or two of the probe's sites in a pose. Two share the loading of each atom.
template <int Sites, bool HasFixedPairs>
class PlacedSites {
 public:
  __device__ PlacedSites(const ils::Insertion& insertion, int first, vec3 sample, int orientation)
      : insertion_(insertion), first_(first), cutoff_squared_(insertion.cutoff * insertion.cutoff) {
    for (int k = 0; k < Sites; ++k) {
      places_[k] = sample + insertion.offset(first + k, orientation);
      rmin_halves_[k] = insertion.sites[first + k].rmin_half;
      root_epsilons_[k] = insertion.sites[first + k].root_epsilon;
    }
  }

  __device__ void add(const ils::NearAtom& atom) {
    for (int k = 0; k < Sites; ++k) {
      const vec3 offset = atom.offset - places_[k];
      const float squared = glm::dot(offset, offset);
      const vec2 met =
          insertion_.as_met_by<HasFixedPairs>(first_ + k, atom.root_epsilon, atom.rmin_half);
      const float rmin = rmin_halves_[k] + met.y;
      const float energy = ils::lennard_jones(rmin * rmin, squared);
      if (squared < cutoff_squared_) sums_[k] += met.x * energy;
    }
  }

  __device__ float energy() const {
    float energy = 0;
    for (int k = 0; k < Sites; ++k) energy += root_epsilons_[k] * sums_[k];
    return energy;
  }

 private:
  const ils::Insertion& insertion_;
  int first_;
  float cutoff_squared_;
  vec3 places_[Sites];
  float rmin_halves_[Sites];
  float root_epsilons_[Sites];
  float sums_[Sites] = {};
};

/// Calls `visit` with the sites of a pose, two at a time where it can.
template <bool HasFixedPairs, class Visit>
__device__ void for_sites(const ils::Insertion& insertion, vec3 sample, int orientation,
                          Visit visit) {
  int site = 0;
#pragma unroll 1
  for (; site + 1 < insertion.site_count; site += 2)
    visit(PlacedSites<2, HasFixedPairs>(insertion, site, sample, orientation));
  if (site < insertion.site_count)
    visit(PlacedSites<1, HasFixedPairs>(insertion, site, sample, orientation));
}

}  // namespace corpuscle::cuda
