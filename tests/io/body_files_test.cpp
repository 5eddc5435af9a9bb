#include "io/nbody/body_files.hpp"

#include <catch2/generators/catch_generators.hpp>
#include <highfive/H5File.hpp>

#include <algorithm>
#include <bit>

#include "gravity/models.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/registry.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {
namespace {

using Rows = std::vector<std::array<float, 3>>;

Bodies read(const std::string& path) {
  return io::read_bodies(path, "auto", ignore_warning, Progress());
}

void expect_refusal(const std::string& path, const char* cause) {
  CHECK_THROWS_WITH(read(path), ContainsSubstring(path) && ContainsSubstring(cause));
}

/// A part of a snapshot, with gas that has its own masses and a star whose mass is in the table.
void write_part(const std::string& path, float x, int parts) {
  HighFive::File file(path, HighFive::File::Truncate);
  HighFive::Group header = file.createGroup("Header");
  header.createAttribute("NumPart_ThisFile", std::vector<int>{1, 0, 0, 0, 1});
  header.createAttribute("MassTable", std::vector<double>{0, 0, 0, 0, 7});
  header.createAttribute("NumFilesPerSnapshot", std::vector{parts});
  header.createAttribute("Time", x);
  header.createAttribute("BoxSize", 100);
  header.createAttribute("UnitLength_in_cm", 3.0856776e21);
  header.createAttribute("UnitMass_in_g", 1.98841e43);
  header.createAttribute("UnitVelocity_in_cm_per_s", 1e5);
  for (const std::string group : {"PartType0/", "PartType4/"}) {
    file.createDataSet(group + "Coordinates", Rows{{x, group == "PartType0/" ? 0.0F : 4.0F, 0}});
    file.createDataSet(group + "Velocities", Rows{{1, 2, 3}});
  }
  file.createDataSet("PartType0/Masses", std::vector{2.5F});
  file.createDataSet("PartType0/ParticleIDs", std::vector{(uint64_t{1} << 60) + 1});
}

}  // namespace

TEST_CASE("Bodies come back from HDF5 and extended XYZ with every bit") {
  const Scratch scratch;
  Bodies bodies = gravity::galaxy_merger(100, 1, {});
  bodies.fields.resize(100, vec4(1));
  bodies.time = 0.1;
  bodies.gravitational_constant = 4.3e-6;
  const bool is_text = GENERATE(true, false);
  io::OutputFile file(scratch.path(is_text ? "a.extxyz" : "a.hdf5"));
  is_text ? io::write_extxyz_bodies(file, bodies, 5) : io::write_gadget_bodies(file, bodies);
  file.commit();
  const Bodies back = read(file.path());
  CHECK((back.positions == bodies.positions && back.velocities == bodies.velocities &&
         back.masses == bodies.masses));
  CHECK((back.ids == bodies.ids && back.components == bodies.components));
  CHECK((back.time == 0.1 && back.gravitational_constant == 4.3e-6));
  CHECK(scratch.names().size() == 1);
  const std::string bytes = scratch.read(scratch.names()[0]);
  expect_refusal(
      scratch.write(is_text ? "b.extxyz" : "b.hdf5", bytes.substr(0, bytes.size() * 3 / 4)),
      "truncated");
}

TEST_CASE("A saved snapshot holds no date, so the same bodies give the same bytes") {
  const Scratch scratch;
  Bodies bodies = gravity::galaxy_merger(100, 1, {});
  bodies.fields.resize(100);
  io::OutputFile output(scratch.path("a.hdf5"));
  io::write_gadget_bodies(output, bodies);
  output.commit();
  const HighFive::File file(output.path());
  for (const char* name : {"/", "Header", "PartType1", "PartType1/Coordinates"}) {
    INFO(name);
    H5O_info2_t info{};
    REQUIRE(H5Oget_info_by_name3(file.getId(), name, &info, H5O_INFO_TIME, H5P_DEFAULT) >= 0);
    CHECK(info.ctime == 0);
  }
}

TEST_CASE("A label in quotes is one column of a body's row") {
  const Scratch scratch;
  const Bodies bodies = read(scratch.write("a.xyz",
                                           "2\nProperties=species:S:1:pos:R:3:label:S:1:mass:R:1\n"
                                           "X 0 0 0 \"the Sun\" 2\nX 5 0 0 Earth 1\n"));
  CHECK(bodies.masses == std::vector<double>{2, 1});
}

TEST_CASE("A Gadget snapshot in parts is one frame, and a numbered series is several") {
  const Scratch scratch;
  std::vector<scene::Input> inputs;
  for (int i = 0; i < 4; ++i) {
    inputs.push_back({scratch.path(text("snap_{:03}.{}.hdf5", i / 2, i % 2))});
    write_part(inputs.back().path, static_cast<float>(i), 2);
  }
  const Bodies bodies = read(inputs[1].path);
  CHECK(bodies.positions == std::vector<dvec3>{{0, 0, 0}, {1, 0, 0}, {0, 4, 0}, {1, 4, 0}});
  CHECK(bodies.masses == std::vector{2.5, 2.5, 7.0, 7.0});
  CHECK((bodies.ids[0] == (int64_t{1} << 60) + 1 && bodies.box.value().edges == glm::dmat3(100)));
  CHECK_THAT(bodies.gravitational_constant.value(), WithinRel(43009.2, 1e-5));

  const auto backend = scene::make_cpu_backend();
  std::string warnings;
  scene::Scene scene(*backend, [&](const std::string& warning) { warnings += warning; });
  Progress progress;
  scene::open_inputs(scene, inputs, true, progress);
  CHECK((scene.sources().size() == 1 && scene.frame_count() == 2 &&
         scene.layers()[0].kind->name == "spheres"));
  CHECK(scene.sources()[0].frame(1)->time == 2);
  scene::open_inputs(scene, {{"gravity"}, inputs[0]}, true, progress);
  CHECK_THAT(warnings, ContainsSubstring("taken as isolated"));

  write_part(scratch.path("lone.0.hdf5"), 0, 2);
  expect_refusal(scratch.path("lone.0.hdf5"), "lone.1.hdf5 is missing");
}

TEST_CASE("milupHPC's files are read, and unusable values are refused by name") {
  const Scratch scratch;
  const auto write = [&](double mass, float x) {
    HighFive::File file(scratch.path("a.h5"), HighFive::File::Truncate);
    file.createDataSet("m", std::vector{1.0, mass});
    file.createDataSet("x", Rows{{0, 0, 0}, {x, 2, 3}});
    file.createDataSet("v", Rows{{0, 0, 0}, {4, 5, 6}});
    file.createDataSet("time", std::vector{9.0});
    return scratch.path("a.h5");
  };
  const Bodies bodies = read(write(2, 1));
  CHECK((bodies.positions[1] == dvec3(1, 2, 3) && bodies.velocities[1] == dvec3(4, 5, 6) &&
         bodies.masses[1] == 2 && bodies.time == 9));
  expect_refusal(write(-2, 1), "index 1 has a negative mass");
  expect_refusal(write(2, NAN), "index 1 has a position that is not finite");
}

TEST_CASE("Tipsy is known by its content, in either byte order") {
  const bool is_big = GENERATE(true, false);
  std::string bytes;
  const auto put = [&]<class T>(T value) {
    auto raw = std::bit_cast<std::array<char, sizeof(T)>>(value);
    if (is_big) std::ranges::reverse(raw);
    bytes.append(raw.begin(), raw.end());
  };
  put(1.5);
  for (const int word : {3, 3, 1, 1, 1, 0}) put(word);
  for (int i = 1; i <= 12 + 9 + 11; ++i) put(static_cast<float>(i));
  const Scratch scratch;
  const Bodies bodies = read(scratch.write("run.00100", bytes));
  CHECK(bodies.masses == std::vector{1.0, 13.0, 22.0});
  CHECK((bodies.positions[2] == dvec3(23, 24, 25) && bodies.velocities[1] == dvec3(17, 18, 19) &&
         bodies.time == 1.5));
  CHECK(bodies.components == std::vector{Component::gas, Component::halo, Component::stars});
  for (const size_t cut : {4, 30})
    expect_refusal(scratch.write("a.dat", bytes.substr(0, bytes.size() - cut)), "truncated");
}

}  // namespace corpuscle::test
