#include <list>

#include "jobs/jobs.hpp"

namespace corpuscle::jobs {

std::vector<pipeline::TimeSeries> measure_frames(const Job& job,
                                                 std::span<const pipeline::Plotted> plotted,
                                                 Backend& backend) {
  std::list<pipeline::Measurement> measurements;
  std::vector<pipeline::TimeSeries> all_series;
  for (const pipeline::Plotted& each : plotted)
    all_series.push_back(measurements.emplace_back(each, backend).empty_series());
  for_each_frame(job, [&](const JobStep& step) {
    auto series = all_series.begin();
    for (pipeline::Measurement& measurement : measurements) {
      const FramePointer frame = step.frame(*measurement.plotted().chain);
      series++->add(*frame, measurement.measure(frame, step.progress));
    }
  });
  return all_series;
}

}  // namespace corpuscle::jobs
