// Gas, boxes and softenings in the files of bodies.
#include <catch2/generators/catch_generators.hpp>
#include <highfive/H5File.hpp>

#include <cmath>

#include "io/export/frame_files.hpp"
#include "io/nbody/body_files.hpp"
#include "molecule/attributes.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/registry.hpp"
#include "support/fixtures.hpp"
#include "support/thread_ranks.hpp"

namespace corpuscle::test {
namespace {

struct Stated {
  std::string group;
  std::string name;
  std::variant<double, std::string, std::vector<double>> value;
};
using Statements = std::vector<Stated>;

/// So many points a side, through a cube of side 10.
std::vector<dvec3> filled_cube(int side) {
  std::vector<dvec3> points(static_cast<size_t>(side) * side * side);
  for (int i = 0; dvec3& point : points) {
    point = (dvec3(ivec3(i % side, i / side % side, i / side / side)) + 0.5) * (10.0 / side);
    ++i;
  }
  return points;
}

template <class... Values>
std::string packed_values(Values... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
  return bytes;
}

struct GasFiles {
  Bodies read(const std::string& path) {
    warnings.clear();
    return io::read_bodies(
        path, "auto", [&](const std::string& warning) { warnings += warning; }, Progress());
  }

  /// One gas particle with the energy 6, the density 8 and the smoothing length 2, and dark matter.
  std::string snapshot(const Statements& statements,
                       const std::vector<dvec3>& dark = {{4, 4, 4}, {5, 5, 5}},
                       const std::string& name = "a.hdf5") const {
    HighFive::File file(scratch.path(name), HighFive::File::Truncate);
    HighFive::Group header = file.createGroup("Header");
    header.createAttribute("NumPart_ThisFile", std::vector<size_t>{1, dark.size()});
    header.createAttribute("MassTable", std::vector{1.0, 1.0});
    for (const Stated& each : statements) {
      if (!file.exist(each.group)) file.createGroup(each.group);
      std::visit(
          [&](const auto& value) { file.getGroup(each.group).createAttribute(each.name, value); },
          each.value);
    }
    const auto rows = [](const std::vector<dvec3>& points) {
      return mapped(points, [](dvec3 p) { return std::array{p.x, p.y, p.z}; });
    };
    file.createDataSet("PartType0/Coordinates", rows({{4, 5, 6}}));
    file.createDataSet("PartType0/InternalEnergy", std::vector{6.0F});
    file.createDataSet("PartType0/Density", std::vector{8.0F});
    file.createDataSet("PartType0/SmoothingLength", std::vector{2.0F});
    file.createDataSet("PartType1/Coordinates", rows(dark));
    return scratch.path(name);
  }

  /// Format 1, with one gas particle and one star. `blocks` are U, RHO and what follows.
  std::string gadget_binary(const std::vector<float>& blocks, int cooling, int entropy) const {
    std::string header = packed_values(1, 0, 0, 0, 1, 0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.25, 3.0) +
                         std::string(32, '\0') + packed_values(cooling, 1, 10.0) +
                         std::string(56, '\0') + packed_values(entropy);
    header.resize(256);
    const auto record = [](const std::string& bytes) {
      const std::string size = packed_values(static_cast<uint32_t>(bytes.size()));
      return size + bytes + size;
    };
    const std::string vectors = record(packed_values(1.0F, 2.0F, 3.0F, 4.0F, 5.0F, 6.0F));
    std::string bytes = record(header) + vectors + vectors + record(packed_values(1, 2));
    for (const float value : blocks) bytes += record(packed_values(value));
    return scratch.write("snapshot_000", bytes);
  }

  Scratch scratch;
  std::string warnings;
};

}  // namespace

TEST_CASE_METHOD(GasFiles, "Gas and its box come back from the files of a run", "[io][gas_files]") {
  const std::string name = GENERATE("a.extxyz", "a.hdf5", "a.csv");
  const Cell box =
      GENERATE(Cell{}, Cell{{2, 0, 0, 0, 0.1, 0, 0, 0, 3}, {true, false, true}, {-1, 0, 0.5}});
  CAPTURE(name);
  // Of three ranks, one has no bodies, and so no entries for gas.
  on_ranks(3, [&](Communicator& ranks) {
    Bodies own{.box = box, .wanted = ranks.part().of(2)};
    for (const Component each : {Component::gas, Component::stars}) own.append(1, each);
    if (own.size() > 0) {
      const double is_gas = own.before == 0 ? 1 : 0;
      own.fields = {vec4(0)};
      own.internal_energies = {is_gas / 3};
      own.smoothing_lengths = {is_gas / 7};
      own.densities = {is_gas * 5};
      own.pressures = {is_gas * 9};
    }
    io::OutputFile file(scratch.path(name), ranks.is_first());
    if (name == "a.extxyz") io::write_extxyz_bodies(file, own, 0, ranks);
    if (name == "a.hdf5") io::write_gadget_bodies(file, own, ranks);
    if (name == "a.csv") io::write_csv_bodies(file, own, ranks);
    file.commit();
  });
  const Bodies back = read(scratch.path(name));
  CHECK(back.internal_energies == std::vector{1.0 / 3, 0.0});
  CHECK(back.smoothing_lengths == std::vector{1.0 / 7, 0.0});
  CHECK(back.components == std::vector{Component::gas, Component::stars});
  if (name == "a.hdf5") {
    const HighFive::File file(scratch.path(name));
    CHECK(file.getDataSet("PartType0/SmoothingLength").read<std::vector<double>>()[0] == 2.0 / 7);
    CHECK(file.getDataSet("PartType0/Density").read<std::vector<double>>()[0] == 5);
  } else {
    CHECK_THAT(scratch.read(name), ContainsSubstring(name == "a.csv" ? ",5,9," : " 5 9 "));
  }
  if (name == "a.csv") return;
  const Cell found = back.box.value();
  CHECK((found.edges == box.edges && found.periodic == box.periodic && found.corner == box.corner));
}

TEST_CASE_METHOD(GasFiles, "In text, a body with an internal energy is gas", "[io][gas_files]") {
  const std::string heading = "2\nProperties=pos:R:3:internal_energy:R:1\n0 0 0 0\n1 0 0 ";
  CHECK(read(scratch.write("a.xyz", heading + "2\n")).components ==
        std::vector{Component::stars, Component::gas});
  CHECK_THROWS_WITH(read(scratch.write("a.xyz", heading + "-2\n")),
                    ContainsSubstring("line 4: the internal energy is negative"));

  const std::string headings =
      "x [kpc],y [kpc],Internal energy,SmoothingLength,smoothing_length [pc]\n0,0,,,\n1,0,";
  const Bodies bodies = read(scratch.write("a.csv", headings + "2,9,500\n"));
  CHECK(bodies.internal_energies == std::vector{0.0, 2.0});
  CHECK_THAT(bodies.smoothing_lengths.at(1), WithinRel(0.5, 1e-12));
  CHECK_THROWS_WITH(read(scratch.write("a.csv", headings + "-2,9,500\n")),
                    ContainsSubstring("line 3") && ContainsSubstring("negative"));
}

TEST_CASE_METHOD(GasFiles, "Each code's gas is read by its own convention", "[io][gas_files]") {
  const std::tuple<Statements, double, double> cases[] = {
      {{}, 6, 1},
      {{{"Header", "Code", "SWIFT"}}, 6, 1.825742},
      {{{"HydroScheme", "Kernel function", "Wendland C2"}}, 6, 1.936492},
      {{{"HydroScheme", "Kernel gamma", 2.5},
        {"Cosmology", "Cosmological run", 1.0},
        {"Header", "Scale-factor", 0.5}},
       24,
       2.5},
      {{{"Header", "Flag_Entropy_ICs", 1.0}}, 6 * 4 * 1.5, 1}};
  for (const auto& [statements, energy, length] : cases) {
    const Bodies bodies = read(snapshot(statements));
    REQUIRE((bodies.internal_energies.size() == 3 && bodies.smoothing_lengths.size() == 3));
    CHECK_THAT(bodies.internal_energies[0], WithinRel(energy, 1e-12));
    CHECK_THAT(bodies.smoothing_lengths[0], WithinRel(length, 1e-12));
    CHECK((!bodies.is_gas(1) && bodies.densities.empty()));
  }

  {
    HighFive::File file(scratch.path("a.h5"), HighFive::File::Truncate);
    for (const char* name : {"x", "v"})
      file.createDataSet(name, std::vector<std::array<double, 3>>{{1, 2, 3}});
    for (const char* name : {"m", "e", "sml"}) file.createDataSet(name, std::vector{3.0});
  }
  const Bodies milup = read(scratch.path("a.h5"));
  CHECK((milup.internal_energies.at(0) == 3 && milup.smoothing_lengths.at(0) == 1.5 &&
         milup.components[0] == Component::gas));
}

TEST_CASE_METHOD(GasFiles, "Gadget's binary gas has energies or entropies", "[io][gas_files]") {
  const Bodies bodies = read(gadget_binary({6, 8, 2}, 0, 0));
  CHECK((bodies.internal_energies == std::vector{6.0, 0.0} &&
         bodies.smoothing_lengths == std::vector{1.0, 0.0}));
  CHECK((bodies.is_comoving && bodies.is_periodic() && bodies.box->edges == glm::dmat3(10)));
  CHECK(read(gadget_binary({6, 8, 0.1F, 0.9F, 2}, 1, 0)).smoothing_lengths.empty());
  // At a = 1/4, the physical density is 512.
  CHECK_THAT(read(gadget_binary({6, 8, 2}, 0, 1)).internal_energies.at(0),
             WithinRel(6 * 64 * 1.5, 1e-12));
  CHECK(read(gadget_binary({6}, 0, 1)).internal_energies.empty());
  CHECK_THAT(warnings, ContainsSubstring("no densities"));
}

TEST_CASE_METHOD(GasFiles, "A snapshot's box repeats only where its file shows that it does",
                 "[io][gas_files]") {
  const auto boxed = [&](Statements statements, const std::vector<dvec3>& dark = {{5, 5, 5}}) {
    statements.push_back({"Header", "BoxSize", 10.0});
    return read(snapshot(statements, dark));
  };
  const Stated swift_on{"Parameters", "InitialConditions:periodic", "1"};
  const Stated arepo{"Config", "VORONOI", ""};
  CHECK(boxed({swift_on}).is_periodic());
  CHECK(boxed({{"RuntimePars", "PeriodicBoundariesOn", 1.0}}).is_periodic());
  CHECK(boxed({{"Config", "PERIODIC", ""}}).is_periodic());
  CHECK(boxed({arepo, {"Config", "REFLECTIVE_Y", 1.0}}).box.value().periodic ==
        glm::bvec3(true, false, true));
  for (const Statements& open : {Statements{{"Parameters", "InitialConditions:periodic", "0"}},
                                 Statements{{"Config", "SELFGRAVITY", ""}},
                                 Statements{arepo, {"Config", "GRAVITY_NOT_PERIODIC", ""}}})
    CHECK(!boxed(open, filled_cube(9)).is_periodic());

  const Bodies today = boxed({{"Header", "Time", 1.0}, {"Header", "Omega0", 0.3}});
  CHECK((today.is_comoving && today.is_periodic()));
  CHECK(!boxed({{"Header", "Time", 1.0}}).is_comoving);
  CHECK(!boxed({swift_on}, {{-30, 0, 0}}).is_periodic());
  CHECK_THAT(warnings, ContainsSubstring("far beyond its box"));

  std::vector<dvec3> points = filled_cube(24);
  CHECK(boxed({}, points).is_periodic());
  std::erase_if(points, [](dvec3 point) { return glm::distance(point, dvec3(5)) > 5; });
  CHECK(!boxed({}, points).is_periodic());
  CHECK_THAT(warnings, ContainsSubstring("taken as isolated"));

  CHECK(boxed({{"Config", "LONG_X", 3.0}, {"Config", "LONG_Z_BITS", 1.0}}).box.value().edges ==
        glm::dmat3(30, 0, 0, 0, 10, 0, 0, 0, 5));
  CHECK(read(snapshot({{"Header", "BoxSize", std::vector{7.0, 8.0, 9.0}}})).box.value().edges ==
        glm::dmat3(7, 0, 0, 0, 8, 0, 0, 0, 9));
}

TEST_CASE_METHOD(GasFiles, "A snapshot's softening is the Plummer length of most of its bodies",
                 "[io][gas_files]") {
  const Statements gadget{{"Parameters", "SofteningClassOfPartType0", 0.0},
                          {"Parameters", "SofteningClassOfPartType1", 1.0},
                          {"Parameters", "SofteningComovingClass0", 0.25},
                          {"Parameters", "SofteningComovingClass1", 4.0},
                          {"Parameters", "SofteningMaxPhysClass1", 1.0}};
  Statements expanding = gadget;
  expanding.insert(expanding.end(),
                   {{"Parameters", "ComovingIntegrationOn", 1.0}, {"Header", "Time", 0.5}});
  const std::pair<Statements, double> cases[] = {
      {{{"RuntimePars", "SofteningHalo", 3.0}}, 3},
      {{{"Parameters", "SofteningTypeOfPartType1", 2.0},
        {"Parameters", "SofteningComovingType2", 5.0}},
       5},
      {{{"Header", "Fixed_ForceSoftening_Keplerian_Kernel_Extent", std::vector{1.0, 5.6}}}, 2},
      {{{"GravityScheme",
         "Maximal physical DM softening length (Plummer equivalent) [internal units]", 0.5},
        {"InternalCodeUnits", "Unit length in cgs (U_L)", 6.0},
        {"Units", "Unit length in cgs (U_L)", 2.0}},
       1.5},
      {expanding, 2},
      {gadget, 4}};
  for (const auto& [statements, length] : cases)
    CHECK_THAT(read(snapshot(statements)).softening.value(), WithinRel(length, 1e-12));
  CHECK_THAT(warnings, ContainsSubstring("2 of its 3 bodies"));
  CHECK(!read(snapshot({})).softening);

  const std::string adaptive = snapshot({}, filled_cube(3));
  HighFive::File(adaptive, HighFive::File::ReadWrite)
      .createDataSet("PartType1/Softenings", indices_below(27));
  CHECK(!read(adaptive).softening);
  CHECK_THAT(warnings, ContainsSubstring("from body to body"));
}

TEST_CASE_METHOD(GasFiles, "All ranks get the same box and softening", "[ranks][gas_files]") {
  // Each rank's bodies fill only a slab, and the last rank's have a softening of their own.
  const std::string path = snapshot({{"Header", "BoxSize", 10.0}}, filled_cube(10));
  std::vector<double> lengths(1000, 0.5);
  std::fill(lengths.begin() + 600, lengths.end(), 2);
  HighFive::File(path, HighFive::File::ReadWrite).createDataSet("PartType1/Softenings", lengths);
  std::array<Bodies, 3> parts;
  on_ranks(3, [&](Communicator& ranks) {
    parts[ranks.rank()] = io::read_bodies(path, "auto", ignore_warning, Progress(), ranks);
  });
  for (const Bodies& part : parts) CHECK((part.is_periodic() && part.softening == 0.5));
  CHECK((parts[0].internal_energies.size() == parts[0].size() && parts[0].is_gas(0)));
}

TEST_CASE_METHOD(GasFiles, "Tipsy's temperatures take their units from its parameter file",
                 "[io][gas_files]") {
  const std::string path =
      scratch.write("run.00100", packed_values(0.0, 1, 3, 1, 0, 0, 0, 1.0F, 0.0F, 0.0F, 0.0F, 0.0F,
                                               0.0F, 0.0F, 1.0F, 1e4F, 7.0F, 0.0F, 0.0F));
  Bodies bodies = read(path);
  CHECK_THAT(bodies.internal_energies.at(0), WithinRel(1.5e4, 1e-12));
  CHECK_THAT(bodies.softening.value(), WithinRel(5.0, 1e-12));
  CHECK_THAT(warnings, ContainsSubstring("run.param"));

  // These units give a speed of 1 km/s, and 1.5 k T / (0.6 m_H) is 206.2 km²/s².
  scratch.write("run.param",
                "achOutName = run\ndKpcUnit = 1 # kpc\ndMsolUnit=2.32508e5\n"
                "dMeanMolWeight = 0.6\nbPeriodic = 1\ndPeriod = 4\ndzPeriod = 2\nbComove = 1\n");
  bodies = read(path);
  CHECK_THAT(bodies.internal_energies.at(0), WithinRel(206.2, 1e-3));
  CHECK((bodies.is_comoving && bodies.is_periodic() && bodies.box->corner == dvec3(-2, -2, -1)));
  CHECK((warnings.empty() && bodies.gravitational_constant == 1));
  scratch.write("run.param", "\ndKpcUnit = one\n");
  CHECK_THROWS_WITH(read(path), ContainsSubstring("run.param, line 2"));
}

TEST_CASE_METHOD(GasFiles, "Snapshots play with their cell, their gas and G", "[io][gas_files]") {
  const Statements header{{"Header", "BoxSize", 10.0}, {"Header", "GravitationalConstant", 3.0}};
  const auto backend = scene::make_cpu_backend();
  scene::Scene scene(*backend, ignore_warning);
  Progress progress;
  // The bodies of the second have clumped, and no longer fill the box.
  const std::vector<dvec3> spread = filled_cube(9);
  scene::open_inputs(
      scene,
      {{snapshot(header, spread, "a_0.hdf5")},
       {snapshot(header, mapped(spread, [](dvec3 point) { return point / 4.0; }), "a_1.hdf5")}},
      true, progress);
  for (const size_t index : {0, 1}) {
    const FramePointer frame = scene.sources()[0].frame(index);
    CHECK((frame->is_periodic() && frame->scalars.at("g") == 3));
    const std::pair<const char*, double> columns[] = {
        {"internal_energy", 6}, {"smoothing_length", 1}, {"SmoothingLength", 2}, {"Density", 8}};
    for (const auto& [name, value] : columns)
      CHECK(molecule::find_numbers(*frame, name).at(0) == value);
    CHECK(molecule::find_numbers(*frame, "smoothing_length").at(1) == 0);
  }
}

}  // namespace corpuscle::test
