// A convex polyhedron about the origin that planes cut down, after Powell and Abel (2015).
//
// Each corner has three edges. The half-edge 4c + k leaves corner c, and its twin is the one that
// comes back. So the faces are the cycles of next(), and rounding can never tear the surface.
#pragma once

#include <cstdint>

#include "compute/fast_math.hpp"

namespace corpuscle::neighbours {

/// With labels, it knows which cut made each face.
template <bool HasLabels>
class Polyhedron {
 public:
  static constexpr int label_bits = 10;
  static constexpr uint32_t cube_label = (1 << label_bits) - 1;  ///< Any other is lower.

  /// Room for so many corners. Each has four twins, of which the last is scratch.
  template <int Capacity>
  struct Room {
    vec3 corners[Capacity];
    uint16_t twins[4 * Capacity];
    uint32_t labels[HasLabels ? Capacity : 1];  ///< of the faces of each corner's three half-edges
  };

  template <int Capacity>
  CORPUSCLE_HD explicit Polyhedron(Room<Capacity>& room)
      : corners_(room.corners), twins_(room.twins), labels_(room.labels), capacity_(Capacity) {}

  CORPUSCLE_HD void start_as_cube(float half_side) {
    for (int c = 0; c < 8; ++c) {
      corners_[c] = half_side * (2.0F * vec3(c & 1, c >> 1 & 1, c >> 2) - 1.0F);
      twins_[4 * c + 3] = kept;
      if constexpr (HasLabels) labels_[c] = UINT32_MAX;
      // Every other corner is a mirror image, whose edges turn the other way.
      const bool is_mirrored = (0x96 >> c & 1) != 0;
      for (int axis = 0; axis < 3; ++axis) {
        const int turned = (3 - axis) % 3;
        twins_[4 * c + (is_mirrored ? turned : axis)] =
            4 * (c ^ 1 << axis) + (is_mirrored ? axis : turned);
      }
    }
    count_ = 8;
    has_overflowed_ = false;
  }

  /// Whether it ran out of corners, after which it is empty.
  CORPUSCLE_HD bool has_overflowed() const { return has_overflowed_; }
  CORPUSCLE_HD int size() const { return count_; }
  CORPUSCLE_HD vec3 corner(int c) const { return corners_[c]; }
  CORPUSCLE_HD void clear() { count_ = 0; }
  CORPUSCLE_HD float squared_radius() const {
    float most = 0;
    for (int c = 0; c < count_; ++c) most = glm::max(most, glm::dot(corner(c), corner(c)));
    return most;
  }

  /// Keeps what has `normal` · x <= `level`, and the corners that pass that by under `slack`. Gives
  /// whether it cut any off.
  CORPUSCLE_HD bool cut(vec3 normal, float level, float slack, uint32_t label = 0) {
    int lost = none;  // a list in falling order, through the scratch entries
    for (int c = 0; c < count_; ++c) {
      if (!(glm::dot(normal, corners_[c]) - level > slack)) continue;
      twins_[4 * c + 3] = lost;
      lost = c;
    }
    if (lost == none) return false;
    const int first_new = count_;
    for (int c = lost; c != none; c = twins_[4 * c + 3]) {
      const vec3 outer = corners_[c];
      const float beyond = glm::max(glm::dot(normal, outer) - level, 1e-37F);
      for (int k = 0; k < 3; ++k) {
        const int back = twins_[4 * c + k];
        if (twins_[back | 3] != kept) continue;
        const vec3 inner = corners_[back / 4];
        if (count_ == capacity_) {
          count_ = 0;
          return has_overflowed_ = true;
        }
        const float room = glm::max(level - glm::dot(normal, inner), 0.0F);
        corners_[count_] = inner + room / (room + beyond) * (outer - inner);
        twins_[4 * count_ + 3] = kept;
        if constexpr (HasLabels)
          labels_[count_] =
              label_of(4 * c + k) | label_of(back) << label_bits | label << 2 * label_bits;
        link(back, 4 * count_++);
      }
    }
    for (int c = first_new; c < count_; ++c) {
      int edge = 4 * c;
      do edge = next(edge);
      while (edge < 4 * first_new);
      link(edge, 4 * c + 2);
    }
    while (lost != none) {
      const int hole = lost;
      lost = twins_[4 * hole + 3];
      if (hole == --count_) continue;
      corners_[hole] = corners_[count_];
      if constexpr (HasLabels) labels_[hole] = labels_[count_];
      twins_[4 * hole + 3] = kept;
      for (int k = 0; k < 3; ++k) link(4 * hole + k, twins_[4 * count_ + k]);
    }
    return true;
  }

  /// Calls `visit` with a half-edge of each face. The cell cannot be cut after this.
  template <class Visit>
  CORPUSCLE_HD void for_each_face(Visit visit) {
    for (int c = 0; c < count_; ++c) twins_[4 * c + 3] = 0;
    for (int c = 0; c < count_; ++c) {
      for (int k = 0; k < 3; ++k) {
        if ((twins_[4 * c + 3] >> k & 1) != 0) continue;
        int edge = 4 * c + k;
        do {
          twins_[edge | 3] |= 1 << (edge & 3);
          edge = next(edge);
        } while (edge != 4 * c + k);
        visit(edge);
      }
    }
  }

  /// Calls `visit(from, to, edge)` for each half-edge of a face, anticlockwise as seen from
  /// outside.
  template <class Visit>
  CORPUSCLE_HD void for_each_half_edge(int face, Visit visit) const {
    int edge = face;
    vec3 from = corner(face / 4);
    do {
      const int after = next(edge);
      const vec3 to = corner(after / 4);
      visit(from, to, edge);
      from = to;
      edge = after;
    } while (edge != face);
  }
  /// The same with `visit(from, to)`.
  template <class Visit>
  CORPUSCLE_HD void for_each_edge(int face, Visit visit) const {
    for_each_half_edge(face, [&](vec3 from, vec3 to, int) { visit(from, to); });
  }

  CORPUSCLE_HD int twin(int edge) const { return twins_[edge]; }
  /// The label of a half-edge's face.
  CORPUSCLE_HD uint32_t label_of(int edge) const {
    return labels_[edge / 4] >> label_bits * (edge & 3) & cube_label;
  }

 private:
  static constexpr int none = UINT16_MAX;
  static constexpr int kept = UINT16_MAX - 1;  ///< the scratch of a corner that is not cut off

  CORPUSCLE_HD int next(int edge) const {
    const int back = twins_[edge];
    return (back & 3) == 2 ? back - 2 : back + 1;
  }
  CORPUSCLE_HD void link(int edge, int twin) {
    twins_[edge] = twin;
    twins_[twin] = edge;
  }

  vec3* corners_;
  uint16_t* twins_;
  uint32_t* labels_;
  int capacity_;
  int count_ = 0;
  bool has_overflowed_ = false;
};

using ConvexCell = Polyhedron<false>;

}  // namespace corpuscle::neighbours
