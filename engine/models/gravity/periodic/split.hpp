// Periodic gravity is split into a part that ends at a cutoff, which a tree sums, and a smooth
// part, which a mesh does.
//
// The smooth part is Plummer's kernel itself beyond the cutoff, so that any softening is exact.
// Within it, it is that kernel's Taylor polynomial in r², about the cutoff (Hardy and others 2015).
#pragma once

#include <vector>

#include "base/vector.hpp"
#include "compute/fast_math.hpp"

namespace corpuscle::gravity {

/// A box that repeats along all three axes. Its sides are 0 where there is none.
struct PeriodicBox {
  dvec3 corner{0};
  dvec3 sides{0};

  CORPUSCLE_HD bool exists() const { return sides.x > 0; }
  CORPUSCLE_HD dvec3 wrapped(dvec3 position) const {
    return exists() ? position - sides * glm::floor((position - corner) / sides) : position;
  }
  bool operator==(const PeriodicBox&) const = default;
};

template <class Real>
struct ForceSplit {
  static constexpr int degree = 5;

  Real squared_cutoff;
  Real squared_softening;
  Real rim;  ///< Plummer's kernel at the cutoff.

  ForceSplit(double cutoff, double softening)
      : squared_cutoff(static_cast<Real>(cutoff * cutoff)),
        // The floor keeps coincident bodies finite, and is far below what floats tell apart.
        squared_softening(static_cast<Real>(glm::clamp(softening * softening, 1e-24, 1e24))),
        rim(static_cast<Real>(1 / std::sqrt(double{squared_cutoff} + squared_softening))) {}

  /// The smooth part within the cutoff, after `Order` applications of -2 d/d(r²).
  template <int Order>
  CORPUSCLE_HD Real smooth(Real squared) const {
    const Real t = (squared_cutoff - squared) * (rim * rim);
    Real scale = rim;
    for (int k = 0; k < Order; ++k) scale *= rim * rim;
    return scale * series<Order, 0>(t);
  }

 private:
  /// The coefficient of t^power in the series of (2 order - 1)!! (1 - t)^-(order + 1/2).
  CORPUSCLE_HD static constexpr double coefficient(int order, int power) {
    double value = 1;
    for (int k = 0; k < order; ++k) value *= 2 * k + 1;
    for (int k = 0; k < power; ++k) value *= (order + 0.5 + k) / (k + 1);
    return value;
  }

  template <int Order, int Power>
  CORPUSCLE_HD static Real series(Real t) {
    constexpr auto own = static_cast<Real>(coefficient(Order, Power));
    if constexpr (Power + Order == degree) {
      return own;
    } else {
      return own + t * series<Order, Power + 1>(t);
    }
  }
};

/// The mesh that suits so many bodies in a box, and the tables of its Green's function. Lengths in
/// the tables are in cutoffs.
struct MeshPlan {
  /// The points along each axis of the B-spline that spreads a body.
  static constexpr int spline_points = 5;
  static constexpr int table_size = 2048;

  MeshPlan(const PeriodicBox& box, size_t bodies, double softening);

  ivec3 counts;  ///< powers of two
  double cutoff;
  double wave_step;  ///< between the entries of `spectrum`
  /// k² times the smooth part's Fourier transform, over the box's volume.
  std::vector<float> spectrum;
  /// That transform at k = 0, which makes the mean potential zero.
  float mean = 0;
  /// For x, y and z in turn: each mode's squared wave number, and what undoes its two splines.
  std::vector<vec2> modes;
  /// For x, y and z in turn: the roots of unity.
  std::vector<vec2> roots;
};

}  // namespace corpuscle::gravity
