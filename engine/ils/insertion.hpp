// The energy of a probe in a voxel. Energies are in kT, and positions from the region's low corner.
//
// Each atom is one of three things to a voxel:
// - It rules out the samples within its clash radius, where no orientation could count.
// - Within its exact radius of the voxel's centre, it is summed for every atom of every pose.
// - Beyond that and within the cutoff, it adds to a far field, which is expanded about the centre.
//
// The few atoms that are close enough to repel are summed first. Most poses end there, since they
// lie too far above the cap, or above the voxel's best pose, for the other atoms to make them
// count.
#pragma once

#include <cmath>
#include <cstdint>

#include "base/vector.hpp"
#include "compute/fast_math.hpp"
#include "ils/sampler.hpp"

namespace corpuscle::ils {

struct alignas(16) ProbeSite {
  float root_epsilon;  ///< divided by kT
  float rmin_half;
  float distance;  ///< from the sample
  float share;     ///< of the far field
};

struct alignas(16) AtomPlace {
  vec3 position;
  float exact_squared;
};

struct alignas(16) AtomStrength {
  float root_epsilon;
  float rmin_half;
  float repulsion;   ///< times r^-12, for the whole probe
  float attraction;  ///< times r^-6
};

/// An atom that a voxel sums exactly.
struct NearAtom {
  vec3 offset;  ///< from the voxel's centre
  float rmin_half;
  float root_epsilon;
};

/// An atom's row of fixed pairs rides in the last bits of its root of epsilon, so that kernels need
/// no more memory for each atom. That changes the root by 3 parts in 100,000 at most.
constexpr uint32_t row_bits = 0xff;
CORPUSCLE_HD inline float with_row(float root_epsilon, uint32_t row) {
  return glm::uintBitsToFloat((glm::floatBitsToUint(root_epsilon) & ~row_bits) | row);
}

/// The Lennard-Jones energy in units of the pair's epsilon. It is infinite, and never NaN, at a
/// distance of 0.
CORPUSCLE_HD inline float lennard_jones(float rmin_squared, float squared) {
  const float ratio = rmin_squared * reciprocal(squared);
  const float sixth = ratio * ratio * ratio;
  return sixth * (sixth - 2);
}

/// The energy of the distant atoms near a voxel's centre. Of the second derivatives it keeps the
/// part that does not average out over directions.
struct FarField {
  float value = 0;
  vec3 gradient{0};
  float laplacian = 0;

  /// `offset` leads from the centre to the atom, and `inverse` is 1 over its square.
  CORPUSCLE_HD static FarField of(vec3 offset, float inverse, float repulsion, float attraction) {
    const float sixth = inverse * inverse * inverse;
    const float push = repulsion * sixth * sixth;
    const float pull = attraction * sixth;
    return {push - pull, offset * ((12 * push - 6 * pull) * inverse),
            (132 * push - 30 * pull) * inverse};
  }
  CORPUSCLE_HD FarField operator+(const FarField& other) const {
    return {value + other.value, gradient + other.gradient, laplacian + other.laplacian};
  }
  CORPUSCLE_HD float at(vec3 offset) const {
    return value + glm::dot(gradient, offset) + laplacian * (1.0F / 6) * glm::dot(offset, offset);
  }
};

/// A sum of exp(-energy), kept relative to its largest term so that it cannot overflow.
struct BoltzmannSum {
  float lowest = blocked_energy;
  float weight = 0;

  CORPUSCLE_HD static BoltzmannSum of(float energy) { return {fminf(energy, blocked_energy), 1}; }
  CORPUSCLE_HD BoltzmannSum operator+(const BoltzmannSum& other) const {
    const float scale = expf(-fabsf(lowest - other.lowest));
    return lowest <= other.lowest ? BoltzmannSum{lowest, weight + other.weight * scale}
                                  : BoltzmannSum{other.lowest, other.weight + weight * scale};
  }
  /// -ln of the mean Boltzmann factor of `count` poses. Poses that were not added count as 0.
  CORPUSCLE_HD float free_energy(float count) const {
    return weight > 0 ? lowest - logf(weight / count) : blocked_energy;
  }
};

/// The probe and the samples, as kernels take them.
struct Insertion {
  Lattice lattice;
  float spacing;
  int subres;
  float cutoff;
  int site_count;
  int orientations;
  const ProbeSite* sites;
  const vec4* offsets;  ///< from the sample: every orientation of one site, then of the next
  float extent;         ///< the farthest that a site lies from its voxel's centre
  float site_variance;  ///< about the sites' centroid
  float centroid_distance;
  float summed_root_epsilon;
  float widest_rmin_half;
  bool has_twin_sites;                ///< Whether there are two, with the same epsilon and Rmin/2.
  const vec2* fixed_pairs = nullptr;  ///< as in IlsValues

  /// The root of epsilon and the Rmin/2 with which an atom meets a site.
  template <bool MayBeFixed = true>
  CORPUSCLE_HD vec2 as_met_by(int site, float root_epsilon, float rmin_half) const {
    const uint32_t row =
        MayBeFixed && fixed_pairs != nullptr ? glm::floatBitsToUint(root_epsilon) & row_bits : 0;
    return row == 0 ? vec2(root_epsilon, rmin_half) : fixed_pairs[(row - 1) * site_count + site];
  }

  CORPUSCLE_HD int samples() const { return subres * subres * subres; }
  CORPUSCLE_HD ivec3 sample(int which) const {
    // Floats divide such small numbers exactly, and many times as fast as a GPU's integers do.
    const float share = reciprocal(static_cast<float>(subres));
    const auto row = static_cast<int>((static_cast<float>(which) + 0.5F) * share);
    const auto plane = static_cast<int>((static_cast<float>(row) + 0.5F) * share);
    return {which - row * subres, row - plane * subres, plane};
  }
  CORPUSCLE_HD vec3 centre(ivec3 voxel) const { return (vec3(voxel) + 0.5F) * spacing; }
  CORPUSCLE_HD vec3 from_centre(ivec3 sample) const {
    return (vec3(sample) + 0.5F) * (spacing * reciprocal(static_cast<float>(subres))) -
           0.5F * spacing;
  }
  CORPUSCLE_HD vec3 offset(int site, int orientation) const {
    return offsets[site * orientations + orientation];
  }

  CORPUSCLE_HD float far_energy(const FarField& far, vec3 sample, int orientation) const {
    float energy = 0;
    for (int site = 0; site < site_count; ++site) {
      energy += sites[site].share * far.at(sample + offset(site, orientation));
    }
    return energy;
  }

  CORPUSCLE_HD AtomStrength strength(const IlsValues& values, uint32_t index) const {
    AtomStrength atom{sqrtf(values.epsilons[index]), values.half_rmins[index], 0, 0};
    if (fixed_pairs != nullptr) atom.root_epsilon = with_row(atom.root_epsilon, values.rows[index]);
    for (int site = 0; site < site_count; ++site) {
      const vec2 met = as_met_by(site, atom.root_epsilon, atom.rmin_half);
      const float rmin = sites[site].rmin_half + met.y;
      const float sixth = rmin * rmin * rmin * rmin * rmin * rmin;
      atom.repulsion += sites[site].root_epsilon * met.x * sixth * sixth;
      atom.attraction += 2 * sites[site].root_epsilon * met.x * sixth;
    }
    return atom;
  }

  /// Where the far field's error for one atom falls under a tolerance. That error is its
  /// anisotropic second-order term, or the whole energy for an atom astride the cutoff.
  CORPUSCLE_HD float exact_radius(const AtomStrength& atom) const {
    constexpr float tolerance = 0.006F;
    const float rmin = powf(2 * atom.repulsion / atom.attraction, 1.0F / 6);
    const float radius = fmaxf(powf(16 * atom.attraction * extent * extent / tolerance, 1.0F / 8),
                               rmin + 1.5F * extent);
    const bool feels_cutoff = extent > 0 && atom.attraction > tolerance * powf(cutoff, 6);
    return feels_cutoff || !(radius < cutoff - extent) ? cutoff + extent : radius;
  }

  /// Beyond this from a voxel's centre, an atom gives no site an energy above 0.
  CORPUSCLE_HD float close_radius(float rmin_half) const {
    return 0.891F * (widest_rmin_half + rmin_half) + extent;
  }
  CORPUSCLE_HD bool is_close(const NearAtom& atom) const {
    const float radius = close_radius(atom.rmin_half);
    return glm::dot(atom.offset, atom.offset) < radius * radius;
  }

  /// The most by which an atom that is not close can lower a pose's energy.
  CORPUSCLE_HD float deepest_pull(const NearAtom& atom) const {
    if (is_close(atom)) return 0;
    const float ratio =
        (widest_rmin_half + atom.rmin_half) * reciprocal(glm::length(atom.offset) - extent);
    const float cubed = ratio * ratio * ratio;
    return summed_root_epsilon * atom.root_epsilon * fminf(2 * cubed * cubed, 1);
  }

  /// Poses whose close atoms put them this far above the best hold under 1/1000 of a voxel's
  /// weight.
  CORPUSCLE_HD float margin(float deepest_pulls, const FarField& far) const {
    return logf(1000.0F * samples() * orientations) + deepest_pulls +
           extent * (2 * glm::length(far.gradient) + extent * fabsf(far.laplacian));
  }

  /// Within this distance of a sample, the atom gives some site over `limit` in every orientation.
  CORPUSCLE_HD float clash_radius(const AtomStrength& atom, float limit) const {
    float least = cutoff;
    float radius = 0;
    for (int site = 0; site < site_count; ++site) {
      const vec2 met = as_met_by(site, atom.root_epsilon, atom.rmin_half);
      const float sixth = 1 + sqrtf(1 + limit / (sites[site].root_epsilon * met.x));
      const float own = fminf((sites[site].rmin_half + met.y) / powf(sixth, 1.0F / 6), cutoff);
      least = fminf(least, own);
      radius = fmaxf(radius, own - sites[site].distance);
    }
    // The sites' mean squared distance from the atom is the same in every orientation.
    return fmaxf(radius, sqrtf(fmaxf(least * least - site_variance, 0)) - centroid_distance);
  }
};

}  // namespace corpuscle::ils
