// The thinner sticks beside double, triple and aromatic bonds.
#pragma once

#include "data/frame.hpp"
#include "data/geometry.hpp"

namespace corpuscle::molecule {

class MultipleBonds {
 public:
  MultipleBonds() = default;
  /// Of those that the file states among the chosen atoms.
  MultipleBonds(const Topology& topology, std::span<const uint32_t> chosen);

  bool empty() const { return bonds_.empty(); }
  /// `colours` are those of the chosen atoms. Each stick lies `offset` from its bond, within its
  /// ring if it has one. That of an aromatic bond is broken.
  Marks marks(const Frame& frame, std::span<const Rgba> colours, float radius, float offset) const;

 private:
  struct Stated {
    Bond atoms;
    Bond places;      ///< among the chosen
    uint32_t beside;  ///< an atom that gives its plane and its side
    BondOrder order;
  };

  std::vector<Stated> bonds_;
};

}  // namespace corpuscle::molecule
