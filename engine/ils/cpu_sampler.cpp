// ILS on the CPU: a voxel to a thread, with its far field and its poses in vector lanes.
#include <algorithm>
#include <array>
#include <vector>

#include "compute/backend.hpp"
#include "compute/cpu_loops.hpp"
#include "compute/wide_vectors.hpp"
#include "ils/binned_sampler.hpp"
#include "ils/map_sums.hpp"
#include "ils/sampler.hpp"

namespace corpuscle::ils {
namespace {

constexpr int lanes = 8;

/// The binned atoms again, with an array for each field, padded to whole vectors.
struct AtomColumns {
  std::vector<float> x, y, z, exact_squared, repulsion, attraction;
};

struct Pose {
  vec3 sample;
  int orientation;
};

/// What a thread keeps from voxel to voxel.
struct Workspace {
  std::vector<vec3> samples;
  std::vector<Pose> poses;
  std::vector<float> energies;
  std::vector<NearAtom> near;
};

CORPUSCLE_WIDE_VECTORS FarField sort_atoms(const Sampling& sampling, const AtomColumns& atoms,
                                           vec3 centre, std::vector<NearAtom>& near) {
  const float cutoff_squared = sampling.insertion.cutoff * sampling.insertion.cutoff;
  float sums[5][lanes] = {};
  near.clear();
  for (int row = 0; row < AtomBins::rows; ++row) {
    const AtomRun run = sampling.bins.row(centre, row, sampling.bins.reach);
    for (size_t first = run.begin; first < run.end; first += lanes) {
      const auto left = static_cast<int>(run.end - first);
      int near_lanes = 0;
#pragma omp simd reduction(| : near_lanes)
      for (int lane = 0; lane < lanes; ++lane) {
        const size_t i = first + lane;
        const float x = atoms.x[i] - centre.x;
        const float y = atoms.y[i] - centre.y;
        const float z = atoms.z[i] - centre.z;
        const float squared = x * x + y * y + z * z;
        const bool is_near = squared < atoms.exact_squared[i];
        const bool is_far = (lane < left) & !is_near & (squared < cutoff_squared);
        const float inverse = reciprocal(is_far ? squared : INFINITY);
        const FarField term =
            FarField::of(vec3(1), inverse, atoms.repulsion[i], atoms.attraction[i]);
        sums[0][lane] += term.value;
        sums[1][lane] += term.gradient.x * x;
        sums[2][lane] += term.gradient.x * y;
        sums[3][lane] += term.gradient.x * z;
        sums[4][lane] += term.laplacian;
        near_lanes |= static_cast<int>(is_near & (lane < left)) << lane;
      }
      for (auto bits = static_cast<unsigned>(near_lanes); bits != 0; bits &= bits - 1) {
        const size_t i = first + std::countr_zero(bits);
        const AtomStrength& strength = sampling.bins.strengths[i];
        near.push_back(
            {sampling.bins.places[i].position - centre, strength.rmin_half, strength.root_epsilon});
      }
    }
  }
  FarField far;
  for (int lane = 0; lane < lanes; ++lane) {
    far =
        far + FarField{sums[0][lane], {sums[1][lane], sums[2][lane], sums[3][lane]}, sums[4][lane]};
  }
  return far;
}

CORPUSCLE_WIDE_VECTORS std::array<float, lanes> pose_energies(const Insertion& insertion,
                                                              const std::array<Pose, lanes>& poses,
                                                              const std::vector<NearAtom>& near,
                                                              const FarField& far) {
  const float cutoff_squared = insertion.cutoff * insertion.cutoff;
  std::array<float, lanes> energies{};
  for (int which = 0; which < insertion.site_count; ++which) {
    const ProbeSite site = insertion.sites[which];
    float places[3][lanes];
    for (int lane = 0; lane < lanes; ++lane) {
      const vec3 place = poses[lane].sample + insertion.offset(which, poses[lane].orientation);
      for (int axis = 0; axis < 3; ++axis) places[axis][lane] = place[axis];
      energies[lane] += site.share * far.at(place);
    }
    float sums[lanes] = {};
    for (const NearAtom& atom : near) {
      const vec2 met = insertion.as_met_by(which, atom.root_epsilon, atom.rmin_half);
      const float rmin = site.rmin_half + met.y;
      const float root_epsilon = met.x;
#pragma omp simd
      for (int lane = 0; lane < lanes; ++lane) {
        const float x = atom.offset.x - places[0][lane];
        const float y = atom.offset.y - places[1][lane];
        const float z = atom.offset.z - places[2][lane];
        const float squared = x * x + y * y + z * z;
        sums[lane] += root_epsilon *
                      lennard_jones(rmin * rmin, squared < cutoff_squared ? squared : INFINITY);
      }
    }
    for (int lane = 0; lane < lanes; ++lane) energies[lane] += site.root_epsilon * sums[lane];
  }
  return energies;
}

/// Finds the energies of all the workspace's poses, from its near atoms and the far field.
void find_energies(const Insertion& insertion, const FarField& far, Workspace& work) {
  work.energies.resize(work.poses.size());
  for (size_t first = 0; first < work.poses.size(); first += lanes) {
    const size_t count = std::min<size_t>(lanes, work.poses.size() - first);
    std::array<Pose, lanes> poses{};
    std::copy_n(&work.poses[first], count, poses.begin());
    std::copy_n(pose_energies(insertion, poses, work.near, far).begin(), count,
                &work.energies[first]);
  }
}

void list_close_atoms(const Sampling& sampling, vec3 centre, std::vector<NearAtom>& close) {
  const AtomBins& bins = sampling.bins;
  close.clear();
  for (int row = 0; row < AtomBins::rows; ++row) {
    const AtomRun run = bins.row(centre, row, bins.close_reach);
    for (uint32_t i = run.begin; i < run.end; ++i) {
      const NearAtom atom{bins.places[i].position - centre, bins.strengths[i].rmin_half,
                          bins.strengths[i].root_epsilon};
      if (sampling.insertion.is_close(atom) &&
          glm::dot(atom.offset, atom.offset) < bins.places[i].exact_squared)
        close.push_back(atom);
    }
  }
}

float voxel_energy(const Sampling& sampling, const AtomColumns& atoms, ivec3 voxel,
                   Workspace& work) {
  const Insertion& insertion = sampling.insertion;
  work.samples.clear();
  for (ivec3 sample(0); sample.z < insertion.subres; ++sample.z) {
    for (sample.y = 0; sample.y < insertion.subres; ++sample.y) {
      for (sample.x = 0; sample.x < insertion.subres; ++sample.x) {
        if (!sampling.mask.is_free(voxel * insertion.subres + sample)) continue;
        work.samples.push_back(insertion.from_centre(sample));
      }
    }
  }
  if (work.samples.empty()) return blocked_energy;

  work.poses.clear();
  for (const vec3 sample : work.samples) {
    for (int orientation = 0; orientation < insertion.orientations; ++orientation)
      work.poses.push_back({sample, orientation});
  }
  const vec3 centre = insertion.centre(voxel);
  list_close_atoms(sampling, centre, work.near);
  find_energies(insertion, {}, work);
  const float least = std::ranges::min(work.energies);
  if (least >= sampling.bins.clash_energy) return blocked_energy;

  const FarField far = sort_atoms(sampling, atoms, centre, work.near);
  float pulls = 0;
  for (const NearAtom& atom : work.near) pulls += insertion.deepest_pull(atom);
  const float limit = std::min(sampling.bins.clash_energy, least + insertion.margin(pulls, far));
  size_t kept = 0;
  for (size_t i = 0; i < work.poses.size(); ++i) {
    if (work.energies[i] < limit) work.poses[kept++] = work.poses[i];
  }
  work.poses.resize(kept);
  find_energies(insertion, far, work);
  BoltzmannSum sum;
  for (const float energy : work.energies) sum = sum + BoltzmannSum::of(energy);
  return sum.free_energy(static_cast<float>(insertion.samples()) * insertion.orientations);
}

class CpuIlsSampler final : public BinnedSampler<CpuLoops> {
 public:
  explicit CpuIlsSampler(Device& device) : BinnedSampler(device, size_t{1} << 22) {}

 private:
  void begin_frame(const AtomBins& bins) override {
    auto& [x, y, z, exact_squared, repulsion, attraction] = atoms_;
    for (auto* column : {&x, &y, &z, &exact_squared, &repulsion, &attraction}) {
      column->assign(bins.atom_count + lanes, 0);
    }
    for (uint32_t i = 0; i < bins.atom_count; ++i) {
      x[i] = bins.places[i].position.x;
      y[i] = bins.places[i].position.y;
      z[i] = bins.places[i].position.z;
      exact_squared[i] = bins.places[i].exact_squared;
      repulsion[i] = bins.strengths[i].repulsion;
      attraction[i] = bins.strengths[i].attraction;
    }
  }

  /// A thread takes a few planes of samples, so that no two write the same word.
  void mark_clashes(const Sampling& sampling) override {
    constexpr int planes = 8;
    const AtomBins& bins = sampling.bins;
    const ClashMask& mask = sampling.mask;
    std::fill_n(mask.words, mask.size(), 0);
#pragma omp parallel for schedule(dynamic)
    for (int first = mask.first.z; first <= mask.last.z; first += planes) {
      const AtomRun run = bins.between(first * mask.spacing, (first + planes) * mask.spacing);
      for (uint32_t i = run.begin; i < run.end; ++i) {
        const ClashMask::Sphere sphere = mask.sphere(bins.places[i].position, bins.clash_radii[i]);
        if (sphere.low.x > sphere.high.x) continue;
        for (int z = std::max(sphere.low.z, first);
             z <= std::min(sphere.high.z, first + planes - 1); ++z) {
          for (int y = sphere.low.y; y <= sphere.high.y; ++y) {
            mask.mark(sphere, y, z, [](uint32_t& word, uint32_t bits) { word |= bits; });
          }
        }
      }
    }
  }

  void evaluate(const Sampling& sampling, uint32_t first, uint32_t end) override {
#pragma omp parallel
    {
      Workspace work;
#pragma omp for schedule(dynamic, 16)
      for (uint32_t i = first; i < end; ++i) {
        sampling.energies[i] =
            voxel_energy(sampling, atoms_, sampling.insertion.lattice.voxel(i), work);
      }
    }
  }

  AtomColumns atoms_;
};

}  // namespace

void provide_cpu(Backend& backend) {
  backend.provide<Sampler, CpuIlsSampler>();
  backend.provide<MapSums, MapSumsOn<CpuLoops>>();
}

}  // namespace corpuscle::ils
