// From a scene to pixels, through the stage and OpenGL.
#include "support/drawing.hpp"

#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "render/gl_sink.hpp"

namespace corpuscle::test {

TEST_CASE("The camera fits a small thing on any side of the world's origin") {
  for (const dvec3 centre : {dvec3(0, 0, -100), dvec3(0, 0, 100), dvec3(-100, 50, 0)}) {
    scene::Camera camera;
    REQUIRE(camera.fit([&](const auto& visit) { visit(centre, 1); }, 1.5));
    CHECK(glm::distance(camera.target, centre) < 1e-9);
    CHECK_THAT(camera.half_height(), WithinRel(1 / 0.86, 1e-9));
  }
  CHECK_FALSE(scene::Camera().fit([](const auto&) {}, 1));
}

BACKEND_TEST_CASE_METHOD(DrawingFixture, "A sphere has its true outline and depth", "[render]") {
  open_text("2\nProperties=pos:R:3:radius:R:1\n1000000 0 -9 1\n1000000 0 0 3\n");
  scene.apply(Edit::add("layers", "spheres"));
  view.camera.target = {1e6, 0, 0};
  view.camera.orthographic = GENERATE(true, false);
  const double apparent = view.camera.orthographic ? 3 : 3 / std::sqrt(1 - 9.0 / 400);
  CHECK_THAT(covered_area(draw()), WithinRel(std::numbers::pi * apparent * apparent, 0.005));
  const auto hit = renderer.pick({130, 90});
  REQUIRE(hit);
  CHECK(hit->particle == 1U);
  CHECK_THAT(glm::distance(hit->point, view.camera.target), WithinAbs(3, 1e-3));
  CHECK((hit->point.x > 1e6 && hit->point.y < 0 && hit->point.z > 0));
  CHECK_FALSE(renderer.pick({2, 2}));
}

BACKEND_TEST_CASE_METHOD(DrawingFixture,
                         "A bond is a capsule in its atoms' colours, unless it crosses the cell",
                         "[render]") {
  open_text("2\nLattice=\"2.5 0 0 0 9 0 0 0 9\" pbc=\"F F F\"\nO -0.7 0 0\nN 0.7 0 0\n");
  scene.apply(Edit::add("layers", "bonds", {{"radius", 0.3}}));
  view.camera.distance = 5;
  const Image image = draw();
  CHECK_THAT(covered_area(image), WithinRel(1.4 * 0.6 + std::numbers::pi * 0.09, 0.02));
  CHECK(unpack_colour(image.at(110, 100)).x > 2 * unpack_colour(image.at(110, 100)).z);
  CHECK(unpack_colour(image.at(130, 100)).z > 2 * unpack_colour(image.at(130, 100)).x);
  scene.apply(Edit::set("sources.0.periodic", "on"));
  CHECK_THAT(covered_area(draw()), WithinRel(2 * std::numbers::pi * 0.09, 0.02));
}

BACKEND_TEST_CASE_METHOD(DrawingFixture, "The cell's edges are drawn, and fitted", "[render]") {
  open_text(argon_xyz({vec3(1)}, "Lattice=\"10 0 0 0 6 0 0 0 4\""));
  scene.apply(Edit::add("layers", "cell", {{"radius", 0.2}}));
  scene.apply(Edit::set("camera.projection", "orthographic"));
  settle();
  view.camera = evaluator.fitted_camera(scene, 1.2).value();
  CHECK(glm::distance(view.camera.target, dvec3(5, 3, 2)) < 1e-9);
  CHECK_THAT(covered_area(draw()), WithinRel(32 * 0.4, 0.1));
}

BACKEND_TEST_CASE_METHOD(DrawingFixture, "A surface follows its isovalue and its frame",
                         "[render]") {
  open_text(argon_xyz({vec3(0)}) + argon_xyz({vec3(0, 3, 0)}));
  scene.apply(Edit::add("layers", "surface", {{"spacing", 0.2}}));
  for (const double isovalue : {0.5, 0.1, 0.8}) {
    scene.apply(Edit::set("layers.0.isovalue", isovalue));
    CHECK_THAT(covered_area(draw()),
               WithinRel(-2 * std::numbers::pi * 1.88 * 1.88 * std::log(isovalue), 0.02));
  }
  CHECK(draw().at(120, 44) == view.look.background);
  scene.apply(Edit::set("timeline.frame", int64_t{1}));
  CHECK(draw().at(120, 44) != view.look.background);
  CHECK(draw().at(120, 100) == view.look.background);
}

BACKEND_TEST_CASE_METHOD(DrawingFixture, "Tiles join into the same picture", "[render]") {
  open("demo:protein");
  settle();
  view.camera = evaluator.fitted_camera(scene, 1.2).value();
  const Image whole = draw(2);
  const Image tiled = draw(2, 90);
  size_t differing = 0;
  for (size_t i = 0; i < whole.pixels.size(); ++i) {
    differing +=
        glm::distance(unpack_colour(whole.pixels[i]), unpack_colour(tiled.pixels[i])) > 0.03 ? 1
                                                                                             : 0;
  }
  CHECK(covered_area(whole) > 1000);
  CHECK(differing < whole.pixels.size() / 500);
}

BACKEND_TEST_CASE_METHOD(DrawingFixture, "A layer's failure stays with that layer", "[render]") {
  open_text(argon_xyz({vec3(0)}));
  scene.apply(Edit::add("layers", "surface", {{"spacing", 1e-4}}));
  scene.apply(Edit::add("layers", "spheres"));
  scene.apply(Edit::add("layers", "bonds", {{"selection", "nonsense"}}));
  CHECK_THAT(covered_area(draw()), WithinRel(std::numbers::pi * 1.88 * 1.88, 0.02));
  CHECK_THAT(status(0).error, ContainsSubstring("spacing"));
  CHECK_THAT(status(2).error, ContainsSubstring("nonsense"));
  scene.apply(Edit::set("layers.0.spacing", 0.5));
  settle();
  CHECK((status(0).error.empty() && status(0).geometry.links > 0));
}

BACKEND_TEST_CASE_METHOD(DrawingFixture,
                         "Only a change computes, and steady playback allocates nothing",
                         "[render]") {
  open("demo:protein");
  scene.apply(Edit::add("layers", "spheres", {{"selection", "x < 30"}}));
  const auto play = [&] {
    for (int64_t frame = 1; frame < 8; ++frame) {
      scene.apply(Edit::set("timeline.frame", frame));
      evaluator.update(scene, 1, true);
    }
  };
  play();
  play();
  const size_t at_last_frame = status(1).chosen.size();
  const uint64_t allocations = backend->device().allocation_count();
  play();
  CHECK(backend->device().allocation_count() == allocations);

  const uint64_t version = evaluator.layers().version();
  scene.apply(Edit::set("camera.distance", 5.0));
  settle();
  CHECK(evaluator.layers().version() == version);
  scene.apply(Edit::set("timeline.frame", int64_t{100}));
  settle();
  CHECK(status(1).chosen.size() != at_last_frame);
}

TEST_CASE("The copying bridge carries a GPU's results to OpenGL", "[render][gpu]") {
  const auto backend = cuda_backend();
  backend->provide<render::GlBridge>(render::make_copying_bridge);
  const render::HeadlessContext context;
  scene::Scene scene(*backend, ignore_warning);
  Progress progress;
  scene::open_inputs(scene, {{"demo:protein"}}, false, progress);
  render::GlSink sink(*backend);
  scene::SceneEvaluator evaluator(*backend, sink);
  evaluator.update(scene, 0, true);
  render::Renderer renderer(backend->device());
  renderer.draw(sink.drawables(), {evaluator.fitted_camera(scene, 1).value(), {}, {64, 64}}, 0);
  CHECK(sink.route() == "copy");
  CHECK(renderer.pick({32, 32}));
}

}  // namespace corpuscle::test
