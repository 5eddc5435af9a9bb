#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <vector>

#include "base/error.hpp"
#include "data/frame.hpp"
#include "io/stream/line_reader.hpp"

namespace corpuscle::io {

/// The frames of one file. They are found only as far as asked for, so the first is shown at once
/// however long the file is. Any thread may call any function.
class Trajectory {
 public:
  Trajectory(InputPointer file, Warn warn) : file_(std::move(file)), warn_(std::move(warn)) {}
  Trajectory(const Trajectory&) = delete;
  Trajectory& operator=(const Trajectory&) = delete;
  virtual ~Trajectory() = default;

  const std::string& name() const { return file_->name(); }
  /// Looks on until `wanted` frames are known or the file ends, and gives the number known. Damage
  /// after whole frames ends the file with a warning. A file without a whole frame is an error.
  size_t find_frames(size_t wanted);
  /// A frame that has been found. It has a topology if the format names its atoms.
  Frame read(size_t index) const;

  /// Says that the file is still being written, so that a torn last frame is no cause for warning.
  void follow() { is_followed_ = true; }
  /// Lets find_frames() go on into what has been written since. Gives whether anything has.
  bool look_again();

 protected:
  /// Checks that the frame after the latest is whole, and gives its place, or nothing at the end of
  /// the file. Throws CutShort if the file ends within it. One thread calls this at a time,
  /// and may call it again when the file has grown.
  virtual std::optional<Place> find_next() = 0;
  virtual Frame decode(Place place, size_t index) const = 0;

  const InputFile& file() const { return *file_; }
  bool is_followed() const { return is_followed_; }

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
std::unique_ptr<Trajectory> single_frame(InputPointer file, Warn warn, Frame frame);

}  // namespace corpuscle::io
