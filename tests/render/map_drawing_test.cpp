#include <catch2/generators/catch_generators.hpp>

#include <map>
#include <numbers>

#include "io/volume/map_files.hpp"
#include "pipeline/maps/map_report.hpp"
#include "support/drawing.hpp"
#include "support/layer_run.hpp"
#include "support/maps.hpp"

namespace corpuscle::test {
namespace {

using std::numbers::pi;

/// A skewed map whose value is the distance from (1, 0, 0), less 8, between levels at 4 and 2 Å.
struct MapFixture : DrawingFixture {
  MapFixture() {
    io::OutputFile file(scratch.path("a.dx"));
    const Lattice lattice{{63, 40, 47}, {-8, -5, -5.5}, {0.25, 0, 0, 0.08, 0.25, 0, 0, 0, 0.24}};
    io::write_map(
        file, tabulated(lattice, [](dvec3 p) { return glm::distance(p, dvec3(1, 0, 0)) - 8; }), "");
    file.commit();
    open(file.path());
    scene.apply(Edit::add(
        "layers", "map",
        {{"level", -4.0}, {"deep_level", -6.0}, {"surfaces", "2"}, {"show_region", false}}));
    view.look.depth_cue = 0;
  }
  void set(const std::string& name, const std::string& value) {
    scene.apply(Edit::set("layers.0." + name, value));
  }

  Mesh mesh(Geometry& geometry) {
    LayerRun run(*scene.layers()[0].kind, *backend);
    Progress progress;
    geometry = run.compute(scene.sources()[0].frame(0), scene.layers()[0].settings, progress);
    return run.mesh();
  }
  vec3 colour_at(const Image& image, double x, double y) const {
    const double scale = image.height / (2 * view.camera.half_height());
    return unpack_colour(
        image.at(static_cast<int>(120 + x * scale), static_cast<int>(100 - y * scale)));
  }
};

bool is_closed(const Mesh& mesh) {
  std::map<std::pair<uint32_t, uint32_t>, int> balance;
  for (const Triangle& t : mesh.triangles) {
    for (int i = 0; i < 3; ++i)
      balance[std::minmax(t[i], t[(i + 1) % 3])] += t[i] < t[(i + 1) % 3] ? 1 : -1;
  }
  return std::ranges::all_of(balance, [](const auto& entry) { return entry.second == 0; });
}

}  // namespace

BACKEND_TEST_CASE_METHOD(MapFixture,
                         "Nested isosurfaces are closed spheres, capped at the map's edge",
                         "[render]") {
  Geometry geometry;
  Mesh both = mesh(geometry);
  CHECK(is_closed(both));
  CHECK_THAT(both.measures().volume, WithinRel(4 * pi / 3 * (64 + 8), 0.01));
  double least_alignment = 1;
  for (uint32_t i = 0; i < both.vertices.size(); ++i) {
    const dvec3 outward = glm::normalize(both.position(i) - dvec3(1, 0, 0));
    least_alignment =
        std::min(least_alignment, glm::dot(outward, dvec3(unpack_normal(both.vertices[i].normal))));
  }
  CHECK(least_alignment > 0.995);
  both.triangles.resize(geometry.links - geometry.translucent_links);
  CHECK_THAT(both.measures().area, WithinRel(4 * pi * 4, 0.01));

  set("surfaces", "1");
  const double whole = 62 * 39 * 46 * 0.25 * 0.25 * 0.24;
  set("level", "100");
  CHECK(is_closed(mesh(geometry)));
  CHECK_THAT(mesh(geometry).measures().volume, WithinRel(whole, 1e-4));
  set("level", "-4");
  set("holds", "density");
  CHECK_THAT(mesh(geometry).measures().volume, WithinRel(whole - 4 * pi / 3 * 64, 0.002));
}

BACKEND_TEST_CASE_METHOD(MapFixture,
                         "An outer surface veils the inner one, which alone can be picked",
                         "[render]") {
  const Image veiled = draw();
  CHECK_THAT(covered_area(veiled), WithinRel(pi * 16, 0.015));
  CHECK_THAT(glm::distance(renderer.pick({140, 100}).value().point, dvec3(1, 0, 0)),
             WithinAbs(2, 0.02));
  CHECK_FALSE(renderer.pick({75, 100}));
  const auto is_alike = [](Rgba a, Rgba b) {
    return glm::distance(unpack_colour(a), unpack_colour(b)) < 0.05;
  };
  CHECK(std::ranges::equal(draw(1, 64).pixels, veiled.pixels, is_alike));
  set("opacity", "0");
  const Image bare = draw();
  CHECK_THAT(covered_area(bare), WithinRel(pi * 4, 0.03));
  set("opacity", "1");
  CHECK(colour_at(draw(), 1, 0).r < colour_at(veiled, 1, 0).r);
  CHECK(colour_at(veiled, 1, 0).r < colour_at(bare, 1, 0).r);
}

BACKEND_TEST_CASE_METHOD(MapFixture, "A volume fills its level, and is hidden by what is in front",
                         "[render]") {
  set("style", "volume");
  set("opacity", "0.9");
  view.camera.orthographic = GENERATE(true, false);
  const Image image = draw();
  CHECK_THAT(covered_area(image), WithinRel(pi * 16, 0.06));
  CHECK(glm::length(colour_at(image, 4.5, 0)) > 0.1);
  CHECK(colour_at(image, -3.5, 0) == vec3(0));

  open(scratch.write("ball.xyz", "2\nProperties=pos:R:3:radius:R:1\n0 1.2 6 0.5\n1 -1 -6 0.5\n"));
  scene.apply(Edit::add("layers", "spheres",
                        {{"source", "1"}, {"colour_by", "single"}, {"colour", "#ff0000"}}));
  const Image with_balls = draw();
  CHECK(colour_at(with_balls, 0, 1.45).g < 0.4);
  CHECK(glm::distance(colour_at(with_balls, 1, -1), colour_at(image, 1, -1)) < 0.02);
}

BACKEND_TEST_CASE_METHOD(MapFixture, "A slice has the legend's colours, on the axis asked for",
                         "[render]") {
  set("style", "slice");
  set("slice_level", "-2");
  const Image image = draw();
  for (const auto& [x, y] : {std::pair(1.0, 1.0), {4.0, 0.0}, {-2.0, 3.0}, {1.0, -4.5}}) {
    const auto fraction = static_cast<float>((6 - std::hypot(x - 1, y)) / 4);
    CHECK(glm::distance(colour_at(image, x, y), unpack_colour(scale_colour(fraction))) < 0.04);
  }
  set("slice_axis", "y");
  set("slice_position", "0.75");
  view.camera.rotation = {90, 0, 0};
  draw();
  CHECK_THAT(renderer.pick({120, 100}).value().point.y, WithinAbs(-5.125 + 7.5, 1e-3));
}

BACKEND_TEST_CASE_METHOD(
    DrawingFixture, "An ILS layer keeps its average while hidden, and plays without allocating",
    "[render]") {
  std::string frames;
  for (int i = 0; i < 12; ++i) frames += System::random(30, 14, 1).extxyz();
  open_text(frames);
  scene.apply(Edit::add("layers", "ils", {{"box", "-4,-4,-4,4,4,4"}, {"blocks", "2"}}));
  scene.apply(Edit::set("sources.0.align", "all"));
  const auto play = [&](int64_t frame) {
    scene.apply(Edit::set("timeline.frame", frame));
    settle();
  };
  const auto frames_averaged = [&] {
    return dynamic_cast<const pipeline::MapReport&>(*status(0).report).map.frames;
  };
  for (int64_t frame = 0; frame < 6; ++frame) play(frame);
  const uint64_t allocations = backend->device().allocation_count();
  play(6);
  play(7);
  CHECK(backend->device().allocation_count() == allocations);
  scene.apply(Edit::set("layers.0.visible", false));
  play(8);
  CHECK(covered_area(draw()) == 0);
  play(2);
  scene.apply(Edit::set("layers.0.visible", true));
  settle();
  CHECK(frames_averaged() == 8);
  CHECK(covered_area(draw()) > 0);

  scene.apply(Edit::set("layers.0.average", "all"));
  for (settle(); evaluator.layers().has_work_beside();) settle();
  CHECK(frames_averaged() == 12);
}

}  // namespace corpuscle::test
