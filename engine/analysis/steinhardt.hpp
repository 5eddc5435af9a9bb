// The bond-orientational order of Steinhardt, Nelson and Ronchetti (1983).
#pragma once

#include "analysis/kernel.hpp"
#include "neighbours/nearest_neighbours.hpp"

namespace corpuscle::analysis {

/// The spherical harmonics of one degree l, for m from 0 to l, scaled so that q_l is the length of
/// their mean. Each is (x + iy)^m times a polynomial in z, which follows from the two of higher m.
struct Harmonics {
  static constexpr int highest_degree = 20;

  int degree = 0;
  float last = 1;                        ///< the polynomial of m = l, which is a constant
  float of_next[highest_degree] = {};    ///< by m, the factor of z times that of m + 1
  float of_second[highest_degree] = {};  ///< by m, the factor of (z² - 1) times that of m + 2
  float* values = nullptr;               ///< the column of q_l
  vec2* means = nullptr;                 ///< by m and then by slot, if they are to be averaged

  CORPUSCLE_HD void add(vec3 direction, vec2* sums) const {
    float polynomials[highest_degree + 1];
    float next = polynomials[degree] = last;
    float second = 0;
    for (int m = degree - 1; m >= 0; --m) {
      const float own =
          of_next[m] * direction.z * next + of_second[m] * (direction.z * direction.z - 1) * second;
      second = next;
      polynomials[m] = next = own;
    }
    vec2 power(1, 0);
    for (int m = 0; m <= degree; ++m) {
      sums[m] += polynomials[m] * power;
      power = {power.x * direction.x - power.y * direction.y,
               power.x * direction.y + power.y * direction.x};
    }
  }

  /// The part of q_l² from m and -m, whose harmonics have the same modulus.
  CORPUSCLE_HD static float share_of_square(int m, vec2 mean) {
    return (m == 0 ? 1 : 2) * glm::dot(mean, mean);
  }
};

struct BondOrder {
  static constexpr int most_degrees = 8;

  neighbours::NeighbourSearch search;
  int wanted;
  int degree_count = 0;
  Harmonics degrees[most_degrees];
  /// By rank and then by slot, if the means are to be averaged. One that is missing is `no_slot`.
  uint32_t* neighbour_slots = nullptr;

  static constexpr uint32_t no_slot = UINT32_MAX;
};

template <int Capacity>
struct FindBondOrder : BondOrder {
  CORPUSCLE_HD void operator()(size_t slot) const {
    const neighbours::NearestNeighbours<Capacity> nearest(search, slot, wanted);
    for (int k = 0; k < wanted && neighbour_slots != nullptr; ++k)
      neighbour_slots[size_t{search.count} * k + slot] =
          k < nearest.size() ? nearest[k].slot : no_slot;
    const float share = 1 / static_cast<float>(glm::max(nearest.size(), 1));
    for (int d = 0; d < degree_count; ++d) {
      const Harmonics& harmonics = degrees[d];
      vec2 sums[Harmonics::highest_degree + 1];
      for (int m = 0; m <= harmonics.degree; ++m) sums[m] = vec2(0);
      for (int k = 0; k < nearest.size(); ++k) {
        const vec3 offset = nearest[k].offset;
        const float squared = glm::dot(offset, offset);
        if (squared > 1e-37F) harmonics.add(offset * inverse_root(squared), sums);
      }
      float square = 0;
      for (int m = 0; m <= harmonics.degree; ++m) {
        square += Harmonics::share_of_square(m, share * sums[m]);
        if (harmonics.means != nullptr)
          harmonics.means[size_t{search.count} * m + slot] = share * sums[m];
      }
      harmonics.values[search.points[slot].index] = sqrtf(square);
    }
  }
};

/// Averages the harmonics over a particle and its neighbours (Lechner and Dellago 2008).
struct AverageBondOrder : BondOrder {
  CORPUSCLE_HD void operator()(size_t slot) const {
    for (int d = 0; d < degree_count; ++d) {
      float square = 0;
      for (int m = 0; m <= degrees[d].degree; ++m) {
        const vec2* means = degrees[d].means + size_t{search.count} * m;
        vec2 sum = means[slot];
        float members = 1;
        for (int k = 0; k < wanted; ++k) {
          const uint32_t other = neighbour_slots[size_t{search.count} * k + slot];
          if (other == no_slot) break;
          sum += means[other];
          ++members;
        }
        square += Harmonics::share_of_square(m, sum / members);
      }
      degrees[d].values[search.points[slot].index] = sqrtf(square);
    }
  }
};

template <class Loops>
void provide_steinhardt(Backend& backend) {
  provide_kernels<Loops, FindBondOrder<14>, FindBondOrder<32>, AverageBondOrder>(backend);
}

}  // namespace corpuscle::analysis
