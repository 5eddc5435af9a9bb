#include "pipeline/maps/map_report.hpp"

#include <algorithm>

#include "pipeline/source.hpp"

namespace corpuscle::pipeline {

EnergyUnit EnergyUnit::of(const Settings& settings) {
  if (!settings.has("unit") || (settings.has("holds") && settings.word("holds") == "density"))
    return {""};
  const double kcal = Units().boltzmann * settings.number("temperature");
  // A simulation's own temperature is in reduced units, which have no kcal.
  const std::string name = kcal > 0 ? settings.word("unit") : "kT";
  return {name, name == "kcal/mol" ? kcal : name == "kJ/mol" ? 4.184 * kcal : 1};
}

const PathPoint& MapReport::saddle() const {
  return *std::ranges::max_element(path, {}, &PathPoint::energy);
}

}  // namespace corpuscle::pipeline
