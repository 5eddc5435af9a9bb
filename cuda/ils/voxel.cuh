// A warp's work on one voxel. Lanes take a pose each, and try it on the close atoms, nearest first.
// The nearest few end most poses, and the rest are packed together again for the other close atoms.
// The poses that may still count are queued, and only they meet all atoms.
//
// Its warps are at different places in this code, which must therefore fit the instruction cache.
// So few loops are unrolled, and each large step is inlined once.
#pragma once

#include "cuda/ils/near_atoms.cuh"

namespace corpuscle::cuda {

template <Pairs Kind>
class VoxelSum {
  /// The kernel for twin sites has six blocks in a processor's shared memory.
  static constexpr int near_capacity = Kind == Pairs::twin ? 176 : 192;
  static constexpr int close_capacity = 64;
  static constexpr int queue_capacity = 96;
  static constexpr int atoms_between_checks = 4;
  static constexpr int screening_atoms = 8;

  struct Pose {
    vec3 sample;
    int orientation;
    float close_energy;
  };

 public:
  struct Memory {
    AtomList<Kind, near_capacity> near;  ///< In batches, if the voxel has many.
    AtomList<Kind, close_capacity> close;
    vec3 free_samples[warp_lanes];
    Pose screened[2 * warp_lanes];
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
        screened_{memory.screened},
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
      const bool has_poses = __any_sync(all_lanes, next.x < samples);
      if (!has_poses && first_sample < insertion_.samples()) {
        samples = list_free_samples(first_sample);
        first_sample += warp_lanes;
        next = own;
        continue;
      }
      const bool screens = has_poses && screened_.size < warp_lanes;
      is_last = !has_poses && screened_.size == 0;
      if (!is_last) {
        try_poses(screens ? Pose{memory_.free_samples[min(next.x, samples - 1)], next.y,
                                 next.x < samples ? 0 : INFINITY}
                          : take_screened(),
                  screens);
      }
      if (screens) {
        next = {next.x + stride.x, next.y + stride.y};
        if (next.y >= orientations) next = {next.x + 1, next.y - orientations};
        continue;
      }
      // The voxel's first pose that may count calls for the margin, which ends the others sooner.
      if (queue_.size > 0 && near_count_ < 0) find_margin();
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
#pragma unroll 1
    while (count <= close_capacity && !walk.done()) {
      const AtomWalk::Found each = walk.next();
      found.append(count, each.is_near && insertion_.is_close(each.atom), each.listed<Kind>());
    }
    has_all_close_ = count <= close_capacity;
    count = min(count, close_capacity);
    close_count_ = (count + atoms_between_checks - 1) / atoms_between_checks * atoms_between_checks;
    __syncwarp();
    float root_epsilons = 0;
#pragma unroll 1
    for (int i = lane(); i < close_count_; i += warp_lanes) {
      const ils::NearAtom atom = found[i].unpacked(insertion_);
      root_epsilons += i < count ? atom.root_epsilon : 0;
      const float radius = insertion_.close_radius(atom.rmin_half);
      const float key =
          i < count ? glm::dot(atom.offset, atom.offset) * reciprocal(radius * radius) : 2;
      memory_.keys[i] = __float_as_uint(key) / close_capacity * close_capacity + i;
    }
    close_pulls_ = insertion_.summed_root_epsilon * warp_sum(root_epsilons);
    __syncwarp();
#pragma unroll 1
    for (int i = lane(); i < close_count_; i += warp_lanes) {
      int rank = 0;
#pragma unroll 1
      for (int first = 0; first < close_count_; first += atoms_between_checks) {
        for (int k = 0; k < atoms_between_checks; ++k)
          rank += memory_.keys[first + k] < memory_.keys[i] ? 1 : 0;
      }
      memory_.close.set(rank, i < count ? found[i] : ListedAtom<Kind>{vec3(0), 1e30F, {0, 0}});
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

  /// Takes up to 32 screened poses, one for each lane.
  __device__ Pose take_screened() {
    const int count = min(screened_.size, warp_lanes);
    screened_.size -= count;
    __syncwarp();
    Pose pose = memory_.screened[screened_.size + min(lane(), count - 1)];
    __syncwarp();
    if (lane() >= count) pose.close_energy = INFINITY;
    return pose;
  }

  /// Tries each lane's pose on the screening atoms, or else on the other close ones. A lane without
  /// a pose has an infinite energy.
  __device__ void try_poses(Pose pose, bool screens) {
    const float limit = sampling_.bins.clash_energy;
    // A pose that passes this cannot be brought back within the margin by the other close atoms.
    const float hopeless = fminf(limit, least_ + margin_ + close_pulls_);
    const int begin = screens ? 0 : screening_atoms;
    const int end = screens ? min(screening_atoms, close_count_) : close_count_;
    bool goes_on = true;
    for_sites<Kind>(insertion_, pose.sample, pose.orientation, [&](auto sites) {
#pragma unroll 1
      for (int first = begin; goes_on && first < end; first += atoms_between_checks) {
#pragma unroll
        for (int k = 0; k < atoms_between_checks; ++k)
          sites.template add<true>(memory_.close[first + k]);
        goes_on = __any_sync(all_lanes, pose.close_energy + sites.energy() < hopeless);
      }
      pose.close_energy += sites.energy();
    });
    if (!goes_on) return;
    if (screens) return screened_.push(pose.close_energy < hopeless, pose);
    least_ = fminf(least_, warp_least(pose.close_energy));
    queue_.push(pose.close_energy < fminf(limit, least_ + margin_), pose);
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
    while (true) {
#pragma unroll 1
      while (!walk.done() && near_count_ <= memory_.near.capacity - warp_lanes) {
        const AtomWalk::Found each = walk.next();
        const bool is_far = !each.is_near && each.squared < cutoff_squared;
        far = far + ils::FarField::of(each.atom.offset, is_far ? reciprocal(each.squared) : 0,
                                      each.strength.repulsion, each.strength.attraction);
        memory_.near.append(near_count_, each.is_near, each.listed<Kind>());
      }
      if (walk.done()) break;
      __syncwarp();
      use();
      __syncwarp();
      holds_all_ = false;
      near_count_ = 0;
    }
    __syncwarp();
    far_ = {warp_sum(far.value),
            {warp_sum(far.gradient.x), warp_sum(far.gradient.y), warp_sum(far.gradient.z)},
            warp_sum(far.laplacian)};
  }

  __device__ void find_margin() {
    float pulls = 0;
    const auto add = [&] {
#pragma unroll 1
      for (int i = lane(); i < near_count_; i += warp_lanes)
        pulls += insertion_.deepest_pull(memory_.near[i].unpacked(insertion_));
    };
    list_near_atoms(add);
    add();
    if (has_all_close_) margin_ = insertion_.margin(warp_sum(pulls), far_);
  }

  /// Where poses are few, lanes form lane groups that share out the atoms.
  __device__ void sum_queue() {
    WarpStack<Pose> kept{memory_.queue};
#pragma unroll 1
    for (int first = 0; first < queue_.size; first += warp_lanes) {
      __syncwarp();
      const Pose pose = memory_.queue[min(first + lane(), queue_.size - 1)];
      __syncwarp();
      kept.push(first + lane() < queue_.size && pose.close_energy < least_ + margin_, pose);
    }
    __syncwarp();
#pragma unroll 1
    for (int first = 0; first < kept.size; first += warp_lanes) {
      const int left = kept.size - first;
      const int lane_bits = left > 16 ? 0 : left > 8 ? 1 : left > 4 ? 2 : 3;
      const int member = lane() & ((1 << lane_bits) - 1);
      const Pose pose = memory_.queue[first + min(lane() >> lane_bits, left - 1)];
      float energy = 0;
      const auto add = [&] {
        for_sites<Kind>(insertion_, pose.sample, pose.orientation, [&](auto sites) {
#pragma unroll 2
          for (int i = member; i < near_count_; i += 1 << lane_bits)
            sites.template add<false>(memory_.near[i]);
          energy += sites.energy();
        });
      };
      if (!holds_all_) list_near_atoms(add);
      add();
#pragma unroll 1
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
  WarpStack<Pose> screened_;
  WarpStack<Pose> queue_;
  int close_count_ = 0;
  int near_count_ = -1;  ///< -1 until the near atoms have been listed.
  bool has_all_close_ = false;
  bool holds_all_ = false;
  float least_ = INFINITY;  ///< of the poses' close energies
  float margin_ = INFINITY;
  float close_pulls_ = 0;  ///< The most by which the close atoms can lower an energy.
  ils::FarField far_;
  ils::BoltzmannSum sum_;
};

}  // namespace corpuscle::cuda
