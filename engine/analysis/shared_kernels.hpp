// The kernels that several analyses use.
#pragma once

#include "analysis/kernel.hpp"
#include "analysis/travel_kernels.hpp"
#include "molecule/column_colourer.hpp"
#include "neighbours/nearest_neighbours.hpp"
#include "neighbours/neighbour_finder.hpp"

namespace corpuscle::analysis {

struct ClearWords {
  uint32_t* words;

  CORPUSCLE_HD void operator()(size_t i) const { words[i] = 0; }
};

struct ToIntegers {
  const float* values;
  int32_t* integers;

  CORPUSCLE_HD void operator()(size_t i) const { integers[i] = static_cast<int32_t>(values[i]); }
};

/// A column's values at some of its rows.
struct ChosenValues {
  const float* values;
  const uint32_t* chosen;

  CORPUSCLE_HD float operator[](size_t k) const { return values[chosen[k]]; }
};

struct ValueSummary {
  double sum = 0;
  float low = HUGE_VALF;
  float high = -HUGE_VALF;

  CORPUSCLE_HD ValueSummary operator+(const ValueSummary& other) const {
    return {sum + other.sum, glm::min(low, other.low), glm::max(high, other.high)};
  }
};

struct SummariseValues {
  ChosenValues values;

  CORPUSCLE_HD ValueSummary operator()(size_t k) const { return {values[k], values[k], values[k]}; }
};

struct BinValues {
  ChosenValues values;
  float low;
  float bins_per_unit;
  uint32_t bins;
  int64_t* totals;

  CORPUSCLE_HD void operator()(size_t k, Tally tally) const {
    const float place = (values[k] - low) * bins_per_unit;
    tally.add(place > 0 ? static_cast<uint32_t>(glm::min(place, static_cast<float>(bins - 1))) : 0);
  }
};

struct CountCategories {
  ChosenValues values;

  CORPUSCLE_HD molecule::CategoryCounts operator()(size_t k) const {
    return molecule::CategoryCounts::one(values[k]);
  }
};

/// Sums values by group, in whole numbers of `1 / scale`, whose sums do not depend on their order.
struct SumByGroup {
  ChosenValues values;
  const uint32_t* groups;  ///< of all the particles
  double scale;
  int64_t* sums;

  CORPUSCLE_HD void operator()(size_t k) const {
    add_atomically(sums[groups[values.chosen[k]]], llround(scale * values[k]));
  }
};

struct PointBounds {
  neighbours::BoundingBox box;

  CORPUSCLE_HD PointBounds operator+(const PointBounds& other) const {
    return {box.with(other.box)};
  }
};

struct BoundPoints {
  const vec3* positions;
  const uint32_t* chosen;

  CORPUSCLE_HD PointBounds operator()(size_t k) const {
    return {{positions[chosen[k]], positions[chosen[k]]}};
  }
};

/// The distances from some evenly spaced points to their nearest neighbours, or infinities.
struct SampleDistances {
  static constexpr int wanted = 32;

  neighbours::NeighbourSearch search;
  uint32_t samples;
  float* distances;

  CORPUSCLE_HD void operator()(size_t sample) const {
    const neighbours::NearestNeighbours<wanted> nearest(search, sample * search.count / samples,
                                                        wanted);
    for (int k = 0; k < wanted; ++k)
      distances[sample * wanted + k] =
          k < nearest.size() ? glm::length(nearest[k].offset) : HUGE_VALF;
  }
};

/// A NeighbourFinder on a back end.
class SearchBuilder {
 public:
  virtual ~SearchBuilder() = default;
  virtual neighbours::NeighbourSearch build(const Frame& frame, const Array<uint32_t>& chosen) = 0;
  virtual void expect_few_neighbours(const neighbours::NeighbourSearch& search, float distance,
                                     std::string_view cure) = 0;
};

template <class Loops>
class SearchBuilderOn final : public SearchBuilder {
 public:
  explicit SearchBuilderOn(Device& device) : finder_(device) {}

  neighbours::NeighbourSearch build(const Frame& frame, const Array<uint32_t>& chosen) override {
    return finder_.build(frame, chosen);
  }
  void expect_few_neighbours(const neighbours::NeighbourSearch& search, float distance,
                             std::string_view cure) override {
    finder_.expect_few_neighbours(search, distance, cure);
  }

 private:
  neighbours::NeighbourFinder<Loops> finder_;
};

template <class Loops>
void provide_shared(Backend& backend) {
  backend.provide<SearchBuilder, SearchBuilderOn<Loops>>();
  provide_kernels<Loops, ClearWords, ToIntegers, SummariseValues, BinValues, CountCategories,
                  SumByGroup, BoundPoints, SampleDistances, FollowParticles>(backend);
}

}  // namespace corpuscle::analysis
