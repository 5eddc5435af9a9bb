#include "pipeline/sources/frame_range.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace corpuscle::pipeline {
namespace {

class RangedSource final : public Source {
 public:
  RangedSource(std::shared_ptr<Source> whole, FrameRange range)
      : whole_(std::move(whole)), range_(range) {
    units_ = whole_->units();
    first_ = whole_->frame(range.first, {});
  }

  size_t frame_count() const override { return range_.size_among(whole_->frame_count()); }
  bool is_counting() const override {
    return whole_->is_counting() && frame_count() < range_.size_among(INT64_MAX);
  }
  size_t count_frames(size_t wanted, const Progress& progress) override {
    const size_t last = std::clamp<size_t>(wanted, 1, range_.size_among(INT64_MAX)) - 1;
    return range_.size_among(whole_->count_frames(range_.at(last) + 1, progress));
  }
  FramePointer frame(size_t index, const Cursor& cursor) override {
    return whole_->frame(range_.at(index),
                         {cursor.stride * range_.step, cursor.waits, cursor.identity});
  }

 private:
  std::shared_ptr<Source> whole_;
  FrameRange range_;
};

}  // namespace

std::optional<FrameRange> FrameRange::parse(std::string_view words) {
  std::vector<std::string> parts = split(words, ':');
  if (parts.size() < 2 || parts.size() > 3 || !std::ranges::all_of(parts, [](const auto& part) {
        return part.empty() || parse_integer(part);
      }))
    return std::nullopt;
  parts.resize(3);
  const FrameRange range{parse_integer(parts[0]).value_or(0),
                         parse_integer(parts[1]).value_or(INT64_MAX),
                         std::min<int64_t>(parse_integer(parts[2]).value_or(1), INT32_MAX)};
  return range.step < 1 ? std::nullopt : std::optional(range);
}

FrameRange FrameRange::from_start(size_t count) const {
  const auto place = [&](int64_t at) {
    return at < 0 ? std::max<int64_t>(at + static_cast<int64_t>(count), 0) : at;
  };
  return {place(first), place(end), step};
}

size_t FrameRange::size_among(size_t count) const {
  const int64_t length = std::min(end, static_cast<int64_t>(count)) - first;
  return length > 0 ? (length - 1) / step + 1 : 0;
}

std::vector<size_t> FrameRange::frames_among(size_t count) const {
  const FrameRange kept = from_start(count);
  std::vector<size_t> frames(kept.size_among(count));
  for (size_t i = 0; i < frames.size(); ++i) frames[i] = kept.at(i);
  return frames;
}

std::shared_ptr<Source> within_range(std::shared_ptr<Source> source, const std::string& range,
                                     const Progress& progress) {
  if (trim(range).empty()) return source;
  const std::optional<FrameRange> parsed = FrameRange::parse(range);
  if (!parsed)
    fail("{} is not a range of frames. Write A:B or A:B:STEP, such as 0:100:10.", excerpt(range));
  const size_t count = source->count_frames(
      parsed->counts_from_end() ? SIZE_MAX : static_cast<size_t>(parsed->first) + 1, progress);
  const FrameRange kept = parsed->from_start(count);
  if (kept.size_among(count) == 0)
    fail("The range {} selects none of the input's {} frames, which are counted from 0.", range,
         source->count_frames(SIZE_MAX, progress));
  return std::make_shared<RangedSource>(std::move(source), kept);
}

}  // namespace corpuscle::pipeline
