#include <catch2/generators/catch_generators.hpp>

#include "render/overlays/annotator.hpp"
#include "support/drawing.hpp"

namespace corpuscle::test {
namespace {

struct Labelling : DrawingFixture {
  std::vector<render::Overlay> labels(int tile = 1000) {
    settle();
    render::TiledImage image(view, 1, tile);
    while (!image.is_done()) image.advance(renderer, sink.drawables());
    std::vector<render::Overlay> all = annotator.overlays(
        scene, evaluator, view, [&] { return image.depths(renderer, sink.drawables()); });
    std::erase_if(all, [](const render::Overlay& each) { return !each.name.empty(); });
    return all;
  }
  void label(std::vector<Assignment> values = {}) {
    values.insert(values.end(), {{"selection", "all"}, {"show", "index"}});
    scene.apply(Edit::add("layers", "labels", std::move(values)));
    scene.apply(Edit::set("view.text_size", 60.0));
  }

  render::Annotator annotator;
};

glm::ivec2 far_corner(const render::Overlay& overlay) {
  return overlay.corner + glm::ivec2(overlay.image.width, overlay.image.height);
}

}  // namespace

BACKEND_TEST_CASE_METHOD(Labelling, "Labels cover neither each other nor what they avoid",
                         "[render]") {
  open_text(argon_xyz(random_points(14, 2, GENERATE(1, 2, 3))));
  label({{"avoid", "index 0"}});
  const std::vector<render::Overlay> all = labels();
  REQUIRE(all.size() == 14);
  const dvec2 avoided = view.place_of(scene.sources()[0].frame(0)->positions.host()[0]).value();
  const double radius = 0.9 * view.image.y / (2 * view.camera.half_height());
  for (size_t i = 0; i < all.size(); ++i) {
    CHECK(glm::distance(avoided, glm::clamp(avoided, dvec2(all[i].corner),
                                            dvec2(far_corner(all[i])))) > radius);
    for (size_t j = 0; j < i; ++j) {
      const glm::ivec2 shared =
          glm::min(far_corner(all[i]), far_corner(all[j])) - glm::max(all[i].corner, all[j].corner);
      CHECK((shared.x <= 0 || shared.y <= 0));
    }
  }
}

BACKEND_TEST_CASE_METHOD(Labelling, "A label is hidden with what it names", "[render]") {
  open_text(argon_xyz({{0, 0, 3}, {0, 0, -3}, {4, 0, -3}}));
  scene.apply(Edit::add("layers", "spheres"));
  label();
  const int tile = GENERATE(1000, 128);
  const auto words = [&] {
    return mapped(labels(tile), [](const auto& each) { return each.words; });
  };
  CHECK(words() == std::vector<std::string>{"0", "2"});
  view.look.clip = {.position = 0};
  CHECK(words() == std::vector<std::string>{"1", "2"});
  view.look.clip.reset();
  scene.apply(Edit::set("layers.1.on_top", true));
  CHECK(words().size() == 3);
}

BACKEND_TEST_CASE_METHOD(Labelling, "A label has its own size, colour and offset", "[render]") {
  open_text(argon_xyz({{0, 0, 0}}));
  label({{"size", 2.0}, {"colour", "#ff0000"}, {"offset", to_value({-3, 2, 0})}});
  view.camera.rotation = {40, 10, 70};
  const render::Overlay only = labels().at(0);
  CHECK(only.image.height == 24 + 2 * 2);
  CHECK(contains(only.image.pixels, from_hex(0xff0000)));
  const double pixels = view.image.y / (2 * view.camera.half_height());
  CHECK(glm::distance(dvec2(only.corner + far_corner(only)) / 2.0,
                      dvec2(view.image) / 2.0 + pixels * dvec2(-3, -2)) < 1);
}

BACKEND_TEST_CASE_METHOD(DrawingFixture,
                         "Translucent sticks hide as much at their joints as elsewhere",
                         "[render]") {
  open_text("3\n\nC -1.5 0 0\nC 0 0 0\nC 1.5 0 0\n");
  scene.apply(Edit::add("layers", "bonds", {{"radius", 0.6}, {"opacity", 0.4}}));
  view.camera.distance = 8;
  const Image faint = draw();
  const vec3 joint = unpack_colour(faint.at(120, 100));
  CHECK(joint.x > 0.05);
  for (const int x : {85, 100, 110, 135, 155})
    CHECK(glm::distance(unpack_colour(faint.at(x, 100)), joint) < 0.02);
  scene.apply(Edit::set("layers.0.opacity", 1.0));
  CHECK(unpack_colour(draw().at(120, 100)).x > 1.5 * joint.x);
}

BACKEND_TEST_CASE_METHOD(DrawingFixture, "The camera zooms to a selection", "[render]") {
  open_text(argon_xyz({{0, 0, 0}, {100, 20, 0}}));
  scene.apply(Edit::add("layers", "spheres"));
  scene.apply(Edit::set("camera.distance", 500.0));
  scene.apply(Edit::set("camera.zoom_to", "index 1"));
  CHECK(scene.camera().number("distance") == 0);
  settle();
  const scene::Camera near = evaluator.fitted_camera(scene, 1).value();
  CHECK(glm::distance(near.target, dvec3(100, 20, 0)) < 1e-3);
  CHECK((near.half_height() > 1.88 && near.half_height() < 3));
  scene.apply(scene::move_camera(near));
  CHECK(scene.camera().word("zoom_to").empty());
  scene.apply(Edit::set("camera.zoom_to", "index 5"));
  CHECK_THROWS_WITH(evaluator.fitted_camera(scene, 1), ContainsSubstring("chooses no particle"));
}

}  // namespace corpuscle::test
