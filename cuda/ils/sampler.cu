// ILS on the GPU. Atoms mark their clashes, the voxels with a free sample are listed, and a warp
// takes each of those: its lanes share out first the atoms in reach, and then the poses.
#include "cuda/ils/providers.hpp"
#include "cuda/primitives/loops.cuh"
#include "cuda/primitives/warp.cuh"
#include "ils/binned_sampler.hpp"

namespace corpuscle::cuda {
namespace {

constexpr const char* doing = "sampling a map";
constexpr int block_warps = 4;
constexpr int block_threads = block_warps * warp_lanes;

struct VoxelQueue {
  uint32_t* voxels;
  uint32_t* counts;  ///< how many were listed, and how many have been taken
};

/// A warp takes an atom, and each lane a row of samples.
__global__ void __launch_bounds__(block_threads)
    mark_clashing_samples(AtomBins bins, ClashMask mask) {
  const AtomRun run = bins.between(mask.first.z * mask.spacing, (mask.last.z + 1) * mask.spacing);
  for (uint32_t i = run.begin + warp_in_grid(); i < run.end; i += gridDim.x * block_warps) {
    const ClashMask::Sphere sphere = mask.sphere(bins.places[i].position, bins.clash_radii[i]);
    const ivec3 size = sphere.high - sphere.low + 1;
    if (size.x <= 0 || size.y <= 0) continue;
    for (int row = lane(); row < size.y * size.z; row += warp_lanes) {
      mask.mark(sphere, sphere.low.y + row % size.y, sphere.low.z + row / size.y,
                [](uint32_t& word, uint32_t bits) { atomicOr(&word, bits); });
    }
  }
}

/// The order of the list varies, but no voxel's energy depends on it.
__global__ void list_open_voxels(Sampling sampling, uint32_t first, uint32_t end,
                                 VoxelQueue queue) {
  const uint32_t i = first + blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= end) return;
  const int subres = sampling.insertion.subres;
  const ivec3 corner = sampling.insertion.lattice.voxel(i) * subres;
  bool is_open = false;
  for (int z = 0; z < subres; ++z) {
    for (int y = 0; y < subres; ++y) {
      for (int x = 0; x < subres; ++x) is_open |= sampling.mask.is_free(corner + ivec3(x, y, z));
    }
  }
  if (is_open) {
    queue.voxels[atomicAdd(queue.counts, 1)] = i;
  } else {
    sampling.energies[i] = blocked_energy;
  }
}

/// The atoms that a voxel sums exactly, or as many of them as fit at a time.
struct NearAtoms {
  static constexpr int capacity = 224;
  float4 places[capacity];  ///< from the voxel's centre, and Rmin/2
  float root_epsilons[capacity];
};

/// A warp's way through the atoms in reach of a voxel. Lane k holds the run of row k.
class AtomWalk {
 public:
  __device__ AtomWalk(const AtomBins& bins, vec3 centre)
      : centre_(centre),
        own_(bins.row(centre, lane())),
        rows_left_(__ballot_sync(all_lanes, own_.begin < own_.end)) {}

  __device__ bool done() const { return rows_left_ == 0 && next_ >= end_; }

  /// Goes on until the list is full or the atoms end, and gives the list's length.
  __device__ int fill(const Sampling& sampling, NearAtoms& near) {
    const float cutoff_squared = sampling.insertion.cutoff * sampling.insertion.cutoff;
    int count = 0;
    __syncwarp();
    for (; count <= NearAtoms::capacity - warp_lanes && !done(); next_ += warp_lanes) {
      if (next_ >= end_) {
        const int row = __ffs(rows_left_) - 1;
        rows_left_ &= rows_left_ - 1;
        next_ = __shfl_sync(all_lanes, own_.begin, row);
        end_ = __shfl_sync(all_lanes, own_.end, row);
      }
      const bool exists = next_ + lane() < end_;
      const uint32_t i = exists ? next_ + lane() : next_;
      const float4 place = __ldg(reinterpret_cast<const float4*>(sampling.bins.places + i));
      const float4 loaded = __ldg(reinterpret_cast<const float4*>(sampling.bins.strengths + i));
      const AtomStrength strength{loaded.x, loaded.y, loaded.z, loaded.w};
      const vec3 offset = vec3(place.x, place.y, place.z) - centre_;
      const float squared = glm::dot(offset, offset);
      const bool is_near = exists && squared < place.w;
      const bool is_far = exists && !is_near && squared < cutoff_squared;
      far_ = far_ + FarField::of(offset, is_far ? reciprocal(squared) : 0, strength.repulsion,
                                 strength.attraction);
      const uint32_t near_lanes = __ballot_sync(all_lanes, is_near);
      if (is_near) {
        const int slot = count + __popc(near_lanes & ((1U << lane()) - 1));
        near.places[slot] = {offset.x, offset.y, offset.z, strength.rmin_half};
        near.root_epsilons[slot] = strength.root_epsilon;
      }
      count += __popc(near_lanes);
    }
    __syncwarp();
    return count;
  }

  __device__ FarField far_field() const {
    const auto sum = [](float part) { return warp_reduce(part, ::cuda::std::plus<>()); };
    return {sum(far_.value),
            {sum(far_.gradient.x), sum(far_.gradient.y), sum(far_.gradient.z)},
            sum(far_.laplacian)};
  }

 private:
  vec3 centre_;
  AtomRun own_;
  uint32_t rows_left_;
  uint32_t next_ = 0;
  uint32_t end_ = 0;
  FarField far_;
};

/// Sites go two at a time where they can, which shares the loading of each atom.
template <int Sites>
__device__ float sum_sites(const Insertion& insertion, int first_site, vec3 sample, int orientation,
                           const NearAtoms& near, int count) {
  const float cutoff_squared = insertion.cutoff * insertion.cutoff;
  vec3 places[Sites];
  float rmin_halves[Sites];
  float sums[Sites] = {};
  for (int k = 0; k < Sites; ++k) {
    places[k] = sample + insertion.offset(first_site + k, orientation);
    rmin_halves[k] = insertion.sites[first_site + k].rmin_half;
  }
#pragma unroll 4
  for (int i = 0; i < count; ++i) {
    const float4 atom = near.places[i];
    for (int k = 0; k < Sites; ++k) {
      const vec3 offset = vec3(atom.x, atom.y, atom.z) - places[k];
      const float squared = glm::dot(offset, offset);
      const float rmin = rmin_halves[k] + atom.w;
      const float energy = lennard_jones(rmin * rmin, squared);
      if (squared < cutoff_squared) sums[k] += near.root_epsilons[i] * energy;
    }
  }
  float energy = 0;
  for (int k = 0; k < Sites; ++k) energy += insertion.sites[first_site + k].root_epsilon * sums[k];
  return energy;
}

__device__ float near_energy(const Insertion& insertion, vec3 sample, int orientation,
                             const NearAtoms& near, int count) {
  float energy = 0;
  int site = 0;
  for (; site + 1 < insertion.site_count; site += 2) {
    energy += sum_sites<2>(insertion, site, sample, orientation, near, count);
  }
  if (site < insertion.site_count) {
    energy += sum_sites<1>(insertion, site, sample, orientation, near, count);
  }
  return energy;
}

__device__ float voxel_energy(const Sampling& sampling, ivec3 voxel, NearAtoms& near,
                              vec3* free_samples) {
  const Insertion& insertion = sampling.insertion;
  BoltzmannSum sum;
  FarField far;
  int near_count = 0;
  bool holds_all = false;  // if the list does not, the atoms are walked again for each 32 poses
  for (int first_sample = 0; first_sample < insertion.samples(); first_sample += warp_lanes) {
    const ivec3 own = insertion.sample(first_sample + lane());
    const bool is_free =
        own.z < insertion.subres && sampling.mask.is_free(voxel * insertion.subres + own);
    const uint32_t free_lanes = __ballot_sync(all_lanes, is_free);
    __syncwarp();
    if (is_free)
      free_samples[__popc(free_lanes & ((1U << lane()) - 1))] = insertion.from_centre(own);
    __syncwarp();

    const int poses = __popc(free_lanes) * insertion.orientations;
    for (int first_pose = 0; first_pose < poses; first_pose += warp_lanes) {
      const int pose = min(first_pose + lane(), poses - 1);
      const vec3 sample = free_samples[pose / insertion.orientations];
      const int orientation = pose % insertion.orientations;
      float energy = 0;
      if (!holds_all) {
        AtomWalk walk(sampling.bins, insertion.centre(voxel));
        near_count = walk.fill(sampling, near);
        holds_all = walk.done();
        while (!walk.done()) {
          energy += near_energy(insertion, sample, orientation, near, near_count);
          near_count = walk.fill(sampling, near);
        }
        far = walk.far_field();
      }
      energy += near_energy(insertion, sample, orientation, near, near_count) +
                insertion.far_energy(far, sample, orientation);
      if (first_pose + lane() < poses) sum = sum + BoltzmannSum::of(energy);
    }
  }
  const float lowest = warp_reduce(sum.lowest, [](float a, float b) { return fminf(a, b); });
  const float weight = warp_reduce(sum.weight * expf(lowest - sum.lowest), ::cuda::std::plus<>());
  return BoltzmannSum{lowest, weight}.free_energy(static_cast<float>(insertion.samples()) *
                                                  insertion.orientations);
}

__global__ void __launch_bounds__(block_threads, 6)
    sum_open_voxels(Sampling sampling, VoxelQueue queue) {
  __shared__ NearAtoms near_of_warp[block_warps];
  __shared__ vec3 free_samples_of_warp[block_warps][warp_lanes];
  const uint32_t count = queue.counts[0];
  while (true) {
    const uint32_t next =
        __shfl_sync(all_lanes, lane() == 0 ? atomicAdd(queue.counts + 1, 1) : 0, 0);
    if (next >= count) return;
    const uint32_t i = queue.voxels[next];
    const float energy =
        voxel_energy(sampling, sampling.insertion.lattice.voxel(i), near_of_warp[warp_in_block()],
                     free_samples_of_warp[warp_in_block()]);
    if (lane() == 0) sampling.energies[i] = energy;
  }
}

class CudaIlsSampler final : public BinnedSampler<Loops> {
 public:
  explicit CudaIlsSampler(Device& device) : BinnedSampler(device, size_t{1} << 29), queue_(device) {
    int processors = 0;
    check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0), doing);
    blocks_ = processors * 12;
  }

 private:
  void mark_clashes(const Sampling& sampling) override {
    const ClashMask& mask = sampling.mask;
    check(cudaMemsetAsync(mask.words, 0, mask.size() * sizeof(uint32_t), stream()), doing);
    mark_clashing_samples<<<blocks_, block_threads, 0, stream()>>>(sampling.bins, mask);
  }

  void evaluate(const Sampling& sampling, uint32_t first, uint32_t end) override {
    uint32_t* memory = queue_.resize(2 + end - first);
    const VoxelQueue queue{memory + 2, memory};
    check(cudaMemsetAsync(queue.counts, 0, 2 * sizeof(uint32_t), stream()), doing);
    list_open_voxels<<<blocks_for(end - first, block_threads), block_threads, 0, stream()>>>(
        sampling, first, end, queue);
    sum_open_voxels<<<blocks_, block_threads, 0, stream()>>>(sampling, queue);
    wait(doing);
  }

  Buffer<uint32_t> queue_;
  int blocks_ = 0;
};

}  // namespace

std::unique_ptr<IlsSampler> make_ils_sampler(Device& device) {
  return std::make_unique<CudaIlsSampler>(device);
}

}  // namespace corpuscle::cuda
