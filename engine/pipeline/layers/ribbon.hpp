#pragma once

#include <optional>
#include <span>
#include <vector>

#include "molecule/measures/secondary_structure.hpp"
#include "surface/extruder.hpp"

namespace corpuscle::pipeline {

struct RibbonNode {
  vec3 place;
  std::optional<vec3> carbonyl;  ///< from its C to its O
  molecule::Structure structure;
  Rgba colour;
};

struct RibbonStyle {
  float radius;  ///< of a coil
  float width;   ///< of a helix or a strand
};

/// Adds the extrusions of an unbroken stretch of a chain, of two nodes or more.
void extrude_ribbon(std::vector<RibbonNode> nodes, RibbonStyle style,
                    std::vector<surface::Extrusion>& extrusions);

}  // namespace corpuscle::pipeline
