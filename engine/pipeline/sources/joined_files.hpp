#pragma once

#include <mutex>

#include "base/parameter.hpp"
#include "io/formats.hpp"
#include "io/molecular/structures/crystal.hpp"

namespace corpuscle::pipeline {

/// A topology or a structure with its trajectories, as one run of frames; or a map. Any thread may
/// call any function.
class JoinedFiles {
 public:
  /// The settings are those of a source of files.
  JoinedFiles(const Settings& settings, const Warn& warn, const Progress& progress);

  bool has_frames() const { return !parts_.empty(); }
  /// The topology or the map.
  const Frame& without_frames() const { return named_; }
  /// Whether its particles are known by numbered types alone, and so are in no set units.
  bool has_only_types() const;

  /// Scans the files as far as that frame.
  bool has_frame(size_t index) const { return locate(index).has_value(); }
  Frame read(size_t index, const io::PositionAllocator& allocate = io::allocate_positions) const;
  /// Gives whether the last file has grown.
  bool look_again() const { return parts_.back().frames->look_again(); }

 private:
  struct Part {
    std::unique_ptr<io::Trajectory> frames;
    /// Whether a frame whose particles are not those of the topology may bring its own.
    bool may_differ;
  };

  void add(const io::Format& format, const io::Opening& opening, bool follows);
  /// Gives a frame that has some of the named atoms their names and bonds. False if it has others.
  bool name_subset(Frame& frame) const;
  Frame read_stored(size_t index,
                    const io::PositionAllocator& allocate = io::allocate_positions) const;
  void check_count(const io::Trajectory& part, const Frame& frame, size_t index) const;
  std::optional<std::pair<const Part*, size_t>> locate(size_t index) const;

  Frame named_;  ///< The atoms as the first file names them, without positions.
  std::string first_name_;
  const io::Format* first_format_ = nullptr;
  bool frames_name_their_atoms_ = false;
  bool has_trajectory_ = false;
  bool keeps_digits_;
  std::vector<Part> parts_;
  std::optional<io::CrystalMates> mates_;
  mutable std::mutex subset_mutex_;
  mutable Frame subset_;  ///< the ids and the topology of the latest subset
  mutable std::mutex mutex_;
  mutable std::vector<size_t> starts_{0};  ///< of the parts, as far as they have been counted
};

}  // namespace corpuscle::pipeline
