// The three sums that every simulation needs, for the loops of either back end. They add in double
// and in a fixed order, and leave their result in the back end's memory for the next loop.
#pragma once

#include <functional>

#include "base/vector.hpp"

namespace corpuscle {

/// `term(i)` is a double.
template <class Loops, class Term>
void sum(Loops& loops, size_t count, Term term, double* result) {
  loops.reduce_to(result, count, 0.0, term, std::plus<>());
}

template <class Vector>
struct WeightedSquare {
  const Vector* vectors;
  const double* weights;

  CORPUSCLE_HD double operator()(size_t i) const {
    const dvec3 vector = vectors[i];
    return (weights == nullptr ? 1 : weights[i]) * glm::dot(vector, vector);
  }
};

/// Sums the vectors' squared lengths, each times its weight unless `weights` is null.
template <class Loops, class Vector>
void sum_of_squares(Loops& loops, size_t count, const Vector* vectors, const double* weights,
                    double* result) {
  sum(loops, count, WeightedSquare<Vector>{vectors, weights}, result);
}

template <class Term>
struct SquareOfTerm {
  Term term;

  CORPUSCLE_HD double operator()(size_t i) const {
    const glm::dvec4 each = term(i);
    return each.w * glm::dot(dvec3(each), dvec3(each));
  }
};

/// `term(i)` is a vec4: a vector, and its weight.
template <class Loops, class Term>
void sum_of_squares(Loops& loops, size_t count, Term term, double* result) {
  sum(loops, count, SquareOfTerm<Term>{term}, result);
}

/// `term(i)` is a dvec3.
template <class Loops, class Term>
void sum_by_component(Loops& loops, size_t count, Term term, dvec3* result) {
  loops.reduce_to(result, count, dvec3(0), term, std::plus<>());
}

}  // namespace corpuscle
