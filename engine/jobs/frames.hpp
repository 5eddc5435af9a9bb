// Jobs are work over many frames that needs no window. A command parses its flags and calls one.
#pragma once

#include "compute/distributed/communicator.hpp"
#include "pipeline/chain_cursor.hpp"
#include "scene/scene.hpp"

namespace corpuscle::jobs {

/// What every job is told: which frames to take, and who shares and watches the work.
struct Job {
  std::span<const size_t> frames;  ///< evenly spaced
  Progress& progress;
  Warn warn = ignore_warning;
  Communicator& ranks = alone();
};

/// One of a job's frames, as any chain of its source gives it.
struct JobStep {
  size_t place;  ///< among the job's frames
  size_t index;  ///< among the source's
  Progress& progress;
  pipeline::ChainCursor& cursor;

  FramePointer frame(const pipeline::ModifierChain& chain) const {
    return cursor.frame(chain, index, progress);
  }
};

/// Deals the frames out to the ranks, and reads ahead of `work`.
void for_each_frame(const Job& job, const std::function<void(const JobStep&)>& work);

}  // namespace corpuscle::jobs
