#include "io/nbody/snapshot_physics.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/strings.hpp"

namespace corpuscle::io {
namespace {

struct Extent {
  dvec3 low{HUGE_VAL};
  dvec3 high{-HUGE_VAL};
};

Extent extent_of(const Bodies& bodies, Communicator& ranks) {
  Extent whole;
  for (const dvec3 position : bodies.positions)
    whole = {glm::min(whole.low, position), glm::max(whole.high, position)};
  for (const Extent& each : ranks.gather(whole))
    whole = {glm::min(whole.low, each.low), glm::max(whole.high, each.high)};
  return whole;
}

/// Whether nine tenths of a coarse grid over the box hold bodies. A ball that touches the box's
/// faces falls short of that, and too few bodies show nothing.
bool fill_box(const Bodies& bodies, dvec3 sides, Communicator& ranks) {
  const double spacing =
      std::cbrt(sides.x * sides.y * sides.z / static_cast<double>(bodies.whole_size()));
  if (!std::isnormal(spacing)) return false;
  const dvec3 counts = glm::clamp(glm::floor(sides / (1.99 * spacing)), 1.0, 8.0);
  std::vector<int> is_held(static_cast<size_t>(counts.x * counts.y * counts.z));
  constexpr size_t fewest_cells = 64;
  if (is_held.size() < fewest_cells) return false;
  for (const dvec3 position : bodies.positions) {
    const dvec3 cell = glm::min(glm::floor(glm::fract(position / sides) * counts), counts - 1.0);
    const double place = cell.x + counts.x * (cell.y + counts.y * cell.z);
    if (std::isfinite(place)) is_held[static_cast<size_t>(place)] = 1;
  }
  is_held = ranks.sum_lists(is_held);
  return 10 * std::ranges::count(is_held, 0) <= std::ssize(is_held);
}

}  // namespace

void settle_box(const StatedBox& stated, const std::string& path, const Warn& warn,
                const BodyRequest& request, Bodies& bodies) {
  const dvec3 sides = stated.sides;
  if (!glm::all(glm::greaterThan(sides, dvec3(0))) || !std::isfinite(sides.x + sides.y + sides.z))
    return;
  const auto tell = [&](std::string_view sentences) {
    if (!request.is_shown) warn(text("{}: {}", path, sentences));
  };
  Cell box{{sides.x, 0, 0, 0, sides.y, 0, 0, 0, sides.z}, glm::bvec3(false)};
  const Extent extent = extent_of(bodies, *request.ranks);
  // Codes wrap their bodies only now and then, so some may lie a little outside.
  glm::bvec3 overflows = glm::greaterThan(extent.high - extent.low, 1.2 * sides);
  const bool is_flagged = stated.periodic && glm::any(*stated.periodic);
  if (is_flagged) overflows = overflows && *stated.periodic;
  if (glm::any(overflows)) {
    if (stated.periodic ? is_flagged : bodies.is_comoving) {
      tell(
          text("its bodies reach far beyond its box of {:g} x {:g} x {:g}, so they are taken as "
               "isolated, unless --periodic says otherwise.",
               sides.x, sides.y, sides.z));
    }
    if (!request.is_shown) bodies.box = box;
    return;
  }
  // Initial conditions are often made about the origin.
  for (int axis = 0; axis < 3; ++axis) {
    if (extent.low[axis] < 0 && extent.high[axis] < 0.75 * sides[axis] &&
        -extent.low[axis] > 0.5 * extent.high[axis])
      box.corner[axis] = -sides[axis] / 2;
  }
  if (stated.periodic) {
    box.periodic = *stated.periodic;
  } else if (bodies.is_comoving) {
    box.periodic = glm::bvec3(true);
  } else {
    box.periodic = glm::bvec3(fill_box(bodies, sides, *request.ranks));
    tell(box.any_periodic()
             ? "it does not say whether its box is periodic. Its bodies fill it, so it is taken as "
               "periodic, unless --periodic says otherwise."
             : "it does not say whether its box is periodic. Its bodies do not fill it, so they "
               "are taken as isolated, unless --periodic says otherwise.");
  }
  bodies.box = box;
}

void SofteningTally::add(double length, uint64_t bodies) {
  // Some programs keep an integer in its place, which reads as a float that is not normal.
  const bool is_length = length > 1e-37 && length < 1e37;
  if (!is_length || bodies == 0) return;
  if (shares_.empty() || shares_.back().length != length) shares_.push_back({length, 0});
  shares_.back().bodies += bodies;
}

void SofteningTally::merge_equal_lengths() {
  std::ranges::sort(shares_, {}, &Share::length);
  for (const Share& each : std::exchange(shares_, {})) add(each.length, each.bodies);
}

void SofteningTally::settle(const std::string& path, const Warn& warn, const BodyRequest& request,
                            Bodies& bodies) {
  if (request.is_shown) return;
  Communicator& ranks = *request.ranks;
  merge_equal_lengths();
  uint64_t own = 0;
  for (const Share& each : shares_) own += each.bodies;
  const uint64_t total = ranks.sum(own);
  if (total == 0) return;

  // A length that an eighth of all bodies have is had by an eighth of some rank's.
  constexpr uint64_t parts = 8;
  std::vector<double> common;
  for (const Share& each : shares_) {
    if (parts * each.bodies >= own) common.push_back(each.length);
  }
  common = ranks.gather_joined(common);
  std::ranges::sort(common, std::greater());
  const std::vector<uint64_t> counts = ranks.sum_lists(mapped(common, [&](double length) {
    const Share* found = find_by(shares_, &Share::length, length);
    return found != nullptr ? found->bodies : 0;
  }));
  const auto most = std::ranges::max_element(counts);
  if (most == counts.end() || parts * *most < total) {
    warn(
        text("{}: its softenings differ from body to body, but a simulation has one softening "
             "length, so they are not used. Choose one with --softening.",
             path));
    return;
  }
  bodies.softening = common[most - counts.begin()];
  if (*most < total) {
    warn(
        text("{}: its softenings differ, but a simulation has one softening length. Unless "
             "--softening is given, it is {:g}, which {} of its {} bodies have.",
             path, *bodies.softening, with_commas(*most), with_commas(bodies.whole_size())));
  }
}

std::span<double> last_of_gas(std::vector<double>& field, const Bodies& bodies, size_t count) {
  field.resize(bodies.size());
  return std::span(field).last(count);
}

void entropies_to_energies(bool has_densities, double gamma, const std::string& path,
                           const Warn& warn, Bodies& bodies) {
  if (!has_densities) {
    warn(
        text("{}: its header says that its gas has entropies, and it has no densities to turn "
             "them into internal energies. Use a snapshot, which has both.",
             path));
    bodies.internal_energies.clear();
    bodies.densities.clear();
    return;
  }
  warn(
      text("{}: its header says that its gas has entropies, which are turned into internal "
           "energies with γ = {:.4g}. If they are energies already, clear the header's flag for "
           "entropies.",
           path, gamma));
  const double volume = bodies.is_comoving ? std::pow(bodies.time, 3) : 1;
  bodies.densities.resize(bodies.internal_energies.size());
  for (size_t i = 0; i < bodies.densities.size(); ++i)
    bodies.internal_energies[i] *= std::pow(bodies.densities[i] / volume, gamma - 1) / (gamma - 1);
  bodies.densities.clear();
}

void finish_gas(const BodyRequest& request, Bodies& bodies) {
  const auto is_usable = [](double value) { return value >= 0 && value < 1e30; };
  for (std::vector<double>* field : {&bodies.internal_energies, &bodies.smoothing_lengths}) {
    if (!field->empty()) field->resize(bodies.size());
  }
  // A run finds its smoothing lengths anew, and takes these only as a first guess.
  std::ranges::replace_if(bodies.smoothing_lengths, std::not_fn(is_usable), 0);
  for (size_t i = 0; request.is_shown && i < bodies.internal_energies.size(); ++i) {
    if (!is_usable(bodies.internal_energies[i]) || bodies.masses[i] == 0)
      bodies.internal_energies[i] = 0;
  }
}

}  // namespace corpuscle::io
