#include "pipeline/sources/imd/spring.hpp"

#include "base/error.hpp"
#include "data/rows.hpp"

namespace corpuscle::pipeline {

Spring::Spring(Pull pull, const Frame& frame) : pull_(std::move(pull)) {
  if (atoms().back() >= frame.count()) fail("There is no atom {} to pull.", atoms().back());
  places_ = take_rows(frame.positions.host(), atoms());
  const std::span<const float> masses = frame.column("mass")->values.host();
  shares_ = mapped(atoms(), [&](uint32_t atom) -> double { return masses[atom]; });
  const double total = std::accumulate(shares_.begin(), shares_.end(), 0.0);
  for (double& share : shares_)
    share = total > 0 ? share / total : 1 / static_cast<double>(shares_.size());
}

std::vector<vec3> Spring::forces_in(const Frame& frame, double unit) {
  const std::span<const vec3> positions = frame.positions.host();
  const Cell cell = Cell::or_open(frame.cell);
  const glm::dmat3 to_fractions = cell.to_periodic_fractions();
  for (size_t k = 0; k < places_.size(); ++k) {
    const dvec3 move = dvec3(positions[atoms()[k]]) - dvec3(places_[k]);
    pull_.stretch -= shares_[k] * (move - cell.edges * glm::round(to_fractions * move));
    places_[k] = positions[atoms()[k]];
  }
  const dvec3 force = pull_.force() / unit;
  return mapped(shares_, [&](double share) { return vec3(share * force); });
}

}  // namespace corpuscle::pipeline
