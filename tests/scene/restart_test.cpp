// What an edit of a simulation's start does.
#include <catch2/generators/catch_generators.hpp>

#include "pipeline/simulation/simulation_source.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/scene_file.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {

BACKEND_TEST_CASE("A start value takes effect, or cannot be changed", "[scene]") {
  const auto backend = backend_under_test();
  const Scratch scratch;
  scene::Scene scene(*backend, ignore_warning);
  scene.apply(Edit::add("sources", "tissue", {{"cells", int64_t{100}}}));
  const auto settings = [&] { return scene.sources()[0].settings; };
  scene.apply(
      {Edit::Action::set, "sources.0", "", {{"width", 100.0}, {"height", 100.0}, {"p0", 3.9}}});
  CHECK(settings().numbers("area0") == std::vector{100.0});
  CHECK(settings().numbers("p0") == std::vector{3.9});

  scene.sources()[0].source->frame(2, {});
  scene::save_scene(scene, scratch.path("a.toml"));
  for (const Edit& edit : scene::read_scene(scratch.path("a.toml"), Progress())) scene.apply(edit);
  CHECK_THROWS_WITH(scene.apply(Edit::set("sources.0.cells", int64_t{200})),
                    ContainsSubstring("Clear resume"));
  CHECK(scene.sources()[0].source->first()->step == 40);
  scene.apply({Edit::Action::set,
               "sources.0",
               "",
               {{"resume", std::vector<std::string>()}, {"cells", int64_t{200}}}});
  CHECK(scene.sources()[0].source->first()->count() == 200);
}

BACKEND_TEST_CASE("A run that is saved while it refuses a setting opens again", "[scene]") {
  const auto [kind, size, name, value] =
      GENERATE(table<std::string, std::string, std::string, double>(
          {{"md", "atoms", "cutoff", 1000}, {"vertex", "cells", "t1_length", 0.9}}));
  INFO(kind);
  const auto backend = backend_under_test();
  const Scratch scratch;
  scene::Scene scene(*backend, ignore_warning);
  scene.apply(Edit::add("sources", kind, {{size, int64_t{256}}, {"steps_per_frame", int64_t{3}}}));
  scene.apply(Edit::set("sources.0.dt", 0.002));
  const Settings usable = scene.sources()[0].settings;
  scene.sources()[0].source->frame(2, {});
  scene.apply(Edit::set("sources.0." + name, value));
  CHECK_THROWS_AS(scene.sources()[0].source->frame(3, {}), pipeline::BlowUp);
  scene::save_scene(scene, scratch.path("a.toml"));

  for (const Edit& edit : scene::read_scene(scratch.path("a.toml"), Progress())) scene.apply(edit);
  CHECK(scene.sources()[0].settings[name] == usable[name]);
  CHECK(scene.sources()[0].settings.number("dt") == 0.002);
  CHECK(scene.sources()[0].source->frame(1, {})->step == 9);

  scene.apply(Edit::clear());
  scene::open_inputs(scene, {{scratch.path("a.toml.0.ckpt")}}, false, unwatched());
  CHECK(scene.sources()[0].source->frame(1, {})->step == 9);
}

BACKEND_TEST_CASE("A run that is saved before its first step opens again, whatever was set",
                  "[scene]") {
  const auto backend = backend_under_test();
  const Scratch scratch;
  scene::Scene scene(*backend, ignore_warning);
  scene.apply(Edit::add("sources", "md", {{"atoms", int64_t{256}}, {"cutoff", 2.25}}));
  scene.apply(Edit::set("sources.0.cutoff", 1000.0));
  scene::save_scene(scene, scratch.path("a.toml"));

  for (const Edit& edit : scene::read_scene(scratch.path("a.toml"), Progress())) scene.apply(edit);
  CHECK(scene.sources()[0].settings.number("cutoff") == 2.25);
  CHECK(scene.sources()[0].source->frame(1, {})->step > 0);
}

}  // namespace corpuscle::test
