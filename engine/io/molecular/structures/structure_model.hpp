// What readers of structures share.
#pragma once

#include <mutex>
#include <optional>

#include "io/trajectory.hpp"
#include "molecule/chemistry/atom_table.hpp"

namespace corpuscle::io {

/// A frame without its topology, and what its file says of its atoms.
struct StructureModel {
  Frame frame;
  molecule::AtomTable atoms;
  bool bonds_by_distance = true;  ///< False if the file lists all its bonds.

  /// Also sets the count of atoms. Positions far from zero are measured from the first atom.
  void set_positions(std::span<const dvec3> positions);
  /// For particles that have only types: finds elements from masses where those look like
  /// daltons, and otherwise radii from the room that each has, unless they are given.
  /// `length_unit` is the file's, in ångströms.
  void identify_particles(double length_unit = 1);
  /// `flags` has three image flags for each particle, or is empty.
  void set_image_flags(std::span<const double> flags);
  /// The frame with a topology of its own, which keeps the frame's columns but for `velo` and
  /// `forces`.
  Frame named() &&;
};

/// Lets the frames whose atoms are those of the first share its topology, and puts atoms that have
/// ids in the order of the first. Any thread may call it.
class AtomNamer {
 public:
  Frame named(StructureModel model) const;

 private:
  mutable std::once_flag has_first_;
  mutable StructureModel first_;
};

/// A text file of small models, which are found by reading them.
class ModelTrajectory final : public TextTrajectory {
 public:
  /// Gives nothing at the end of the file.
  using Read = std::optional<StructureModel> (*)(LineReader&);

  ModelTrajectory(const Opening& opening, Read reader) : TextTrajectory(opening), read_(reader) {}

 private:
  bool skip_frame(LineReader& lines) override { return read_(lines).has_value(); }
  Frame decode(Place place, size_t index) const override;

  Read read_;
  AtomNamer namer_;
};

/// A bond's order, from its name in molfiles, MOL2 or mmCIF. Any other kind of bond counts as
/// single.
BondOrder bond_order_named(std::string_view word);
/// The places of ids in their rising order. Throws if one comes twice.
std::vector<uint32_t> order_of_ids(const std::vector<int64_t>& ids, const std::string& path);
/// Some rows of a model, in that order, without its bonds.
StructureModel rows_of(const StructureModel& model, std::span<const uint32_t> rows);

}  // namespace corpuscle::io
