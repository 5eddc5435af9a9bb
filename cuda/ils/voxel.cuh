// A warp's work on one voxel. Lanes take a pose each, and try it on the close atoms, nearest first.
// The poses that may count are queued, and only they meet the other atoms.
#pragma once

#include "cuda/ils/near_atoms.cuh"

namespace corpuscle::cuda {

/// Fixed pairs cost a look-up for each term, so the usual map has a kernel without them.
template <bool HasFixedPairs>
class VoxelSum {
  static constexpr int close_capacity = 64;
  static constexpr int queue_capacity = 96;
  static constexpr int atoms_between_checks = 4;

  struct Pose {
    vec3 sample;
    int orientation;
    float close_energy;
  };

 public:
  struct Memory {
    AtomList<192> near;  ///< The atoms near the voxel, in batches if they are many.
    AtomList<close_capacity> close;
    vec3 free_samples[warp_lanes];
    union {
      Pose queue[queue_capacity];
      uint32_t keys[close_capacity];
    };
  };

  __device__ VoxelSum(const ils::Sampling& sampling, ivec3 voxel, Memory& memory)
      : sampling_(sampling),
        insertion_(sampling.insertion),
        memory_(memory),
        voxel_(voxel),
        queue_{memory.queue} {}

  __device__ float energy() {
    list_close_atoms();
    const int orientations = insertion_.orientations;
    const int2 own = {lane() / orientations, lane() % orientations};
    const int2 stride = {warp_lanes / orientations, warp_lanes % orientations};
    int first_sample = 0;
    int samples = 0;
    int2 next = own;  // this lane's free sample and orientation
    for (bool is_last = false; !is_last;) {
      if (__any_sync(all_lanes, next.x < samples)) {
        try_pose(next.x < samples, memory_.free_samples[min(next.x, samples - 1)], next.y);
        next = {next.x + stride.x, next.y + stride.y};
        if (next.y >= orientations) next = {next.x + 1, next.y - orientations};
      } else if (first_sample < insertion_.samples()) {
        samples = list_free_samples(first_sample);
        first_sample += warp_lanes;
        next = own;
      } else {
        is_last = true;
      }
      if (queue_.size > (is_last ? 0 : queue_capacity - warp_lanes)) sum_queue();
    }
    if (near_count_ < 0) return ils::blocked_energy;
    const float lowest = warp_least(sum_.lowest);
    return ils::BoltzmannSum{lowest, warp_sum(sum_.weight * expf(lowest - sum_.lowest))}
        .free_energy(static_cast<float>(insertion_.samples()) * orientations);
  }

 private:
  __device__ void list_close_atoms() {
    auto& found = memory_.near;
    AtomWalk walk(sampling_.bins, insertion_.centre(voxel_), sampling_.bins.close_reach);
    int count = 0;
    __syncwarp();
    while (count <= close_capacity && !walk.done()) {
      const AtomWalk::Found each = walk.next();
      found.append(count, each.is_near && insertion_.is_close(each.atom), each.atom);
    }
    has_all_close_ = count <= close_capacity;
    count = min(count, close_capacity);
    close_count_ = (count + atoms_between_checks - 1) / atoms_between_checks * atoms_between_checks;
    __syncwarp();
    for (int i = lane(); i < close_count_; i += warp_lanes) {
      const ils::NearAtom atom = found[i];
      const float radius = insertion_.close_radius(atom.rmin_half);
      const float key =
          i < count ? glm::dot(atom.offset, atom.offset) * reciprocal(radius * radius) : 2;
      memory_.keys[i] = __float_as_uint(key) / close_capacity * close_capacity + i;
    }
    __syncwarp();
    for (int i = lane(); i < close_count_; i += warp_lanes) {
      int rank = 0;
#pragma unroll 1
      for (int first = 0; first < close_count_; first += atoms_between_checks) {
        for (int k = 0; k < atoms_between_checks; ++k)
          rank += memory_.keys[first + k] < memory_.keys[i] ? 1 : 0;
      }
      memory_.close.set(rank, i < count ? found[i] : ils::NearAtom{vec3(1e15F), 0, 0});
    }
    __syncwarp();
  }

  __device__ int list_free_samples(int first) {
    const ivec3 own = insertion_.sample(first + lane());
    WarpStack<vec3> samples{memory_.free_samples};
    __syncwarp();
    samples.push(
        own.z < insertion_.subres && sampling_.mask.is_free(voxel_ * insertion_.subres + own),
        insertion_.from_centre(own));
    __syncwarp();
    return samples.size;
  }

  __device__ void try_pose(bool exists, vec3 sample, int orientation) {
    const float limit = sampling_.bins.clash_energy;
    float energy = exists ? 0 : INFINITY;
    bool goes_on = true;
    for_sites<HasFixedPairs>(insertion_, sample, orientation, [&](auto sites) {
#pragma unroll 1
      for (int first = 0; goes_on && first < close_count_; first += atoms_between_checks) {
#pragma unroll
        for (int k = 0; k < atoms_between_checks; ++k) sites.add(memory_.close[first + k]);
        goes_on = __any_sync(all_lanes, energy + sites.energy() < limit);
      }
      energy += sites.energy();
    });
    if (!goes_on) return;
    least_ = fminf(least_, warp_least(energy));
    queue_.push(energy < fminf(limit, least_ + margin_), {sample, orientation, energy});
  }

  /// Walks all atoms in reach, and calls `use` with each list of near ones but the last.
  template <class Use>
  __device__ void list_near_atoms(Use use) {
    const float cutoff_squared = insertion_.cutoff * insertion_.cutoff;
    AtomWalk walk(sampling_.bins, insertion_.centre(voxel_), sampling_.bins.reach);
    ils::FarField far;
    holds_all_ = true;
    near_count_ = 0;
    __syncwarp();
    while (!walk.done()) {
      if (near_count_ > memory_.near.capacity - warp_lanes) {
        __syncwarp();
        use();
        __syncwarp();
        holds_all_ = false;
        near_count_ = 0;
      }
      const AtomWalk::Found each = walk.next();
      const bool is_far = !each.is_near && each.squared < cutoff_squared;
      far = far + ils::FarField::of(each.atom.offset, is_far ? reciprocal(each.squared) : 0,
                                    each.strength.repulsion, each.strength.attraction);
      memory_.near.append(near_count_, each.is_near, each.atom);
    }
    __syncwarp();
    far_ = {warp_sum(far.value),
            {warp_sum(far.gradient.x), warp_sum(far.gradient.y), warp_sum(far.gradient.z)},
            warp_sum(far.laplacian)};
  }

  __device__ void find_margin() {
    float pulls = 0;
    const auto add = [&] {
      for (int i = lane(); i < near_count_; i += warp_lanes)
        pulls += insertion_.deepest_pull(memory_.near[i]);
    };
    list_near_atoms(add);
    add();
    if (has_all_close_) margin_ = insertion_.margin(warp_sum(pulls), far_);
  }

  /// Where poses are few, lanes form lane groups that share out the atoms.
  __device__ void sum_queue() {
    if (near_count_ < 0) find_margin();
    WarpStack<Pose> kept{memory_.queue};
    for (int first = 0; first < queue_.size; first += warp_lanes) {
      __syncwarp();
      const Pose pose = memory_.queue[min(first + lane(), queue_.size - 1)];
      __syncwarp();
      kept.push(first + lane() < queue_.size && pose.close_energy < least_ + margin_, pose);
    }
    __syncwarp();
    for (int first = 0; first < kept.size; first += warp_lanes) {
      const int left = kept.size - first;
      const int lane_bits = left > 16 ? 0 : left > 8 ? 1 : left > 4 ? 2 : 3;
      const int member = lane() & ((1 << lane_bits) - 1);
      const Pose pose = memory_.queue[first + min(lane() >> lane_bits, left - 1)];
      float energy = 0;
      const auto add = [&] {
        for_sites<HasFixedPairs>(insertion_, pose.sample, pose.orientation, [&](auto sites) {
#pragma unroll 4
          for (int i = member; i < near_count_; i += 1 << lane_bits) sites.add(memory_.near[i]);
          energy += sites.energy();
        });
      };
      if (!holds_all_) list_near_atoms(add);
      add();
      for (int bit = 0; bit < lane_bits; ++bit)
        energy += __shfl_xor_sync(all_lanes, energy, 1 << bit);
      energy += insertion_.far_energy(far_, pose.sample, pose.orientation);
      if (member == 0 && lane() >> lane_bits < left) sum_ = sum_ + ils::BoltzmannSum::of(energy);
    }
    __syncwarp();
    queue_.size = 0;
  }

  const ils::Sampling& sampling_;
  const ils::Insertion& insertion_;
  Memory& memory_;
  ivec3 voxel_;
  WarpStack<Pose> queue_;
  int close_count_ = 0;
  int near_count_ = -1;  ///< -1 until the near atoms have been listed.
  bool has_all_close_ = false;
  bool holds_all_ = false;
  float least_ = INFINITY;  ///< of the poses' close energies
  float margin_ = INFINITY;
  ils::FarField far_;
  ils::BoltzmannSum sum_;
};

}  // namespace corpuscle::cuda
