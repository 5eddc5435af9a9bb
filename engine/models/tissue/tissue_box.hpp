// A periodic box whose images above and below slide along x (Lees and Edwards 1972).
#pragma once

#include "data/cell.hpp"
#include "data/rings.hpp"

namespace corpuscle::tissue {

/// A point in 2³² parts of each side of the box, like a Spot. In a plane its z is 0.
using Site = glm::uvec3;
using Parts = glm::vec<3, int64_t>;

struct TissueBox {
  dvec3 sides{0};     ///< That along z is 0 for a flat tissue.
  double shift = 0;   ///< How far along x the image above lies.
  double strain = 0;  ///< All that has been applied since the first run began.

  CORPUSCLE_HD bool is_flat() const { return sides.z == 0; }
  CORPUSCLE_HD int dimensions() const { return is_flat() ? 2 : 3; }
  /// Its area, or its volume.
  double size() const { return sides.x * sides.y * (is_flat() ? 1 : sides.z); }
  double spacing(size_t cells) const {
    const double each = size() / static_cast<double>(cells);
    return is_flat() ? std::sqrt(each) : std::cbrt(each);
  }
  CORPUSCLE_HD dvec3 length_of(Parts parts) const { return dvec3(parts) * sides * 0x1p-32; }
  /// `point` is measured from the corner, and may lie in any image.
  CORPUSCLE_HD Site site_of(dvec3 point) const {
    const Spot spot = to_spot({point.x - shift * floor(point.y / sides.y), point.y}, sides);
    return {spot.x, spot.y, is_flat() ? 0 : to_spot(dvec2(point.z), dvec2(sides.z)).x};
  }
  /// The shift, from minus to plus half of the width.
  double tilt() const { return std::remainder(shift, sides.x); }
  /// The box as a frame's cell. That of a flat tissue is `depth` deep.
  Cell cell(dvec3 corner, double depth) const {
    return {{sides.x, 0, 0, tilt(), sides.y, 0, 0, 0, is_flat() ? depth : sides.z},
            {true, true, !is_flat()},
            corner};
  }
};

class ShearedTorus {
 public:
  ShearedTorus() = default;
  explicit ShearedTorus(const TissueBox& box)
      : part_(box.sides * 0x1p-32),
        parts_(0x1p32 / box.sides.x, 0x1p32 / box.sides.y,
               box.is_flat() ? 0 : 0x1p32 / box.sides.z),
        shift_(to_spot(dvec2(box.shift), box.sides).x) {}

  CORPUSCLE_HD uint32_t shift() const { return shift_; }
  CORPUSCLE_HD vec3 to_parts(vec3 vector) const { return vector * parts_; }
  CORPUSCLE_HD vec3 vector(vec3 parts) const { return parts * part_; }

  /// The offset to the nearest periodic image, in the parts that a Site counts.
  CORPUSCLE_HD ivec3 offset(Site from, Site to) const {
    const ivec3 plain(to - from);
    return {static_cast<int32_t>(to.x - from.x + crossing(from.y, to.y, plain.y)), plain.y,
            plain.z};
  }
  CORPUSCLE_HD vec3 between(Site from, Site to) const { return vector(offset(from, to)); }
  CORPUSCLE_HD vec2 between(Spot from, Spot to) const {
    return between(Site(from.x, from.y, 0), Site(to.x, to.y, 0));
  }

  /// A point after a move of less than half of the box.
  CORPUSCLE_HD Site moved(Site site, vec3 by) const {
    const vec3 parts = to_parts(by);
    const ivec3 whole(rintf(parts.x), rintf(parts.y), rintf(parts.z));
    Site next = site + Site(whole);
    next.x -= crossing(site.y, next.y, whole.y);
    return next;
  }
  CORPUSCLE_HD Spot moved(Spot spot, vec2 by) const {
    const Site next = moved(Site(spot.x, spot.y, 0), vec3(by, 0));
    return {next.x, next.y};
  }

 private:
  /// The shift of the image in which a rise from one height to another ends.
  CORPUSCLE_HD uint32_t crossing(uint32_t from, uint32_t to, int32_t rise) const {
    return (rise < 0) == (to < from) ? 0 : rise < 0 ? 0 - shift_ : shift_;
  }

  vec3 part_{0};
  vec3 parts_{0};
  uint32_t shift_ = 0;
};

/// Moves points along x by a strain times their height.
struct AffineShear {
  double slope;  ///< in parts of the width for each part of the height

  AffineShear(const TissueBox& box, double strain) : slope(strain * box.sides.y / box.sides.x) {}

  CORPUSCLE_HD Spot operator()(Spot spot) const {
    return {spot.x + static_cast<uint32_t>(llrint(slope * spot.y)), spot.y};
  }
};

}  // namespace corpuscle::tissue
