// Finds the neighbours of one cell from the points alone, by gift wrapping: each is the point that
// makes an empty circle with the one before. It needs no room for a polygon, so a cell may have any
// number of neighbours.
#pragma once

#include "compute/atomics.hpp"
#include "tissue/torus.hpp"

namespace corpuscle::tissue {

/// Cells are stored bin after bin, in rows, by where they were when they were sorted.
struct Bins {
  glm::uvec2 counts;
  const uint32_t* starts;
  float spacing;  ///< the root of the mean area
  float slack;    ///< How far a cell may have moved since it was binned.

  CORPUSCLE_HD uint32_t of(Spot spot) const {
    return (uint64_t{spot.y} * counts.y >> 32) * counts.x + (uint64_t{spot.x} * counts.x >> 32);
  }
};

/// The first thing that went wrong, which ends the work.
struct TessellationFault {
  enum Kind : uint32_t { none, duplicate, sparse, crowded };

  uint32_t is_taken;
  Kind kind;
  uint32_t cell;
  uint32_t other;

  CORPUSCLE_HD void latch(Kind what, uint32_t where, uint32_t with = 0) {
    if (exchange_atomically(is_taken, 1) != 0) return;
    kind = what;
    cell = where;
    other = with;
  }
};

template <class LaneGroup>
class DelaunayBuilder {
 public:
  static constexpr uint32_t nobody = 0xffffffff;

  struct Candidate {
    uint32_t cell;
    Offset offset;
  };
  /// Room for a lane's points within reach, since every search of a ring needs the same few.
  static constexpr uint32_t most_near = LaneGroup::lanes > 1 ? 4 : 48;
  using NearPoints = Candidate[most_near];

  CORPUSCLE_HD DelaunayBuilder(const RingView& view, const Bins& bins, TessellationFault& fault,
                               uint32_t cell, NearPoints& near)
      : view_(view), bins_(bins), fault_(fault), cell_(cell), own_(view.spots[cell]), near_(near) {
    look_as_far_as(1.8F * bins.spacing);
  }

  /// The neighbour after `before`, anticlockwise. After nobody comes the nearest point, which is
  /// always a neighbour. It gives nobody if it has latched a fault.
  CORPUSCLE_HD uint32_t after(uint32_t before) {
    const bool starts = before == nobody;
    const Arm arm = view_.arm(own_, starts ? cell_ : before);
    while (true) {
      const Candidate found = search(starts, arm.offset);
      const vec2 reach = glm::min(view_.torus.half(), reach_);
      if (found.cell != nobody) {
        if (found.offset.x == 0 && found.offset.y == 0)
          return give_up(TessellationFault::duplicate, found.cell);
        const Arm next = view_.arm(own_, found.cell);
        if (starts ? next.inverse_length * reach_ > 1.001F
                   : Corner(view_.torus, arm, next).lies_within(view_.torus, reach))
          return found.cell;
      }
      if (reach_ > 2 * fmaxf(view_.torus.half().x, view_.torus.half().y))
        return give_up(TessellationFault::sparse);
      look_as_far_as(1.5F * reach_);
    }
  }

 private:
  CORPUSCLE_HD uint32_t give_up(TessellationFault::Kind kind, uint32_t other = 0) {
    if (LaneGroup().lane() == 0) fault_.latch(kind, cell_, other);
    return nobody;
  }

  CORPUSCLE_HD void look_as_far_as(float reach) {
    reach_ = reach;
    const vec2 parts = view_.torus.to_parts(vec2(reach + bins_.slack));
    const auto cover = [](uint32_t middle, float wanted, int64_t bins, uint32_t& first,
                          uint32_t& count) {
      const auto span = static_cast<int64_t>(fminf(wanted, 0x1p31F));
      const int64_t low = (middle - span) * bins >> 32;
      const int64_t high = (middle + span) * bins >> 32;
      first = low < 0 ? low + bins : low;
      count = high - low < bins ? high - low + 1 : bins;
    };
    cover(own_.x, parts.x, bins_.counts.x, first_.x, size_.x);
    cover(own_.y, parts.y, bins_.counts.y, first_.y, size_.y);
    near_count_ = 0;
    for_each_in_reach([&](const Candidate& each) {
      if (near_count_ < most_near) near_[near_count_] = each;
      ++near_count_;
    });
  }

  /// This lane's share of the other points in the square that it looks at.
  template <class Visit>
  CORPUSCLE_HD void for_each_in_reach(Visit visit) const {
    constexpr uint32_t lanes_a_row = LaneGroup::lanes > 4 ? 4 : 1;
    const LaneGroup lane_group;
    const uint32_t end = first_.x + size_.x;
    const uint32_t wrapped = end > bins_.counts.x ? end - bins_.counts.x : 0;
    for (uint32_t k = lane_group.lane() / lanes_a_row; k < size_.y;
         k += LaneGroup::lanes / lanes_a_row) {
      const uint32_t row = first_.y + k;
      const uint32_t* starts_of =
          bins_.starts + (row < bins_.counts.y ? row : row - bins_.counts.y) * bins_.counts.x;
      const uint32_t from = starts_of[first_.x];
      const uint32_t plain = starts_of[end - wrapped] - from;
      const uint32_t all = plain + starts_of[wrapped] - starts_of[0];
      for (uint32_t i = lane_group.lane() % lanes_a_row; i < all; i += lanes_a_row) {
        const uint32_t other = i < plain ? from + i : starts_of[0] + i - plain;
        const Candidate each{other, between(own_, view_.spots[other])};
        const vec2 way = glm::abs(view_.torus.vector(each.offset));
        if (other != cell_ && way.x < 1.001F * reach_ && way.y < 1.001F * reach_) visit(each);
      }
    }
  }

  CORPUSCLE_HD Candidate search(bool starts, Offset before) const {
    const auto better = [&](const Candidate& a, const Candidate& b) {
      if (a.cell == nobody || b.cell == nobody ||
          (a.offset.x == b.offset.x && a.offset.y == b.offset.y))
        return a.cell < b.cell;
      if (!starts) return view_.torus.is_in_circle(before, b.offset, a.offset);
      const int order = view_.torus.compare_lengths(a.offset, b.offset);
      return order != 0 ? order < 0 : a.cell < b.cell;
    };
    Candidate best{nobody, {0, 0}};
    const auto consider = [&](const Candidate& each) {
      if ((starts || cross(before, each.offset) > 0) && better(each, best)) best = each;
    };
    if (near_count_ > most_near) {
      for_each_in_reach(consider);
    } else {
      for (uint32_t k = 0; k < near_count_; ++k) consider(near_[k]);
    }
    // The best has the circle whose centre lies least far to the left of the arm before.
    const vec2 way = view_.torus.vector(best.offset);
    const vec2 arm = view_.torus.vector(before);
    const float estimate = inner(way, way - arm) * (starts ? 1 : reciprocal(cross(arm, way)));
    return LaneGroup().best(best, best.cell == nobody ? HUGE_VALF : estimate, better);
  }

  const RingView& view_;
  const Bins& bins_;
  TessellationFault& fault_;
  uint32_t cell_;
  Spot own_;
  float reach_ = 0;
  glm::uvec2 first_{0};
  glm::uvec2 size_{0};
  NearPoints& near_;
  uint32_t near_count_ = 0;
};

/// Gives cells their rings. Each cell has a home for a short ring, and longer ones lie after all
/// the homes. A ring starts at its lowest rank, so that sums do not depend on the order of storage.
struct RingMaker {
  static constexpr uint32_t home = 8;

  Bins bins;
  const uint32_t* ranks;
  uint32_t* used;  ///< How many entries of the array of neighbours are taken.
  uint32_t capacity;
  TessellationFault* fault;

  /// All of a lane group call this. Before the cell's old ring is replaced, they call `compare`
  /// with the new one's neighbours and their count. It gives false if it has latched a fault.
  template <class LaneGroup, class Compare>
  CORPUSCLE_HD bool make(const RingView& view, uint32_t cell, Compare compare) const {
    constexpr uint32_t most_kept = 16;
    constexpr uint32_t nobody = DelaunayBuilder<LaneGroup>::nobody;
    const LaneGroup lane_group;
    if (lane_group.share(peek(fault->is_taken)) != 0) return false;
    typename DelaunayBuilder<LaneGroup>::NearPoints near;
    DelaunayBuilder<LaneGroup> builder(view, bins, *fault, cell, near);
    uint32_t kept[most_kept];
    uint32_t count = 0;
    uint32_t lowest = nobody;
    uint32_t lowest_rank = nobody;
    uint32_t lowest_place = 0;
    for (uint32_t at = nobody;; ++count) {
      at = builder.after(at);
      if (at == nobody) return false;
      if (count > 0 && at == kept[0]) break;
      if (count < most_kept) kept[count] = at;
      const uint32_t rank = ranks[at];
      if (lowest_rank < rank) continue;
      lowest = at;
      lowest_rank = rank;
      lowest_place = count;
    }

    const Ring old = view.rings[cell];
    Ring ring{count <= home ? cell * home : old.first, count};
    if (count > most_kept || (count > home && count > old.count)) {
      ring.first = lane_group.share(lane_group.lane() == 0 ? add_atomically(*used, count) : 0);
      // A tessellation fits. Only the rings around duplicates could be longer.
      if (ring.first + count > capacity) {
        fault->latch(TessellationFault::crowded, cell);
        return false;
      }
    }
    uint32_t* neighbours = view.neighbours + ring.first;
    for (uint32_t k = 0, at = lowest; count > most_kept && k < count; ++k, at = builder.after(at)) {
      if (lane_group.lane() == 0) neighbours[k] = at;
    }
    lane_group.meet();
    compare(count > most_kept ? neighbours : kept, count);
    lane_group.meet();
    for (uint32_t k = lane_group.lane(); count <= most_kept && k < count; k += LaneGroup::lanes) {
      neighbours[k] = kept[(lowest_place + k) % count];
    }
    if (lane_group.lane() == 0) view.rings[cell] = ring;
    lane_group.meet();
    return true;
  }
};

}  // namespace corpuscle::tissue
