// A nucleotide's base as a slab, or as filled rings, on a rod from the backbone.
#pragma once

#include "surface/ribbons.hpp"

namespace corpuscle::surface {

template <class Take>
struct BaseShapes {
  const Ribbons& ribbons;
  BaseRings base;
  Rgba colour;
  Sweep<Take>& sweep;

  CORPUSCLE_HD void extrude(vec3 backbone) const {
    constexpr float farthest = 12;  // beyond it, a periodic cell has split the nucleotide
    const bool is_purine = base.n9 != RibbonResidue::absent;
    const uint32_t atoms[] = {base.n1, base.c2, base.n3, base.c4, base.c5,
                              base.c6, base.n7, base.c8, base.n9};
    for (int k = 0; k < (is_purine ? 9 : 6); ++k) {
      if (!(glm::distance(at(atoms[k]), backbone) < farthest)) return;
    }
    const vec3 normal =
        Extrusion::unit(glm::cross(at(base.n3) - at(base.n1), at(base.c5) - at(base.n1)));
    const vec3 root = at(is_purine ? base.n9 : base.n1);
    straight(backbone, root, side_of(root - backbone), vec2(1.15F * ribbons.radius), 0);
    if (ribbons.has_slabs) {
      const vec3 from = at(is_purine ? base.c8 : base.c6);
      const vec3 to = at(is_purine ? base.n1 : base.n3);
      const vec3 side = Extrusion::unit(glm::cross(normal, to - from));
      const vec3 shift =
          is_purine ? 0.5F * glm::dot(at(base.n3) + at(base.c6) - from - to, side) * side : vec3(0);
      return straight(from + shift, to + shift, side, {1.45F, 1.3F * ribbons.radius}, 0.98F);
    }
    ring(atoms, 6, normal);
    const uint32_t five[] = {base.c4, base.c5, base.n7, base.c8, base.n9};
    if (is_purine) ring(five, 5, normal);
  }

 private:
  CORPUSCLE_HD vec3 at(uint32_t atom) const { return ribbons.positions[atom]; }

  CORPUSCLE_HD void straight(vec3 from, vec3 to, vec3 side, vec2 size, float squareness) const {
    sweep.end_with({{from, to - from, side, size, squareness},
                    {to, to - from, side, size, squareness},
                    colour});
  }

  /// A closed tube with rounded corners, about a thinner plate.
  CORPUSCLE_HD void ring(const uint32_t* atoms, int count, vec3 normal) const {
    const auto corner = [&](int k) {
      const vec3 tangent =
          0.25F * (at(atoms[(k + 1) % count]) - at(atoms[(k + count - 1) % count]));
      return Section{at(atoms[k % count]), tangent, normal, vec2(1.15F * ribbons.radius)};
    };
    vec3 middle(0);
    for (int k = 0; k < count; ++k) {
      sweep.take({corner(k), corner(k + 1), colour});
      middle += at(atoms[k]) / static_cast<float>(count);
    }
    const vec3 half = 0.5F * ribbons.radius * normal;
    straight(middle - half, middle + half, side_of(normal),
             vec2(0.94F * glm::distance(middle, at(atoms[0]))), 0);
  }
};

}  // namespace corpuscle::surface
