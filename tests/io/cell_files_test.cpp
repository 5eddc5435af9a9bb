#include "io/tissue/cell_files.hpp"

#include <catch2/generators/catch_generators.hpp>
#include <highfive/H5File.hpp>

#include <numbers>
#include <sstream>

#include "scene/registry.hpp"
#include "support/tissues.hpp"

namespace corpuscle::test {
namespace {

struct CellFiles {
  CellCentres read(const std::string& name, std::string_view content) {
    return read_path(scratch.write(name, content));
  }
  CellCentres read_path(const std::string& path) {
    return io::read_cells(
        path, "auto", [&](const std::string& warning) { said += warning; }, Progress());
  }
  std::unique_ptr<pipeline::Simulation> open(const std::string& path,
                                             std::vector<Assignment> values = {}) {
    values.push_back({"input", std::vector{path}});
    return open_tissue(*backend, values, [&](const std::string& warning) { said += warning; });
  }

  Scratch scratch;
  std::unique_ptr<Backend> backend = scene::make_cpu_backend();
  std::string said;
};

}  // namespace

TEST_CASE_METHOD(CellFiles, "A table of cells reads the same however a spreadsheet saved it",
                 "[io]") {
  const CellCentres centres =
      read("a.csv",
           GENERATE("x,y,type,pinned,heading\n1.5,2,0,0,0\n3,4.25,1,1,3.141592653589793\n",
                    "\xEF\xBB\xBFMy cells;;;;\r\n\r\nType;X (µm);Y (µm);Pinned;Heading "
                    "(deg)\r\n0;1,5;2;FALSE;0\r\n;;;;\r\n1;3;4,25;TRUE;180\r\n",
                    "\"Centroid X\"\t\"Centroid Y\"\tCell "
                    "type\tpinned\theading\r1.5\t2\t0\tno\t0\r3\t4.25\t1\tyes\t3.141592653589793"));
  CHECK(centres.positions == std::vector<dvec3>{{1.5, 2, 0}, {3, 4.25, 0}});
  CHECK(centres.columns.at("type") == std::vector{0.0, 1.0});
  CHECK(centres.columns.at("pinned") == std::vector{0.0, 1.0});
  CHECK_THAT(centres.columns.at("heading")[1], WithinRel(std::numbers::pi));
}

TEST_CASE_METHOD(CellFiles, "Bad cells are refused by name", "[io]") {
  CHECK(read("a.txt", "1 2\n3 4\n").positions[1] == dvec3(3, 4, 0));
  CHECK_THROWS_WITH(read("a.csv", "1,2,0\n3,4,1\n"), ContainsSubstring("what its 3 columns are"));
  CHECK_THROWS_WITH(read("a.csv", "x,y,area0\n1,2,1\n3,4,-1\n"),
                    ContainsSubstring("area0 of cell 1") && ContainsSubstring("negative"));
  CHECK_THROWS_WITH(read("a.csv", "x,y,type\n1,2,0.5\n"), ContainsSubstring("whole number"));
  CHECK_THROWS_WITH(open(scratch.write("a.csv", "x,y,z\n1,2,0\n3,4,1\n")),
                    ContainsSubstring("flat"));
  CHECK_THROWS_WITH(read("a.csv", "id,x,y\n7,1,2\n7,3,4\n"), ContainsSubstring("the id 7"));
  CHECK_THROWS_WITH(read("a.xyz", "1\nLattice=\"4 1 0 0 4 0 0 0 1\"\nX 0 0 0\n"),
                    ContainsSubstring("rectangular"));
  CHECK_THROWS_WITH(read("a.pdb", peptide_pdb), ContainsSubstring("holds no cells"));

  CHECK_THROWS_WITH(tissue_settings({{"tension", "0,1;2,0"}}), ContainsSubstring("symmetric"));
  CHECK_THROWS_WITH(tissue_settings({{"tension", "0,1;1"}}), ContainsSubstring("square"));
  CHECK_THROWS_WITH(tissue_settings({{"p0", "-3.8"}}), ContainsSubstring("p0 must be from 0"));
  CHECK(tissue_settings({{"tension", " 0 0.5; 0.5, 0;"}}).word("tension") == "0,0.5;0.5,0");
  CHECK_THROWS_WITH(open_tissue(*backend, {{"types", "3"}, {"tension", "0,1;1,0"}}),
                    ContainsSubstring("3 by 3"));
  CHECK_THROWS_WITH(open_tissue(*backend, {{"p0", "3,8"}}),
                    ContainsSubstring("point for decimals"));
}

TEST_CASE_METHOD(
    CellFiles,
    "A table without a box gets one that continues its lattice, and keeps its coordinates",
    "[io]") {
  std::string table = "x,y,colour\n";
  for (int i = 0; i < 48; ++i) table += text("{},{},red\n", 100 + 20 * (i % 8), -50 + 20 * (i / 8));
  const auto tissue = open(scratch.write("a.csv", table), {{"edges", "confluent"}});
  CHECK_THAT(said, ContainsSubstring("160 by 120") && ContainsSubstring("'colour' is not used"));
  CHECK_THAT(reading(*tissue, "shape_index"), WithinAbs(4, 1e-5));
  CHECK_THAT(reading(*tissue, "potential_energy"), WithinRel(48 * 4.0 * 4.0, 1e-4));
  const Frame frame = tissue->frame();
  CHECK(glm::distance(frame.origin + dvec3(frame.positions.host()[9]), dvec3(120, -30, 0)) < 1e-4);
}

TEST_CASE_METHOD(CellFiles, "A saved tissue starts again as it was, and its polygons fill the box",
                 "[io]") {
  const auto tissue = open_tissue(
      *backend, {{"cells", "150"}, {"model", "disc"}, {"p0", "3.7,3.9"}, {"width", "14"}});
  advance(*tissue, 30);
  tissue->use({"pin", pipeline::Stroke::Phase::press, dvec3(3), 2});
  for (const char* name : {"a.extxyz", "a.vtk"}) {
    io::OutputFile file(scratch.path(name));
    tissue->write(file);
    file.commit();
  }
  const auto again = open(scratch.path("a.extxyz"));
  CHECK(said.empty());
  for (const char* name : {"spots", "headings", "types", "pinned", "ids"})
    CHECK((again->checkpoint().arrays[name] == tissue->checkpoint().arrays[name]));
  CHECK(reading(*again, "potential_energy") == reading(*tissue, "potential_energy"));
  CHECK_THAT(reading(*open(scratch.path("a.extxyz"), {{"p0", "3.5"}}), "target_shape_index"),
             WithinAbs(3.5, 1e-6));
  CHECK_THROWS_WITH(open(scratch.path("a.extxyz"), {{"width", "20"}}),
                    ContainsSubstring("width of 14"));

  const std::string vtk = scratch.read("a.vtk");
  std::istringstream words(vtk.substr(vtk.find("POINTS 900 double\n") + 18));
  std::vector<dvec3> corners(900);
  for (dvec3& corner : corners) words >> corner.x >> corner.y >> corner.z;
  words.ignore(100, '\n').ignore(100, '\n');
  double area = 0;
  for (size_t cell = 0, count = 0; cell < 150 && words >> count; ++cell) {
    std::vector<size_t> polygon(count);
    for (size_t& corner : polygon) words >> corner;
    for (size_t k = 0; k < count; ++k)
      area += glm::cross(corners.at(polygon[k]), corners.at(polygon[(k + 1) % count])).z / 2;
  }
  CHECK_THAT(area, WithinRel(150, 1e-6));
}

TEST_CASE_METHOD(CellFiles, "A file of cellGPU's plays and starts a run, whatever its name",
                 "[io]") {
  const std::string path = scratch.path(GENERATE("a.nc", "a.h5"));
  {
    using Rows = std::vector<std::vector<double>>;
    HighFive::File file(path, HighFive::File::Truncate);
    file.createDataSet("time", Rows{{0}, {2}, {4}});  // the third frame was cut short
    file.createDataSet("boxMatrix", Rows{{4, 0, 0, 5}, {4, 0, 0, 5}});
    file.createDataSet("type", std::vector<std::vector<int>>{{0, 2}, {1, 2}});
    file.createDataSet("position", Rows{{1, 2, 3, 4}, {1.5, 2.5, 3.5, 4.5}});
    file.createDataSet("velocity", Rows{{0, 0, 0, 0}, {0, 0.1, -0.1, 0}});
  }
  const std::vector<Frame> frames = read_frames(path);
  REQUIRE(frames.size() == 2);
  CHECK((frames[1].time == 2 && frames[1].positions.host()[1] == vec3(3.5, 4.5, 0) &&
         frames[1].cell->edges[1].y == 5));
  CHECK(frames[1].column("velo")->values.host()[3] == -0.1F);
  const CellCentres centres = read_path(path);
  CHECK((centres.box == dvec3(4, 5, 0) && centres.columns.at("type") == std::vector{1.0, 2.0}));
  CHECK(centres.columns.at("heading") == std::vector{std::numbers::pi / 2, std::numbers::pi});
}

}  // namespace corpuscle::test
