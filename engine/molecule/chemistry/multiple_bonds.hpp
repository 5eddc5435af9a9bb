// The thinner sticks beside double, triple and aromatic bonds.
#pragma once

#include "data/frame.hpp"
#include "data/geometry.hpp"

namespace corpuscle::molecule {

struct MultipleBond {
  Bond atoms;
  Bond places;      ///< The places of those atoms among the chosen.
  uint32_t beside;  ///< An atom that gives the bond its plane and its side.
  BondOrder order;
};

/// The multiple bonds that the file states among the chosen atoms.
std::vector<MultipleBond> multiple_bonds(const Topology& topology,
                                         std::span<const uint32_t> chosen);

struct ThinStick {
  Ball start;
  Ball end;
};

/// Places the thin sticks of each bond `offset` from it, within its ring if it has one. That of an
/// aromatic bond is broken in two.
struct ThinStickSearch {
  const MultipleBond* bonds;
  const vec3* positions;  ///< Of all atoms.
  const Rgba* colours;    ///< Of the chosen atoms.
  float radius;
  float offset;

  template <class Add>
  CORPUSCLE_HD void operator()(size_t i, Add add) const {
    constexpr float longest = 3;  // beyond it, a periodic cell has split the bond
    const MultipleBond bond = bonds[i];
    const vec3 start = positions[bond.atoms.first];
    const vec3 way = positions[bond.atoms.second] - start;
    if (glm::length(way) == 0 || glm::length(way) > longest) return;
    vec3 normal = glm::cross(way, positions[bond.beside] - start);
    if (glm::length(normal) < 0.05F) normal = glm::cross(way, vec3(0.48F, 0.6F, 0.64F));
    const vec3 side = offset * glm::normalize(glm::cross(normal, way));
    const auto ball = [&](vec3 shift, float along) {
      return Ball{start + along * way + shift, radius,
                  colours[along < 0.5F ? bond.places.first : bond.places.second],
                  along < 0.5F ? bond.atoms.first : bond.atoms.second};
    };
    if (bond.order == BondOrder::aromatic) {
      add(ThinStick{ball(side, 0.24F), ball(side, 0.38F)});
      add(ThinStick{ball(side, 0.62F), ball(side, 0.76F)});
    } else {
      add(ThinStick{ball(side, 0.22F), ball(side, 0.78F)});
    }
    if (bond.order == BondOrder::threefold) add(ThinStick{ball(-side, 0.22F), ball(-side, 0.78F)});
  }
};

}  // namespace corpuscle::molecule
