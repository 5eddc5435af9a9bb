
#include <algorithm>
#include <cmath>

#include "app/bench/playing.hpp"
#include "io/forcefield/parameter_files.hpp"
#include "pipeline/maps/frame_sampler.hpp"
#include "pipeline/maps/map_report.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/registry.hpp"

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
  const Cell cell = Cell::or_open(frame.cell);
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

/// Over a few hundred voxels that the map has under 10 kT, and any that are truly so among as many
/// others. So a map that is blocked where it should be open has an error too.
double map_error(const Frame& frame, const ils::IlsOptions& options,
                 std::span<const float> energies) {
  constexpr size_t most_checked = 300;
  constexpr double open_below = 10;
  const molecule::AtomValues values(frame, {}, io::built_in_force_field());
  double squares = 0;
  size_t checked = 0;
  for (const bool is_open : {true, false}) {
    std::vector<uint32_t> voxels = indices_below(energies.size());
    std::erase_if(voxels, [&](uint32_t i) { return (energies[i] < open_below) != is_open; });
    const size_t count = std::min(voxels.size(), most_checked);
#pragma omp parallel for schedule(dynamic) reduction(+ : squares, checked)
    for (size_t k = 0; k < count; ++k) {
      const uint32_t voxel = voxels[k * voxels.size() / count];
      const double direct = direct_energy(frame, values, options, voxel);
      if (!is_open && direct >= open_below) continue;
      squares += std::pow(energies[voxel] - direct, 2);
      ++checked;
    }
  }
  if (checked == 0)
    fail("No voxel of the map lies under {} kT, so it cannot be judged.", open_below);
  return std::sqrt(squares / static_cast<double>(checked));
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

BenchmarkResult measure_map(const char* probe, bool is_coarse, const Trial& trial) {
  const auto& [backend, input, voxels, progress] = trial;
  const auto frame = std::make_shared<const Frame>(input);
  Settings settings(scene::layer_kind("ils").parameters);
  settings.set("probe", probe);
  if (is_coarse) settings.set("subres", int64_t{1});
  settings.set("box", benchmark_box(input, std::round(std::cbrt(voxels)) / 2));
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
BenchmarkResult measure_ils_demo(const Trial& trial) {
  scene::Scene scene(trial.backend, ignore_warning);
  scene::open_inputs(scene, {{"demo:ils"}}, false, trial.progress);
  scene.apply(Edit::set("layers.ils.average", "frame"));
  const scene::SourceItem& item = scene.sources()[0];
  const auto* layer = find_by(scene.layers(), &scene::LayerItem::kind, &scene::layer_kind("ils"));
  const pipeline::IlsPlan plan(layer->settings, item.frame(0), {}, nullptr, trial.progress);
  BenchmarkResult result = measure_playing(scene, trial.progress, [&](const auto& layers) {
    const auto& report =
        dynamic_cast<const pipeline::MapReport&>(*layers.status(layer->id)->report);
    return map_error(*item.frame(scene.current_frame()), plan.options,
                     report.map.energies.values.host());
  });
  result.accuracy_measure = ils_accuracy;
  result.details.push_back({"voxels", static_cast<int64_t>(plan.options.lattice.size())});
  return result;
}

}  // namespace

std::vector<Benchmark> ils_benchmarks() {
  constexpr int64_t voxels = 64 * 64 * 64;
  return with_sizes({{"ils-o2", true, std::bind_front(measure_map, "O2", false), voxels},
                     {"ils-xe", true, std::bind_front(measure_map, "Xe", false), voxels},
                     {"ils-demo", false, measure_ils_demo},
                     {"coarse-xe", true, std::bind_front(measure_map, "Xe", true), voxels},
                     {"coarse-o2", true, std::bind_front(measure_map, "O2", true), voxels}},
                    "ils", {512, 4'096, 32'768, voxels});
}

}  // namespace corpuscle::app
