// Plays a large trajectory from a file, as the window does.
#include <thread>

#include "app/bench/mesh_check.hpp"
#include "app/bench/playing.hpp"
#include "app/bench/tiled_trajectory.hpp"
#include "base/stopwatch.hpp"
#include "scene/scene_evaluator.hpp"

namespace corpuscle::app {
namespace {

constexpr size_t untimed_frames = 40;
constexpr size_t timed_frames = 200;

BenchmarkResult measure_trajectory(const std::string& layer, ivec3 tiles, const Trial& trial) {
  const TiledTrajectory stored(tiles, trial.backend, trial.progress);
  scene::Scene scene(trial.backend, ignore_warning);
  stored.add_to(scene, layer, untimed_frames + timed_frames, trial.progress);
  Screen screen(trial.backend);
  scene::SceneEvaluator evaluator(trial.backend, screen.sink);
  evaluator.update(scene, 1, true);
  const scene::Camera camera = camera_askew(evaluator.layers());

  Stopwatch watch;
  uint64_t allocations = 0;
  for (size_t frame = 0; frame < untimed_frames + timed_frames; ++frame) {
    trial.progress.report(frame, untimed_frames + timed_frames);
    if (frame == untimed_frames) {
      watch.lap_ms();
      allocations = trial.backend.device().allocation_count();
    }
    scene.apply(Edit::set("timeline.frame", static_cast<int64_t>(frame)));
    for (evaluator.update(scene, 1, false); evaluator.busy(); evaluator.update(scene, 1, false))
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    evaluator.expect_success(scene);
    screen.draw(camera, scene.view());
  }
  BenchmarkResult result{watch.ms() / timed_frames};
  const pipeline::LayerStatus& status = *evaluator.layers().status(scene.layers()[0].id);
  result.details = {{"allocations",
                     static_cast<int64_t>(trial.backend.device().allocation_count() - allocations)},
                    {"frame_ms", evaluator.source_status(scene.sources()[0].id)->waiting_ms},
                    {layer + "_ms", status.building_ms}};
  screen.add_details(evaluator.layers(), result);
  (layer == "surface" ? judge_surface
   : layer == "cartoon"
       ? judge_cartoon
       : judge_excluded)(MeshView::of(*screen.sink.drawables()[0]), *status.frame, result);
  return result;
}

}  // namespace

std::vector<Benchmark> trajectory_benchmarks() {
  constexpr ivec3 tiles = tiles_of_a_million;
  return {{"play-1m", false, std::bind_front(measure_trajectory, "surface", tiles)},
          {"play-9m", false, std::bind_front(measure_trajectory, "surface", 2 * tiles)},
          {"play-cartoon", false, std::bind_front(measure_trajectory, "cartoon", tiles)},
          {"play-excluded", false,
           std::bind_front(measure_trajectory, "excluded_surface", ivec3(2, 1, 1))}};
}

}  // namespace corpuscle::app
