
#include <algorithm>
#include <array>
#include <cmath>

#include "app/bench/playing.hpp"
#include "data/bounds.hpp"
#include "molecule/attributes.hpp"
#include "molecule/chemistry/atom_table.hpp"
#include "pipeline/buffered_layer.hpp"
#include "scene/registry.hpp"

namespace corpuscle::app {
namespace {

constexpr const char* surface_accuracy = "rms error of vertices, in Å, against the untruncated sum";

/// Copies of the input on a cubic lattice, 60 Å apart or as far as they are wide, and as many as
/// come nearest to `atoms`.
Frame tiled(const Frame& input, double atoms) {
  const std::span<const vec3> positions = molecule::need_positions(input);
  if (positions.empty()) fail("The input has no atoms.");
  const auto [low, high] = Bounds::of(positions);
  const float pitch = std::max({60.0, high.x - low.x, high.y - low.y, high.z - low.z});
  const auto side =
      std::max(std::lround(std::cbrt(atoms / static_cast<double>(positions.size()))), 1L);

  std::vector<vec3> tiles;
  std::vector<float> radii;
  molecule::AtomTable table;
  TextColumn& elements = table.texts["element"];
  for (long tile = 0; tile < side * side * side; ++tile) {
    const vec3 shift = pitch * vec3(ivec3(tile % side, tile / side % side, tile / side / side));
    for (size_t i = 0; i < positions.size(); ++i) {
      tiles.push_back(positions[i] + shift);
      elements.push_back(input.topology->labels("element")[i]);
    }
    std::ranges::copy(input.column("radius")->values.host(), std::back_inserter(radii));
  }
  table.count = tiles.size();
  table.numbers["radius"] = number_column(std::move(radii));
  return {.topology = molecule::make_topology(std::move(table)),
          .origin = input.origin,
          .positions = Array(std::move(tiles))};
}

/// For a sample of vertices, how far each lies from where the untruncated float64 density puts it
/// on its edge of the grid. It assumes the default spacing and radius scale of 1.
double vertex_error(const Frame& frame, Device& device, const Vertex* points, size_t point_count,
                    double isovalue) {
  constexpr size_t samples = 200;
  if (point_count == 0) fail("The input has no surface.");
  const std::span<const vec3> positions = frame.positions.host();
  const std::span<const float> radii = frame.column("radius")->values.host();
  std::vector<Vertex> vertices(samples);
  for (size_t i = 0; i < samples; ++i)
    device.copy(&vertices[i], points + i * point_count / samples, sizeof(Vertex));
  double sum = 0;
  size_t count = 0;
#pragma omp parallel for reduction(+ : sum, count)
  for (const Vertex& vertex : vertices) {
    const dvec3 point = frame.origin + dvec3(vertex.position);
    const dvec3 off_grid = glm::abs(point - glm::round(point));
    const int axis = off_grid.x > std::max(off_grid.y, off_grid.z) ? 0
                     : off_grid.y > off_grid.z                     ? 1
                                                                   : 2;
    if (off_grid[axis] < 0.01) continue;  // too near a grid point to tell its edge
    std::array ends{glm::round(point), glm::round(point)};
    ends[0][axis] = std::floor(point[axis]);
    ends[1][axis] = ends[0][axis] + 1;
    std::array<double, 2> density{};
    for (size_t i = 0; i < positions.size(); ++i) {
      for (size_t end = 0; end < 2; ++end) {
        const dvec3 offset = ends[end] - frame.origin - dvec3(positions[i]);
        const double exponent = glm::dot(offset, offset) / (2.0 * radii[i] * radii[i]);
        if (exponent < 50) density[end] += std::exp(-exponent);  // the rest are below rounding
      }
    }
    sum += std::pow(
        ends[0][axis] + (isovalue - density[0]) / (density[1] - density[0]) - point[axis], 2);
    ++count;
  }
  return std::sqrt(sum / static_cast<double>(count));
}

/// With `repeats` unset it builds once, for the accuracy alone.
BenchmarkResult build_surface(const Frame& frame, bool repeats, const Trial& trial) {
  const pipeline::LayerKind& kind = scene::layer_kind("surface");
  const Settings settings(kind.parameters);
  pipeline::BufferedLayer layer(kind, settings, nullptr, trial.backend);
  Geometry geometry;
  // To the evaluator a copy is a new frame, and it shares the positions that are on the device.
  frame.positions.on(trial.backend.device());
  const auto build = [&] {
    geometry = layer.evaluate(std::make_shared<const Frame>(frame), unwatched()).geometry;
  };
  build();
  return {
      repeats ? median_ms(build, trial.progress) : 0,
      vertex_error(frame, trial.backend.device(), static_cast<const Vertex*>(layer.memory().points),
                   geometry.points, settings.number("isovalue")),
      surface_accuracy,
      {{"atoms", static_cast<int64_t>(frame.count())},
       {"triangles", static_cast<int64_t>(geometry.links)}}};
}

BenchmarkResult measure_surface(const Trial& trial) {
  return build_surface(tiled(trial.input, trial.size), true, trial);
}

/// Seen askew, since square on the front tiles would hide the rest.
scene::Camera camera_askew(const pipeline::LayerEvaluator& layers) {
  scene::Camera camera{.rotation = {20, 30, 0}};
  camera.fit([&](const auto& visit) { layers.for_each_sphere(visit); }, Screen::aspect);
  return camera;
}

BenchmarkResult measure_frame(const Trial& trial) {
  const Frame frame = tiled(trial.input, trial.size);
  BenchmarkResult result = build_surface(frame, false, trial);
  trial.backend.device().reset_peak();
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
  return with_sizes({{"surface-90k", true, measure_surface, 90'207},
                     {"surface-1m", true, measure_surface, 1'145'963},
                     {"surface-9m", false, measure_surface, 9'167'704},
                     {"frame-1m", false, measure_frame, 1'145'963},
                     {"frame-9m", false, measure_frame, 9'167'704},
                     {"raster", false, measure_raster}},
                    "surface", {3'341, 26'728, 213'824, 1'710'592, 13'684'736});
}

}  // namespace corpuscle::app
