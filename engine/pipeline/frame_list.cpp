#include "pipeline/frame_list.hpp"

#include "pipeline/sources/imd/imd_source.hpp"

namespace corpuscle::pipeline {

FrameList::FrameList(const std::vector<size_t>& frames)
    : range_{.first = frames.empty() ? 0 : static_cast<int64_t>(frames[0]),
             .step = stride_of(frames)},
      size_(frames.size()) {}

FrameList::FrameList(ImdSource& stream, FrameRange range, const Progress& progress)
    : range_(range), size_(range.size_among(INT64_MAX)), stream_(&stream) {
  if (range.counts_from_end())
    fail(
        "A running job has no last frame to count back from. Count from its first, as in 100:200.");
  if (!reach(0, progress))
    fail("The requested range selects none of the job's {} frames.", stream.frame_count());
}

bool FrameList::reach(size_t place, const Progress& progress) const {
  if (stream_ != nullptr && place < size_) {
    stream_->forget_before(range_.at(place));
    const size_t count = stream_->count_frames(range_.at(place) + 1, progress);
    if (count <= range_.at(place)) {
      size_ = range_.size_among(count);
      stream_ = nullptr;
    }
  }
  return place < size_;
}

void FrameList::await_all(const Progress& progress) const {
  if (stream_ == nullptr) return;
  size_ = range_.size_among(stream_->count_frames(range_.at(size_ - 1) + 1, progress));
  stream_ = nullptr;
}

void FrameList::report(size_t place, Progress& progress) const {
  progress.report(stream_ != nullptr && range_.end == INT64_MAX ? 0 : place, size_);
}

void FrameList::deal(Communicator& ranks, Progress& progress,
                     const std::function<void(size_t)>& work) const {
  if (stream_ == nullptr) return ranks.deal(size_, progress, work);
  for (size_t place = 0; reach(place, progress); ++place) {
    report(place, progress);
    work(place);
  }
}

}  // namespace corpuscle::pipeline
