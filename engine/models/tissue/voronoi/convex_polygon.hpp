#pragma once

#include "compute/fast_math.hpp"

namespace corpuscle::tissue {

/// A convex polygon about the origin that lines cut down, as planes do a neighbours::Polyhedron.
class ConvexPolygon {
 public:
  /// Each starts the side of its label, which runs anticlockwise.
  struct Corner {
    vec2 point;
    uint32_t label;
  };
  static constexpr uint32_t cube_label = 1020;  ///< and the next three, for the first square

  template <int Capacity>
  struct Room {
    Corner corners[2][Capacity];
  };

  template <int Capacity>
  CORPUSCLE_HD explicit ConvexPolygon(Room<Capacity>& room)
      : corners_(room.corners[0]), spare_(room.corners[1]), capacity_(Capacity) {}

  CORPUSCLE_HD static vec2 square_normal(uint32_t label) {
    const float sign = label - cube_label < 2 ? 1 : -1;
    return label % 2 == 0 ? vec2(sign, 0) : vec2(0, sign);
  }
  CORPUSCLE_HD void start_as_cube(float half_side) {
    for (count_ = 0; count_ < 4; ++count_) {
      const vec2 out = square_normal(cube_label + count_);
      corners_[count_] = {half_side * (out + vec2(out.y, -out.x)), cube_label + count_};
    }
  }

  /// Whether it ran out of corners, after which it is empty.
  CORPUSCLE_HD bool has_overflowed() const { return count_ == 0; }
  CORPUSCLE_HD int size() const { return count_; }
  /// `k` may be from -1 to size(), and wraps around.
  CORPUSCLE_HD Corner corner(int k) const {
    return corners_[k < 0 ? count_ - 1 : k < count_ ? k : 0];
  }
  CORPUSCLE_HD float squared_radius() const {
    float most = 0;
    for (int k = 0; k < count_; ++k)
      most = glm::max(most, glm::dot(corners_[k].point, corners_[k].point));
    return most;
  }

  CORPUSCLE_HD bool cut(vec2 normal, float level, float slack, uint32_t label) {
    const auto beyond = [&](const Corner& each) { return glm::dot(normal, each.point) - level; };
    bool cuts = false;
    for (int k = 0; k < count_; ++k) cuts = cuts || beyond(corners_[k]) > slack;
    if (!cuts) return false;
    int kept = 0;
    for (int k = 0; k < count_; ++k) {
      if (kept + 2 > capacity_) {
        count_ = 0;
        return true;
      }
      const Corner from = corners_[k];
      const Corner to = corner(k + 1);
      const bool is_kept = !(beyond(from) > slack);
      if (is_kept) spare_[kept++] = from;
      if (is_kept != (beyond(to) > slack)) continue;
      const Corner& inner = is_kept ? from : to;
      const Corner& outer = is_kept ? to : from;
      const float room = glm::max(-beyond(inner), 0.0F);
      spare_[kept++] = {inner.point + room / (room + beyond(outer)) * (outer.point - inner.point),
                        is_kept ? label : from.label};
    }
    Corner* const free = corners_;
    corners_ = spare_;
    spare_ = free;
    count_ = kept;
    return true;
  }

 private:
  Corner* corners_;
  Corner* spare_;
  int capacity_;
  int count_ = 0;
};

}  // namespace corpuscle::tissue
