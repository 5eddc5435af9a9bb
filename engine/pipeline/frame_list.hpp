#pragma once

#include "compute/distributed/communicator.hpp"
#include "pipeline/sources/frame_range.hpp"

namespace corpuscle::pipeline {

class ImdSource;

/// The evenly spaced frames that some work takes in turn. Those of a stream are taken as they
/// arrive, and how many there are shows only when it ends.
class FrameList {
 public:
  FrameList(const std::vector<size_t>& frames);
  /// Waits for the first frame. Throws if there is none, or if the range counts from the end.
  FrameList(ImdSource& stream, FrameRange range, const Progress& progress);

  /// The number of frames. While frames are still arriving, it is an upper bound.
  size_t size() const { return size_; }
  size_t operator[](size_t place) const { return range_.at(place); }
  /// The step between frames, for Cursor::stride. It is 0 for a single frame.
  int64_t stride() const { return size_ > 1 ? range_.step : 0; }
  /// Null unless frames are arriving.
  ImdSource* stream() const { return stream_; }

  /// Gives whether there is a frame at that place, and waits for it. Earlier ones may be dropped.
  bool reach(size_t place, const Progress& progress) const;
  /// Waits for all frames, and keeps them, so that they can be read more than once.
  void await_all(const Progress& progress) const;
  /// Reports that the frames before that place are done, if it is known how many are left.
  void report(size_t place, Progress& progress) const;
  /// Distributes the frames over the ranks, and calls `work` with each one's place in this list.
  void deal(Communicator& ranks, Progress& progress, const std::function<void(size_t)>& work) const;

 private:
  FrameRange range_;
  // These two change once, when the stream is found to have ended.
  mutable size_t size_;
  mutable ImdSource* stream_ = nullptr;
};

}  // namespace corpuscle::pipeline
