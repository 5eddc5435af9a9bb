// Sources whose frames a program supplies, as Python does with arrays.
#pragma once

#include <mutex>

#include "pipeline/sources/frame_cache.hpp"

namespace corpuscle::pipeline {

/// Keeps the first frame and the latest. Any later frame than the first is answered by the latest.
class LatestFrames final : public Source {
 public:
  LatestFrames(Frame first, Units units);

  void push(Frame frame);
  FramePointer latest() const;

  Access access() const override { return Access::latest; }
  size_t frame_count() const override { return latest()->index + 1; }
  size_t count_frames(size_t /*wanted*/, const Progress& /*progress*/) override {
    return frame_count();
  }
  FramePointer frame(size_t index, const Cursor& cursor) override;

 private:
  mutable std::mutex mutex_;
  FramePointer latest_;
};

/// Asks for each frame when it is first wanted, from any thread, and reads ahead.
class FramesOnDemand final : public Source {
 public:
  FramesOnDemand(Frame first, Units units, size_t count, FrameCache::Read read);

  size_t frame_count() const override { return count_; }
  size_t count_frames(size_t /*wanted*/, const Progress& /*progress*/) override { return count_; }
  FramePointer frame(size_t index, const Cursor& cursor) override;

 private:
  size_t count_;
  FrameCache cache_;
};

/// Gives a name that is like `title`, and by which a scene can open the source while that lives.
std::string offer_source(const std::shared_ptr<Source>& source, const std::string& title);

/// Its parameter `given` is such a name.
const SourceKind& supplied_source_kind();

}  // namespace corpuscle::pipeline
