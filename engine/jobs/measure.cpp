#include "jobs/measure.hpp"

#include <list>

namespace corpuscle {

std::vector<TimeSeries> measure_frames(const Job& job, std::span<const Plotted> plotted,
                                       Backend& backend) {
  std::list<Measurement> measurements;
  std::vector<TimeSeries> all_series;
  for (const Plotted& each : plotted)
    all_series.push_back(measurements.emplace_back(each, backend).empty_series());
  for_each_frame(job, [&](const JobStep& step) {
    auto series = all_series.begin();
    for (Measurement& measurement : measurements) {
      const FramePointer frame = step.frame(*measurement.plotted().chain);
      series++->add(*frame, measurement.measure(frame, step.progress));
    }
  });
  return all_series;
}

}  // namespace corpuscle
