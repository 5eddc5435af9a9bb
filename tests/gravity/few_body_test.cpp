// A few bodies with no setting given, against Kepler's parameters and what is conserved.
#include <catch2/generators/catch_generators.hpp>

#include <numbers>

#include "data/states/body_units.hpp"
#include "io/nbody/body_files.hpp"
#include "scene/registry.hpp"
#include "support/simulations.hpp"

namespace corpuscle::test {
namespace {

struct FewBodyFixture {
  void start(const std::string& table, std::vector<Assignment> values = {}) {
    values.push_back({"input", scratch.write("bodies.csv", table)});
    run = open_run(scene::source_kind("gravity"), *backend, std::move(values));
  }
  dvec3 position(size_t body) const { return run->checkpoint().get<dvec3>("positions")[body]; }
  dvec3 velocity(size_t body) const { return run->checkpoint().get<dvec3>("velocities")[body]; }

  std::unique_ptr<Backend> backend = backend_under_test();
  Scratch scratch;
  std::unique_ptr<pipeline::Simulation> run;
};

/// On an orbit with a semi-major axis and a mean motion of 1, from the apocentre on the x axis.
dvec3 kepler_position(double eccentricity, double time) {
  const double mean = std::fmod(std::numbers::pi + time, 2 * std::numbers::pi);
  double low = 0;
  double high = 2 * std::numbers::pi;
  while (high - low > 1e-14) {
    const double middle = (low + high) / 2;
    (middle - eccentricity * std::sin(middle) < mean ? low : high) = middle;
  }
  return {eccentricity - std::cos(low), -std::sqrt(1 - eccentricity * eccentricity) * std::sin(low),
          0};
}

}  // namespace

BACKEND_TEST_CASE_METHOD(FewBodyFixture, "An eccentric orbit follows Kepler's equation",
                         "[gravity]") {
  const double eccentricity = GENERATE(0.5, 0.9, 0.9999);
  const std::string centre = GENERATE("a body", "a fixed point");
  INFO(eccentricity << " about " << centre);
  const bool is_fixed = centre == "a fixed point";
  start(text("m,x,y,vy\n0,{},0,{}\n{}", 1 + eccentricity,
             std::sqrt((1 - eccentricity) / (1 + eccentricity)), is_fixed ? "" : "1,0,0,0\n"),
        {{"point_mass", is_fixed ? 1.0 : 0.0}});
  CHECK(choice(*run, "integrator") == Value("adaptive"));
  advance(*run, std::llround(10 * 2 * std::numbers::pi / std::get<double>(choice(*run, "dt"))));
  CHECK(glm::distance(position(0), kepler_position(eccentricity, reading(*run, "time"))) < 1e-7);
}

BACKEND_TEST_CASE_METHOD(FewBodyFixture,
                         "Small clusters keep their energy through close encounters", "[gravity]") {
  for (int64_t seed = 1; seed <= 6; ++seed) {
    run = open_run(scene::source_kind("gravity"), *backend,
                   {{"bodies", int64_t{20}}, {"seed", seed}});
    advance(*run, 1000);
    CHECK(reading(*run, "peak_energy_error") < 1e-6);
    CHECK(reading(*run, "peak_energy_error") >= std::abs(reading(*run, "energy_error")));
    CHECK(run->audit()[1].value < 1e-14);
  }
}

BACKEND_TEST_CASE_METHOD(FewBodyFixture,
                         "Burrau's three bodies end as a binary and the lightest escaping",
                         "[gravity]") {
  // The outcome is Szebehely and Peters's (1967). The angle is from SciPy's DOP853 at 3e-14.
  start("m,x,y\n3,1,3\n4,-2,-1\n5,1,-1\n");
  advance(*run, std::llround(80 / std::get<double>(choice(*run, "dt"))));
  CHECK(glm::distance(position(1), position(2)) < 1.5);
  CHECK(glm::length(position(0)) > 20);
  CHECK_THAT(180 / std::numbers::pi * std::atan2(position(0).y, position(0).x), WithinAbs(71, 2));
}

BACKEND_TEST_CASE_METHOD(FewBodyFixture, "Orbits in a halo and a thin disc keep their energy",
                         "[gravity]") {
  start("m,x,y,z,vx,vy,vz\n1e-9,3,0,0.5,0,0.1,0.2\n",
        {{"nfw_mass", 2.0}, {"disc_mass", 1.0}, {"disc_height", 0.02}});
  advance(*run, 3000);
  CHECK(reading(*run, "peak_energy_error") < 1e-7);
}

BACKEND_TEST_CASE_METHOD(FewBodyFixture,
                         "A given step is taken by leapfrog, and its worst error is told",
                         "[gravity]") {
  start("m,x,y,vy\n1,0,0,0\n0.001,1.5,0,0.5\n", {{"dt", 0.05}});
  CHECK(choice(*run, "integrator") == Value("leapfrog"));
  advance(*run, 1);
  CHECK_THAT(position(1).x, WithinRel(1.5 - 0.05 * 0.05 / 2 / (1.5 * 1.5), 1e-14));
  double worst = 0;
  for (int step = 1; step < 110; ++step) {
    advance(*run, 1);
    worst = std::max(worst, std::abs(reading(*run, "energy_error")));
  }
  run->reset();
  advance(*run, 110);
  CHECK(reading(*run, "peak_energy_error") == worst);
  CHECK(worst > 10 * std::abs(reading(*run, "energy_error")));
}

BACKEND_TEST_CASE_METHOD(FewBodyFixture, "Points that fall into each other stop the run as it was",
                         "[gravity]") {
  start("m,x,y\n1,-1,0\n1,1,0\n");
  CHECK_THROWS_WITH(advance(*run, 1000),
                    ContainsSubstring("collides") && ContainsSubstring("softening"));
  CHECK(position(1) == dvec3(1, 0, 0));
}

BACKEND_TEST_CASE_METHOD(FewBodyFixture, "Light bodies do not soften a sun", "[gravity]") {
  const double mass = GENERATE(0.0, 1e-9);
  std::string table = "m,x,y,vx,vy\n1,0,0,0,0\n1e-7,0.3,0,0,2\n";
  for (int i = 0; i < 300; ++i) {
    const double radius = 2 + i / 300.0;
    table += text("{},{},{},{},{}\n", mass, radius * std::cos(i), radius * std::sin(i),
                  -std::sin(i) / std::sqrt(radius), std::cos(i) / std::sqrt(radius));
  }
  start(table);
  CHECK(choice(*run, "softening") == Value(0.0));
  advance(*run, 2000);
  // The eccentricity vector of the inner planet stays on the x axis, with a length of 0.2.
  const dvec3 place = position(1) - position(0);
  const dvec3 speed = velocity(1) - velocity(0);
  CHECK(glm::distance(glm::cross(speed, glm::cross(place, speed)) - glm::normalize(place),
                      dvec3(0.2, 0, 0)) < 1e-5);
}

BACKEND_TEST_CASE_METHOD(FewBodyFixture, "Units in headings give G, and saved files keep them",
                         "[gravity]") {
  const std::string table =
      GENERATE("mass [Msun],x [pc],y [pc],vx [km/s]\n2,0,0,0\n3,4,0,1\n",
               "Mass (M_sun)\tX (pc)\tY (kpc)\tVX (km s^-1)\n2\t0\t0\t0\n3\t0\t0.004\t1\n",
               "# m [solMass] x [pc] y [pc] vx [km / s]\n2 0 0 0\n3 4 0 1\n",
               "mass_Msun,x_pc,y_pc,vx_km_s\n2,0,0,0\n3,4,0,1\n",
               "m（Msun）,x（pc）,y（pc）,vx（km/s）\n2,0,0,0\n3,4,0,1\n",
               "m/Msun;x/pc;y;vx/km/s\r\n2;0;0;0\r\n3;4,0;0;1\r\n");
  INFO(table);
  start(table);
  for (const char* name : {"a.extxyz", "a.hdf5", ""}) {
    CHECK_THAT(reading(*run, "potential_energy"), WithinRel(-4.30091727e-3 * 6 / 4, 1e-8));
    CHECK_THAT(run->units().summary, ContainsSubstring("pc, Msun and km/s"));
    if (*name == '\0') break;
    io::OutputFile file(scratch.path(name));
    run->write(file);
    file.commit();
    run = open_run(scene::source_kind("gravity"), *backend, {{"input", file.path()}});
  }
}

BACKEND_TEST_CASE_METHOD(FewBodyFixture, "Headings that give no G are refused, unless G is set",
                         "[gravity]") {
  start("m [stone],x [pc],y\n1,0,0\n");
  CHECK_THROWS_WITH(advance(*run, 0), ContainsSubstring("stone"));
  start("m,x [pc],y\n1,0,0\n");
  CHECK_THROWS_WITH(advance(*run, 0), ContainsSubstring("none for its masses"));
  start("m,x [pc],y\n1,0,0\n", {{"g", 2.0}});
  advance(*run, 1);
  CHECK(reading(*run, "g") == 2);
  start("m [N-body],x [-],y\n1,0,0\n");
  advance(*run, 1);
  CHECK(reading(*run, "g") == 1);
}

TEST_CASE("Units are read as they are named, and give the published constants") {
  const auto g = [](const char* length, const char* mass, const char* speed) {
    return BodyUnits::named(length, mass, speed).value().gravitational_constant();
  };
  CHECK_THAT(g("AU", "Msun", "au/day"), WithinRel(0.01720209895 * 0.01720209895, 1e-8));  // Gauss's
  CHECK_THAT(g("kpc", "10^10 M_sun", "km/s"), WithinRel(43009.17, 1e-6));
  CHECK_THAT(g("cm", "g", "cm s-1"), WithinRel(6.6743e-8, 1e-12));
  CHECK(BodyUnits::named("kpc", "1e10 Msun", "km/s").value().in_words() ==
        "kpc, 1e10 Msun and km/s");
  CHECK_FALSE(parse_unit(Quantity::length, "kpc/h"));
  CHECK_FALSE(parse_unit(Quantity::speed, "ms"));
}

}  // namespace corpuscle::test
