#include "base/stopwatch.hpp"
#include "jobs/run/outputs.hpp"

namespace corpuscle::jobs {
namespace {

/// Advances in batches of about a quarter of a second, which is all that an interrupt or a blow-up
/// loses.
void advance_to(int64_t last, pipeline::Simulation& simulation, RunOutputs& outputs,
                Progress& progress) {
  constexpr double batch_ms = 250;
  const int64_t first = simulation.step();
  const int64_t interval = outputs.log_interval();
  int64_t most_rows = 2000;
  int64_t batch = 1;
  while (simulation.step() < last) {
    const int64_t from = simulation.step();
    progress.report(from - first, last - first);
    int64_t steps = std::min({batch, last - from, outputs.steps_to_next()});
    const Stopwatch watch;
    Progress within(&progress);
    std::vector<pipeline::Observables> rows;
    if (interval == 0) {
      simulation.advance(steps, within);
    } else {
      steps =
          std::min(steps, interval - from % interval + (most_rows - 1) * std::min(interval, steps));
      try {
        rows = simulation.advance_observing(steps, interval, within);
      } catch (const pipeline::BlowUp&) {
        // The rows that lead up to a blow-up show its cause, so it is approached again row by row.
        if (std::exchange(most_rows, 1) == 1) throw;
        continue;
      }
    }
    batch = std::clamp<int64_t>(
        static_cast<int64_t>(batch_ms * static_cast<double>(simulation.step() - from) /
                             (watch.ms() + 0.01)),
        1, 2 * batch);
    outputs.write_due(rows);
  }
}

}  // namespace

void run_to_step(int64_t last, pipeline::Simulation& simulation, RunOutputs& outputs, bool rescues,
                 Progress& progress) {
  try {
    outputs.write_due();
    advance_to(last, simulation, outputs, progress);
    outputs.finish();
  } catch (const Cancelled&) {
    if (!rescues) throw;
    fail("Stopped at step {}. {}", simulation.step(), outputs.finish_early());
  } catch (const pipeline::BlowUp& failure) {
    if (!rescues) throw;
    fail("{} {}", failure.what(), outputs.finish_early());
  } catch (const WriteFailure& failure) {
    fail("{} The run stopped at step {}. {}", failure.what(), simulation.step(),
         outputs.finish_early());
  }
}

}  // namespace corpuscle::jobs
