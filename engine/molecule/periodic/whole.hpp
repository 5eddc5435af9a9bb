#pragma once

#include <mutex>
#include <span>
#include <string>

#include "compute/backend.hpp"
#include "molecule/periodic/molecule_unwrapper.hpp"

namespace corpuscle::molecule {

/// Undoes what a periodic cell does to molecules, within a frame and from one to the next. Any
/// thread may call any function.
class WholeMolecules {
 public:
  struct Options {
    bool joins = false;
    bool wraps = false;
    std::string centre;  ///< a selection, or empty
    /// Whether the other molecules take their images nearest to that, and not those in the cell.
    bool is_compact = false;
  };

  /// Molecules and the selection are those of `first`, until a frame has another topology.
  WholeMolecules(Backend& backend, Options options, const Frame& first);

  void apply(Frame& frame) const;
  /// The middle one of an odd number of frames, with each position the mean of all.
  Frame smoothed(std::span<const FramePointer> frames) const;

 private:
  struct Plan {
    explicit Plan(Device& device) : nodes(device), chosen(device), is_held(device) {}

    std::shared_ptr<const Topology> topology;
    Buffer<ForestNode> nodes;
    Buffer<uint32_t> chosen;
    Buffer<uint8_t> is_held;
    size_t held_molecules = 0;
  };

  PeriodicAtoms prepare(const Frame& frame) const;
  void centre(const PeriodicAtoms& atoms, const Frame& frame, vec3 middle, vec3* whole) const;

  Device& device_;
  Options options_;
  std::unique_ptr<MoleculeUnwrapper> unwrapper_;
  mutable std::mutex mutex_;
  mutable Plan plan_{device_};
};

}  // namespace corpuscle::molecule
