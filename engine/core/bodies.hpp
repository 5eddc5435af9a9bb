#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/vector.hpp"

namespace corpuscle {

/// Gadget's particle types.
enum class Component : uint8_t { gas, halo, disc, bulge, stars, black_hole };
constexpr std::array<std::string_view, 6> component_names{"gas",   "halo",  "disc",
                                                          "bulge", "stars", "black_hole"};

/// Gravitating bodies on the host, in full precision. Every vector has an entry for each.
struct Bodies {
  std::vector<dvec3> positions;
  std::vector<dvec3> velocities;
  std::vector<double> masses;
  std::vector<int64_t> ids;
  std::vector<Component> components;
  /// Acceleration and potential, or empty.
  std::vector<vec4> fields;
  double time = 0;
  /// In the bodies' units, if their file states those.
  std::optional<double> gravitational_constant;
  bool has_periodic_box = false;

  size_t size() const { return positions.size(); }
  /// Adds bodies at rest at the origin, of unit mass, with their places as ids.
  void append(size_t count, Component component);
  /// Throws, naming `source` and the body, unless there are bodies and all their values are usable.
  void check(std::string_view source) const;
  /// About the median position. With no mass, of their number. It is 1 if they do not spread.
  double half_mass_radius() const;
  /// About the distance between bodies in a system of that size, so that a surface joins them.
  double drawn_radius(double half_mass_radius) const;
};

}  // namespace corpuscle
