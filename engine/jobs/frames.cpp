#include "jobs/jobs.hpp"

namespace corpuscle::jobs {

void for_each_frame(const Job& job, const std::function<void(const JobStep&)>& work) {
  pipeline::ChainCursor cursor(job.frames.stride() * job.ranks.size());
  job.frames.deal(job.ranks, job.progress, [&](size_t place) {
    Progress within(&job.progress);
    work({place, job.frames[place], job.frames.size() == 1 ? job.progress : within, cursor});
  });
}

}  // namespace corpuscle::jobs
