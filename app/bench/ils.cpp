#include "app/bench/ils.hpp"

#include <algorithm>
#include <cmath>

#include "io/forcefield/parameter_files.hpp"
#include "pipeline/maps/frame_sampler.hpp"
#include "pipeline/maps/map_report.hpp"
#include "render/gl/context.hpp"
#include "render/gl_sink.hpp"
#include "render/renderer.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/registry.hpp"
#include "scene/scene_evaluator.hpp"

namespace corpuscle::app {
namespace {

/// The definition, in double, over the atoms and their nearest images.
double direct_energy(const Frame& frame, const molecule::AtomValues& values,
                     const ils::IlsOptions& options, uint32_t voxel) {
  const dvec3 centre = options.lattice.position(options.lattice.voxel(voxel)) - frame.origin;
  const std::span<const vec3> positions = frame.positions.host();
  const std::span<const float> epsilons = values.epsilons().host();
  const std::span<const float> half_rmins = values.half_rmins().host();
  constexpr double beyond_cutoff = 3;  // farther than any probe atom lies from its voxel's centre
  const Cell cell = frame.cell.value_or(Cell{.periodic = glm::bvec3(false)});
  const glm::dmat3 to_fractions = cell.to_periodic_fractions();
  std::vector<std::pair<dvec3, size_t>> near;
  for (size_t i = 0; i < positions.size(); ++i) {
    const dvec3 offset = dvec3(positions[i]) - centre;
    for (int k = 0; k < 27; ++k) {
      const dvec3 shift = Lattice{ivec3(3)}.voxel(k) - 1;
      if (shift * dvec3(cell.periodic) != shift) continue;
      const dvec3 image = offset + cell.edges * (shift - glm::round(to_fractions * offset));
      if (glm::length(image) < options.cutoff + beyond_cutoff) near.emplace_back(image, i);
    }
  }
  const std::vector<dvec3> poses = ils::probe_poses(options.probe, options.orient);
  const Lattice samples{ivec3(options.subres)};
  double sum = 0;
  for (uint32_t k = 0; k < samples.size(); ++k) {
    const dvec3 sample =
        options.lattice.steps * ((dvec3(samples.voxel(k)) + 0.5) / dvec3(options.subres) - 0.5);
    for (size_t first = 0; first < poses.size(); first += options.probe.size()) {
      double energy = 0;
      for (size_t a = 0; a < options.probe.size(); ++a) {
        for (const auto& [place, i] : near) {
          const double distance = glm::distance(place, sample + poses[first + a]);
          if (distance >= options.cutoff || epsilons[i] == 0) continue;
          const double ratio = (options.probe[a].rmin_half + half_rmins[i]) / distance;
          const double sixth = ratio * ratio * ratio * ratio * ratio * ratio;
          energy += std::sqrt(options.probe[a].epsilon * epsilons[i]) * sixth * (sixth - 2);
        }
      }
      sum += std::exp(-energy / options.thermal_energy);
    }
  }
  return -std::log(sum * static_cast<double>(options.probe.size()) /
                   static_cast<double>(samples.size() * poses.size()));
}

/// Over a few hundred of the voxels under 10 kT, spread through the map.
double map_error(const Frame& frame, const ils::IlsOptions& options,
                 std::span<const float> energies) {
  constexpr size_t most_checked = 300;
  std::vector<uint32_t> low;
  for (uint32_t i = 0; i < energies.size(); ++i) {
    if (energies[i] < 10) low.push_back(i);
  }
  const molecule::AtomValues values(frame, {}, io::built_in_force_field());
  const size_t count = std::min(low.size(), most_checked);
  double squares = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : squares)
  for (size_t k = 0; k < count; ++k) {
    const uint32_t voxel = low[k * low.size() / count];
    squares += std::pow(energies[voxel] - direct_energy(frame, values, options, voxel), 2);
  }
  return std::sqrt(squares / static_cast<double>(std::max<size_t>(count, 1)));
}

constexpr const char* ils_accuracy = "rms error under 10 kT, in kT";

/// A cube about the origin if that holds the atoms' centroid, and else about the centroid.
Value benchmark_box(const Frame& frame, double half) {
  dvec3 centre = frame.origin;
  for (const vec3 position : frame.positions.host())
    centre += dvec3(position) / static_cast<double>(frame.count());
  centre = glm::length(centre) < 8 ? dvec3(0) : glm::round(centre);
  return std::vector{centre.x - half, centre.y - half, centre.z - half,
                     centre.x + half, centre.y + half, centre.z + half};
}

struct MapWorkload {
  const char* probe;
  double side = 64;  ///< in Å
  bool is_coarse = false;
};

BenchmarkResult measure_map(Backend& backend, const Frame& input, const MapWorkload& workload,
                            Progress& progress) {
  const auto frame = std::make_shared<const Frame>(input);
  Settings settings(scene::layer_kind("ils").parameters);
  settings.set("probe", workload.probe);
  if (workload.is_coarse) settings.set("subres", int64_t{1});
  settings.set("box", benchmark_box(input, workload.side / 2));
  const pipeline::IlsPlan plan(settings, frame, {}, nullptr, progress);
  pipeline::FrameSampler sampler(backend);
  Buffer<float> energies(backend.device());
  ils::MapAverage average(backend);
  ils::AveragedMap map;
  const double ms = median_ms(
      [&] {
        Progress within(&progress);
        sampler.sample(plan, frame, energies, within);
        average.reset(plan.options.lattice, 2, plan.options.max_energy);
        average.add(0, energies.data());
        map = average.result();
      },
      progress);
  return {ms,
          map_error(*frame, plan.options, map.energies.values.host()),
          ils_accuracy,
          {{"atoms", static_cast<int64_t>(frame->count())},
           {"voxels", static_cast<int64_t>(plan.options.lattice.size())}}};
}

/// Each repetition takes the next frame, and shows that frame's own map, so that none is reused.
BenchmarkResult measure_ils_demo(Backend& backend, const Frame& /*input*/, Progress& progress) {
  scene::Scene scene(backend, ignore_warning);
  scene::open_inputs(scene, {{"demo:ils"}}, false, progress);
  scene.apply(Edit::set("layers.ils.average", "frame"));
  const auto frames =
      static_cast<int64_t>(scene.sources()[0].source->count_frames(SIZE_MAX, progress));
  const render::HeadlessContext context;
  render::GlSink sink(backend);
  scene::SceneEvaluator evaluator(backend, sink);
  render::Renderer renderer(backend.device());
  evaluator.update(scene, 1, true);
  const scene::View view{scene.camera().number("distance") > 0
                             ? scene::camera_of(scene.camera())
                             : evaluator.fitted_camera(scene, 1920.0 / 1080).value(),
                         scene::look_of(scene.view()),
                         {1920, 1080}};
  int64_t frame = 0;
  BenchmarkResult measurement{.accuracy_measure = ils_accuracy};
  measurement.ms = median_ms(
      [&] {
        scene.apply(Edit::set("timeline.frame", frame = (frame + 1) % frames));
        evaluator.update(scene, 1, true);
        renderer.draw(sink.drawables(), view, 0);
        render::finish_drawing();
      },
      progress);

  for (const scene::Scene::LayerItem& layer : scene.layers()) {
    const pipeline::LayerEvaluator::Status& status = *evaluator.layers().status(layer.id);
    if (!status.error.empty()) fail("{}", status.error);
    measurement.details.push_back({layer.kind->name + "_ms", status.building_ms});
    const auto* report = dynamic_cast<const pipeline::MapReport*>(status.report.get());
    if (report == nullptr) continue;
    const scene::Scene::SourceItem& item = scene.sources()[0];
    const pipeline::IlsPlan plan(layer.settings, item.frame(0), {}, nullptr, progress);
    measurement.accuracy =
        map_error(*item.frame(frame), plan.options, report->map.energies.values.host());
    measurement.details.push_back({"voxels", static_cast<int64_t>(plan.options.lattice.size())});
  }
  const render::Renderer::Times times = renderer.times();
  measurement.details.insert(measurement.details.end(),
                             {{"sharing_ms", evaluator.layers().sharing_ms()},
                              {"geometry_ms", times.geometry_ms},
                              {"shading_ms", times.shading_ms},
                              {"route", std::string(sink.route())}});
  return measurement;
}

}  // namespace

std::vector<Benchmark> ils_benchmarks() {
  const auto map = [](MapWorkload workload) {
    return [workload](Backend& backend, const Frame& input, Progress& progress) {
      return measure_map(backend, input, workload, progress);
    };
  };
  return with_sizes({{"ils-xe", true, map({"Xe"})},
                     {"ils-o2", true, map({"O2"})},
                     {"ils-demo", false, measure_ils_demo},
                     {"coarse-xe", true, map({.probe = "Xe", .is_coarse = true})},
                     {"coarse-o2", true, map({.probe = "O2", .is_coarse = true})}},
                    "ils", {512, 4'096, 32'768, 262'144},
                    [&](int64_t voxels) { return map({"O2", std::round(std::cbrt(voxels))}); });
}

}  // namespace corpuscle::app
