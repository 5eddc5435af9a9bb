// Whole runs, through the simulation that the window and the command drive.
#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <numbers>

#include "io/nbody/body_files.hpp"
#include "pipeline/simulation/simulation_source.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/registry.hpp"
#include "scene/scene_file.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {
namespace {

using std::numbers::pi;

struct RunFixture {
  void start(const std::vector<Assignment>& values) {
    settings = assigned(Settings(kind.parameters), values);
    simulation = pipeline::open_simulation(kind, settings, *backend, ignore_warning, progress);
  }
  void advance(int64_t steps) { simulation->advance(steps, progress); }
  double reading(const std::string& name) const {
    const pipeline::Observables observables = simulation->observe();
    return std::ranges::find(observables, name, &pipeline::Observable::name)->value;
  }
  std::vector<dvec3> positions() const { return simulation->checkpoint().get<dvec3>("positions"); }

  std::unique_ptr<Backend> backend = backend_under_test();
  const pipeline::SourceKind& kind = scene::source_kind("gravity");
  Settings settings{kind.parameters};
  Scratch scratch;
  Progress progress;
  std::unique_ptr<pipeline::Simulation> simulation;
};

}  // namespace

BACKEND_TEST_CASE_METHOD(RunFixture, "A Kepler orbit closes after its period", "[gravity]") {
  // A semi-major axis of 1 au and an eccentricity of a half, from the far end.
  const double g = 39.4769264;
  const double speed = std::sqrt(g / 3);
  const std::string table =
      text("m x y z vx vy vz\n0.75 -0.375 0 0 0 {} 0\n0.25 1.125 0 0 0 {} 0\n", -speed / 4,
           3 * speed / 4);
  start({{"input", scratch.write("a.txt", table)},
         {"units", "au-msun-yr"},
         {"dt", 2 * pi / std::sqrt(g) / 1000}});
  CHECK_THAT(reading("energy"), WithinRel(-g * 0.75 * 0.25 / 2, 1e-6));
  const double spin = reading("angular_momentum_z");
  advance(500);
  CHECK(glm::distance(positions()[1], dvec3(-0.375, 0, 0)) < 1e-3);
  advance(500);
  CHECK(glm::distance(positions()[1], dvec3(1.125, 0, 0)) < 1e-3);
  CHECK(std::abs(reading("energy_error")) < 1e-5);
  CHECK_THAT(reading("angular_momentum_z"), WithinRel(spin, 1e-5));
}

BACKEND_TEST_CASE_METHOD(RunFixture, "One body circles in a fixed halo", "[gravity]") {
  const double speed = std::sqrt(3 * (std::numbers::ln2 - 0.5) / 2);
  start({{"input", scratch.write("a.csv", text("x,y,z,vx,vy,vz\n2,0,0,0,{},0\n", speed))},
         {"nfw_mass", 3.0},
         {"nfw_radius", 2.0},
         {"dt", pi / speed / 100}});
  CHECK_THAT(reading("virial_ratio"), WithinAbs(1, 1e-9));
  advance(100);
  CHECK(glm::distance(positions()[0], dvec3(0, 2, 0)) < 1e-3);
}

BACKEND_TEST_CASE_METHOD(RunFixture, "A cold sphere halves its radii on time", "[gravity]") {
  const double free_fall = pi / 2 * std::sqrt(27 / (2 * 0.5 * 4));
  start({{"model", "collapse"},
         {"bodies", "8000"},
         {"radius", 3.0},
         {"mass", 4.0},
         {"g", 0.5},
         {"softening", 0.06},
         {"dt", 0.8183 * free_fall / 50}});
  const double radius = reading("radius_50");
  CHECK_THAT(radius, WithinRel(3 * std::cbrt(0.5), 0.02));
  advance(50);
  CHECK_THAT(reading("radius_50"), WithinRel(radius / 2, 0.03));
}

BACKEND_TEST_CASE_METHOD(RunFixture,
                         "A Plummer sphere keeps its size and energy for ten time units",
                         "[long]") {
  const char* method = GENERATE("direct", "tree");
  start({{"bodies", "4096"}, {"softening", 0.05}, {"dt", 1.0 / 64}, {"method", method}});
  const double radius = reading("radius_50");
  for (int i = 0; i < 20; ++i) {
    advance(32);
    CHECK_THAT(reading("radius_50"), WithinRel(radius, 0.1));
    CHECK(std::abs(reading("energy_error")) < 1e-4);
  }
  CHECK(reading("time") == 10);
}

BACKEND_TEST_CASE_METHOD(RunFixture, "The other models start in equilibrium, and stay so",
                         "[gravity]") {
  const std::string model = GENERATE("hernquist", "galaxy");
  start({{"model", model},
         {"bodies", "6000"},
         {"softening", 0.03},
         {"dt", model == "galaxy" ? 1.0 / 16 : 1.0 / 64}});
  CHECK_THAT(reading("virial_ratio"), WithinAbs(1, 0.05));
  if (model == "hernquist")
    CHECK_THAT(reading("radius_50"), WithinRel((1 + std::numbers::sqrt2) / 3, 0.08));
  const double inner = reading("radius_10");
  const double half = reading("radius_50");
  advance(64);
  CHECK_THAT(reading("virial_ratio"), WithinAbs(1, 0.05));
  CHECK_THAT(reading("radius_10"), WithinRel(inner, 0.15));
  CHECK_THAT(reading("radius_50"), WithinRel(half, 0.06));
}

BACKEND_TEST_CASE_METHOD(RunFixture, "A merger's galaxies start on the orbit that was chosen",
                         "[gravity]") {
  start({{"model", "merger"},
         {"bodies", "1200"},
         {"mass_ratio", 0.5},
         {"pericentre", 3.0},
         {"eccentricity", 0.8},
         {"separation", 20.0}});
  const io::Checkpoint state = simulation->checkpoint();
  // The discs come after the halos' 250 and 125 bodies, and have 450 and 225.
  const auto between = [&](const char* name) {
    const std::vector<dvec3> values = state.get<dvec3>(name);
    dvec3 difference(0);
    for (size_t i = 0; i < 675; ++i) difference += values[375 + i] / (i < 450 ? -450.0 : 225.0);
    return difference;
  };
  const dvec3 r = between("positions");
  const dvec3 v = between("velocities");
  const double mass = 6.25 * 1.5;
  CHECK_THAT(glm::length(r), WithinRel(20, 1e-9));
  CHECK(glm::dot(r, v) < 0);
  CHECK_THAT(glm::cross(r, v).z, WithinRel(std::sqrt(mass * 3 * 1.8), 1e-9));
  CHECK_THAT(glm::dot(v, v) / 2 - mass / 20, WithinRel(-mass * 0.2 / 6, 1e-9));
  CHECK(std::abs(reading("momentum_y")) < 1e-12);
}

BACKEND_TEST_CASE_METHOD(RunFixture,
                         "A model too large for the memory is refused before it is made",
                         "[gravity]") {
  backend->device().set_cap(1 << 20);
  CHECK_THROWS_WITH(start({{"bodies", "500000000"}}), ContainsSubstring("bodies need about"));
}

BACKEND_TEST_CASE_METHOD(RunFixture, "A resumed run has the bits of the one that went on",
                         "[gravity]") {
  start({{"model", "merger"},
         {"bodies", "3000"},
         {"softening", 0.1},
         {"dt", 0.05},
         {"point_mass", 0.3}});
  advance(3);
  io::OutputFile file(scratch.path("a.ckpt"));
  pipeline::save_checkpoint(file, *simulation, kind, settings);
  file.commit();
  advance(4);
  const io::Checkpoint went_on = simulation->checkpoint();
  start(scene::simulation_edit({{file.path()}}, progress)->values);
  CHECK(simulation->step() == 3);
  advance(1);
  advance(3);
  CHECK((simulation->checkpoint().arrays == went_on.arrays));

  std::string bytes = scratch.read("a.ckpt");
  CHECK_THROWS_WITH(
      start({{"resume", scratch.write("b.ckpt", bytes.substr(0, bytes.size() - 20))}}),
      ContainsSubstring("truncated"));
  bytes[bytes.size() - 100] ^= 1;
  CHECK_THROWS_WITH(start({{"resume", scratch.write("b.ckpt", bytes)}}),
                    ContainsSubstring("damaged, in 'velocities'"));
  CHECK_THROWS_WITH(start({{"resume", scratch.write("b.ckpt", "Corpuscle checkpoint 2\n")}}),
                    ContainsSubstring("newer"));
}

BACKEND_TEST_CASE_METHOD(RunFixture, "A run that blows up keeps its last good state, and can go on",
                         "[gravity]") {
  start({{"bodies", "500"}});
  advance(2);
  const std::vector<dvec3> good = positions();
  for (const double dt : {30.0, 1e25}) {
    settings.set("dt", dt);
    simulation->set_parameters(settings);
    CHECK_THROWS_WITH(advance(3),
                      ContainsSubstring("as it was at step 2") && ContainsSubstring("Lower dt"));
    CHECK(positions() == good);
  }
  settings.set("dt", 0.01);
  simulation->set_parameters(settings);
  advance(1);
  CHECK(std::abs(reading("energy_error")) < 1e-3);
}

BACKEND_TEST_CASE_METHOD(RunFixture,
                         "As a source, a simulation follows the timeline, its tuning and a reset",
                         "[gravity]") {
  scene::Scene scene(*backend, ignore_warning);
  scene.apply(Edit::add("sources", "gravity", {{"bodies", "1000"}, {"steps_per_frame", "2"}}));
  const auto& item = scene.sources()[0];
  CHECK_THAT(item.settings.number("softening"), WithinAbs(0.077, 0.006));
  const double dt = item.settings.number("dt");
  const FramePointer third = item.frame(3);
  CHECK((third->step == 6 && third->time == 6 * dt && item.source->frame_count() == 5));

  const pipeline::Source* before = item.source.get();
  scene.apply(Edit::set("sources.0.dt", dt / 2));
  CHECK(item.source.get() == before);
  CHECK(item.frame(4)->time == 7 * dt);
  CHECK(item.run->log().history[0] == std::vector<double>{0, 2, 4, 6, 8});
  scene.apply(Edit::set("sources.0.dt", dt));
  CHECK(std::ranges::equal(item.frame(3)->positions.host(), third->positions.host()));
  CHECK_THROWS_WITH(item.source->count_frames(SIZE_MAX, progress),
                    ContainsSubstring("no last frame"));

  scene.apply(Edit::set("timeline.frame", int64_t{3}));
  scene::save_scene(scene, scratch.path("a.toml"));
  scene.apply(Edit::set("sources.0.bodies", int64_t{125}));
  CHECK(scene.timeline().integer("frame") == 0);
  CHECK(item.settings.number("softening") > 0.12);
  scene::open_inputs(scene, {{scratch.path("a.toml")}}, false, progress);
  const FramePointer resumed = scene.sources()[0].frame(scene.current_frame());
  CHECK(resumed->step == 6);
  CHECK(std::ranges::equal(resumed->positions.host(), third->positions.host()));
}

}  // namespace corpuscle::test
