// Free edges, sheared boxes and three dimensions, from files and to them.
#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <numbers>
#include <sstream>

#include "compute/random.hpp"
#include "support/tissues.hpp"

namespace corpuscle::test {
namespace {

std::string saved_as(pipeline::Simulation& run, const Scratch& scratch, const std::string& name) {
  io::OutputFile file(scratch.path(name));
  run.write(file);
  file.commit();
  return file.path();
}

double mean_distance_from_origin(pipeline::Simulation& run) {
  const pipeline::StateField positions = run.state().at("positions");
  double sum = 0;
  for (size_t i = 0; i < positions.values.size() / 2; ++i) sum += glm::length(positions.row(i));
  return 2 * sum / static_cast<double>(positions.values.size());
}

}  // namespace

BACKEND_TEST_CASE("A colony of measured centres keeps its outline", "[tissue]") {
  const auto backend = backend_under_test();
  const Scratch scratch;
  const double spacing = GENERATE(0.8, 14.0);
  std::string table = "x,y\n";
  for (int i = 0; i < 900; ++i) {
    Random random(1, 0, i);
    const dvec2 place = dvec2(i % 30 - 15, i / 30 - 15) + 0.15 * dvec2(random.normals());
    if (glm::length(place) < 8) table += text("{},{}\n", spacing * place.x, spacing * place.y);
  }
  const auto colony = open_tissue(*backend, {{"input", scratch.write("a.csv", table)}});
  CHECK(choice(*colony, "edges") == Value("free"));
  CHECK_THAT(std::get<std::vector<double>>(choice(*colony, "area0"))[0],
             WithinRel(spacing * spacing, 0.03));
  const double before = mean_distance_from_origin(*colony);
  advance(*colony, 1000);
  CHECK_THAT(mean_distance_from_origin(*colony), WithinRel(before, 0.04));
  CHECK_THAT(reading(*colony, "free_edge"), WithinRel(2 * std::numbers::pi * 8 * spacing, 0.3));
  const auto again = open_tissue(*backend, {{"input", saved_as(*colony, scratch, "a.extxyz")}});
  CHECK_THAT(reading(*again, "potential_energy"),
             WithinRel(reading(*colony, "potential_energy"), 1e-4));
}

BACKEND_TEST_CASE("Lone cells are discs, and twins are refused", "[tissue]") {
  const auto backend = backend_under_test();
  const Scratch scratch;
  std::string table = "x,y\n";
  for (int i = 0; i < 9; ++i) table += text("{},{}\n", 3 * (i % 3), 3 * (i / 3));
  const auto discs =
      open_tissue(*backend, {{"input", scratch.write("a.csv", table)}, {"cell_radius", "1"}});
  CHECK_THAT(reading(*discs, "shape_index"), WithinRel(2 * std::sqrt(std::numbers::pi), 1e-6));
  CHECK_THAT(reading(*discs, "free_edge"), WithinRel(18 * std::numbers::pi, 1e-6));
  CHECK_THROWS_WITH(open_tissue(*backend, {{"input", scratch.write("b.csv", table + "3,3\n")}}),
                    ContainsSubstring("cells 4 and 9") && ContainsSubstring("duplicates"));
}

BACKEND_TEST_CASE("A radius that no cell reaches changes nothing", "[tissue]") {
  const auto backend = backend_under_test();
  const auto free = open_tissue(
      *backend, {{"cells", "200"}, {"edges", "free"}, {"cell_radius", GENERATE("4", "1e12")}});
  CHECK_THAT(
      reading(*free, "potential_energy"),
      WithinRel(reading(*open_tissue(*backend, {{"cells", "200"}}), "potential_energy"), 1e-5));
}

BACKEND_TEST_CASE("A wound closes under the tension at its edge, and else stays open", "[tissue]") {
  const auto backend = backend_under_test();
  const auto left_of_wound = [&](double tension) {
    const auto run = open_tissue(*backend, {{"cells", "200"},
                                            {"relax", "500"},
                                            {"wound", "2"},
                                            {"p0", "3.9"},
                                            {"cell_radius", "0.9"},
                                            {"edge_tension", tension},
                                            {"dt", "0.02"}});
    const double first = 1 - run->audit()[0].value;
    advance(*run, 3000);
    return (1 - run->audit()[0].value) / first;
  };
  CHECK(left_of_wound(1) < 0.02);
  CHECK(left_of_wound(0) > 0.7);
}

BACKEND_TEST_CASE("A lattice that is sheared by its period is as it was", "[tissue]") {
  const auto backend = backend_under_test();
  const auto run = open_tissue(*backend, {{"model", "hexagonal"}, {"cells", "144"}, {"p0", "3.5"}});
  const double first = reading(*run, "potential_energy");
  const auto energy_at = [&](double strain) {
    run->set_parameters(tissue_settings({{"p0", "3.5"}, {"strain", strain}}));
    return reading(*run, "potential_energy");
  };
  const double slope = (energy_at(0.21) - energy_at(0.19)) / 0.02 / 144;
  energy_at(0.2);
  CHECK_THAT(reading(*run, "shear_stress"), WithinRel(slope, 2e-3));
  CHECK_THAT(energy_at(2 / std::numbers::sqrt3), WithinRel(first, 1e-4));
  CHECK_THAT(energy_at(0), WithinRel(first, 1e-4));
}

BACKEND_TEST_CASE("Cubic lattices have their known shapes, and feel no force", "[tissue]") {
  const auto backend = backend_under_test();
  const auto [model, index, faces] =
      GENERATE(table<std::string, double, float>({{"hexagonal", 5.31474, 14}, {"square", 6, 6}}));
  const auto run = open_tissue(
      *backend, {{"model", model}, {"cells", GENERATE("16", "250")}, {"dimensions", "3"}});
  CHECK_THAT(reading(*run, "shape_index"), WithinAbs(index, 1e-5));
  CHECK(reading(*run, "largest_force") < 1e-4);
  const Frame frame = run->frame();
  CHECK(std::cmp_equal(std::ranges::count(frame.column("neighbours")->values.host(), faces),
                       frame.count()));
}

BACKEND_TEST_CASE(
    "A sheared tissue in space starts again from its file, and its polyhedra fill the box",
    "[tissue]") {
  const auto backend = backend_under_test();
  const Scratch scratch;
  const auto run = open_tissue(
      *backend, {{"cells", "100"}, {"dimensions", "3"}, {"strain", "0.7"}, {"s0", "5.2"}});
  advance(*run, 10);
  std::string said;
  const auto again = open_tissue(*backend, {{"input", saved_as(*run, scratch, "a.extxyz")}},
                                 [&](const std::string& each) { said += each; });
  CHECK(said.empty());
  for (const char* name : {"potential_energy", "shear_stress", "flocking_order"})
    CHECK_THAT(reading(*again, name), WithinRel(reading(*run, name), 1e-4));

  saved_as(*run, scratch, "a.vtk");
  const std::string vtk = scratch.read("a.vtk");
  std::istringstream words(vtk.substr(vtk.find("POINTS ") + 7));
  const auto next = [&] {
    size_t number = 0;
    words >> number;
    return number;
  };
  std::vector<dvec3> corners(next());
  std::string word;
  words >> word;
  for (dvec3& corner : corners) words >> corner.x >> corner.y >> corner.z;
  words >> word;
  REQUIRE((word == "CELLS" && next() == 100 && next() > 0));
  double volume = 0;
  size_t euler = corners.size();
  size_t half_edges = 0;
  for (int cell = 0; cell < 100 && next() > 0; ++cell) {
    for (size_t faces = next(); faces > 0; --faces, ++euler) {
      std::vector<dvec3> face(next());
      half_edges += face.size();
      for (dvec3& corner : face) corner = corners.at(next());
      for (size_t k = 2; k < face.size(); ++k)
        volume += glm::dot(face[0], glm::cross(face[k - 1], face[k])) / 6;
    }
  }
  CHECK_THAT(volume, WithinRel(100, 1e-5));
  CHECK(euler - half_edges / 2 == 200);
}

}  // namespace corpuscle::test
