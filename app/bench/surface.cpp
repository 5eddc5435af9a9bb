#include "app/bench/surface.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "molecule/attributes.hpp"
#include "molecule/chemistry/atom_table.hpp"
#include "pipeline/layer_evaluator.hpp"
#include "pipeline/layer_run.hpp"
#include "render/gl/context.hpp"
#include "render/gl_sink.hpp"
#include "render/renderer.hpp"
#include "scene/registry.hpp"
#include "scene/view_settings.hpp"

namespace corpuscle::app {
namespace {

constexpr const char* surface_accuracy = "rms error of vertices, in Å, against the untruncated sum";

/// Copies of the input on a cubic lattice, 60 Å apart or as far as they are wide, and as many as
/// come nearest to `atoms`.
Frame tiled(const Frame& input, double atoms) {
  const std::span<const vec3> positions = molecule::need_positions(input);
  if (positions.empty()) fail("The input has no atoms.");
  vec3 low = positions[0];
  vec3 high = low;
  for (const vec3& position : positions) {
    low = glm::min(low, position);
    high = glm::max(high, position);
  }
  const float pitch = std::max({60.0F, high.x - low.x, high.y - low.y, high.z - low.z});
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
double vertex_error(const Frame& frame, const pipeline::GeometryBuffers& buffers,
                    const Geometry& geometry, double isovalue) {
  constexpr size_t samples = 200;
  if (geometry.points == 0) fail("The input has no surface.");
  const std::span<const vec3> positions = frame.positions.host();
  const std::span<const float> radii = frame.column("radius")->values.host();
  std::vector<Vertex> vertices(samples);
  for (size_t i = 0; i < samples; ++i) {
    buffers.points.device().copy(
        &vertices[i], buffers.points.data() + i * geometry.points / samples * sizeof(Vertex),
        sizeof(Vertex));
  }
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

/// With `repeat` unset it builds once, for the accuracy alone.
BenchmarkResult measure_surface(Backend& backend, const FramePointer& frame, bool repeat,
                                Progress& progress) {
  const pipeline::LayerKind& kind = scene::layer_kind("surface");
  const Settings settings(kind.parameters);
  pipeline::LayerRun run(kind, backend);
  pipeline::GeometryBuffers buffers(backend.device());
  Geometry geometry;
  const auto build = [&] {
    Progress unwatched;
    geometry = run.compute(frame, settings, unwatched);
    run.write(buffers.room_for(geometry));
  };
  build();
  return {repeat ? median_ms(build, progress) : 0,
          vertex_error(*frame, buffers, geometry, settings.number("isovalue")),
          surface_accuracy,
          {{"atoms", static_cast<int64_t>(frame->count())},
           {"triangles", static_cast<int64_t>(geometry.links)}}};
}

BenchmarkResult measure_frame(Backend& backend, const FramePointer& frame, Progress& progress) {
  BenchmarkResult measurement = measure_surface(backend, frame, false, progress);
  backend.device().reset_peak();
  const render::HeadlessContext context;
  render::GlSink sink(backend);
  pipeline::LayerEvaluator layers(backend, sink);
  render::Renderer renderer(backend.device());
  const pipeline::LayerKind& kind = scene::layer_kind("surface");
  std::array requests{
      pipeline::LayerEvaluator::Request{1, &kind, Settings(kind.parameters), frame}};
  const auto rebuild = [&] {
    // To the evaluator a copy is a new frame, and it shares the positions that are on the device.
    requests[0].frame = std::make_shared<const Frame>(*frame);
    layers.update(requests, true);
    if (const std::string& error = layers.status(1)->error; !error.empty()) fail("{}", error);
  };
  rebuild();

  // Seen askew, since square on the front tiles would hide the rest.
  scene::View view{
      {.rotation = {20, 30, 0}}, scene::look_of(Settings(scene::view_parameters())), {1920, 1080}};
  view.camera.fit([&](const auto& visit) { layers.for_each_sphere(visit); }, 1920.0 / 1080);
  measurement.ms = median_ms(
      [&] {
        rebuild();
        renderer.draw(sink.drawables(), view, 0);
        render::finish_drawing();
      },
      progress);
  const render::Renderer::Times times = renderer.times();
  measurement.details.insert(measurement.details.end(),
                             {{"surface_ms", layers.status(1)->building_ms},
                              {"sharing_ms", layers.sharing_ms()},
                              {"geometry_ms", times.geometry_ms},
                              {"shading_ms", times.shading_ms},
                              {"opengl", render::opengl_renderer()},
                              {"route", std::string(sink.route())}});
  return measurement;
}

/// Draws lattices of growing size with and without the rasteriser for tiny shapes, to show where it
/// pays.
BenchmarkResult measure_raster(Backend& backend, const Frame& input, Progress& progress) {
  const render::HeadlessContext context;
  render::GlSink sink(backend);
  pipeline::LayerEvaluator layers(backend, sink);
  render::Renderer renderer(backend.device());
  BenchmarkResult measurement{.accuracy_measure =
                                  "largest share of pixels that differ visibly from OpenGL's"};
  uint64_t id = 0;
  for (const char* name : {"spheres", "surface"}) {
    for (const int side : {1, 2, 3, 4, 7}) {
      const pipeline::LayerKind& kind = scene::layer_kind(name);
      layers.update(std::array{pipeline::LayerEvaluator::Request{
                        ++id, &kind, Settings(kind.parameters),
                        std::make_shared<const Frame>(tiled(input, 3341 * std::pow(side, 3)))}},
                    true);
      const Geometry& geometry = layers.status(id)->geometry;
      const size_t count = std::max(geometry.points, geometry.links);
      scene::View view{{.rotation = {20, 30, 0}},
                       scene::look_of(Settings(scene::view_parameters())),
                       {1920, 1080}};
      view.camera.fit([&](const auto& visit) { layers.for_each_sphere(visit); }, 1920.0 / 1080);
      std::vector<Image> images;
      for (const size_t least : {SIZE_MAX, size_t{1}}) {
        sink.compute_rasteriser().thresholds = {least, least};
        measurement.ms = median_ms(
            [&] {
              renderer.draw(sink.drawables(), view, 0);
              render::finish_drawing();
            },
            progress);
        measurement.details.push_back(
            {text("{}_{}_{}_ms", name, count, least == 1 ? "own" : "opengl"), measurement.ms});
        images.push_back(renderer.read());
      }
      double differing = 0;
      for (size_t i = 0; i < images[0].pixels.size(); ++i)
        differing += glm::distance(unpack_colour(images[0].pixels[i]),
                                   unpack_colour(images[1].pixels[i])) > 0.05
                         ? 1
                         : 0;
      measurement.accuracy = std::max(measurement.accuracy, differing / (1920 * 1080));
    }
  }
  return measurement;
}

}  // namespace

std::vector<Benchmark> surface_benchmarks() {
  const auto surface = [](double atoms) {
    return [atoms](Backend& backend, const Frame& input, Progress& progress) {
      return measure_surface(backend, std::make_shared<const Frame>(tiled(input, atoms)), true,
                             progress);
    };
  };
  const auto frame = [](double atoms) {
    return [atoms](Backend& backend, const Frame& input, Progress& progress) {
      return measure_frame(backend, std::make_shared<const Frame>(tiled(input, atoms)), progress);
    };
  };
  return with_sizes({{"surface-90k", true, surface(90'207)},
                     {"surface-1m", true, surface(1'145'963)},
                     {"surface-9m", false, surface(9'167'704)},
                     {"frame-1m", false, frame(1'145'963)},
                     {"frame-9m", false, frame(9'167'704)},
                     {"raster", false, measure_raster}},
                    "surface", {3'341, 26'728, 213'824, 1'710'592, 13'684'736}, surface);
}

}  // namespace corpuscle::app
