#include "data/states/bodies.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "data/topology.hpp"

namespace corpuscle {

Component component_named(std::string_view name) {
  const auto* named = std::ranges::find(component_names, lower_case(name));
  return named == component_names.end() ? Component::stars
                                        : static_cast<Component>(named - component_names.begin());
}

Bodies Bodies::part(Part part) const {
  const IndexRange own = part.of(size());
  Bodies bodies{.box = box, .before = own.begin, .after = size() - own.end};
  for_each_field([&](const char* /*name*/, auto field, bool /*is_optional*/) {
    const auto& all = this->*field;
    if (!all.empty()) (bodies.*field).assign(all.begin() + own.begin, all.begin() + own.end);
  });
  return bodies;
}

IndexRange Bodies::append(uint64_t count, Component component) {
  const IndexRange kept = wanted.among(whole_size(), count);
  if (kept.size() > max_particles - size())
    fail("There may be {} bodies at most in one process.", with_commas(max_particles));
  before += kept.begin;
  after += count - kept.end;
  const size_t total = size() + kept.size();
  positions.resize(total, dvec3(0));
  velocities.resize(total, dvec3(0));
  masses.resize(total, 1);
  components.resize(total, component);
  while (ids.size() < total) ids.push_back(static_cast<int64_t>(before + ids.size()));
  return kept;
}

std::span<double> Bodies::column(const std::string& name, size_t width, size_t first,
                                 size_t count) {
  Column& found = columns.try_emplace(name, Column{{}, width}).first->second;
  if (found.width != width) return {};
  found.values.resize(std::max(found.values.size(), (first + count) * width), NAN);
  return std::span(found.values).subspan(first * width, count * width);
}

void Bodies::check(std::string_view source) const {
  if (whole_size() == 0) fail("{}: it has no bodies.", source);
  const auto is_finite = [](dvec3 v) { return std::isfinite(v.x + v.y + v.z); };
  const auto is_an_energy = [](double u) { return u >= 0 && u < 1e30; };
  for (size_t i = 0; i < size(); ++i) {
    const char* fault = !is_finite(positions[i])      ? "a position that is not finite"
                        : !is_finite(velocities[i])   ? "a velocity that is not finite"
                        : !std::isfinite(masses[i])   ? "a mass that is not finite"
                        : masses[i] < 0               ? "a negative mass"
                        : is_gas(i) && masses[i] == 0 ? "an internal energy but no mass"
                        : i < internal_energies.size() && !is_an_energy(internal_energies[i])
                            ? "an internal energy that is negative or not finite"
                            : nullptr;
    if (fault != nullptr) fail("{}: the body of index {} has {}.", source, before + i, fault);
  }
  if (!std::isfinite(time)) fail("{}: its time is not finite.", source);
}

double Bodies::drawn_radius(double half_mass_radius) const {
  return std::clamp(1 / std::cbrt(static_cast<double>(whole_size())), 0.04, 0.1) * half_mass_radius;
}

double Bodies::half_mass_radius(Communicator& ranks) const {
  constexpr uint64_t most_samples = 1 << 16;
  const size_t count = std::min(whole_size(), most_samples);
  std::vector<glm::dvec4> samples;  // positions and masses
  for (size_t k = 0; k < count; ++k) {
    if (const uint64_t i = k * whole_size() / count - before; i < size())
      samples.emplace_back(positions[i], masses[i]);
  }
  samples = ranks.gather_joined(samples);
  dvec3 centre;
  std::vector<std::pair<double, double>> shells(count);
  for (int axis = 0; axis < 3; ++axis) {
    for (size_t k = 0; k < count; ++k) shells[k].first = samples[k][axis];
    std::ranges::sort(shells);
    centre[axis] = (shells[(count - 1) / 2].first + shells[count / 2].first) / 2;
  }
  // A mass at the centre itself, such as the Sun, says nothing of the size.
  double total = 0;
  for (size_t k = 0; k < count; ++k) {
    const double radius = glm::distance(dvec3(samples[k]), centre);
    shells[k] = {radius, radius > 0 ? std::max(samples[k].w, 1e-300) : 0};
    total += shells[k].second;
  }
  std::ranges::sort(shells);
  double within = 0;
  for (const auto& [radius, mass] : shells) {
    within += mass;
    if (radius > 0 && within >= total / 2) return radius;
  }
  return 1;
}

}  // namespace corpuscle
