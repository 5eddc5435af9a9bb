#include <glm/gtc/constants.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/ranges.hpp"
#include "base/strings.hpp"
#include "ils/sampler.hpp"

namespace corpuscle::ils {
namespace {

/// Atoms this close, as a share of the probe's radius, are in the same place. Files have few
/// digits.
constexpr double likeness = 0.005;

const std::vector<std::pair<std::string, Probe>>& named_probes() {
  const auto at = [](ProbeAtom atom, double x) {
    atom.position.x = x;
    return atom;
  };
  const auto methane = [] {
    Probe probe{{dvec3(0), 0.11, 1.70, "C"}};
    for (const dvec3 corner : {dvec3(1), dvec3(1, -1, -1), dvec3(-1, 1, -1), dvec3(-1, -1, 1)}) {
      probe.push_back({1.09 * glm::normalize(corner), 0.026, 1.26, "H"});
    }
    return probe;
  };
  const ProbeAtom carbon{dvec3(0), 0.11, 2.10, "C"};
  const ProbeAtom nitrogen{dvec3(0), 0.20, 1.85, "N"};
  const ProbeAtom oxygen{dvec3(0), 0.12, 1.70, "O"};
  const ProbeAtom hydrogen{dvec3(0), 0.022, 1.32, "H"};
  static const std::vector<std::pair<std::string, Probe>> probes{
      {"Xe", {{dvec3(0), 0.494, 2.24, "Xe"}}},
      {"O2", {oxygen, at(oxygen, 1.23)}},
      {"NO", {nitrogen, at(oxygen, 1.15)}},
      {"CO", {carbon, at(oxygen, 1.128)}},
      {"N2", {nitrogen, at(nitrogen, 1.098)}},
      {"CO2", {at(oxygen, -1.16), carbon, at(oxygen, 1.16)}},
      {"H2", {hydrogen, at(hydrogen, 0.741)}},
      {"CH4", methane()}};
  return probes;
}

using Face = std::array<dvec3, 3>;

std::vector<dvec3> icosahedron_vertices() {
  std::vector<dvec3> vertices{{1, 0, 0}};
  for (int k = 0; k < 5; ++k) {
    const double angle = glm::radians(72.0 * k);
    vertices.push_back(dvec3(1, 2 * std::cos(angle), 2 * std::sin(angle)) / std::sqrt(5.0));
  }
  for (int k = 0; k < 6; ++k) vertices.push_back(-vertices[k]);
  return vertices;
}

std::vector<Face> icosahedron_faces() {
  const std::vector<dvec3> v = icosahedron_vertices();
  const auto adjacent = [&](size_t i, size_t j) { return glm::dot(v[i], v[j]) > 0; };
  std::vector<Face> faces;
  for (size_t i = 0; i < v.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      for (size_t k = 0; k < j; ++k) {
        if (adjacent(i, j) && adjacent(j, k) && adjacent(i, k)) faces.push_back({v[i], v[j], v[k]});
      }
    }
  }
  return faces;
}

bool holds_direction(const std::vector<dvec3>& directions, dvec3 wanted) {
  return std::ranges::any_of(directions,
                             [&](dvec3 each) { return glm::dot(each, wanted) > 1 - 1e-9; });
}

/// Whether turning or mirroring a centred probe puts each atom where a like one was.
bool is_unchanged_by(const Probe& probe, const glm::dmat3& change, double radius) {
  return std::ranges::all_of(probe, [&](const ProbeAtom& moved) {
    return std::ranges::any_of(probe, [&](const ProbeAtom& atom) {
      return atom.epsilon == moved.epsilon && atom.rmin_half == moved.rmin_half &&
             atom.type == moved.type &&
             glm::distance(change * moved.position, atom.position) < likeness * radius;
    });
  });
}

glm::dmat3 turn_about(dvec3 axis, double turns) {
  return glm::mat3_cast(glm::angleAxis(glm::two_pi<double>() * turns, axis));
}

/// Right-handed axes, of which the first is `direction`.
glm::dmat3 axes_along(dvec3 direction) {
  const dvec3 across = glm::normalize(
      glm::cross(direction, std::abs(direction.z) < 0.9 ? dvec3(0, 0, 1) : dvec3(1, 0, 0)));
  return {direction, across, glm::cross(direction, across)};
}

/// The turns about its axis that a probe needs, about as far apart as its directions are.
std::vector<double> spins(const Probe& probe, dvec3 axis, double radius, size_t directions) {
  int folds = 6;
  while (folds > 1 && !is_unchanged_by(probe, turn_about(axis, 1.0 / folds), radius)) --folds;
  const double in_a_turn = std::sqrt(glm::pi<double>() * static_cast<double>(directions));
  std::vector<double> turns(static_cast<size_t>(std::ceil(in_a_turn / folds)));
  for (size_t i = 0; i < turns.size(); ++i) {
    turns[i] = static_cast<double>(i) / static_cast<double>(turns.size() * folds);
  }
  return turns;
}

}  // namespace

std::vector<std::string> probe_names() {
  return mapped(named_probes(), [](const auto& entry) { return entry.first; });
}

Probe named_probe(std::string_view name) {
  for (const auto& [known, probe] : named_probes()) {
    if (same_ignoring_case(known, name)) return probe;
  }
  return {};
}

std::vector<dvec3> probe_directions(int level) {
  std::vector<dvec3> directions;
  const auto add = [&](dvec3 direction) {
    direction = glm::normalize(direction);
    if (!holds_direction(directions, direction)) directions.push_back(direction);
  };
  for (int i = 0; i < 6 && level == 2; ++i) add(glm::dmat3(i < 3 ? 1 : -1)[i % 3]);
  for (int i = 0; i < 8 && level == 3; ++i) add(0.5 - dvec3(i & 1, i >> 1 & 1, i >> 2));
  if (level == 4 || level == 6) directions = icosahedron_vertices();
  const int frequency = level - 5;
  for (const auto& [a, b, c] : icosahedron_faces()) {
    if (level == 5 || level == 6) add(a + b + c);
    for (int i = 0; i <= frequency && level >= 7; ++i) {
      for (int j = 0; i + j <= frequency; ++j) {
        add(glm::dmat3(a, b, c) * dvec3(i, j, frequency - i - j));
      }
    }
  }
  return directions;
}

std::vector<dvec3> probe_poses(const Probe& probe, int level) {
  Probe centred = probe;
  dvec3 centroid(0);
  for (const ProbeAtom& atom : probe) centroid += atom.position / static_cast<double>(probe.size());
  dvec3 farthest(0);
  for (ProbeAtom& atom : centred) {
    atom.position -= centroid;
    if (glm::length(atom.position) > (1 + likeness) * glm::length(farthest))
      farthest = atom.position;
  }
  std::vector<dvec3> poses;
  const auto add = [&](const glm::dmat3& turn) {
    for (const ProbeAtom& atom : centred) poses.push_back(turn * atom.position);
  };
  const double radius = glm::length(farthest);
  if (level == 1 || radius < 1e-9) {
    add(glm::dmat3(1));
    return poses;
  }

  const dvec3 axis = farthest / radius;
  const bool is_linear = std::ranges::all_of(centred, [&](const ProbeAtom& atom) {
    return glm::length(glm::cross(atom.position, axis)) < likeness * radius;
  });
  const bool has_like_ends = is_linear && is_unchanged_by(centred, glm::dmat3(-1), radius);
  const std::vector<dvec3> directions = probe_directions(level);
  const std::vector<double> turns =
      is_linear ? std::vector{0.0} : spins(centred, axis, radius, directions.size());
  std::vector<dvec3> used;
  for (const dvec3 direction : directions) {
    if (has_like_ends && holds_direction(used, -direction)) continue;
    used.push_back(direction);
    for (const double turn : turns) {
      add(axes_along(direction) * glm::transpose(axes_along(axis)) * turn_about(axis, turn));
    }
  }
  return poses;
}

}  // namespace corpuscle::ils
