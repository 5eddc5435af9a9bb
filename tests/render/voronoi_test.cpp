#include <catch2/generators/catch_generators.hpp>

#include "molecule/attributes.hpp"
#include "support/drawing.hpp"
#include "support/tissues.hpp"

namespace corpuscle::test {

BACKEND_TEST_CASE_METHOD(DrawingFixture,
                         "Each pixel has the colour of the nearest cell, live or from a file",
                         "[render]") {
  const std::vector<Assignment> values{{"cells", "100"}, {"types", "5"}, {"share", "0.8"}};
  if (GENERATE(true, false)) {
    scene.apply(Edit::add("sources", "tissue", values));
  } else {
    io::OutputFile file(scratch.path("a.extxyz"));
    open_tissue(*backend, values)->write(file);
    file.commit();
    open(file.path());
  }
  scene.apply(Edit::add("layers", "voronoi", {{"edge_width", 0.0}}));
  view.camera.target = {5, 5, 0};
  view.camera.distance = 26;
  const Image image = draw();
  REQUIRE(status(0).error.empty());
  CHECK_THAT(covered_area(image), WithinRel(100, 0.01));

  const Frame& frame = *status(0).frame;
  const double pixel = 2 * view.camera.half_height() / image.height;
  int wrong = 0;
  for (int i = 0; i < image.width * image.height; ++i) {
    if (image.pixels[i] == view.look.background) continue;
    const dvec2 point =
        5.0 + pixel * dvec2(i % image.width + 0.5 - image.width / 2.0,
                            image.height / 2.0 - 0.5 - std::floor(1.0 * i / image.width));
    const auto nearest = std::ranges::min_element(frame.positions.host(), {}, [&](vec3 at) {
      const dvec2 offset = dvec2(at) - point;
      return glm::length(offset - 10.0 * glm::round(offset / 10.0));
    });
    const float type =
        frame.column("type")->values.host()[nearest - frame.positions.host().begin()];
    wrong += glm::distance(unpack_colour(image.pixels[i]),
                           unpack_colour(category_colour(static_cast<size_t>(type)))) > 0.02
                 ? 1
                 : 0;
  }
  CHECK(wrong < 40);  // of 20,000, where a centre lies on an edge
}

BACKEND_TEST_CASE_METHOD(
    DrawingFixture,
    "Edges and arrows have their sizes, and a stroke shows at once and is undone by a reset",
    "[render]") {
  scene.apply(Edit::add("sources", "tissue", {{"model", "square"}, {"cells", "16"}, {"p0", "4"}}));
  scene.apply(Edit::add("layers", "voronoi",
                        {{"colour_by", "single"},
                         {"colour", "white"},
                         {"edge_colour", "black"},
                         {"edge_width", 0.2}}));
  view.camera.target = {2, 2, 0};
  view.camera.distance = 8;
  const auto white_area = [&] {
    const Image image = draw();
    double sum = 0;
    for (const Rgba pixel : image.pixels) sum += unpack_colour(pixel).x;
    return sum * std::pow(2 * view.camera.half_height() / image.height, 2);
  };
  CHECK_THAT(white_area(), WithinRel(16 * 0.64, 0.01));
  scene.apply(Edit::set("layers.0.arrows", "polarity"));
  scene.apply(Edit::set("layers.0.colour", "black"));
  CHECK_THAT(white_area(), WithinRel(16 * 0.49 * (0.62 * 0.1 + 0.38 * 0.17), 0.05));
  scene.apply(Edit::set("layers.0.colour", "white"));

  scene.apply(Edit::set("layers.0.arrows", "none"));
  scene.apply(pipeline::stroke_edit(0, {"pin", pipeline::Stroke::Phase::press, dvec3(2, 2, 0), 1}));
  CHECK_THAT(white_area(), WithinRel(14 * 0.64, 0.01));
  scene.apply(Edit::set("timeline.frame", int64_t{0}));
  CHECK_THAT(white_area(), WithinRel(16 * 0.64, 0.01));
  CHECK_THROWS_WITH(scene.apply(pipeline::stroke_edit(0, {"melt"})), ContainsSubstring("no tool"));
  CHECK_THROWS_WITH(scene.apply(Edit::set("sources.0.tension", "0,1;1,0")),
                    ContainsSubstring("1 by 1"));
}

BACKEND_TEST_CASE_METHOD(
    DrawingFixture, "Points without a box get cells that end near them, and columns to select by",
    "[render]") {
  std::vector<vec3> points;
  points.reserve(49);
  for (int i = 0; i < 49; ++i) points.emplace_back(2 * (i % 7) - 6, 2 * (i / 7) - 6, 3);
  open_text(argon_xyz(points));
  scene.apply(
      Edit::add("layers", "voronoi",
                {{"selection", "area < 4.001 and shape_index < 4.001"}, {"edge_width", 0.0}}));
  view.camera.distance = 45;
  CHECK_THAT(covered_area(draw()), WithinRel(25 * 4, 0.03));
  CHECK(std::ranges::max(molecule::find_numbers(*status(0).frame, "area")) < 40);

  points[0].z = 4;
  scene.apply(Edit::set("sources.0.files", std::vector{scratch.write("b.xyz", argon_xyz(points))}));
  settle();
  CHECK_THAT(status(0).error, ContainsSubstring("one plane"));
}

}  // namespace corpuscle::test
