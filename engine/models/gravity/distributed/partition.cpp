#include "gravity/distributed/partition.hpp"

#include <algorithm>
#include <cmath>

#include "neighbours/hilbert.hpp"

namespace corpuscle::gravity {
namespace {

/// The median of the values, or `before` if that lies between their quartiles, widened by the
/// factor `slack`.
double median_unless_near(std::vector<double> values, std::optional<double> before, double slack) {
  std::ranges::sort(values);
  const size_t last = values.size() - 1;
  const bool is_near =
      before && *before >= values[last / 4] / slack && *before <= values[last - last / 4] * slack;
  return is_near ? *before : values[last / 2];
}

TreeUnits units_for(const std::vector<WorkSample>& samples,
                    const std::optional<TreeUnits>& before) {
  TreeUnits units;
  if (samples.empty()) return units;
  std::vector<double> values(samples.size());
  for (int axis = 0; axis < 3; ++axis) {
    for (size_t i = 0; i < samples.size(); ++i) values[i] = samples[i].position[axis];
    units.origin[axis] =
        median_unless_near(values, before ? std::optional(before->origin[axis]) : std::nullopt, 1);
  }
  values.clear();
  for (const WorkSample& each : samples) {
    const dvec3 offset = glm::abs(each.position - units.origin);
    const double distance = std::max({offset.x, offset.y, offset.z});
    // Bodies at the origin itself say nothing of the size.
    if (distance > 1e-300 && distance < 1e300) values.push_back(distance);
  }
  if (values.empty()) return units;
  units.size =
      std::ldexp(1.0, std::ilogb(median_unless_near(
                          values, before ? std::optional(before->size) : std::nullopt, 2)));
  return units;
}

}  // namespace

Partition partition_by_work(std::vector<WorkSample> samples, int ranks,
                            const std::optional<TreeUnits>& before) {
  std::erase_if(samples, [](const WorkSample& each) {
    return !std::isfinite(each.position.x + each.position.y + each.position.z);
  });
  Partition partition{units_for(samples, before), {0}};
  std::vector<std::pair<uint64_t, double>> along;
  along.reserve(samples.size());
  double total = 0;
  for (const WorkSample& each : samples) {
    along.emplace_back(neighbours::key_of(partition.units.measure(each.position)), each.work);
    total += each.work;
  }
  std::ranges::sort(along);
  double passed = 0;
  for (const auto& [key, work] : along) {
    while (std::ssize(partition.bounds) < ranks &&
           passed + work / 2 >= total * static_cast<double>(partition.bounds.size()) / ranks) {
      partition.bounds.push_back(key);
    }
    passed += work;
  }
  partition.bounds.resize(ranks + 1, neighbours::end_of_curve);
  return partition;
}

}  // namespace corpuscle::gravity
