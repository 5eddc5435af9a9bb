#include <catch2/generators/catch_generators.hpp>
#include <highfive/H5File.hpp>

#include <cmath>
#include <filesystem>

#include "io/nbody/body_files.hpp"
#include "support/binary_samples.hpp"
#include "support/commands.hpp"

namespace corpuscle::test {
namespace {

using DoubleRows = std::vector<std::array<double, 3>>;
using Attributes = std::vector<std::tuple<std::string, std::string, double>>;

Bodies read_snapshot(const std::string& path, Part part = {}) {
  return io::read_bodies(path, "auto", ignore_warning, Progress(), part);
}

Bodies shown(const std::string& path) {
  return io::read_shown_bodies(path, "auto", true, ignore_warning, Progress())[0];
}

HighFive::File snapshot(const std::string& path, const std::vector<int>& counts,
                        const Attributes& attributes = {}) {
  HighFive::File file(path, HighFive::File::Truncate);
  file.createGroup("Header").createAttribute("NumPart_ThisFile", counts);
  for (const auto& [group, name, value] : attributes) {
    if (!file.exist(group.substr(0, group.find('/'))) || !file.exist(group))
      file.createGroup(group);
    file.getGroup(group).createAttribute(name, value);
  }
  return file;
}

}  // namespace

TEST_CASE("Gadget's binary formats are read in each byte order and precision", "[io]") {
  const bool has_labels = GENERATE(false, true);
  const bool is_big = GENERATE(false, true);
  const bool is_double = GENERATE(false, true);
  const Scratch scratch;
  const std::string bytes = gadget_snapshot(has_labels, is_big, is_double);
  const Bodies bodies = shown(scratch.write("snapshot_010", bytes));
  CHECK(bodies.masses == std::vector{0.5, 1.5, 9.0});
  CHECK(bodies.ids == std::vector<int64_t>{7, 8, 9});
  CHECK(bodies.components == std::vector{Component::gas, Component::gas, Component::stars});
  CHECK((bodies.positions[2] == dvec3(2, 1, 2) && bodies.velocities[2] == dvec3(1, 0.5, 1)));
  CHECK(bodies.columns.at("U").values == std::vector{30.0, 40.0});
  CHECK(read_snapshot(scratch.path("snapshot_010"), {1, 3}).masses == std::vector{1.5});
  CHECK_THROWS_WITH(read_snapshot(scratch.write("cut", bytes.substr(0, bytes.size() - 50))),
                    ContainsSubstring("truncated"));

  const std::string part = gadget_snapshot(has_labels, is_big, is_double, 2);
  CHECK_THROWS_WITH(read_snapshot(scratch.write("snap.1", part)),
                    ContainsSubstring("snap.0 is missing"));
  CHECK(read_snapshot(scratch.write("snap.0", part)).masses ==
        std::vector{0.5, 1.5, 0.5, 1.5, 9.0, 9.0});
  CHECK((io::is_later_part(scratch.path("snap.1")) && !io::is_later_part(scratch.path("snap.0"))));
}

TEST_CASE("A snapshot's own G and comoving velocities are used", "[io]") {
  const Attributes cgs{{"Units", "Unit length in cgs (U_L)", 1},
                       {"Units", "Unit mass in cgs (U_M)", 1},
                       {"Units", "Unit time in cgs (U_t)", 1}};
  const auto with_cgs = [&](Attributes more) {
    more.insert(more.end(), cgs.begin(), cgs.end());
    return more;
  };
  const std::tuple<Attributes, double, double> cases[] = {
      {cgs, 6.6743e-8, 8},
      {with_cgs({{"PhysicalConstants/InternalUnits", "newton_G", 1},
                 {"Header", "Time", 0.25},
                 {"Header", "Redshift", 3}}),
       1, 8},
      {with_cgs({{"PhysicalConstants/InternalUnits", "newton_G", 1},
                 {"InternalCodeUnits", "Unit length in cgs (U_L)", 2},
                 {"InternalCodeUnits", "Unit mass in cgs (U_M)", 1},
                 {"InternalCodeUnits", "Unit time in cgs (U_t)", 1}}),
       8, 8},
      {{{"Header", "Gravitational_Constant_In_Code_Inits", 43007.1},
        {"Header", "ComovingIntegrationOn", 1},
        {"Header", "Time", 0.25}},
       43007.1,
       4},
      {{{"Units", "UnitLength_in_cm", 2},
        {"Units", "UnitMass_in_g", 1},
        {"Units", "UnitVelocity_in_cm_per_s", 1},
        {"Constants", "GRAVITY", 6.672e-8},
        {"Header", "Time", 0.25},
        {"Header", "Redshift", 3}},
       3.336e-8,
       4},
      {{{"Parameters", "GravityConstantInternal", 2},
        {"Parameters", "ComovingIntegrationOn", 0},
        {"Header", "Time", 0.25},
        {"Header", "Redshift", 3}},
       2,
       8}};
  const Scratch scratch;
  for (const auto& [attributes, g, speed] : cases) {
    {
      HighFive::File file = snapshot(scratch.path("a.hdf5"), {0, 1}, attributes);
      file.createDataSet("PartType1/Coordinates", DoubleRows{{1, 2, 3}});
      file.createDataSet("PartType1/Velocity", DoubleRows{{8, 0, 0}});
      file.createDataSet("PartType1/Mass", std::vector{5.0});
    }
    const Bodies bodies = read_snapshot(scratch.path("a.hdf5"));
    CHECK_THAT(bodies.gravitational_constant.value(), WithinRel(g, 1e-9));
    CHECK((bodies.velocities[0].x == speed && bodies.masses[0] == 5));
  }
}

TEST_CASE("Tracers are passed over, and every other dataset is a column", "[io]") {
  const Scratch scratch;
  {
    HighFive::File file = snapshot(scratch.path("a.hdf5"), {1, 0, 0, 2, 1});
    file.createDataSet("PartType0/Coordinates", DoubleRows{{1, 2, 3}});
    file.createDataSet("PartType0/Masses", std::vector{5.0});
    file.createDataSet("PartType3/TracerID", std::vector{1, 2});
    file.createDataSet("PartType4/Coordinates", DoubleRows{{4, 5, 6}});
    file.createDataSet("PartType4/Spin", DoubleRows{{7, 8, 9}});
    file.createDataSet("PartType4/ElementAbundance/Iron", std::vector{0.5F});
  }
  const Bodies bodies = shown(scratch.path("a.hdf5"));
  CHECK((bodies.masses == std::vector{5.0, 0.0} && !bodies.has_velocities));
  const std::vector<double>& spins = bodies.columns.at("Spin").values;
  CHECK((std::isnan(spins[0]) && spins[5] == 9 &&
         bodies.columns.at("ElementAbundance_Iron").values[1] == 0.5));
  CHECK(read_snapshot(scratch.path("a.hdf5"), {1, 2}).positions == std::vector<dvec3>{{4, 5, 6}});
}

TEST_CASE("A virtual snapshot is read from its parts, and refused without one", "[io]") {
  struct FromParts {
    static void apply(hid_t list) {
      const HighFive::DataSpace whole({2, 3});
      const HighFive::DataSpace part({1, 3});
      for (const hsize_t row : {0, 1}) {
        const std::array<hsize_t, 2> start{row, 0};
        const std::array<hsize_t, 2> count{1, 3};
        H5Sselect_hyperslab(whole.getId(), H5S_SELECT_SET, start.data(), nullptr, count.data(),
                            nullptr);
        H5Pset_virtual(list, whole.getId(), text("a.{}.hdf5", row).c_str(), "PartType0/Coordinates",
                       part.getId());
      }
    }
  };
  const Scratch scratch;
  for (const double row : {0, 1})
    snapshot(scratch.path(text("a.{}.hdf5", row)), {1})
        .createDataSet("PartType0/Coordinates", DoubleRows{{row + 1, 0, 0}});
  HighFive::DataSetCreateProps creation;
  creation.add(FromParts());
  snapshot(scratch.path("a.hdf5"), {2})
      .createDataSet<double>("PartType0/Coordinates", HighFive::DataSpace({2, 3}), creation);
  CHECK(read_snapshot(scratch.path("a.hdf5")).positions ==
        std::vector<dvec3>{{1, 0, 0}, {2, 0, 0}});
  std::filesystem::remove(scratch.path("a.1.hdf5"));
  CHECK_THROWS_WITH(read_snapshot(scratch.path("a.hdf5")),
                    ContainsSubstring("a.1.hdf5 is missing"));
}

TEST_CASE_METHOD(CommandFixture, "Particles are matched by their ids, and not by their rows",
                 "[commands]") {
  scratch.write("s0.csv", "id,mass,x,y,z\n5,1,0,0,0\n3,1,4,0,0\n9,1,0,7,0\n1,1,0,0,2\n");
  scratch.write("s1.csv", "id,mass,x,y,z\n9,1,0,7,0\n5,1,0,0,0\n1,1,0,0,2\n3,1,4,0,0\n");
  const std::string heading = "4\nProperties=id:I:1:pos:R:3\n";
  scratch.write("both.extxyz", heading + "5 0 0 0\n3 4 0 0\n9 0 7 0\n1 0 0 2\n" + heading +
                                   "9 0 7 0\n5 0 0 0\n1 0 0 2\n3 4 0 0\n");
  CHECK(result_of({"measure", "s0.csv", "s1.csv", "--rmsd", "all"})["measures"][0]["values"][1] <
        1e-3);
  CHECK(result_of({"measure", "both.extxyz", "--rmsd", "all"})["measures"][0]["values"][1] < 1e-3);
  CHECK(result_of({"info", "s0.csv", "--align", "all", "--align-to", "s1.csv"})["rmsd"] < 1e-3);
}

}  // namespace corpuscle::test
