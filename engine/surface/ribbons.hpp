// Turns the backbones of chains into the extrusions of ribbons and tubes.
#pragma once

#include <span>

#include "surface/extruder.hpp"

namespace corpuscle::surface {

/// A residue to draw, by the indices of its atoms.
struct RibbonResidue {
  static constexpr uint32_t absent = UINT32_MAX;

  uint32_t trace;
  uint32_t carbon;  ///< This and the next are of its carbonyl group, or absent.
  uint32_t oxygen;
  uint32_t base;      ///< where a rung ends, or absent
  uint32_t colour;    ///< its place among the colours
  float longest_gap;  ///< from the residue before it, beyond which the ribbon breaks
  float thickening;
  uint32_t rings = absent;  ///< its place among the bases
};

/// The ring atoms of a nucleotide's base. A pyrimidine lacks the last three.
struct BaseRings {
  uint32_t n1, c2, n3, c4, c5, c6, n7, c8, n9;
};

/// Arrays are in the back end's memory.
struct Ribbons {
  const RibbonResidue* residues;
  size_t count;
  const vec3* positions;
  /// By atom, 0 for a coil, 1 for a helix and 2 for a strand. With null, all is coil.
  const float* structures;
  const Rgba* colours;
  float radius;  ///< of a coil
  float width;   ///< of a helix or a strand
  const BaseRings* bases = nullptr;
  bool has_slabs = false;  ///< in place of the bases' rings
};

class RibbonBuilder {
 public:
  virtual ~RibbonBuilder() = default;
  /// The result is in the back end's memory, and lasts until the next call.
  virtual std::span<const Extrusion> build(const Ribbons& ribbons) = 0;
};

}  // namespace corpuscle::surface
