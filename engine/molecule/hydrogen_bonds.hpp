#pragma once

#include "core/frame.hpp"

namespace corpuscle {

struct HydrogenBond {
  uint32_t donor;
  uint32_t hydrogen;  ///< the donor itself, in a structure without hydrogens
  uint32_t acceptor;
};

/// Finds them among the nitrogens and oxygens of a selection, within the cell as it is drawn.
class HydrogenBondFinder {
 public:
  HydrogenBondFinder(const Topology& topology, std::span<const uint32_t> chosen);

  /// If not, donors go by their names, and the angle does not count.
  bool has_hydrogens() const { return has_hydrogens_; }
  /// `degrees` is the least angle from the donor through its hydrogen to the acceptor.
  std::vector<HydrogenBond> find(const Frame& frame, float distance, float degrees) const;

 private:
  std::vector<Bond> donors_;  ///< each with one of its hydrogens
  std::vector<uint32_t> acceptors_;
  std::vector<bool> is_donor_;
  std::vector<bool> is_acceptor_;
  bool has_hydrogens_ = false;
};

}  // namespace corpuscle
