#pragma once

#include "analysis/kernel.hpp"
#include "neighbours/neighbour_search.hpp"

namespace corpuscle::analysis {

/// Bins the distances from each centre to the points of a search.
struct CountPairs {
  const neighbours::SearchPoint* centres;
  neighbours::NeighbourSearch search;
  float squared_cutoff;
  float squared_shell;  ///< within which a neighbour adds to the coordination
  float bins_per_length;
  uint32_t bins;
  int64_t* totals;
  float* coordinations;

  CORPUSCLE_HD void operator()(size_t k, Tally tally) const {
    const neighbours::SearchPoint centre = centres[k];
    uint32_t within = 0;
    search.for_each_near(
        centre.position, squared_cutoff, UINT32_MAX, [&](const neighbours::Neighbour& each) {
          if (each.index == centre.index && each.image == ivec3(0)) return;
          const auto bin =
              static_cast<uint32_t>(square_root(each.squared_distance) * bins_per_length);
          tally.add(glm::min(bin, bins - 1));
          within += each.squared_distance <= squared_shell ? 1 : 0;
        });
    coordinations[centre.index] = static_cast<float>(within);
  }
};

template <class Loops>
void provide_rdf(Backend& backend) {
  provide_kernels<Loops, CountPairs>(backend);
}

}  // namespace corpuscle::analysis
