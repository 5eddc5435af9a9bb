#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include "base/error.hpp"
#include "data/frame.hpp"
#include "io/stream/line_reader.hpp"

namespace corpuscle::io {

/// A file to open, with what a few formats need to know beyond it.
struct Opening {
  InputPointer file;
  Warn warn = ignore_warning;
  std::shared_ptr<const Topology> topology;  ///< The topology of earlier files, if any.
  std::string assembly;                      ///< Empty for the atoms as they are deposited.

  std::string lammps_units() const { return topology ? topology->lammps_units : ""; }
};

/// Gives uninitialised memory for so many positions.
using PositionAllocator = std::function<std::shared_ptr<vec3>(size_t)>;
std::shared_ptr<vec3> allocate_positions(size_t count);

/// The frames of one file. They are found only as far as asked for, so the first is shown at once
/// however long the file is. Any thread may call any function.
class Trajectory {
 public:
  explicit Trajectory(const Opening& opening) : file_(opening.file), warn_(opening.warn) {}
  virtual ~Trajectory() = default;

  const std::string& name() const { return file_->name(); }
  /// Looks on until `wanted` frames are known or the file ends, and gives the number known. Damage
  /// after whole frames ends the file with a warning. A file without a whole frame is an error.
  size_t find_frames(size_t wanted);
  /// A frame that has been found. It has a topology if the format names its atoms. The formats of
  /// long trajectories decode their positions straight into memory from `allocate`.
  Frame read(size_t index, const PositionAllocator& allocate = allocate_positions) const;

  /// Says that the file is still being written, so that a torn last frame is no cause for warning.
  void follow() { is_followed_ = true; }
  /// Lets find_frames() go on into what has been written since. Gives whether anything has.
  bool look_again();

 protected:
  /// Checks that the frame after the latest is whole, and gives its place, or nothing at the end of
  /// the file. Throws CutShort if the file ends within it. One thread calls this at a time,
  /// and may call it again when the file has grown. A format that states its number of frames sets
  /// `stated_frames_` instead.
  virtual std::optional<Place> find_next() {
    return places_.size() < stated_frames_ ? std::optional(Place{}) : std::nullopt;
  }
  virtual Frame decode(Place place, size_t index) const = 0;
  virtual Frame decode_into(Place place, size_t index,
                            const PositionAllocator& /*allocate*/) const {
    return decode(place, index);
  }

  const InputFile& file() const { return *file_; }
  bool is_followed() const { return is_followed_; }

  size_t stated_frames_ = 1;

 private:
  void find_one_more();

  InputPointer file_;
  Warn warn_;
  std::mutex finding_;
  bool ended_ = false;
  bool is_damaged_ = false;
  bool is_followed_ = false;
  mutable std::mutex places_mutex_;
  std::vector<Place> places_;
};

class TextTrajectory : public Trajectory {
 public:
  using Trajectory::Trajectory;

 protected:
  /// Passes over a frame, or gives false if none is left. Throws CutShort if it is not whole.
  virtual bool skip_frame(LineReader& lines) = 0;

 private:
  std::optional<Place> find_next() final;

  LineReader finder_{file()};
  Place next_ = finder_.place();
};

/// For a file that holds one frame, which has been read.
std::unique_ptr<Trajectory> single_frame(const Opening& opening, Frame frame);

}  // namespace corpuscle::io
