// The parts of making molecules whole that touch every atom, and so run on the back end.
#pragma once

#include <glm/gtc/constants.hpp>
#include <glm/trigonometric.hpp>

#include <memory>

#include "compute/buffer.hpp"
#include "molecule/periodic/molecule_forest.hpp"

namespace corpuscle::molecule {

struct PeriodicAtoms {
  size_t count = 0;
  const ForestNode* nodes = nullptr;  ///< null if each atom stands alone
  glm::mat3 edges{0};
  glm::mat3 to_fractions{0};  ///< with a row of zeros for an axis that does not repeat

  /// By how many edges a vector is longer than its image in the cell about 0.
  CORPUSCLE_HD vec3 cells_in(vec3 vector) const {
    return glm::clamp(glm::floor(to_fractions * vector + 0.5F), -1e6F, 1e6F);
  }
};

/// Moves each molecule to the image whose centre is in a cell about `centre`.
struct Wrapping {
  vec3 centre{0};
  const uint8_t* is_held = nullptr;  ///< for each root; if given, only those of one kind move
  bool moves_held = false;
  bool to_nearest = false;  ///< Whether to take the nearest image, even outside the cell.
  vec3 shift{0};            ///< Added to all atoms after wrapping.
};

/// Sums for a circular mean, whose angles go once round along each edge of the cell.
struct CentreSums {
  dvec3 positions{0};
  dvec3 cosines{0};
  dvec3 sines{0};

  CORPUSCLE_HD CentreSums operator+(const CentreSums& other) const {
    return {positions + other.positions, cosines + other.cosines, sines + other.sines};
  }
};

/// All arrays are in the back end's memory.
class MoleculeUnwrapper {
 public:
  virtual ~MoleculeUnwrapper() = default;

  /// Each molecule stays in the image that has most of its atoms.
  virtual void join(const PeriodicAtoms& atoms, const vec3* stored, vec3* whole) = 0;
  virtual void wrap(const PeriodicAtoms& atoms, const Wrapping& rule, vec3* whole) = 0;
  virtual CentreSums sum(const PeriodicAtoms& atoms, const vec3* positions, const uint32_t* chosen,
                         size_t count) = 0;
  /// Adds a share of the shortest way from `middle` to `other` + `offset`.
  virtual void blend(const PeriodicAtoms& atoms, const vec3* middle, const vec3* other, vec3 offset,
                     float share, vec3* mean) = 0;
};

template <class Loops>
class MoleculeUnwrapperOn final : public MoleculeUnwrapper {
 public:
  /// Sums of integers do not depend on their order.
  using Fixed = glm::vec<3, int64_t>;
  static constexpr float fixed_one = 4096;

  /// The mean of each molecule, after sum_fractions().
  struct Means {
    const ForestNode* nodes;
    const Fixed* sums;

    CORPUSCLE_HD vec3 of(size_t atom) const {
      const ForestNode root = nodes[nodes[atom].root];
      const Fixed sum = sums[root.leave] - (root.enter > 0 ? sums[root.enter - 1] : Fixed(0));
      return vec3(sum) * (2 / fixed_one / static_cast<float>(root.leave - root.enter + 1));
    }
  };

  explicit MoleculeUnwrapperOn(Device& device) : loops_(device), sums_(device) {}

  /// Sums, for each molecule, the fractional vectors to its atoms from `from`, or if that is null
  /// from `centre`.
  Means sum_fractions(const PeriodicAtoms& atoms, const vec3* positions, const vec3* from,
                      vec3 centre) {
    Fixed* sums = sums_.resize(2 * atoms.count);
    loops_.for_each(atoms.count, [=] CORPUSCLE_HD(size_t i) {
      const vec3 fractions =
          atoms.to_fractions * (positions[i] - (from != nullptr ? from[i] : centre));
      sums[atoms.nodes[i].enter] =
          Fixed(glm::floor(glm::clamp(fractions, -1e6F, 1e6F) * fixed_one + 0.5F));
      sums[atoms.nodes[i].leave] = Fixed(0);
    });
    loops_.running_sum(sums, 2 * atoms.count);
    return {atoms.nodes, sums};
  }

  void join(const PeriodicAtoms& atoms, const vec3* stored, vec3* whole) override {
    Fixed* sums = sums_.resize(2 * atoms.count);
    loops_.for_each(atoms.count, [=] CORPUSCLE_HD(size_t i) {
      const ForestNode node = atoms.nodes[i];
      sums[node.enter] = Fixed(atoms.cells_in(stored[node.parent] - stored[i]));
      sums[node.leave] = -sums[node.enter];
    });
    loops_.running_sum(sums, 2 * atoms.count);
    loops_.for_each(atoms.count, [=] CORPUSCLE_HD(size_t i) {
      whole[i] = stored[i] + atoms.edges * vec3(sums[atoms.nodes[i].enter]);
    });
    const Means moved = sum_fractions(atoms, whole, stored, vec3(0));
    loops_.for_each(atoms.count, [=] CORPUSCLE_HD(size_t i) {
      whole[i] -= atoms.edges * glm::floor(moved.of(i) + 0.5F);
    });
    loops_.finish("making molecules whole");
  }

  void wrap(const PeriodicAtoms& atoms, const Wrapping& rule, vec3* whole) override {
    const Means centres = sum_fractions(atoms, whole, nullptr, rule.centre);
    loops_.for_each(atoms.count, [=] CORPUSCLE_HD(size_t i) {
      whole[i] += rule.shift;
      if (rule.is_held != nullptr && (rule.is_held[atoms.nodes[i].root] != 0) != rule.moves_held)
        return;
      const vec3 centre = centres.of(i);
      const vec3 rounded = glm::floor(centre + 0.5F);
      vec3 cells = rounded;
      for (int k = 0; k < 27 && rule.to_nearest; ++k) {
        const vec3 other = rounded + vec3(ivec3(k % 3, k / 3 % 3, k / 9) - 1);
        if (glm::length(atoms.edges * (centre - other)) <
            glm::length(atoms.edges * (centre - cells)))
          cells = other;
      }
      whole[i] -= atoms.edges * cells;
    });
    loops_.finish("wrapping molecules");
  }

  CentreSums sum(const PeriodicAtoms& atoms, const vec3* positions, const uint32_t* chosen,
                 size_t count) override {
    return loops_.reduce(
        count, CentreSums{},
        [=] CORPUSCLE_HD(size_t k) {
          const vec3 position = positions[chosen[k]];
          const vec3 angles = glm::fract(atoms.to_fractions * position) * glm::two_pi<float>();
          return CentreSums{position, glm::cos(angles), glm::sin(angles)};
        },
        std::plus<>());
  }

  void blend(const PeriodicAtoms& atoms, const vec3* middle, const vec3* other, vec3 offset,
             float share, vec3* mean) override {
    loops_.for_each(atoms.count, [=] CORPUSCLE_HD(size_t i) {
      const size_t root = atoms.nodes != nullptr ? atoms.nodes[i].root : i;
      const vec3 jump = atoms.edges * atoms.cells_in(other[root] + offset - middle[root]);
      mean[i] += share * (other[i] + offset - middle[i] - jump);
    });
    loops_.finish("smoothing");
  }

 private:
  Loops loops_;
  Buffer<Fixed> sums_;
};

}  // namespace corpuscle::molecule
