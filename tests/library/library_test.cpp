#include <cmath>
#include <numbers>

#include "corpuscle/surface.hpp"
#include "support/commands.hpp"

namespace corpuscle::test {

BACKEND_TEST_CASE("the library puts a sphere around a lone particle, far from zero", "[library]") {
  const auto kind =
      backend_under_test()->name() == "cuda" ? engine::Backend::cuda : engine::Backend::cpu;
  engine::SurfaceBuilder builder(kind);
  CHECK(builder.backend() == kind);
  const engine::Vector centre{1e7 + 0.3, -2e7, 0.1};
  const engine::Surface surface =
      builder.build({{centre}, {1.5}}, {.radius_scale = 2, .isovalue = 0.25, .spacing = 0.2});
  const double radius = 3 * std::sqrt(2 * std::log(4));
  CHECK_THAT(surface.area, WithinRel(4 * std::numbers::pi * radius * radius, 0.003));
  CHECK_THAT(surface.volume, WithinRel(4 * std::numbers::pi * std::pow(radius, 3) / 3, 0.003));
  CHECK(surface.triangles.size() == 2 * surface.vertices.size() - 4);
  double worst = 0;
  for (size_t i = 0; i < surface.vertices.size(); ++i) {
    for (size_t axis = 0; axis < 3; ++axis) {
      const double expected = centre[axis] + radius * surface.normals.at(i)[axis];
      worst = std::max(worst, std::abs(surface.vertices[i][axis] - expected));
    }
  }
  CHECK(worst < 0.05);

  CHECK(builder.build({}).vertices.empty());
  CHECK(builder.build({{centre}, {0}}).vertices.empty());
  CHECK(builder.build({{centre}, {1}}, {.isovalue = 2}).vertices.empty());
}

TEST_CASE_METHOD(CommandFixture, "the library agrees with the program", "[library]") {
  const std::string path = scratch.write("peptide.pdb", peptide_pdb);
  const json expected = result_of({"surface", path, "--select", "protein", "-o", "program.stl"});
  const engine::Surface surface =
      engine::SurfaceBuilder(engine::Backend::cpu).build(engine::read_particles(path, "protein"));
  CHECK_THAT(surface.area, WithinRel(expected["area"].get<double>(), 1e-5));
  CHECK_THAT(surface.volume, WithinRel(expected["volume"].get<double>(), 1e-5));
  engine::save(surface, scratch.path("library.stl"));
  CHECK(scratch.read("library.stl").size() == scratch.read("program.stl").size());
}

TEST_CASE("the library says what is wrong with its input", "[library]") {
  const Scratch scratch;
  engine::SurfaceBuilder builder(engine::Backend::cpu);
  CHECK_THROWS_AS(engine::read_particles(scratch.path("absent.pdb")), std::runtime_error);
  CHECK_THROWS_WITH(engine::read_particles(scratch.write("a.psf", "PSF\n")),
                    ContainsSubstring("atoms with their coordinates"));
  CHECK_THROWS_WITH(builder.build({{{0, 0, 0}}, {}}), ContainsSubstring("a radius for each"));
  CHECK_THROWS_WITH(builder.build({{{0, NAN, 0}}, {1}}), ContainsSubstring("not finite"));
  CHECK_THROWS_WITH(builder.build({{{0, 0, 0}}, {-1}}), ContainsSubstring("not negative"));
  CHECK_THROWS_WITH(builder.build({{{0, 0, 0}}, {1}}, {.spacing = NAN}),
                    ContainsSubstring("spacing"));
  CHECK_THROWS_AS(builder.build({{{-1e30, 0, 0}, {1e30, 0, 0}}, {1, 1}}), std::runtime_error);

  engine::Surface surface = builder.build({{{0, 0, 0}}, {1}});
  CHECK_THROWS_WITH(engine::save(surface, scratch.path("a.png")), ContainsSubstring("obj ply"));
  surface.triangles.push_back({0, 1, 1 << 20});
  CHECK_THROWS_WITH(engine::save(surface, scratch.path("a.obj")), ContainsSubstring("the vertex"));
  CHECK_THROWS_WITH(engine::save({}, scratch.path("a.obj")), ContainsSubstring("empty"));
  CHECK(scratch.names() == Words{"a.psf"});
}

}  // namespace corpuscle::test
