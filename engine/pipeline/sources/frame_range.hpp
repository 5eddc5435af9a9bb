#pragma once

#include <optional>

#include "pipeline/source.hpp"

namespace corpuscle::pipeline {

/// Frames A:B:STEP, without B. Negative ends count from the last frame.
struct FrameRange {
  int64_t first = 0;
  int64_t end = INT64_MAX;
  int64_t step = 1;

  /// Parses A:B or A:B:STEP, where each part may be left out. Empty if the text is not a range.
  static std::optional<FrameRange> parse(std::string_view words);

  bool counts_from_end() const { return first < 0 || end < 0; }
  /// Resolves negative ends for a source of `count` frames. size_among(), without_those_before()
  /// and at() need a range that has been resolved.
  FrameRange from_start(size_t count) const;
  size_t size_among(size_t count) const;
  FrameRange without_those_before(size_t index) const {
    return {static_cast<int64_t>(at(size_among(index))), end, step};
  }
  size_t at(size_t place) const { return first + place * step; }
  /// The frames that it selects from a source of `count` frames. It resolves negative ends itself.
  std::vector<size_t> frames_among(size_t count) const;
};

/// From each of these evenly spaced frames to the next, as Source::frame() takes it.
inline int64_t stride_of(std::span<const size_t> frames) {
  return static_cast<int64_t>(frames.size() > 1 ? frames[1] - frames[0] : 0);
}

/// The source itself if the range is blank. Throws if it is no range, or keeps no frame.
std::shared_ptr<Source> within_range(std::shared_ptr<Source> source, const std::string& range,
                                     const Progress& progress);

}  // namespace corpuscle::pipeline
