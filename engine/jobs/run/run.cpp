#include "base/stopwatch.hpp"
#include "jobs/run/outputs.hpp"

namespace corpuscle::jobs {
namespace {

/// In batches of about a quarter of a second, which is all that an interrupt or a blow-up loses.
void advance_to(int64_t last, pipeline::Simulation& simulation, RunOutputs& outputs,
                Progress& progress) {
  constexpr double batch_ms = 250;
  const int64_t first = simulation.step();
  int64_t batch = 1;
  while (simulation.step() < last) {
    progress.report(simulation.step() - first, last - first);
    const int64_t steps = std::min({batch, last - simulation.step(), outputs.steps_to_next()});
    const Stopwatch watch;
    Progress within(&progress);
    simulation.advance(steps, within);
    batch = std::clamp<int64_t>(
        static_cast<int64_t>(batch_ms * static_cast<double>(steps) / (watch.ms() + 0.01)), 1,
        2 * batch);
    outputs.write_due();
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
