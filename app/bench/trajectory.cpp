// Plays a large trajectory from a file, as the window does.
#include <unistd.h>

#include <filesystem>
#include <thread>

#include "app/bench/mesh_check.hpp"
#include "app/bench/playing.hpp"
#include "base/stopwatch.hpp"
#include "io/export/frame_files.hpp"
#include "molecule/chemistry/atom_table.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/scene_evaluator.hpp"

namespace corpuscle::app {
namespace {

constexpr size_t stored_frames = 8;
constexpr size_t untimed_frames = 40;
constexpr size_t timed_frames = 200;

/// The demo protein on a lattice, as temporary files. It drifts, so that the cell splits molecules.
class TiledTrajectory {
 public:
  TiledTrajectory(ivec3 tiles, Backend& backend, Progress& progress) {
    constexpr double pitch = 64;
    scene::Scene demo(backend, ignore_warning);
    scene::open_inputs(demo, {{"demo:protein"}}, false, progress);
    const scene::SourceItem& item = demo.sources()[0];
    item.source->count_frames(stored_frames, progress);
    const Topology& protein = *item.frame(0)->topology;
    const std::vector<uint32_t> atoms = indices_below(protein.count * Lattice{tiles}.size());
    const auto rows = mapped(atoms, [&](uint32_t i) -> uint32_t { return i % protein.count; });
    const dvec3 sides = pitch * dvec3(tiles);
    Frame frame{.topology = molecule::make_topology(molecule::table_of_rows(protein, rows)),
                .cell = Cell{{sides.x, 0, 0, 0, sides.y, 0, 0, 0, sides.z}}};

    io::OutputFile structure(stem_ + ".gro");
    io::OutputFile trajectory(stem_ + ".xtc");
    io::FrameWriter writer(trajectory, stored_frames, ignore_warning);
    for (size_t k = 0; k < stored_frames; ++k) {
      const FramePointer own = item.frame(k);
      const std::span<const vec3> positions = own->positions.host();
      frame.positions = Array(mapped(atoms, [&](uint32_t i) {
        const dvec3 shift =
            pitch * dvec3(Lattice{tiles}.voxel(i / protein.count)) + 1.5 * static_cast<double>(k);
        return vec3(glm::mod(dvec3(positions[rows[i]]) + shift, sides));
      }));
      if (k == 0) io::write_gro_frame(structure, frame, atoms);
      writer.add(frame, atoms);
      progress.check();
    }
    for (io::OutputFile* each : {&structure, &trajectory}) each->commit();
  }
  TiledTrajectory(const TiledTrajectory&) = delete;
  TiledTrajectory& operator=(const TiledTrajectory&) = delete;
  ~TiledTrajectory() {
    for (const char* ending : {".gro", ".xtc"}) unlink((stem_ + ending).c_str());
  }

  /// The trajectory is named so often that no frame is shown twice, and so each must be read.
  std::vector<std::string> files() const {
    std::vector<std::string> paths((untimed_frames + timed_frames) / stored_frames + 1,
                                   stem_ + ".xtc");
    paths[0] = stem_ + ".gro";
    return paths;
  }

 private:
  std::string stem_ = std::filesystem::temp_directory_path() / io::new_part_name();
};

BenchmarkResult measure_trajectory(const std::string& layer, ivec3 tiles, const Trial& trial) {
  const TiledTrajectory stored(tiles, trial.backend, trial.progress);
  scene::Scene scene(trial.backend, ignore_warning);
  scene.apply(Edit::add("sources", "files",
                        {{"files", stored.files()}, {"whole", true}, {"align", "name CA"}}),
              trial.progress);
  const scene::LayerChoice& choice = scene::layer_choice(layer);
  scene.apply(Edit::add("layers", choice.kind->name, choice.values));
  scene.sources()[0].source->count_frames(SIZE_MAX, trial.progress);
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
  constexpr ivec3 tiles(11, 8, 5);
  return {{"play-1m", false, std::bind_front(measure_trajectory, "surface", tiles)},
          {"play-9m", false, std::bind_front(measure_trajectory, "surface", 2 * tiles)},
          {"play-cartoon", false, std::bind_front(measure_trajectory, "cartoon", tiles)},
          {"play-excluded", false,
           std::bind_front(measure_trajectory, "excluded_surface", ivec3(2, 1, 1))}};
}

}  // namespace corpuscle::app
