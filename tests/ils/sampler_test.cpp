#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <cmath>

#include "support/maps.hpp"

namespace corpuscle::test {
namespace {

ils::IlsOptions options_for(const char* probe, dvec3 low, dvec3 high, double res = 1) {
  return {.probe = ils::named_probe(probe),
          .lattice = ils::lattice_over(low, high, res),
          .thermal_energy = kt_at_300};
}

void expect_direct_sum(Backend& backend, const System& system, const ils::IlsOptions& options) {
  const MapError error =
      map_error(sample(backend, system, options), direct_map(system, options), options.max_energy);
  CHECK(error.open_voxels >= 10);
  CHECK(error.rms < 0.012);
  CHECK(error.largest < 0.05);
}

size_t orientations(const char* name, int level) {
  const ils::Probe probe = ils::named_probe(name);
  return ils::probe_poses(probe, level).size() / probe.size();
}

}  // namespace

TEST_CASE("Orientation levels have VMD's counts, halved for like ends") {
  const std::vector<size_t> counts{6, 8, 12, 20, 32, 42, 92};
  for (int level = 2; level <= 8; ++level) {
    CHECK(orientations("CO", level) == counts[level - 2]);
    CHECK(orientations("O2", level) == counts[level - 2] / 2);
    CHECK(orientations("co2", level) == counts[level - 2] / 2);
    CHECK(orientations("Xe", level) == 1);
  }
  CHECK(orientations("O2", 1) == 1);
  const dvec3 vertex = dvec3(1, 2, 0) / std::sqrt(5.0);
  CHECK(std::ranges::any_of(ils::probe_directions(4),
                            [&](dvec3 each) { return glm::distance(each, vertex) < 1e-12; }));
}

TEST_CASE("Poses are rigid turns about the centroid that favour no direction") {
  const ils::Probe bent{{{0, 0, 0}, 0.1, 1.7},
                        {{1.4, 0, 0}, 0.2, 1.5},
                        {{-0.3, 1, 0}, 0.05, 1},
                        {{0, 0, 0.9}, 0.1, 1.2}};
  const ils::Probe probe = GENERATE_COPY(ils::named_probe("CH4"), ils::named_probe("NO"), bent);
  const std::vector<dvec3> poses = ils::probe_poses(probe, 6);
  glm::dmat3 moments(0);
  for (size_t first = 0; first < poses.size(); first += probe.size()) {
    const dvec3* pose = &poses[first];
    dvec3 sum(0);
    for (size_t a = 0; a < probe.size(); ++a) {
      sum += pose[a];
      moments += glm::outerProduct(pose[a], pose[a]);
      REQUIRE_THAT(glm::distance(pose[a], pose[0]),
                   WithinAbs(glm::distance(probe[a].position, probe[0].position), 1e-9));
    }
    REQUIRE(glm::length(sum) < 1e-9);
    if (probe == bent)
      REQUIRE(glm::determinant(
                  glm::dmat3(pose[1] - pose[0], pose[2] - pose[0], pose[3] - pose[0])) > 0);
  }
  for (int i = 0; i < 9; ++i)
    CHECK_THAT(moments[i / 3][i % 3] / moments[0].x, WithinAbs(i % 4 == 0 ? 1 : 0, 1e-6));
}

BACKEND_TEST_CASE("One atom gives the Lennard-Jones curve, with nothing beyond the cutoff",
                  "[ils]") {
  const auto backend = backend_under_test();
  System system;
  system.add(vec3(0), 0.2F, 1.76F);
  ils::IlsOptions options = options_for("Xe", {-0.5, -0.5, -0.5}, {13.5, 0.5, 0.5});
  options.subres = 1;
  const std::vector<float> map = sample(*backend, system, options);
  const double well = 503.2206 / 300 * std::sqrt(0.494 * 0.2);
  CHECK(map[0] > 85);
  CHECK_THAT(map[3], WithinRel(well * (std::pow(4.0 / 3, 12) - 2 * std::pow(4.0 / 3, 6)), 1e-4));
  CHECK_THAT(map[4], WithinRel(-well, 1e-5));
  CHECK_THAT(map[8], WithinRel(well * (1.0 / 4096 - 2.0 / 64), 1e-4));
  CHECK(map[11] < 0);
  CHECK(map[13] == 0);
}

BACKEND_TEST_CASE("Every probe's map is the direct sum, up to the cap", "[ils]") {
  const auto backend = backend_under_test();
  const System system = System::random(170, 24, 1);
  for (const std::string& name : ils::probe_names()) {
    CAPTURE(name);
    ils::IlsOptions options = options_for(name.c_str(), {-3, -2, -2}, {3, 2, 2});
    options.subres = name == "Xe" ? 3 : 2;
    options.orient = name == "O2" ? 7 : 3;
    expect_direct_sum(*backend, system, options);
  }
}

BACKEND_TEST_CASE("The map is the direct sum at other cutoffs, sizes and temperatures", "[ils]") {
  const auto backend = backend_under_test();
  const System system = System::random(170, 24, 2);
  ils::IlsOptions options = options_for("CO", {-3, -2, -2}, {2, 2, 1});
  options.orient = 2;
  options.subres = 2;
  SECTION("short cutoffs") {
    for (const double cutoff : {2.0, 5.0, 8.0}) {
      options.cutoff = cutoff;
      expect_direct_sum(*backend, system, options);
    }
  }
  SECTION("a cutoff beyond all atoms, and a probe that is not turned") {
    options.cutoff = 60;
    options.orient = 1;
    expect_direct_sum(*backend, system, options);
  }
  SECTION("large voxels with many samples") {
    options = options_for("Xe", {-6, -6, -3}, {6, 3, 3}, 3);
    options.subres = 5;
    expect_direct_sum(*backend, system, options);
  }
  SECTION("wells too deep for a float's exponential") {
    options = options_for("Xe", {-3, -3, -3}, {3, 3, 3});
    options.thermal_energy /= 100;
    expect_direct_sum(*backend, system, options);
    CHECK(std::ranges::min(sample(*backend, system, options)) < -100);
  }
  SECTION("a probe of many atoms, one without an epsilon") {
    options.probe = {{{0, 0, 2}, 0, 0}};
    for (int i = 0; i < 11; ++i)
      options.probe.push_back(
          {{std::cos(i), std::sin(i), 0.1 * i}, 0.01 + 0.002 * i, 0.8 + 0.03 * i});
    options.subres = 1;
    expect_direct_sum(*backend, system, options);
  }
}

BACKEND_TEST_CASE("Periodic images count, in a skewed cell smaller than the cutoff", "[ils]") {
  const auto backend = backend_under_test();
  Cell cell = Cell::from_lengths({11, 13, 12}, {75, 100, 62}).value();
  cell.periodic.z = GENERATE(true, false);
  ils::IlsOptions options = options_for("O2", {-4, 8, -2}, {3, 12, 2});
  options.subres = 2;
  options.orient = 2;
  expect_direct_sum(*backend, System::random(18, 0, 3, cell), options);
}

BACKEND_TEST_CASE("A thousand atoms in one bin are all summed", "[ils]") {
  const auto backend = backend_under_test();
  System system;
  for (const vec3 point : random_points(1000, 0.5F, 4)) system.add(point, 1e-6F, 1.5F + point.x);
  ils::IlsOptions options = options_for("NO", {1, -1, -1}, {6, 1, 1});
  options.subres = 2;
  options.orient = 4;
  expect_direct_sum(*backend, system, options);
}

BACKEND_TEST_CASE("Atoms on a sample, on a probe's atom or on each other give no NaN", "[ils]") {
  const auto backend = backend_under_test();
  System system;
  for (const float epsilon : {0.1F, 0.1F, 0.0F, 1e-30F}) system.add(vec3(0), epsilon, 0);
  system.add({5.615F, 0, 0}, 1e-12F, 0);
  system.add({3e7F, 0, 0}, 0.1F, 2);
  ils::IlsOptions options = options_for("O2", {-0.5, -0.5, -0.5}, {6.5, 0.5, 0.5});
  options.subres = 1;
  options.orient = 2;
  const std::vector<float> map = sample(*backend, system, options);
  CHECK(map_error(map, direct_map(system, options)).largest < 0.01);
  CHECK(map[0] > 85);
  CHECK(sample(*backend, {}, options) == std::vector<float>(7, 0));
}

BACKEND_TEST_CASE("A region of several slabs has no seam, and its bits repeat", "[ils]") {
  const auto backend = backend_under_test();
  // Each plane of voxels is a slab. The large atom blocks all but the far corner, to save time.
  System system;
  system.add({0, 0, 1}, 0.2F, 100);
  ils::IlsOptions options = options_for("Xe", {0, 0, 0}, {55, 55, 2});
  options.subres = 32;
  options.cutoff = 100;
  options.max_energy = 10;
  options.thermal_energy = 25;
  const std::vector<float> whole = sample(*backend, system, options);
  CHECK(whole == sample(*backend, system, options));
  ils::IlsOptions corner = options;
  corner.lattice = ils::lattice_over({54, 54, 0}, {55, 55, 2}, 1);
  const std::vector<float> got{whole[55 * 55 - 1], whole.back()};
  const MapError error = map_error(got, direct_map(system, corner), options.max_energy);
  CHECK(error.open_voxels == 2);
  CHECK(error.largest < 0.02);
}

BACKEND_TEST_CASE("Regions and cells past the limits are refused by name", "[ils]") {
  CHECK(ils::lattice_over(dvec3(0), {0.3, 1.01, 1e-9}, 0.1).counts == ivec3(3, 11, 1));
  CHECK_THROWS_WITH(ils::lattice_over(dvec3(0), dvec3(600), 1),
                    ContainsSubstring("600 x 600 x 600 voxels"));
  CHECK_THROWS_WITH(ils::lattice_over(dvec3(0), {1e12, 1, 1}, 1), ContainsSubstring("too large"));
  const auto backend = backend_under_test();
  System system{.cell = Cell{glm::dmat3(0.01)}};
  system.add(vec3(0), 0.1F, 1);
  CHECK_THROWS_WITH(sample(*backend, system, options_for("Xe", dvec3(0), dvec3(4))),
                    ContainsSubstring("periodic cells"));
}

}  // namespace corpuscle::test
