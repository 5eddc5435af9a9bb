#include "jobs/jobs.hpp"
#include "pipeline/sources/frame_range.hpp"

namespace corpuscle::jobs {

void for_each_frame(const Job& job, const std::function<void(const JobStep&)>& work) {
  pipeline::ChainCursor cursor(pipeline::stride_of(job.frames) * job.ranks.size());
  job.ranks.deal(job.frames.size(), job.progress, [&](size_t place) {
    Progress within(&job.progress);
    work({place, job.frames[place], job.frames.size() == 1 ? job.progress : within, cursor});
  });
}

}  // namespace corpuscle::jobs
