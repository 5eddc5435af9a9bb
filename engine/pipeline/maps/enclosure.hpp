// How far a place lies within a macromolecule, which tells a cavity from a dent in its surface.
#pragma once

#include "data/frame.hpp"
#include "neighbours/point_tree.hpp"

namespace corpuscle::pipeline {

/// The heavy atoms that are neither water nor ions.
std::vector<neighbours::SearchPoint> solute_of(const Frame& frame, std::span<const uint32_t> atoms);
/// Whether `atoms` has more water atoms than `solute`, the number of solute atoms.
bool is_solvated(const Frame& frame, std::span<const uint32_t> atoms, size_t solute);

class Enclosure {
 public:
  /// A place counts as buried where at() is at least this.
  static constexpr float buried = 0.95F;

  /// Nothing unless the solute has 300 atoms of protein or nucleic acid, and so could have an
  /// inside.
  static std::optional<Enclosure> of(const Frame& frame,
                                     const std::vector<neighbours::SearchPoint>& solute);

  /// The share of 64 directions in which a line from a place passes within 2.4 Å of an atom that is
  /// at most 12 Å away.
  float at(dvec3 place) const;
  /// For each voxel, from 0 within the macromolecule or a deep pocket to 1 outside.
  std::vector<float> openness(const Lattice& lattice) const;

 private:
  Enclosure(const Frame& frame, const std::vector<neighbours::SearchPoint>& solute);

  dvec3 origin_;
  neighbours::PointTree tree_;
};

}  // namespace corpuscle::pipeline
