#include <glm/matrix.hpp>

#include <algorithm>

#include "molecule/fitting/steps.hpp"
#include "neighbours/point_tree.hpp"

namespace corpuscle::molecule {
namespace {

using Links = std::vector<std::vector<uint32_t>>;

/// The least distance between opposite periodic faces.
double narrowest_width(const Cell& cell) {
  const glm::dmat3 normals = glm::transpose(cell.to_periodic_fractions());
  return 1 / std::max({glm::length(normals[0]), glm::length(normals[1]), glm::length(normals[2])});
}

/// Adds to the walk all that is linked to its last point and not yet seen, and comes back.
void tour(const Links& links, std::vector<bool>& seen, std::vector<uint32_t>& walk) {
  std::vector<std::pair<uint32_t, size_t>> trail{{walk.back(), 0}};
  seen[walk.back()] = true;
  while (!trail.empty()) {
    auto& [point, next] = trail.back();
    if (next == links[point].size()) {
      trail.pop_back();
      if (!trail.empty()) walk.push_back(trail.back().first);
    } else if (const uint32_t other = links[point][next++]; !seen[other]) {
      seen[other] = true;
      walk.push_back(other);
      trail.emplace_back(other, 0);
    }
  }
}

}  // namespace

std::vector<uint32_t> near_walk(std::span<const vec3> points, const std::optional<Cell>& cell,
                                const std::optional<Cell>& moving_in) {
  const auto count = static_cast<uint32_t>(points.size());
  std::vector<uint32_t> walk = indices_below(count);
  if (!moving_in || !moving_in->any_periodic()) return walk;

  Links links(count);
  const auto link = [&](uint32_t a, uint32_t b) {
    links[a].push_back(b);
    links[b].push_back(a);
  };
  const Cell own = Cell::or_open(cell);
  const glm::dmat3 to_fractions = own.to_periodic_fractions();
  const double short_step = narrowest_width(*moving_in) / 5;
  bool is_one_run = true;
  for (uint32_t i = 1; i < count; ++i) {
    const dvec3 step = points[i] - points[i - 1];
    if (glm::length(step - own.edges * glm::round(to_fractions * step)) < short_step) {
      link(i - 1, i);
    } else {
      is_one_run = false;
    }
  }
  if (is_one_run) return walk;

  // What is joined to the first point grows, over a distance that is raised only when it must be.
  std::vector<bool> joined(count);
  walk = {0};
  tour(links, joined, walk);
  for (double distance = short_step / 4; contains(joined, false);) {
    std::vector<neighbours::SearchPoint> members;
    for (uint32_t i = 0; i < count; ++i) {
      if (joined[i]) members.push_back({points[i], i});
    }
    const neighbours::PointTree tree(std::move(members), static_cast<float>(distance), cell);
    bool grew = false;
    for (uint32_t i = 0; i < count; ++i) {
      if (joined[i]) continue;
      grew |= tree.any_near(points[i], [&](uint32_t member, float) {
        walk = {i};
        tour(links, joined, walk);
        link(member, i);
        return true;
      });
    }
    if (!grew) distance *= 1.25;
  }
  std::vector<bool> seen(count);
  walk = {0};
  tour(links, seen, walk);
  return walk;
}

}  // namespace corpuscle::molecule
