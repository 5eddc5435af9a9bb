// The part of fitting that touches every atom, and so runs on the back end.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include <memory>

#include "base/vector.hpp"
#include "compute/buffer.hpp"

namespace corpuscle::molecule {

/// One step of a walk over the fitted atoms, each of which is near the one before. Following it
/// makes the atoms whole across a periodic cell. The walk may come back to an atom.
struct FitStep {
  vec3 target;  ///< the atom's place in the reference, from the reference's centre
  uint32_t atom;
  bool counts;    ///< false when the walk comes back
  ivec3 fold{0};  ///< The periodic shift that the step adds, to keep the walk within one cell.
};

struct FitWalk {
  const FitStep* steps;
  size_t length;
  glm::mat3 edges{0};
  glm::mat3 to_fractions{0};  ///< with a row of zeros for an axis that does not repeat
};

/// Sums over the fitted atoms, once they have been made whole.
struct FitSums {
  dvec3 positions{0};
  dvec3 cells{0};          ///< The sum of the periodic shifts that made them whole.
  glm::dmat3 products{0};  ///< target times position transposed
  double squares = 0;

  CORPUSCLE_HD FitSums operator+(const FitSums& other) const {
    return {positions + other.positions, cells + other.cells, products + other.products,
            squares + other.squares};
  }
};

struct RigidMove {
  glm::mat3 turn{1};
  vec3 from{0};
  vec3 to{0};
};

/// All arrays are in the back end's memory.
class Superposer {
 public:
  virtual ~Superposer() = default;
  virtual FitSums sum(const vec3* positions, const FitWalk& walk) = 0;
  virtual void move(const vec3* from, size_t count, const RigidMove& move, vec3* to) = 0;
};

template <class Loops>
class SuperposerOn final : public Superposer {
 public:
  explicit SuperposerOn(Device& device) : loops_(device), cells_(device) {}

  FitSums sum(const vec3* positions, const FitWalk& walk) override {
    ivec3* cells = cells_.resize(walk.length);
    loops_.for_each(walk.length, [=] CORPUSCLE_HD(size_t i) {
      const vec3 back =
          positions[walk.steps[i == 0 ? 0 : i - 1].atom] - positions[walk.steps[i].atom];
      cells[i] = ivec3(glm::floor(walk.to_fractions * back + 0.5F)) + walk.steps[i].fold;
    });
    loops_.running_sum(cells, walk.length);
    return loops_.reduce(
        walk.length, FitSums{},
        [=] CORPUSCLE_HD(size_t i) {
          const FitStep step = walk.steps[i];
          if (!step.counts) return FitSums{};
          const dvec3 whole = positions[step.atom] + walk.edges * vec3(cells[i]);
          const dvec3 target = step.target;
          return FitSums{whole,
                         cells[i],
                         {target * whole.x, target * whole.y, target * whole.z},
                         glm::dot(whole, whole)};
        },
        std::plus<>());
  }

  void move(const vec3* from, size_t count, const RigidMove& move, vec3* to) override {
    loops_.for_each(
        count, [=] CORPUSCLE_HD(size_t i) { to[i] = move.turn * (from[i] - move.from) + move.to; });
    loops_.finish("fitting");
  }

 private:
  Loops loops_;
  Buffer<ivec3> cells_;
};

}  // namespace corpuscle::molecule
