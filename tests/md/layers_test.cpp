#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <map>
#include <numbers>

#include "pipeline/maps/map_report.hpp"
#include "pipeline/simulation/simulation_source.hpp"
#include "scene/registry.hpp"
#include "scene/scene.hpp"
#include "support/layer_run.hpp"
#include "support/simulations.hpp"

namespace corpuscle::test {

BACKEND_TEST_CASE(
    "ILS on a running fluid gives Widom's chemical potential, and follows its temperature",
    "[md]") {
  const auto backend = backend_under_test();
  scene::Scene scene(*backend, ignore_warning);
  scene.apply(Edit::add("sources", "md",
                        {{"atoms", "108"},
                         {"density", "0.6"},
                         {"temperature", "1.5"},
                         {"thermostat", "langevin"},
                         {"steps_per_frame", "200"}}));
  scene.apply(Edit::add("layers", "ils"));
  const scene::LayerItem& layer = scene.layers()[0];
  LayerRun run(*layer.kind, *backend);
  double weights = 0;
  int frames = 0;
  const auto compare = [&](size_t index, double temperature) {
    const FramePointer frame = scene.sources()[0].frame(index);
    Progress progress;
    run.compute(frame, layer.settings, progress, scene.sources()[0].chain);
    const auto& report = dynamic_cast<const pipeline::MapReport&>(*run.report());
    const double side = frame->cell->edges[0].x;
    const int across = 3 * report.map.energies.lattice.counts.x;
    for (int i = 0; i < across * across * across; ++i) {
      const dvec3 point =
          (dvec3(ivec3(i % across, i / across % across, i / across / across)) + 0.5) *
          (side / across);
      double energy = 0;
      for (const vec3 atom : frame->positions.host()) {
        const dvec3 offset = dvec3(atom) - point - side * glm::round((dvec3(atom) - point) / side);
        const double squared = glm::dot(offset, offset);
        const double sixth = 1 / (squared * squared * squared);
        if (squared < 6.25) energy += 4 * sixth * (sixth - 1);
      }
      weights += std::exp(-energy / temperature) / (across * across * across);
    }
    CHECK_THAT(report.excess_chemical_potential.value(),
               WithinAbs(-std::log(weights / ++frames), 0.005));
  };
  compare(1, 1.5);
  compare(2, 1.5);
  scene.apply(Edit::set("sources.0.temperature", 2.5));
  weights = frames = 0;
  compare(3, 2.5);
}

BACKEND_TEST_CASE(
    "Widom's insertion in a mixture feels the run's own pairs, also from a saved file", "[md]") {
  const auto backend = backend_under_test();
  const Scratch scratch;
  scene::Scene scene(*backend, ignore_warning);
  scene.apply(
      Edit::add("sources", "md", {{"model", "mixture"}, {"atoms", "108"}, {"density", "0.5"}}));
  if (GENERATE(false, true)) {
    io::OutputFile file(scratch.path("a.extxyz"));
    scene.sources()[0].run->with_simulation([&](pipeline::Simulation& run) { run.write(file); });
    file.commit();
    scene.apply(Edit::clear());
    scene.apply(Edit::add("sources", "files", {{"files", file.path()}}));
  }
  scene.apply(Edit::add("layers", "ils", {{"temperature", 2.0}}));
  const FramePointer frame = scene.sources()[0].frame(0);
  LayerRun run(*scene.layers()[0].kind, *backend);
  Progress progress;
  run.compute(frame, scene.layers()[0].settings, progress, scene.sources()[0].chain);
  const auto& report = dynamic_cast<const pipeline::MapReport&>(*run.report());

  // Kob and Andersen's epsilon and sigma, by how many of the two atoms are of the second type.
  constexpr std::array pairs{dvec2(1, 1), dvec2(1.5, 0.8), dvec2(0.5, 0.88)};
  const std::span<const float> epsilons = frame->column("epsilon")->values.host();
  const double side = frame->cell->edges[0].x;
  const int across = 3 * report.map.energies.lattice.counts.x;
  double weights = 0;
  for (int i = 0; i < across * across * across; ++i) {
    const dvec3 point = frame->cell->corner - frame->origin +
                        (dvec3(ivec3(i % across, i / across % across, i / across / across)) + 0.5) *
                            (side / across);
    double energy = 0;
    for (size_t atom = 0; atom < frame->count(); ++atom) {
      const dvec3 apart = dvec3(frame->positions.host()[atom]) - point;
      const double distance = glm::length(apart - side * glm::round(apart / side));
      const dvec2 pair = pairs[(epsilons[0] < 1 ? 1 : 0) + (epsilons[atom] < 1 ? 1 : 0)];
      const double sixth = std::pow(pair.y / distance, 6);
      if (distance < frame->cutoff) energy += 4 * pair.x * sixth * (sixth - 1);
    }
    weights += std::exp(-energy / 2) / (across * across * across);
  }
  CHECK_THAT(report.excess_chemical_potential.value(), WithinAbs(-std::log(weights), 0.01));
}

BACKEND_TEST_CASE(
    "A wrapped surface encloses the same volume wherever its atom lies, and is closed", "[md]") {
  const auto backend = backend_under_test();
  const std::string lattice = GENERATE("8 0 0 0 9 0 0 0 10", "8.03 0 0 2 9 0 -1 1.5 10");
  const auto volume_at = [&](std::string_view place, bool wraps) {
    const auto frame = std::make_shared<const Frame>(read_text(
        "a.xyz", text("1\nLattice=\"{}\" Properties=pos:R:3:radius:R:1\n{} 2\n", lattice, place)));
    LayerRun run(scene::layer_kind("surface"), *backend);
    Progress progress;
    const Geometry geometry =
        run.compute(frame,
                    assigned(Settings(scene::layer_kind("surface").parameters),
                             {{"spacing", 0.08}, {"radius_scale", 0.7}, {"wrap", wraps}}),
                    progress);
    const Mesh mesh = run.mesh();
    std::map<std::pair<uint32_t, uint32_t>, int> edges;
    for (const Triangle triangle : mesh.triangles) {
      for (int k = 0; k < 3; ++k)
        edges[std::minmax(triangle[k], triangle[(k + 1) % 3])] +=
            triangle[k] < triangle[(k + 1) % 3] ? 1 : -1;
    }
    CHECK(std::ranges::all_of(edges, [](const auto& edge) { return edge.second == 0; }));
    const glm::dmat3 to_fractions = frame->cell->to_periodic_fractions();
    CHECK(wraps == std::ranges::all_of(mesh.vertices, [&](const Vertex& vertex) {
            return glm::all(glm::lessThan(glm::abs(to_fractions * dvec3(vertex.position) - 0.5),
                                          dvec3(0.5001)));
          }));
    return mesh.measures().volume;
  };
  const double sphere = 4 * std::numbers::pi / 3 * std::pow(1.4 * std::sqrt(2 * std::log(2)), 3);
  CHECK_THAT(volume_at("0.3 0.2 0.1", false), WithinRel(sphere, 0.005));
  CHECK_THAT(volume_at("0.3 0.2 0.1", true), WithinRel(sphere, 0.01));
  CHECK_THAT(volume_at("-20 4 31", true), WithinRel(sphere, 0.01));
}

}  // namespace corpuscle::test
