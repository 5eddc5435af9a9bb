#include <catch2/generators/catch_generators.hpp>

#include <numbers>

#include "io/volume/map_files.hpp"
#include "render/overlays/annotator.hpp"
#include "render/picking.hpp"
#include "support/desktop.hpp"
#include "support/drawing.hpp"
#include "support/layer_run.hpp"
#include "support/maps.hpp"

namespace corpuscle::test {
namespace {

using std::numbers::pi;

struct Figure : DrawingFixture {
  void add(const std::string& kind, std::vector<Assignment> values = {}) {
    scene.apply(Edit::add("layers", kind, std::move(values)));
  }
  void open_lysozyme() {
    Progress progress;
    scene::open_inputs(scene, {{"builtin:demo/lysozyme.prmtop.gz"}, {"builtin:demo/lysozyme.xtc"}},
                       false, progress);
  }
  void fit() {
    settle();
    view.camera.fit([&](const auto& visit) { evaluator.layers().for_each_sphere(visit); }, 1.2);
  }
  vec3 middle() { return unpack_colour(draw().at(120, 100)); }

  Mesh mesh() {
    const scene::LayerItem& layer = scene.layers().back();
    LayerRun run(*layer.kind, *backend);
    Progress progress;
    run.compute(scene.sources()[0].frame(0), layer.settings, progress);
    return run.mesh();
  }
};

/// A regular polygon of twelve sides, within a circle of radius 1.
constexpr double section_area = 3;

}  // namespace

BACKEND_TEST_CASE_METHOD(Figure, "The rasteriser for tiny shapes draws what OpenGL does",
                         "[render]") {
  open_lysozyme();
  add(GENERATE("surface", "spheres", "bonds", "ball_and_stick"));
  view.camera = {.rotation = {20, 30, 0}, .orthographic = GENERATE(true, false)};
  fit();
  const int variant = GENERATE(0, 1, 2, 3, 4);
  view.camera.distance *= std::array{0.15, 1.0, 3.0, 1.0, 1.0}[variant];
  if (variant == 3) view.look.clip = {.position = 2};
  if (variant == 4) view.look.clip = {.normal = {0.6, 0, 0.8}, .thickness = 9};
  sink.compute_rasteriser().thresholds = {};
  const Image plain = draw(2);
  const size_t memory = backend->device().used();
  sink.compute_rasteriser().thresholds = {1, 1};
  CHECK(difference(plain, draw(2)) < 0.004);
  CHECK(backend->device().used() > memory);  // so it did run
  CHECK(covered_area(plain) > 0);
}

BACKEND_TEST_CASE_METHOD(
    Figure, "Samples that are rasterised ahead give the picture of those drawn in turn",
    "[render]") {
  open_lysozyme();
  add("surface");
  add("bonds");
  view.camera = {.rotation = {20, 30, 0}};
  fit();
  view.camera.distance *= GENERATE(0.3, 1.5);  // near by, some shapes are left to OpenGL
  sink.compute_rasteriser().thresholds = {1, 1};
  constexpr int samples = 4;
  const Image ahead = draw(samples);
  view.region = {{0, 0}, view.image};
  const auto in_turn = [&] {
    for (int sample = 0; sample < samples; ++sample) renderer.draw(sink.drawables(), view, sample);
    return renderer.read();
  };
  CHECK(ahead.pixels == in_turn().pixels);

  // What an unfinished picture drew ahead is not used for the next.
  renderer.draw(sink.drawables(), view, 0, samples);
  scene.apply(Edit::set("layers.surface.isovalue", 2.0));
  const Image changed = draw(samples);
  CHECK(changed.pixels == in_turn().pixels);
  CHECK(changed.pixels != ahead.pixels);
}

BACKEND_TEST_CASE_METHOD(
    Figure, "Translucent things cover each other by depth, whatever the order of their layers",
    "[render]") {
  open_text(argon_xyz({{0, 0, 6}, {0, 0, -6}}));
  const std::string near_kind = GENERATE("spheres", "surface");
  const bool is_near_first = GENERATE(true, false);
  for (const bool is_near : {is_near_first, !is_near_first}) {
    add(is_near ? near_kind : "spheres", {{"selection", is_near ? "index 0" : "index 1"},
                                          {"colour_by", "single"},
                                          {"colour", is_near ? "#ff0000" : "#0000ff"},
                                          {"opacity", 0.7}});
    if (is_near && near_kind == "surface") scene.apply(Edit::set("layers.surface.spacing", 0.2));
  }
  view.look.depth_cue = 0;
  const float both = middle().z;
  const std::string far = is_near_first ? "layers.1.visible" : "layers.0.visible";
  const std::string near = is_near_first ? "layers.0.visible" : "layers.1.visible";
  scene.apply(Edit::set(far, false));
  const float near_alone = middle().z;
  scene.apply(Edit::set(far, true));
  scene.apply(Edit::set(near, false));
  // Seen square on, a sheet passes this much.
  CHECK_THAT(both, WithinAbs(near_alone + std::pow(0.3, 0.6) * middle().z, 0.015));
}

BACKEND_TEST_CASE_METHOD(Figure,
                         "A clipping plane leaves a disc of a sphere, unless its layer is exempt",
                         "[render]") {
  open_text("1\nProperties=species:S:1:pos:R:3:radius:R:1\nC 0 0 0 4\n");
  add("spheres");
  view.look.clip = {.position = -3};
  CHECK_THAT(covered_area(draw()), WithinRel(pi * 7, 0.02));
  view.look.clip = {.normal = {1, 0, 0}};
  CHECK_THAT(covered_area(draw()), WithinRel(pi * 8, 0.02));
  scene.apply(Edit::set("layers.0.clipped", false));
  CHECK_THAT(covered_area(draw()), WithinRel(pi * 16, 0.02));
}

BACKEND_TEST_CASE_METHOD(Figure, "A shadow falls away from the light, and outlines ring a shape",
                         "[render]") {
  open_text("2\nProperties=species:S:1:pos:R:3:radius:R:1\nC 0 0 -3 3\nC -2.25 3 3.75 1\n");
  add("spheres");
  const float sunny = middle().y;
  view.look.shadows = 1;
  CHECK(middle().y < sunny - 0.1);
  scene.apply(Edit::set("layers.0.selection", "index 0"));
  CHECK(middle().y >= sunny);

  view.look = {.background = from_hex(0xffffff), .outlines = 10};
  CHECK_THAT(covered_area(draw()),
             WithinRel(pi * std::pow(3 + 0.02 * view.camera.half_height(), 2), 0.02));
}

BACKEND_TEST_CASE_METHOD(Figure,
                         "A transparent image has the sphere's area as its alpha, and no fringe",
                         "[render]") {
  open_text("1\nProperties=species:S:1:pos:R:3:radius:R:1\nO 0 0 0 4\n");
  add("spheres");
  view.look = {.background = from_hex(0x00ff00), .is_transparent = true};
  double pixels = 0;
  for (const Rgba pixel : draw(16).pixels) {
    pixels += (pixel >> 24) / 255.0;
    if (pixel >> 24 > 0) REQUIRE(unpack_colour(pixel).x > unpack_colour(pixel).y);
  }
  CHECK_THAT(pixels * std::pow(view.camera.half_height() / 100, 2), WithinRel(pi * 16, 0.005));
}

BACKEND_TEST_CASE_METHOD(Figure, "A tube is closed, has the volume of a prism, and breaks at a gap",
                         "[render]") {
  std::string content;
  for (const int i : {0, 1, 2, 3, 7, 8})
    content += text("ATOM  {0:5}  CA  ALA A{0:4}    {1:8.3f}   1.000   2.000\n", i, 3.8 * i);
  open(scratch.write("a.pdb", content));
  add("tube", {{"radius", 0.5}});
  CHECK_THAT(mesh().measures().volume, WithinRel(section_area * 0.25 * 3.8 * 4, 1e-4));
}

BACKEND_TEST_CASE_METHOD(Figure, "An arrow ends where its vector does", "[render]") {
  open_text("1\nProperties=species:S:1:pos:R:3:dipole:R:3\nO 1 1 1 0 3 4\n");
  add("arrows", {{"scale", 2.0}, {"radius", 0.2}});
  const Mesh arrow = mesh();
  CHECK(glm::distance(arrow.position(arrow.vertices.size() - 1), dvec3(1, 7, 9)) < 1e-5);
  CHECK_THAT(arrow.measures().volume, WithinRel(section_area * (0.04 * 9 + 0.46 * 0.46 / 3), 1e-4));
}

BACKEND_TEST_CASE_METHOD(Figure,
                         "A cartoon's normals point outward, and a click on it finds a residue",
                         "[render]") {
  open_lysozyme();
  add("cartoon", {{"colour_by", "structure"}});
  const Mesh cartoon = mesh();
  double agreeing = 0;
  for (const Triangle& each : cartoon.triangles) {
    const dvec3 area = glm::cross(cartoon.position(each.y) - cartoon.position(each.x),
                                  cartoon.position(each.z) - cartoon.position(each.x)) /
                       2.0;
    // The back of an arrowhead is at right angles to the normals of its rim.
    if (glm::dot(vec3(area), unpack_normal(cartoon.vertices[each.x].normal)) >
        -0.2 * glm::length(area))
      agreeing += glm::length(area);
  }
  CHECK(agreeing > 0.995 * cartoon.measures().area);
  CHECK(cartoon.measures().volume > 0);

  fit();
  CHECK(status(0).key.entries.size() == 3);
  const uint32_t wanted =
      molecule::Selection("name CA and resid 70", *status(0).frame).evaluate(*status(0).frame)[0];
  view.camera.target = status(0).frame->origin + dvec3(status(0).frame->positions.host()[wanted]);
  view.look.clip = {.position = 1.5};
  draw();
  CHECK(render::particle_at(scene, evaluator.layers(), renderer.pick({120, 100}).value())
            .value()
            .particle == wanted);
}

BACKEND_TEST_CASE_METHOD(Figure, "A surface takes the colours of a map", "[render]") {
  io::OutputFile file(scratch.path("slope.dx"));
  io::write_map(file, tabulated({{9, 9, 9}, dvec3(-4)}, [](dvec3 p) { return p.x + p.y / 2; }),
                "A slope");
  file.commit();
  open_text(argon_xyz({{0, 0, 0}, {20, 0, 0}}));
  add("surface",
      {{"map", file.path()}, {"map_palette", "greys"}, {"map_low", -3.0}, {"map_high", 3.0}});
  const Mesh tinted = mesh();
  for (uint32_t i = 0; i < tinted.vertices.size(); ++i) {
    const dvec3 p = tinted.position(i);
    REQUIRE_THAT(tinted.vertices[i].colour & 0xff,
                 WithinAbs(p.x > 10 ? 0x80 : 0x90 + 32 * (p.x + p.y / 2), 0.6));
  }
  scene.apply({Edit::Action::set, "layers.0", "", {{"map_palette", "red_blue"}, {"map_low", 3.0}}});
  settle();
  const Range ends = status(0).key.ends.value();
  CHECK((ends.low == -ends.high && ends.high > 2.2 && ends.high < 2.6));
}

BACKEND_TEST_CASE_METHOD(Figure, "Types take their own colours and radii", "[render]") {
  open_text("2\n\nC -3 0 0\nO 3 0 0\n");
  add("spheres", {{"radii", "O=2, C=0.5"}, {"colours", "O=#00ff00"}});
  const Image image = draw();
  CHECK_THAT(covered_area(image), WithinRel(pi * 4.25, 0.02));
  CHECK(unpack_colour(image.at(176, 100)).y > 2 * unpack_colour(image.at(176, 100)).x);
  scene.apply(Edit::set("layers.0.radii", "O=big"));
  settle();
  CHECK_THAT(status(0).error, ContainsSubstring("radii, 'O'") && ContainsSubstring("'big'"));
}

BACKEND_TEST_CASE_METHOD(Figure,
                         "Captions say what is shown, and the scale bar is as long as it says",
                         "[render]") {
  open_text("2\nTime=12.5 Properties=species:S:1:pos:R:3:charge:R:1\nC -3 0 0 -1\nO 0 4 0 3\n");
  add("spheres", {{"colour_by", "charge"}});
  add("measure", {{"quantity", "distance"}, {"first", "index 0"}});
  scene.apply({Edit::Action::set,
               "view",
               "",
               {{"scale_bar", true}, {"time_stamp", true}, {"text_size", 60.0}}});
  settle();
  const std::vector<render::Overlay> all =
      render::Annotator().overlays(scene, evaluator, view, [&] { return renderer.read_depths(); });
  std::string words;
  for (const render::Overlay& each : all) words += each.words + "|";
  REQUIRE(words == "charge: -1 1 3|t = 12.5 ps|2 Å|5 Å|");
  const Image& bar = all[2].image;
  int pixels = 0;
  for (int x = 0; x < bar.width; ++x)
    pixels += unpack_colour(bar.at(x, bar.height - 5)).y > 0.5 ? 1 : 0;
  CHECK_THAT(pixels, WithinAbs(2 * 100 / view.camera.half_height(), 0.5));
}

}  // namespace corpuscle::test
