#include <algorithm>
#include <array>
#include <cmath>

#include "app/bench/mesh_check.hpp"
#include "app/bench/playing.hpp"
#include "pipeline/buffered_layer.hpp"
#include "scene/registry.hpp"

namespace corpuscle::app {
namespace {

BenchmarkResult measure_method(const std::string& method, const Trial& trial) {
  const Frame frame = tiled(trial.input, trial.size);
  const pipeline::LayerKind& kind = scene::layer_kind("surface");
  pipeline::BufferedLayer layer(kind, assigned(Settings(kind.parameters), {{"method", method}}),
                                nullptr, trial.backend);
  Geometry geometry;
  // To the evaluator a copy is a new frame, and it shares the positions that are on the device.
  frame.positions.on(trial.backend.device());
  const auto build = [&] {
    geometry = layer.evaluate(std::make_shared<const Frame>(frame), unwatched()).geometry;
  };
  BenchmarkResult result{median_ms(build, trial.progress)};
  (method == "gaussian" ? judge_surface : judge_excluded)(
      MeshView::of(geometry, layer.memory(), trial.backend.device()), frame, result);
  return result;
}

BenchmarkResult measure_frame(const Trial& trial) {
  const Frame frame = tiled(trial.input, trial.size);
  frame.positions.on(trial.backend.device());
  BenchmarkResult result;
  Screen screen(trial.backend);
  pipeline::LayerEvaluator layers(trial.backend, screen.sink);
  const pipeline::LayerKind& kind = scene::layer_kind("surface");
  pipeline::LayerRequest request{1, &kind, Settings(kind.parameters)};
  const auto rebuild = [&] {
    request.frame = std::make_shared<const Frame>(frame);
    layers.update({&request, 1}, true);
    if (const std::string& error = layers.status(1)->error; !error.empty()) fail("{}", error);
  };
  rebuild();
  const scene::Camera camera = camera_askew(layers);
  const Settings look(scene::view_parameters());
  result.ms = median_ms(
      [&] {
        rebuild();
        screen.draw(camera, look);
      },
      trial.progress);
  judge_surface(MeshView::of(*screen.sink.drawables()[0]), frame, result);
  result.details.push_back({"surface_ms", layers.status(1)->building_ms});
  screen.add_details(layers, result);
  return result;
}

/// Draws growing lattices with and without the rasteriser for tiny shapes, to show where it pays.
BenchmarkResult measure_raster(const Trial& trial) {
  Screen screen(trial.backend);
  pipeline::LayerEvaluator layers(trial.backend, screen.sink);
  const Settings look(scene::view_parameters());
  BenchmarkResult result{.accuracy_measure =
                             "largest share of pixels that differ visibly from OpenGL's"};
  uint64_t id = 0;
  for (const char* name : {"spheres", "surface"}) {
    for (const int side : {1, 2, 3, 4, 7}) {
      const pipeline::LayerKind& kind = scene::layer_kind(name);
      const auto frame =
          std::make_shared<const Frame>(tiled(trial.input, 3341 * std::pow(side, 3)));
      const pipeline::LayerRequest request{++id, &kind, Settings(kind.parameters), frame};
      layers.update({&request, 1}, true);
      const Geometry& geometry = layers.status(id)->geometry;
      const size_t count = std::max(geometry.points, geometry.links);
      const scene::Camera camera = camera_askew(layers);
      std::vector<Image> images;
      for (const size_t least : {SIZE_MAX, size_t{1}}) {
        screen.sink.compute_rasteriser().thresholds = {least, least};
        result.ms = median_ms([&] { screen.draw(camera, look); }, trial.progress);
        result.details.push_back(
            {text("{}_{}_{}_ms", name, count, least == 1 ? "own" : "opengl"), result.ms});
        images.push_back(screen.renderer.read());
      }
      double differing = 0;
      for (size_t i = 0; i < images[0].pixels.size(); ++i) {
        const vec3 change = unpack_colour(images[0].pixels[i]) - unpack_colour(images[1].pixels[i]);
        differing += glm::length(change) > 0.05 ? 1 : 0;
      }
      result.accuracy = std::max(result.accuracy, differing / (1920 * 1080));
    }
  }
  return result;
}

}  // namespace

std::vector<Benchmark> surface_benchmarks() {
  const auto measure_surface = std::bind_front(measure_method, "gaussian");
  return with_sizes({{"surface-90k", true, measure_surface, 90'207},
                     {"surface-1m", true, measure_surface, 1'145'963},
                     {"surface-9m", false, measure_surface, 9'167'704},
                     {"excluded-1m", false, std::bind_front(measure_method, "excluded"), 1'145'963},
                     {"frame-1m", false, measure_frame, 1'145'963},
                     {"frame-9m", false, measure_frame, 9'167'704},
                     {"raster", false, measure_raster}},
                    "surface", {3'341, 26'728, 213'824, 1'710'592, 13'684'736});
}

}  // namespace corpuscle::app
