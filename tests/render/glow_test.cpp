#include <catch2/generators/catch_generators.hpp>

#include "render/gl_sink.hpp"
#include "scene/registry.hpp"
#include "scene/scene_file.hpp"
#include "support/drawing.hpp"
#include "support/kept_files.hpp"
#include "support/layer_run.hpp"

namespace corpuscle::test {
namespace {

struct Light {
  double sum = 0;
  glm::dvec2 centre{0};
};

/// Undoes the tone curve of shaders/shade.comp, for white light that has not burnt out.
Light light_in(const Image& image) {
  Light light;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const double here = std::sinh(7.5 * unpack_colour(image.at(x, y)).r) / 600;
      light.sum += here;
      light.centre += here * glm::dvec2(x + 0.5, y + 0.5);
    }
  }
  light.centre /= light.sum;
  return light;
}

}  // namespace

BACKEND_TEST_CASE_METHOD(DrawingFixture,
                         "A glow keeps its light and its place at any blur, in tiles too",
                         "[render]") {
  open_text(argon_xyz({{1, 0.5F, 0}, {1, 0.5F, -1}}));
  scene.apply(Edit::add("layers", "glow",
                        {{"colour_by", "single"},
                         {"colour", "white"},
                         {"brightness", 2e-6},
                         {"blur", GENERATE(0.0, 0.05, 0.15)}}));
  const double pixel = 2 * view.camera.half_height() / view.image.y;
  const Image image = draw();
  const Light light = light_in(image);
  CHECK_THAT(light.sum, WithinRel(2e-6 * 25 * 25 / (pixel * pixel), 0.06));
  CHECK(glm::distance(light.centre, glm::dvec2(120 + 1 / pixel, 100 - 0.5 / pixel)) < 0.3);
  CHECK_THAT(light_in(draw(1, 70)).sum, WithinRel(light.sum, 0.01));

  scene.apply(Edit::add("layers", "spheres",
                        {{"selection", "index 0"}, {"colour_by", "single"}, {"colour", "black"}}));
  const Image hidden = draw();
  scene.apply(Edit::remove("layers.0"));
  CHECK(draw().pixels == hidden.pixels);
}

BACKEND_TEST_CASE_METHOD(DrawingFixture, "A glow shares its light by mass", "[render]") {
  open_text("3\nProperties=pos:R:3:mass:R:1:smoothing:R:1\n-3 0 0 30 1\n3 0 0 10 1\n0 3 0 0 1\n");
  scene.apply(Edit::add(
      "layers", "glow",
      {{"colour_by", "single"}, {"colour", "white"}, {"brightness", 1e-5}, {"blur", 0.1}}));
  const double pixel = 2 * view.camera.half_height() / view.image.y;
  const Light weighted = light_in(draw());
  // The weights are 1.5 and 0.5, and 1 for the particle that has no mass.
  CHECK(glm::distance(weighted.centre, glm::dvec2(120 - 1 / pixel, 100 - 1 / pixel)) < 1);
  scene.apply(Edit::set("layers.0.by_mass", false));
  const Light plain = light_in(draw());
  CHECK(glm::distance(plain.centre, glm::dvec2(120, 100 - 1 / pixel)) < 1);
  CHECK_THAT(weighted.sum, WithinRel(plain.sum, 0.03));

  scene.apply(Edit::set("layers.0.selection", "index 0"));
  const Image alone = draw();
  scene.apply(Edit::set("layers.0.by_mass", true));
  CHECK(draw().pixels == alone.pixels);
}

BACKEND_TEST_CASE_METHOD(DrawingFixture,
                         "Tree boxes hold every particle once, and a galaxy has a surface",
                         "[render]") {
  scene.apply(Edit::add("sources", "gravity", {{"model", "galaxy"}, {"bodies", "4000"}}));
  scene.apply(Edit::add("layers", "surface", {{"selection", "component disc"}}));
  scene.apply(Edit::add("layers", "tree", {{"boxes", "20"}}));
  CHECK(covered_area(draw()) > 30);
  CHECK(status(0).geometry.links > 1000);

  const FramePointer frame = scene.sources()[0].frame(0);
  LayerRun run(scene::layer_kind("tree"), *backend);
  Progress progress;
  const Geometry geometry = run.compute(frame, scene.layers()[1].settings, progress);
  const std::vector<Ball> corners = run.points<Ball>();
  CHECK(corners.size() / 8 >= 7);
  CHECK(corners.size() / 8 < 70);
  size_t held = 0;
  for (const vec3 position : frame->positions.host()) {
    const vec3 place = frame->origin + dvec3(position) - geometry.origin;
    for (size_t k = 0; k < corners.size(); k += 8) {
      held +=
          glm::distance(glm::clamp(place, corners[k].centre, corners[k + 7].centre), place) < 1e-5
              ? 1
              : 0;
    }
  }
  CHECK(held == 4000);
}

BACKEND_TEST_CASE("A column is coloured alike on the back end and on the host", "[render]") {
  const auto backend = backend_under_test();
  const auto frame = std::make_shared<const Frame>(read_text(
      "a.xyz", "3\nProperties=pos:R:3:velo:R:3\n0 0 0 0 0 1\n1 0 0 6 8 0\n2 0 0 0 -100 0\n"));
  const Settings settings = assigned(Settings(scene::layer_kind("glow").parameters),
                                     {{"colour_by", "speed"}, {"colour_log", true}});
  pipeline::ParticleChooser on_host;
  pipeline::ParticleChooser on_backend(*backend);
  for (pipeline::ParticleChooser* chooser : {&on_host, &on_backend}) {
    const std::span<const Rgba> colours = chooser->choose(frame, settings).colours.host();
    for (int i = 0; i < 3; ++i)
      CHECK(glm::distance(unpack_colour(colours[i]), unpack_colour(scale_colour(0.5F * i))) < 0.01);
  }
}

BACKEND_TEST_CASE_METHOD(DrawingFixture,
                         "A glow is not hidden by the solids of the picture before it",
                         "[render]") {
  unpack_kept_files(scratch);
  scene::Scene solids(*backend, ignore_warning);
  for (const Edit& edit : scene::read_scene(scratch.path("molecule.toml"), Progress()))
    solids.apply(edit);
  for (const Edit& edit : scene::read_scene(scratch.path("gravity.toml"), Progress()))
    scene.apply(edit);
  render::GlSink second_sink(*backend);
  scene::SceneEvaluator second(*backend, second_sink);
  const auto picture_of = [&](const scene::Scene& shown, scene::SceneEvaluator& own,
                              const render::GlSink& own_sink) {
    own.update(shown, 1, true);
    view.camera = scene::camera_of(shown.camera());
    return render_image(renderer, own_sink.drawables(), view, 1);
  };
  int spoiled = 0;
  for (int trial = 0; trial < 10; ++trial) {
    picture_of(solids, second, second_sink);
    const Image first = picture_of(scene, evaluator, sink);
    spoiled += picture_of(scene, evaluator, sink).pixels == first.pixels ? 0 : 1;
  }
  CHECK(spoiled == 0);
}

}  // namespace corpuscle::test
