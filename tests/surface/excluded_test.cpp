#include <catch2/generators/catch_generators.hpp>

#include <cstring>
#include <numbers>

#include "support/analysing.hpp"
#include "support/layering.hpp"
#include "support/meshes.hpp"

namespace corpuscle::test {
namespace {

using Spheres = std::vector<glm::dvec4>;  ///< with their radii in w

struct Probing : LayerFixture {
  void open_spheres(const Spheres& spheres, const std::optional<Cell>& cell = {}) {
    std::string content =
        text("{}\n{} Properties=species:S:1:pos:R:3:radius:R:1\n", spheres.size(), cell_keys(cell));
    for (const glm::dvec4 each : spheres)
      content += text("C {} {} {} {}\n", each.x, each.y, each.z, each.w);
    open("a.extxyz", content);
  }
  Mesh surface_of(const Spheres& spheres, const char* method, double spacing, double probe = 1.4) {
    open_spheres(spheres);
    return mesh("surface", {{"method", method}, {"spacing", spacing}, {"probe", probe}});
  }
};

dvec3 spiral_point(int k, int count) {
  const double z = 1 - (2.0 * k + 1) / count;
  const double turn = 2 * std::numbers::pi * std::numbers::phi * k;
  return {std::sqrt(1 - z * z) * dvec2(std::cos(turn), std::sin(turn)), z};
}

/// Places, about 0.06 apart, where a probe touches a sphere and overlaps none.
std::vector<dvec3> probe_places(const Spheres& spheres, double probe) {
  std::vector<dvec3> places;
  for (const glm::dvec4 own : spheres) {
    const auto count = static_cast<int>(3500 * std::pow(own.w + probe, 2));
    for (int k = 0; k < count; ++k) {
      const dvec3 place = dvec3(own) + (own.w + probe) * spiral_point(k, count);
      if (std::ranges::none_of(spheres, [&](glm::dvec4 other) {
            return glm::distance(place, dvec3(other)) < other.w + probe - 1e-9;
          }))
        places.push_back(place);
    }
  }
  return places;
}

Spheres random_spheres(size_t count, float side, unsigned seed) {
  const std::vector<vec3> dice = random_points(count, 1, seed + 1);
  Spheres spheres;
  for (const vec3 point : random_points(count, side, seed))
    spheres.emplace_back(point, 1.5 + dice[spheres.size()].x);
  return spheres;
}

}  // namespace

BACKEND_TEST_CASE_METHOD(Probing, "Excluded and accessible surfaces have their closed forms",
                         "[surface]") {
  Spheres pair{{0.1, 0.2, 0.3, 1.7}, {3.1, 0.2, 0.3, 1.7}};
  // A twin, an atom within another and one without a size change nothing.
  if (GENERATE(false, true))
    pair.insert(pair.end(), {pair[0], pair[1] + 1e-6, {0.2, 0.2, 0.3, 0.5}, {9, 9, 9, 0}});
  const Mesh excluded = surface_of(pair, "excluded", 0.125);
  CHECK(is_closed(excluded));
  CHECK_THAT(excluded.measures().area, WithinRel(66.078, 0.003));
  const Mesh accessible = surface_of(pair, "accessible", 0.125);
  CHECK(is_closed(accessible));
  CHECK_THAT(accessible.measures().area, WithinRel(179.196, 0.004));
  const Mesh lone = surface_of({{0, 0, 0, 2}}, "excluded", 0.125, GENERATE(0.01, 1.4, 6.0));
  CHECK_THAT(lone.measures().volume, WithinRel(32 * std::numbers::pi / 3, 0.004));
}

BACKEND_TEST_CASE_METHOD(Probing, "Each vertex of an excluded surface is a probe's radius from one",
                         "[surface]") {
  constexpr double probe = 1.4;
  Spheres spheres = random_spheres(30, 9, 3);
  const int variant = GENERATE(0, 1, 2);
  if (variant > 0) spheres.clear();
  // In a lattice, many spheres meet in one point.
  for (int i = 0; i < 27 && variant == 1; ++i)
    spheres.emplace_back(2.5 * dvec3(Lattice{ivec3(3)}.voxel(i)), 1.5);
  // The sphere in the middle has more faces than a thread has room for.
  if (variant == 2) spheres.emplace_back(0, 0, 0, 3);
  for (int k = 0; k < 100 && variant == 2; ++k) {
    if (k < 80) spheres.emplace_back(3.3 * spiral_point(k, 100), 0.4);
  }
  const Mesh made = surface_of(spheres, "excluded", 0.25);
  CHECK(is_closed(made));
  const std::vector<dvec3> places = probe_places(spheres, probe);
  double worst = 0;
  double facing = 0;
  double samples = 0;
  for (uint32_t i = 0; i < made.vertices.size(); i += made.vertices.size() / 300, ++samples) {
    const dvec3 point = made.position(i);
    const dvec3 nearest =
        std::ranges::min(places, {}, [&](dvec3 each) { return glm::distance(each, point); });
    worst = std::max(worst, std::abs(glm::distance(nearest, point) - probe));
    facing +=
        glm::dot(glm::normalize(nearest - point), dvec3(unpack_normal(made.vertices[i].normal)));
  }
  CHECK(worst < 0.15);
  CHECK(facing / samples > 0.98);
}

BACKEND_TEST_CASE_METHOD(Probing, "An excluded surface repeats its bits, also in slabs",
                         "[surface]") {
  Spheres spheres = random_spheres(1500, 14, 11);
  for (glm::dvec4& each : spheres) each.z *= 25;
  const Mesh whole = surface_of(spheres, "excluded", 0.6);
  run.reset();
  Device& device = backend->device();
  if (GENERATE(false, true)) device.set_cap(device.peak() * 9 / 10);
  const Mesh again = surface_of(spheres, "excluded", 0.6);
  REQUIRE(again.triangles == whole.triangles);
  CHECK(std::memcmp(again.vertices.data(), whole.vertices.data(),
                    whole.vertices.size() * sizeof(Vertex)) == 0);
}

BACKEND_TEST_CASE_METHOD(Probing, "An excluded surface that could not be built is refused",
                         "[surface]") {
  CHECK_THROWS_WITH(surface_of(random_spheres(8000, 40, 1), "excluded", 4, 50),
                    ContainsSubstring("smaller probe"));
  backend->device().set_cap(64 << 20);
  for (const double spacing : {1e-9, 1e-4, 0.005})
    CHECK_THROWS_WITH(surface_of(random_spheres(40, 20, 1), "excluded", spacing),
                      ContainsSubstring("spacing"));
}

BACKEND_TEST_CASE_METHOD(Probing, "A wrapped excluded surface holds the volume of the whole",
                         "[surface]") {
  open_spheres({{0.4, 10, 10, 1.7}, {17.4, 10, 10, 1.7}}, Cell{glm::dmat3(20)});
  const Mesh made = mesh("surface", {{"method", "excluded"}, {"spacing", 0.125}, {"wrap", true}});
  CHECK(is_closed(made));
  CHECK_THAT(made.measures().volume, WithinRel(42.3467, 0.01));
}

BACKEND_TEST_CASE_METHOD(Probing, "The part of a sphere near a point on it is a cap", "[surface]") {
  // Within a distance d of that point lies an area of pi d squared, whatever the sphere's radius.
  open_spheres({{0, 0, 0, 5}, {0, 3, 4, 0}});
  const std::vector<Assignment> values{
      {"method", "excluded"}, {"spacing", 0.25}, {"near", "index 1"}, {"near_distance", 4.0}};
  const Mesh both_sides = mesh("surface", values);
  CHECK_THAT(both_sides.measures().area, WithinRel(2 * 16 * std::numbers::pi, 0.01));
  for (uint32_t i = 0; i < both_sides.vertices.size(); ++i)
    REQUIRE(glm::distance(both_sides.position(i), dvec3(0, 3, 4)) < 4.06);
  CHECK(compute("surface", {{"near", "none"}}).links == 0);
}

BACKEND_TEST_CASE_METHOD(LayerFixture, "Voronoi polyhedra fill the cell, each about its particle",
                         "[analysis]") {
  const Sample sample = crystal("bcc", 3).with_noise(GENERATE(0.0F, 0.1F), 2);
  open("a.extxyz", sample.xyz());
  const double volume = glm::determinant(sample.cell.value().edges);
  CHECK_THAT(mesh("polyhedra", {{"scale", 1.0}}).measures().volume, WithinRel(volume, 1e-3));
  CHECK_THAT(mesh("polyhedra", {{"scale", 0.5}}).measures().volume, WithinRel(volume / 8, 1e-3));
  const Mesh one = mesh("polyhedra", {{"selection", "index 7"}, {"scale", 1.0}});
  CHECK_THAT(one.measures().volume, WithinRel(volume / 54, 0.25));
  for (uint32_t i = 0; i < one.vertices.size(); ++i) {
    const dvec3 outward = one.position(i) - dvec3(sample.points[7]);
    REQUIRE(glm::length(outward) < 1);
  }
}

}  // namespace corpuscle::test
