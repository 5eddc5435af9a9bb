#include <algorithm>
#include <cmath>

#include "base/ranges.hpp"
#include "molecule/attributes.hpp"
#include "molecule/chemistry/bonds.hpp"
#include "molecule/selection/conditions.hpp"
#include "neighbours/point_tree.hpp"

namespace corpuscle::molecule::selection {
namespace {

std::vector<neighbours::SearchPoint> points_of(const Mask& mask, std::span<const vec3> positions) {
  return mapped(indices_in(mask),
                [&](uint32_t i) { return neighbours::SearchPoint{positions[i], i}; });
}

std::optional<Cell> cell_for(const Frame& frame, Nearness nearness) {
  if (!nearness.periodic) return std::nullopt;
  if (!frame.cell) fail("pbwithin needs a cell, and this frame has none. Use within instead.");
  Cell cell = *frame.cell;
  if (!cell.any_periodic()) cell.periodic = glm::bvec3(true);  // it was asked for by name
  return cell;
}

Mask near_to(const Frame& frame, const Mask& centres, Nearness nearness) {
  const std::span<const vec3> positions = need_positions(frame);
  const neighbours::PointTree tree(points_of(centres, positions),
                                   static_cast<float>(nearness.distance),
                                   cell_for(frame, nearness));
  Mask mask(centres.size());
#pragma omp parallel for schedule(dynamic, 4096)
  for (size_t i = 0; i < mask.size(); ++i) {
    const bool chosen = centres[i] != 0
                            ? !nearness.without_operand
                            : tree.any_near(positions[i], [](uint32_t, float) { return true; });
    mask[i] = chosen ? 1 : 0;
  }
  return mask;
}

Mask nearest_to(const Frame& frame, const Mask& centres, const Mask& candidates, size_t count) {
  const std::span<const vec3> positions = need_positions(frame);
  const std::vector<neighbours::SearchPoint> points = points_of(centres, positions);
  std::vector<std::pair<float, uint32_t>> ranked;
  for (uint32_t i = 0; i < centres.size() && !points.empty(); ++i) {
    if (candidates[i] != 0 && centres[i] == 0) ranked.emplace_back(INFINITY, i);
  }
  const neighbours::PointTree tree(points, INFINITY, std::nullopt);
  // The reach doubles until it takes in enough, so that atoms far away cost one test each time.
  for (float reach = 1.0F / 1024; !ranked.empty(); reach *= 2) {
#pragma omp parallel for schedule(dynamic, 4096)
    for (std::pair<float, uint32_t>& each : ranked) {
      if (each.first < INFINITY) continue;
      const auto take = [&](uint32_t, float squared) {
        each.first = squared;
        return true;
      };
      for (float limit = reach * reach;
           limit > 0 && tree.any_nearer(positions[each.second], limit, take);)
        limit = std::nextafter(each.first, 0.0F);
    }
    const size_t found =
        std::ranges::count_if(ranked, [](const auto& each) { return each.first < INFINITY; });
    if (found >= std::min(count, ranked.size()) || std::isinf(reach * reach)) break;
  }
  count = std::min(count, ranked.size());
  std::ranges::nth_element(ranked, ranked.begin() + static_cast<ptrdiff_t>(count));
  Mask mask(centres.size());
  for (size_t k = 0; k < count; ++k) mask[ranked[k].second] = 1;
  return mask;
}

}  // namespace

Condition within(Nearness nearness, Condition operand) {
  const Condition centres = remembered(std::move(operand));
  return {.evaluate =
              [nearness, centres](const Frame& frame) {
                return near_to(frame, centres.evaluate(frame), nearness);
              },
          .varies_by_frame = true,
          .evaluate_by =
              [nearness, centres](const Frame& frame, MaskKernels& kernels) {
                const MaskArray own = centres.mask_by(frame, kernels);
                const MaskArray near = kernels.near(frame, cell_for(frame, nearness), own,
                                                    static_cast<float>(nearness.distance));
                return nearness.without_operand
                           ? kernels.combine(MaskKernels::Logic::second_only, own, near)
                           : near;
              }};
}

Condition nearest(size_t count, Condition operand) {
  const auto among = [count, centres = remembered(std::move(operand))](const Frame& frame,
                                                                       const Mask& candidates) {
    return nearest_to(frame, centres.evaluate(frame), candidates, count);
  };
  return {[among](const Frame& frame) { return among(frame, Mask(frame.count(), 1)); }, true,
          among};
}

Condition within_bonds(size_t bonds, Condition operand) {
  const bool varies = operand.varies_by_frame;
  return {[bonds, evaluate = std::move(operand.evaluate)](const Frame& frame) {
            const BondGraph graph(*frame.topology);
            Mask mask = evaluate(frame);
            std::vector<uint32_t> front = indices_in(mask);
            for (size_t step = 0; step < bonds && !front.empty(); ++step) {
              for (const uint32_t atom : std::exchange(front, {})) {
                for (const uint32_t next : graph.neighbours(atom)) {
                  if (std::exchange(mask[next], 1) == 0) front.push_back(next);
                }
              }
            }
            return mask;
          },
          varies};
}

Condition in_rings(size_t fewest, size_t most, Condition operand) {
  const auto members = [fewest, most](const Frame& frame) {
    Mask mask(frame.count());
    BondGraph(*frame.topology).for_each_ring(most, [&](std::span<const uint32_t> ring) {
      if (ring.size() < fewest) return;
      for (const uint32_t i : ring) mask[i] = 1;
    });
    return mask;
  };
  return all_of({{members}, std::move(operand)});
}

}  // namespace corpuscle::molecule::selection
