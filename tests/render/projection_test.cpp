#include <catch2/generators/catch_generators.hpp>

#include <cstring>
#include <numbers>
#include <numeric>

#include "app/window/export.hpp"
#include "base/strings.hpp"
#include "compute/random.hpp"
#include "render/overlays/annotator.hpp"
#include "render/projection/projection_array.hpp"
#include "render/projection/projector.hpp"
#include "support/commands.hpp"
#include "support/drawing.hpp"

namespace corpuscle::test {
namespace {

/// The cubic spline, for a smoothing length of 1.
double spline_at(dvec3 offset) {
  const double q = glm::length(offset);
  return (q < 1   ? 1 - 1.5 * q * q + 0.75 * q * q * q
          : q < 2 ? std::pow(2 - q, 3) / 4
                  : 0) /
         std::numbers::pi;
}

/// Its mean over the part of a box that lies within 2 of its centre on each axis, times that part's
/// volume, or its area if the box is flat.
double spline_within(dvec3 low, dvec3 high) {
  constexpr int steps = 100;
  low = glm::max(low, -2.0);
  const dvec3 step = glm::max(glm::min(high, 2.0) - low, 0.0) / double{steps};
  double sum = 0;
  for (int i = 0; i < steps * steps * steps; ++i)
    sum += spline_at(low +
                     step * (dvec3(ivec3(i % steps, i / steps % steps, i / steps / steps)) + 0.5));
  return sum * step.x * step.y * (step.z > 0 ? step.z : 1.0 / steps);
}

struct ProjectingFixture {
  void add(vec3 position, float mass, float length, float value = 0) {
    positions.push_back(position);
    masses.push_back(mass);
    lengths.push_back(length);
    values.push_back(value);
  }
  /// A unit of mass in the periodic unit cube, whose particles lie outside it as well.
  void add_lattice() {
    constexpr int side = 10;
    for (int i = 0; i < side * side * side; ++i) {
      const vec3 place(ivec3(i % side, i / side % side, i / side / side));
      add((place + 0.3F) / float{side} + vec3(i % 3 - 1), 1e-3F, 1.5F / side, 7);
    }
    projection.cell = Cell();
    view.camera.target = dvec3(0.5);
  }
  void zoom_to(double height) {
    view.camera.distance *= height / (2 * view.camera.half_height());
    pixel = height / view.image.y;
  }
  /// Gives the pixels' sum times their area.
  double project(bool is_mean = false) {
    projection.chosen = Array(indices_below(positions.size()));
    projection.positions = Array(positions);
    projection.masses = Array(masses);
    projection.other_lengths = Array(lengths);
    projection.values = is_mean ? Array(values) : Array<float>();
    projector->project(projection, view);
    picture = projector->values();
    return std::accumulate(picture.begin(), picture.end(), 0.0) * pixel * pixel;
  }
  /// Of a pixel's middle, from the middle of the picture.
  dvec2 place_of(size_t i) const {
    const size_t row = i / view.image.x;
    return (dvec2(i % view.image.x, row) + 0.5 - dvec2(view.image) / 2.0) * pixel;
  }

  std::unique_ptr<Backend> backend = backend_under_test();
  std::unique_ptr<render::Projector> projector = backend->make<render::Projector>();
  std::vector<vec3> positions;
  std::vector<float> masses;
  std::vector<float> lengths;
  std::vector<float> values;
  Projection projection;
  scene::View view{{.orthographic = true}, {}, {301, 187}};
  double pixel = 0;
  std::vector<float> picture;
};

constexpr std::string_view two_clouds =
    "2\nProperties=pos:R:3:mass:R:1:smoothing_length:R:1:smoothing:R:1:heat:R:1 Length_unit=pc "
    "Mass_unit=Msun Velocity_unit=km/s\n-2 1 0 3 0.5 9 10\n2 -1 0 1 0 0.25 20\n";

}  // namespace

BACKEND_TEST_CASE_METHOD(ProjectingFixture,
                         "A projection holds a particle's mass in view at any zoom",
                         "[projection]") {
  add(vec3(0), 3, 1);
  for (const double height : {1e-7, 1e-3, 0.1, 1.0, 2.5, 5.0, 40.0, 300.0, 1e4, 1e9}) {
    zoom_to(height);
    const dvec2 half = dvec2(view.image) * (pixel / 2);
    // The particle is in the middle, beside it, across an edge, and beyond a corner.
    for (const dvec2 target : {dvec2(0), dvec2(0.7, -0.4), dvec2(half.x - 0.3, 0), half + 0.4}) {
      CAPTURE(height, target.x, target.y);
      view.camera.target = dvec3(target, 0);
      CHECK_THAT(project(),
                 WithinRel(3 * spline_within({target - half, -2}, {target + half, 2}), 1e-3));
      CHECK(std::ranges::min(picture) >= 0);

      projection.slice = -0.6;
      CHECK_THAT(project(),
                 WithinRel(3 * spline_within({target - half, 0.6}, {target + half, 0.6}), 1e-3));
      projection.slice.reset();
    }
  }
}

BACKEND_TEST_CASE_METHOD(ProjectingFixture, "A projection draws one particle as the cubic spline",
                         "[projection]") {
  add({0.2, -0.1, 0.5}, 1, 1);
  zoom_to(GENERATE(0.05, 1.5, 6.0));
  project();
  double worst = 0;
  for (size_t i = 0; i < picture.size(); i += 37) {
    double column = 0;
    for (int k = 0; k < 200; ++k)
      column += 0.02 * spline_at({place_of(i) - dvec2(0.2, -0.1), 0.01 * (k + 0.5)});
    worst = std::max(worst, std::abs(picture[i] - column));
  }
  CHECK(worst < 2e-3);

  projection.slice = 0.25;
  project();
  worst = 0;
  for (size_t i = 0; i < picture.size(); ++i)
    worst =
        std::max(worst, std::abs(picture[i] - spline_at({place_of(i) - dvec2(0.2, -0.1), 0.25})));
  CHECK(worst < 2e-3);
}

BACKEND_TEST_CASE_METHOD(ProjectingFixture, "A projected Plummer sphere has its surface density",
                         "[projection]") {
  // A sunflower's spiral samples the projected mass evenly, with almost no noise.
  constexpr int count = 200'000;
  for (int i = 0; i < count; ++i) {
    const double share = (i + 0.5) / count;
    const double radius = std::sqrt(share / (1 - share));
    const double angle = i * std::numbers::pi * (3 - std::sqrt(5));
    add(dvec3(radius * std::cos(angle), radius * std::sin(angle), Random(1, 0, i).normal()),
        1.0F / count, static_cast<float>(0.015 * (1 + radius * radius)));
  }
  for (const double height : {0.02, 1.0, 4.0, 1e3}) {
    CAPTURE(height);
    zoom_to(height);
    const dvec2 half = dvec2(view.image) * (pixel / 2);
    const dvec2 root = glm::sqrt(1.0 + half * half);
    const double in_view = 2 / std::numbers::pi *
                           (half.x / root.x * std::atan(half.y / root.x) +
                            half.y / root.y * std::atan(half.x / root.y));
    CHECK_THAT(project(), WithinRel(in_view, 1e-3));
    if (height > 4) continue;  // where the whole core lies within a pixel
    double worst = 0;
    for (size_t i = 0; i < picture.size(); ++i) {
      const double exact = std::pow(1 + glm::dot(place_of(i), place_of(i)), -2) / std::numbers::pi;
      worst = std::max(worst, std::abs(picture[i] / exact - 1));
    }
    CHECK(worst < 0.03);  // on the rings where all particles move to a coarser level
  }
  const std::vector<float> first = picture;
  std::ranges::reverse(positions);
  std::ranges::reverse(lengths);
  project();
  CHECK(picture == first);
}

BACKEND_TEST_CASE_METHOD(ProjectingFixture,
                         "A projection holds its mass in perspective, and loses what is clipped",
                         "[projection]") {
  add({0, 0, 0}, 1, 0);
  add({1, 0, 3}, 2, 0.3F);
  add({-1, 1, -4}, 4, 0.01F);
  add({0, 0, 100}, 8, 1);
  add({0, 0, 0}, NAN, 1);
  zoom_to(10);
  CHECK_THAT(project(), WithinRel(15, 1e-5));
  view.camera.orthographic = false;
  CHECK_THAT(project(), WithinRel(7, 1e-5));  // one is behind the eye
  view.look.clip = scene::Clip{.position = 1};
  CHECK_THAT(project(), WithinRel(5, 1e-5));
  view.look.clip = scene::Clip{.position = 4, .thickness = 2};
  CHECK_THAT(project(), WithinRel(2, 1e-5));
  const dvec2 shown = view.place_of({1, 0, 3}).value() - dvec2(view.image) / 2.0;
  CHECK(glm::distance(place_of(std::ranges::max_element(picture) - picture.begin()) / pixel,
                      shown) < 1);
}

BACKEND_TEST_CASE_METHOD(ProjectingFixture, "A projection's mean is weighted by mass",
                         "[projection]") {
  add({0, 0, 1}, 3, 1, -10);
  add({0, 0, -1}, 1, 1, 50);
  add({0, 0, 0}, 1, 1, NAN);
  zoom_to(5);
  project(true);
  double worst = 0;
  for (size_t i = 0; i < picture.size(); ++i) {
    if (!std::isnan(picture[i]) || glm::length(place_of(i)) < 1.9)
      worst = std::isnan(picture[i]) ? HUGE_VAL : std::max(worst, std::abs(picture[i] - 5.0));
  }
  CHECK(worst < 0.01);
  CHECK(std::isnan(picture[0]));

  // Half as wide, a kernel is four times as dense in its middle.
  lengths[1] = 0.5;
  project(true);
  CHECK_THAT(picture[picture.size() / 2], WithinRel((3 * -10 + 4 * 50) / 7.0, 0.005));
  projection.slice = 1;
  project(true);
  CHECK_THAT(picture[picture.size() / 2], WithinRel(-10, 1e-4));
}

BACKEND_TEST_CASE_METHOD(ProjectingFixture, "A projection fills a periodic cell up to its faces",
                         "[projection]") {
  add_lattice();
  zoom_to(1.37);
  const auto worst_error = [&](double inside, double outside) {
    double worst = 0;
    for (size_t i = 0; i < picture.size(); ++i) {
      const dvec3 place = dvec3(place_of(i), 0) * view.camera.orientation();
      const double beyond =
          std::max({std::abs(place.x), std::abs(place.y), std::abs(place.z)}) - 0.5;
      const double wanted = beyond < 0 ? inside : outside;
      if (std::abs(beyond) > pixel) worst = std::max(worst, std::abs(picture[i] - wanted));
    }
    return worst;
  };
  for (const dvec3 rotation : {dvec3(0), dvec3(90, 0, 0), dvec3(0, 0, 180)}) {
    view.camera.rotation = rotation;
    CHECK_THAT(project(), WithinRel(1, 1e-4));
    CHECK(worst_error(1, 0) < 0.01);
  }
  projection.slice = 0;
  view.camera.rotation = {20, 30, 10};
  project();
  CHECK(worst_error(1, 0) < 0.01);
  projection.slice = 0.9;
  view.camera.rotation = dvec3(0);
  CHECK(project() == 0);

  projection.slice.reset();
  view.camera.rotation = {20, 30, 10};
  zoom_to(3);
  CHECK_THAT(project(), WithinRel(1, 1e-4));
}

BACKEND_TEST_CASE_METHOD(DrawingFixture,
                         "A projection layer takes its frame's columns, and has a colour bar",
                         "[projection]") {
  open_text(std::string(two_clouds));
  scene.apply(Edit::add("layers", "projection"));
  view.image = view.region.size = {481, 401};
  view.camera.distance *= 401.0 / 80 / 2 / view.camera.half_height();
  const Image image = draw();
  CHECK(draw(1, 170).pixels == image.pixels);
  const auto at = [&](int x, int y) {
    return render::projection_array(scene, evaluator, view)
        .values[(200 - 80 * y) * 481 + 240 + 80 * x];
  };
  const double peak = 1.5 / std::numbers::pi;
  CHECK_THAT(at(-2, 1), WithinRel(3 * peak / (0.5 * 0.5), 0.005));
  CHECK_THAT(at(2, -1), WithinRel(peak / (0.25 * 0.25), 0.005));
  CHECK(image.at(400, 280) == palette_named("magma").at(1));
  CHECK(image.at(400, 120) == view.look.background);

  const auto legend = [&] {
    draw();
    render::Annotator annotator;
    return annotator.overlays(scene, evaluator, view, [&] { return renderer.read_depths(); })
        .at(0)
        .words;
  };
  CHECK_THAT(legend(), ContainsSubstring("Column density, Msun/pc²:") && ContainsSubstring(" 7.6"));
  scene.apply(Edit::set("layers.0.colour_low", 0.01));
  scene.apply(Edit::set("layers.0.colour_high", 100.0));
  scene.apply(Edit::set("layers.0.slice", true));
  CHECK(legend() == "Density, Msun/pc³: 0.01 1 100");
  scene.apply(Edit::set("layers.0.mean_of", "heat"));
  CHECK_THAT(legend(), ContainsSubstring("Mean heat: 0.01 50"));
  CHECK_THAT(at(2, -1), WithinRel(20, 1e-5));

  scene.apply(Edit::set("layers.0.mean_of", "cold"));
  CHECK(draw().at(400, 280) == view.look.background);
  CHECK_THAT(status(0).error, ContainsSubstring("cold"));
}

BACKEND_TEST_CASE_METHOD(DrawingFixture, "The window exports the numbers of a projection",
                         "[projection]") {
  open_text(argon_xyz({{1, 0, 0}, {-1, 2, 0}}));
  scene.apply(Edit::add("layers", "projection"));
  scene.apply(Edit::set("camera.distance", 40.0));
  scene.apply(Edit::set("output.width", int64_t{32}));
  scene.apply(Edit::set("output.height", int64_t{20}));
  app::Export saving(scene, evaluator, sink, scratch.path("a.csv"));
  while (!saving.advance()) std::this_thread::yield();
  const std::vector<std::string> lines = split(scratch.read("a.csv"), '\n');
  CHECK_THAT(lines.at(0), ContainsSubstring("Da/Å²"));
  const double pixel = std::stod(split(lines[0], ' ').back());
  double mass = 0;
  for (size_t y = 1; y <= 20; ++y) {
    for (const std::string& number : split(lines.at(y), ','))
      mass += std::stod(number) * pixel * pixel;
  }
  CHECK_THAT(mass, WithinRel(2 * 39.95, 1e-3));
}

TEST_CASE_METHOD(CommandFixture, "render saves the numbers of a projection", "[projection]") {
  scratch.write("clouds.xyz", two_clouds);
  scratch.write("scene.toml",
                "format = 1\n[[sources]]\nkind = \"files\"\nfiles = [\"clouds.xyz\"]\n"
                "[[layers]]\nkind = \"projection\"\n[camera]\ndistance = 20\n");
  const double pixel =
      result_of({"render", "scene.toml", "--size", "40x30", "-o", "a.npy"})["pixel_size"];
  const std::string bytes = scratch.read("a.npy");
  std::vector<float> values(size_t{40} * 30);
  REQUIRE(bytes.size() == 128 + sizeof(float) * values.size());
  CHECK_THAT(bytes.substr(10, 118), ContainsSubstring("'<f4'") && ContainsSubstring("(30, 40)"));
  std::memcpy(values.data(), bytes.data() + 128, bytes.size() - 128);
  CHECK_THAT(std::accumulate(values.begin(), values.end(), 0.0) * pixel * pixel,
             WithinRel(4, 1e-5));

  REQUIRE(run({"render", "scene.toml", "--size", "40x30", "-o", "a.csv"}) == 0);
  const std::vector<std::string> lines = split(scratch.read("a.csv"), '\n');
  CHECK_THAT(lines.at(0), ContainsSubstring("# Column density in Msun/pc²"));
  CHECK(values[12 * 40 + 14] > 0);
  CHECK(std::stof(split(lines.at(13), ',').at(14)) == values[12 * 40 + 14]);

  CHECK(run({"render", "clouds.xyz", "-o", "b.npy"}) != 0);
  CHECK_THAT(err, ContainsSubstring("Add a projection layer"));
  CHECK_FALSE(contains(scratch.names(), "b.npy"));
}

}  // namespace corpuscle::test
