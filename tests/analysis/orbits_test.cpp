#include <catch2/generators/catch_generators.hpp>
#include <glm/trigonometric.hpp>

#include <cmath>
#include <numbers>

#include "support/analysing.hpp"
#include "support/commands.hpp"

namespace corpuscle::test {
namespace {

/// Angles are in degrees, but for the eccentric or hyperbolic anomaly.
struct Conic {
  double a;
  double e;
  double inclination;
  double node;
  double argument;
  double anomaly;

  /// The position and the velocity in the orbit's plane, with x towards the pericentre.
  std::pair<dvec2, dvec2> in_plane(double mu) const {
    const double rate = std::sqrt(mu / std::abs(a * a * a));
    const double b = std::abs(a) * std::sqrt(std::abs(1 - e * e));
    const double c = e < 1 ? std::cos(anomaly) : std::cosh(anomaly);
    const double s = e < 1 ? std::sin(anomaly) : std::sinh(anomaly);
    return {{a * (c - e), b * s}, dvec2(-std::abs(a) * s, b * c) * rate / std::abs(1 - e * c)};
  }
  dvec3 in_space(dvec2 vector) const {
    const auto turned = [](dvec2 v, double degrees) {
      const double angle = glm::radians(degrees);
      return dvec2(v.x * std::cos(angle) - v.y * std::sin(angle),
                   v.x * std::sin(angle) + v.y * std::cos(angle));
    };
    vector = turned(vector, argument);
    const dvec2 tilted = turned({vector.y, 0}, inclination);
    return {turned({vector.x, tilted.x}, node), tilted.y};
  }
};

std::string body_row(double mass, dvec3 p, dvec3 v) {
  return text("{} {} {} {} {} {} {}\n", mass, p.x, p.y, p.z, v.x, v.y, v.z);
}

constexpr const char* body_properties = "Properties=mass:R:1:pos:R:3:velo:R:3\n";

}  // namespace

BACKEND_TEST_CASE_METHOD(AnalysisFixture, "Orbits give back the elements that made them",
                         "[analysis][orbits]") {
  const Conic orbit = GENERATE(Conic{2, 0.3, 25, 70, 200, 1}, Conic{5, 0.9, 140, 300, 40, 4},
                               Conic{-3, 1.5, 60, 10, 100, -0.7}, Conic{2, 0.5, 0, 0, 130, 2},
                               Conic{2, 0.5, 180, 0, 130, 2}, Conic{2, 0, 30, 50, 0, 2});
  CAPTURE(orbit.a, orbit.e, orbit.inclination);
  constexpr double mu = 3 * (4 + 0.5);
  const auto [position, velocity] = orbit.in_plane(mu);
  const dvec3 place(1, -2, 0.5);
  const dvec3 drift(0.25, 0, -0.5);
  const FramePointer frame = analysed("orbits", text("2\nG=3 {}", body_properties) +
                                                    body_row(0.5, place + orbit.in_space(position),
                                                             drift + orbit.in_space(velocity)) +
                                                    body_row(4, place, drift));
  const bool is_bound = orbit.e < 1;
  const double true_anomaly = glm::degrees(std::atan2(position.y, position.x));
  const std::pair<const char*, double> wanted[] = {
      {"semi_major_axis", orbit.a},
      {"eccentricity", orbit.e},
      {"inclination", orbit.inclination},
      {"ascending_node", orbit.node},
      {"pericentre_argument", orbit.argument},
      {"true_anomaly", std::fmod(true_anomaly + 360, 360)},
      {"mean_anomaly", glm::degrees(is_bound ? orbit.anomaly - orbit.e * std::sin(orbit.anomaly)
                                             : orbit.e * std::sinh(orbit.anomaly) - orbit.anomaly)},
      {"period", is_bound ? 2 * std::numbers::pi * std::sqrt(std::pow(orbit.a, 3) / mu) : 0}};
  for (size_t k = 1; const auto& [name, value] : wanted) {
    CAPTURE(name);
    const std::vector<double> column = molecule::find_numbers(*frame, name);
    CHECK_THAT(column.at(0), WithinAbs(value, k < 3 ? 2e-5 : 1e-3));
    CHECK(column.at(1) == 0);
    CHECK_THAT(table_column(frame, "orbits", k++).at(0), WithinRel(column[0], 1e-6));
  }
  CHECK(frame->scalars.at("bound") == (is_bound ? 1 : 0));
}

BACKEND_TEST_CASE_METHOD(AnalysisFixture, "An orbit may be about several bodies, across a cell",
                         "[analysis][orbits]") {
  // The pair has its centre at x = 0 and is at rest, and the third body circles it at 9.
  const std::string content = text("3\n{} {}", cell_keys(Cell{glm::dmat3(40)}), body_properties) +
                              body_row(3, {1, 0, 0}, {0, 1, 0}) +
                              body_row(1, {37, 0, 0}, {0, -3, 0}) +
                              body_row(0, {0, 31, 0}, {2, 0, 0});
  const FramePointer frame = analysed("orbits", content, {{"about", "index 0 1"}, {"g", 9.0}});
  CHECK(table_column(frame, "orbits", 0) == std::vector{2.0});
  CHECK_THAT(frame->scalars.at("mean_semi_major_axis"), WithinAbs(9, 1e-5));
  CHECK_THAT(frame->scalars.at("mean_eccentricity"), WithinAbs(0, 1e-6));
  CHECK_THROWS_WITH(analysed("orbits", content, {{"about", "none"}}),
                    ContainsSubstring("no bodies"));
  CHECK_THROWS_WITH(analysed("orbits", content, {{"about", "index 2"}}),
                    ContainsSubstring("no mass"));
  CHECK_THROWS_WITH(analysed("orbits", argon_xyz({{0, 0, 0}, {1, 0, 0}}, "")),
                    ContainsSubstring("need velocities"));
}

TEST_CASE_METHOD(CommandFixture, "The orbit of two bodies keeps its elements through a run",
                 "[commands][orbits]") {
  // At the pericentre, e = r v² / μ - 1.
  scratch.write("pair.csv",
                "name,mass,x,y,z,vx,vy,vz,gravitational_constant\n"
                "Sun,3,0,0,0,0,0,0,2\nPlanet,1,1,0,0,0,3,0,2\n");
  CHECK(result_of({"analyse", "orbits", "pair.csv", "-o", "a.csv"})["settings"]["g"] == 2);
  CHECK_THAT(scratch.read("a.csv"),
             ContainsSubstring("\n1,1.14285714,0.125,0,") && ContainsSubstring(",Planet\n"));
  const json run = result_of({"analyse", "orbits", "gravity", "pair.csv", "--frames", "0:6"});
  REQUIRE(run["by_frame"]["mean_eccentricity"].size() == 6);
  for (const double e : run["by_frame"]["mean_eccentricity"]) CHECK_THAT(e, WithinAbs(0.125, 1e-4));
}

}  // namespace corpuscle::test
