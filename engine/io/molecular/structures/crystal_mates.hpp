#pragma once

#include <string>
#include <vector>

#include "data/frame.hpp"
#include "io/molecular/structures/space_groups.hpp"

namespace corpuscle::io {

/// The copies of a crystal's asymmetric unit by its space group. Each copy's segname is its
/// symmetry code, such as 2_655: the operator counted from 1, and 5 plus its shift along a, b and
/// c.
class CrystalMates {
 public:
  /// "cell" fills the unit cell, and "mates" adds the copies that touch the deposited atoms.
  static constexpr std::string_view kinds = "cell mates";
  static constexpr float contact_distance = 5;

  /// Throws, naming `path`, if the frame has no cell or a space group that is not known.
  CrystalMates(const Frame& first, std::string_view kind, const std::string& path);

  /// Builds the copies for a frame that has the atoms of the first.
  Frame build(const Frame& frame) const;

 private:
  void add(size_t number, SymmetryOperator each, dvec3 shift);
  void name_atoms(const Topology& unit);

  std::string path_;
  Cell cell_;
  bool fills_cell_;
  std::vector<SymmetryOperator> copies_;
  std::vector<std::string> codes_;
  std::vector<uint32_t> rows_;
  std::shared_ptr<const Topology> topology_;
};

}  // namespace corpuscle::io
