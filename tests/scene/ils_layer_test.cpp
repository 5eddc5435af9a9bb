// The ILS layer on a scene's series: fitting, averaging, and what it reports.
#include <catch2/generators/catch_generators.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <filesystem>
#include <random>
#include <thread>

#include "pipeline/maps/map_report.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/registry.hpp"
#include "scene/scene_file.hpp"
#include "support/layer_run.hpp"
#include "support/maps.hpp"

namespace corpuscle::test {
namespace {

struct LayerFixture {
  void open(const std::string& path, const std::vector<Assignment>& values) {
    scene::open_inputs(scene, {{path}}, false, progress);
    scene.sources()[0].source->count_frames(SIZE_MAX, progress);
    if (scene.layers().empty()) scene.apply(Edit::add("layers", "ils"));
    scene.apply({Edit::Action::set, "layers.0", "", values});
  }
  void open(const std::vector<System>& frames, std::vector<Assignment> values) {
    std::string content;
    for (const System& frame : frames) content += frame.extxyz();
    values.insert(values.begin(), {{"box", "-4,-3,-3,4,3,3"}, {"subres", "2"}});
    open(scratch.write("frames.xyz", content), values);
  }
  void set(const std::string& name, const std::string& value) {
    scene.apply(Edit::set("layers.0." + name, value));
  }

  std::shared_ptr<const pipeline::MapReport> show(size_t frame, bool waits = true) {
    const scene::SourceItem& item = scene.sources()[0];
    run.compute(item.frame(frame), scene.layers()[0].settings, progress, item.chain, waits);
    return std::dynamic_pointer_cast<const pipeline::MapReport>(run.report());
  }
  std::vector<float> map_at(size_t frame) {
    const auto report = show(frame);
    return {report->map.energies.values.host().begin(), report->map.energies.values.host().end()};
  }

  std::unique_ptr<Backend> backend = backend_under_test();
  Scratch scratch;
  Progress progress;
  scene::Scene scene{*backend, ignore_warning};
  LayerRun run{scene::layer_kind("ils"), *backend};
};

System moved(System system, dvec3 degrees, dvec3 shift) {
  const glm::dmat3 turn = glm::mat3_cast(glm::dquat(glm::radians(degrees)));
  for (vec3& position : system.positions) position = turn * dvec3(position) + shift;
  if (system.cell) system.cell->edges = turn * system.cell->edges;
  return system;
}

System rewrapped(System system, unsigned seed) {
  std::mt19937 generator(seed);
  const auto cells = [&] { return std::uniform_int_distribution(-2, 2)(generator); };
  for (vec3& position : system.positions)
    position += system.cell->edges * dvec3{cells(), cells(), cells()};
  return system;
}

/// A periodic fluid after two helices, which are the first 16 atoms. Together they are longer than
/// half the cell, and the second starts at its far end.
System solvated_helices() {
  const System fluid = System::random(45, 0, 6, Cell::from_lengths({20, 19, 21}, {80, 95, 70}));
  System system{.cell = fluid.cell};
  for (int i = 0; i < 16; ++i) {
    system.add({i < 8 ? 1 + 0.8 * i : 20 - 0.8 * i, 8 + std::cos(i), 9 + 1.5 * std::sin(i)}, 0.1F,
               1.9F);
  }
  for (size_t i = 0; i < fluid.positions.size(); ++i)
    system.add(fluid.positions[i], fluid.epsilons[i], fluid.half_rmins[i]);
  return system;
}

std::vector<System> six_frames() {
  std::vector<System> frames;
  frames.reserve(6);
  for (unsigned seed = 0; seed < 6; ++seed) frames.push_back(System::random(30, 14, seed));
  return frames;
}

std::vector<double> direct_average(const std::vector<System>& frames,
                                   const std::vector<size_t>& chosen) {
  const ils::IlsOptions options{.probe = ils::named_probe("Xe"),
                                .lattice = ils::lattice_over({-4, -3, -3}, {4, 3, 3}, 1),
                                .subres = 2,
                                .thermal_energy = kt_at_300};
  std::vector<double> mean(options.lattice.size());
  for (const size_t frame : chosen) {
    const std::vector<double> map = direct_map(frames[frame], options);
    for (size_t i = 0; i < map.size(); ++i)
      mean[i] += std::exp(-map[i]) / static_cast<double>(chosen.size());
  }
  for (double& value : mean) value = -std::log(value);
  return mean;
}

}  // namespace

BACKEND_TEST_CASE_METHOD(LayerFixture,
                         "Moving, turning or rewrapping a periodic system leaves the fitted map",
                         "[scene]") {
  const System start = solvated_helices();
  const bool reference_is_split = GENERATE(false, true);
  open({reference_is_split ? rewrapped(start, 1) : start, start,
        moved(start, dvec3(0), {31, -7, 3.3}), moved(start, {40, 170, -75}, {5, 2, -9}),
        rewrapped(start, 2), rewrapped(moved(start, {180, 0, 0}, {-3, 50, 1}), 3)},
       {{"average", "frame"}, {"probe", "CO"}, {"orient", "3"}});
  const std::vector<float> wanted = map_at(1);
  CHECK(map_error(map_at(3), wanted).rms > 1);
  scene.apply(Edit::set("sources.0.align", "index 0 to 15"));
  for (size_t frame = 0; frame < 6; ++frame) {
    CAPTURE(frame);
    const MapError error = map_error(map_at(frame), wanted);
    CHECK(error.open_voxels > 100);
    CHECK(error.largest < 0.02);
  }
}

BACKEND_TEST_CASE_METHOD(LayerFixture,
                         "A fit is the least-squares one, never a mirror, and turns vectors too",
                         "[scene]") {
  const std::string keys = "4\nProperties=species:S:1:pos:R:3:velo:R:3\n";
  const std::string reference =
      keys + "C 2 0 0 0 0 0\nC -2 0 0 0 0 0\nC 0 1 0 0 0 0\nC 0 -1 0 0 0 0\n";
  open(
      scratch.write("a.xyz", keys + "C 5 9 5 0 1 0\nC 5 1 5 0 0 0\nC 3 5 5 0 0 0\nC 7 5 5 0 0 0\n"),
      {});
  scene.apply({Edit::Action::set,
               "sources.0",
               "",
               {{"align", "all"}, {"align_to", scratch.write("b.xyz", reference)}}});
  const FramePointer frame = scene.sources()[0].frame(0);
  CHECK(glm::distance(frame->positions.host()[0], vec3(4, 0, 0)) < 1e-5);
  CHECK(glm::distance(frame->positions.host()[2], vec3(0, 2, 0)) < 1e-5);
  CHECK_THAT(frame->column("velo")->values.host()[0], WithinAbs(1, 1e-6));

  const auto refuses = [&](const std::string& name, const std::string& value,
                           const std::string& cause) {
    CHECK_THROWS_WITH(scene.apply(Edit::set("sources.0." + name, value)), ContainsSubstring(cause));
  };
  refuses("align", "index 0 1", "at least three atoms, and 'index 0 1' chooses 2");
  refuses("align", "x > 1", "chooses 4 atoms, but 1 in the reference");
  refuses("align_frame", "1", "no frame 1");
  refuses("align_to", scratch.write("c.xyz", "4\n\nC 0 0 0\nC 1 1 1\nC 2 2 2\nC 5 5 5\n"),
          "on one line");
  CHECK(scene.sources()[0].settings.word("align") == "all");
}

BACKEND_TEST_CASE_METHOD(LayerFixture,
                         "The layer shows a frame, a running average, a window or all", "[scene]") {
  const std::vector<System> frames = six_frames();
  open(frames, {{"window", "3"}});
  const auto expect = [&](size_t frame, const std::vector<size_t>& averaged) {
    CHECK(map_error(map_at(frame), direct_average(frames, averaged)).largest < 0.05);
    CHECK(show(frame)->map.frames == averaged.size());
  };
  for (const size_t frame : {4, 1, 4, 1, 4}) show(frame);
  expect(2, {1, 2, 4});
  set("average", "frame");
  expect(5, {5});
  set("average", "window");
  expect(1, {0, 1});
  expect(5, {3, 4, 5});
  expect(4, {2, 3, 4});
  set("average", "running");
  set("level", "-1");
  expect(1, {1, 2, 4});
  set("average", "all");
  expect(0, {0, 1, 2, 3, 4, 5});
  set("average", "running");
  set("temperature", "310");
  CHECK(show(3)->map.frames == 1);
  show(2);
  scene.apply(Edit::set("sources.0.align", "all"));
  CHECK(show(3)->map.frames == 1);
}

BACKEND_TEST_CASE_METHOD(LayerFixture,
                         "Averaging all runs beside the layer, and cancelling keeps its work",
                         "[scene]") {
  std::vector<System> frames(400, System::random(30, 14, 1));
  open(frames, {{"average", "all"}});
  auto report = show(0, false);
  while (report->map.frames < 3) report = show(0, false);
  set("average", "running");
  const size_t kept = show(0, false)->map.frames;
  CHECK(kept >= report->map.frames);
  CHECK_FALSE(show(0, false)->progress);
  CHECK(show(0, false)->map.frames == kept);

  set("average", "all");
  while ((report = show(0, false))->progress)
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  CHECK(report->map.frames == 400);
  CHECK(map_error(report->map.energies.values.host(), direct_average(frames, {0})).largest < 0.05);
  CHECK(std::ranges::max(report->map.errors.host()) < 1e-4);
}

BACKEND_TEST_CASE_METHOD(LayerFixture,
                         "The region is the selection's bounds and a margin, on the world's grid",
                         "[scene]") {
  System system;
  system.add({0.2F, 1, 2}, 0.1F, 2);
  system.add({5.6F, 1, 2}, 0.1F, 1);
  open({system}, {{"box", ""}, {"margin", "2"}});
  CHECK(show(0)->map.energies.lattice == Lattice{{10, 4, 4}, {-1.5, -0.5, 0.5}});
  set("around", "element H");
  CHECK(show(0)->map.energies.lattice == Lattice{{5, 4, 4}, {3.5, -0.5, 0.5}});
  set("selection", "element Fe");
  CHECK_THROWS_WITH(show(0), ContainsSubstring("'element Fe' chooses no atom"));
  CHECK_THROWS_WITH(set("probe", "Rn"),
                    ContainsSubstring("Xe, O2, NO") && ContainsSubstring("'Rn'"));
  CHECK_THROWS_WITH(set("box", "0,0,0,1,-1,1"), ContainsSubstring("low corner"));
}

BACKEND_TEST_CASE_METHOD(LayerFixture,
                         "A probe from a file is the named one, and moves with its scene",
                         "[scene]") {
  open(six_frames(), {{"probe", "o2"}, {"orient", "4"}, {"unit", "KJ/MOL"}});
  const std::vector<float> named = map_at(0);
  CHECK_THAT(show(0)->unit.per_kt, WithinRel(2.49434, 1e-5));
  System oxygen;
  oxygen.add({7, 7, 7}, -0.12F, 1.7F);
  oxygen.add(vec3(7) + 1.23F * glm::normalize(vec3(1, 2, 3)), 0.12F, 1.7F);
  set("probe", scratch.write("own.xyz", oxygen.extxyz()));
  CHECK(map_error(map_at(0), named).largest < 1e-3);

  std::filesystem::create_directory(scratch.path("in"));
  scene::save_scene(scene, scratch.path("in/a.toml"));
  CHECK_THAT(scratch.read("in/a.toml"), ContainsSubstring("probe = \"../own.xyz\""));
  const Settings saved = scene.layers()[0].settings;
  scene::open_inputs(scene, {{scratch.path("in/a.toml")}}, false, progress);
  CHECK(scene.layers()[0].settings == saved);
  set("probe", scratch.write("bare.xyz", "1\n\nO 0 0 0\n"));
  CHECK_THROWS_WITH(show(0), ContainsSubstring("columns epsilon and rmin_half"));
}

BACKEND_TEST_CASE_METHOD(LayerFixture,
                         "Xenon's deepest site in the demo protein is the L99A cavity", "[scene]") {
  open("demo:ils",
       {{"box", ""}, {"res", "1"}, {"subres", "3"}, {"path_from", "1"}, {"path_to", "solvent"}});
  const auto report = show(0);
  REQUIRE(report->sites.size() > 3);
  const pipeline::MapSite& site = report->sites[0];
  CHECK(site.energy == std::ranges::min(report->map.energies.values.host()));
  // These line the cavity in the crystal structures with xenon and benzene.
  for (const char* residue : {"MET102", "VAL111", "LEU118", "LEU121", "PHE153"}) {
    CHECK(std::ranges::count(site.lining, residue) == 1);
  }
  REQUIRE(report->path.size() > 5);
  CHECK(report->path[0].position == site.position);
  const FramePointer frame = scene.sources()[0].frame(0);
  for (size_t i = 0; i < frame->count(); ++i) {
    if (frame->topology->atomic_number[i] == 1) continue;
    REQUIRE(glm::distance(dvec3(frame->positions.host()[i]), report->path.back().position) > 5);
  }
}

BACKEND_TEST_CASE_METHOD(LayerFixture, "An edit that changes no frame keeps the average", "[ils]") {
  const std::optional<Cell> cell = Cell{glm::dmat3(18)};
  open({System::random(30, 0, 1, cell), System::random(30, 0, 2, cell)}, {});
  show(0);
  for (const auto& [name, value] :
       {std::pair("images", "2,1,1"), {"cache", "99"}, {"align_frame", "1"}}) {
    scene.apply(Edit::set(text("sources.0.{}", name), value));
    scene.sources()[0].source->count_frames(SIZE_MAX, progress);
    CHECK(show(1)->map.frames == 2);
  }
  scene.apply(Edit::set("sources.0.periodic", "off"));
  CHECK(show(1)->map.frames == 1);
}

BACKEND_TEST_CASE_METHOD(LayerFixture, "The probe's own gas is left out of the atoms", "[ils]") {
  const auto [probe, rows] = GENERATE(std::pair("Xe", "Xe 0.3 0 0 0.494 2.24\n"),
                                      std::pair("O2", "O 0 0 0 0.12 1.7\nO 1.2 0 0 0.12 1.7\n"));
  System system;
  for (int i = 0; i < 8; ++i)
    system.add(2.8F * (2.0F * vec3(i & 1, i >> 1 & 1, i >> 2) - 1.0F), 0.1F, 2);
  const std::string bare = system.extxyz();
  const size_t count = 8 + std::ranges::count(std::string_view(rows), '\n');
  open(scratch.write("a.xyz", text("{}{}{}", count, bare.substr(1), rows)),
       {{"probe", probe}, {"box", "-2,-2,-2,2,2,2"}, {"subres", "2"}});
  const ils::IlsOptions options{
      ils::named_probe(probe), ils::lattice_over(dvec3(-2), dvec3(2), 1), 2, 7, 12, kt_at_300};
  CHECK(map_error(map_at(0), direct_map(system, options)).largest < 0.05);
  CHECK_THAT(show(0)->notes[1], ContainsSubstring("left out"));
  set("feel_gas", "true");
  CHECK(map_error(map_at(0), direct_map(system, options)).largest > 10);
}

BACKEND_TEST_CASE_METHOD(LayerFixture, "The edge of a solvent that has no cell holds no site",
                         "[ils]") {
  const auto [cell, sites] =
      GENERATE(std::pair("", 1U), std::pair(R"(Lattice="60 0 0 0 60 0 0 0 60")", 3U));
  std::string rows;
  for (int i = 0; i < 24; ++i) {  // three cages, of which the first is of the solute
    const vec3 p =
        2.45F * (2.0F * vec3(i & 1, i >> 1 & 1, i >> 2 & 1) - 1.0F) + vec3(14 * (i >> 3), 0, 0);
    rows += text("{} {} {} {} {} {} 0.2 2\n", i < 8 ? "C" : "O", p.x, p.y, p.z,
                 i < 8 ? "LIG" : "HOH", i);
  }
  open(scratch.write("a.xyz", text("24\nProperties=species:S:1:pos:R:3:resname:S:1:resid:I:1:"
                                   "epsilon:R:1:rmin_half:R:1 {}\n{}",
                                   cell, rows)),
       {{"box", "-1.5,-1.5,-1.5,29.5,1.5,1.5"}, {"subres", "2"}, {"site_level", "-3"}});
  REQUIRE(show(0)->sites.size() == sites);
  if (sites == 1) CHECK(glm::length(show(0)->sites[0].position) < 0.5);
}

BACKEND_TEST_CASE_METHOD(LayerFixture,
                         "NBFIX replaces the mixing rule for each of the probe's types", "[ils]") {
  const std::string probe = GENERATE("Xe", "CO");
  System system = System::random(40, 16, 5);
  std::string rows;
  for (size_t i = 0; i < system.positions.size(); ++i) {
    const vec3 p = system.positions[i];
    const size_t type = i % 2 == 1 ? 2 : i / 2 % 2;
    system.epsilons[i] = std::array{0.1F, 0.15F, 0.03F}[type];
    system.half_rmins[i] = std::array{2.0F, 1.8F, 1.2F}[type];
    rows += text("{} {} {} {} T{}\n", type == 2 ? "H" : "C", p.x, p.y, p.z, type);
    if (type == 0) system.fixed_pairs[{0, i}] = {0.6, 3.1};
    if (type == 1 && probe == "CO") system.fixed_pairs[{1, i}] = {0.02, 4.4};
  }
  const std::string field = scratch.write(
      "a.str",
      "RESI CMO 0.0\nATOM C CM 0.0\nATOM O OM 0.0\nEND\nNONBONDED\nT0 0 -0.1 2.0\nT1 0 -0.15 "
      "1.8\nT2 0 -0.03 1.2\n"
      "NBFIX\nXE T0 -0.6 3.1\nT0 CM -0.6 3.1 -0.1 3.0\nOM T1 -0.02 4.4\nT1 T2 -5 2\nEND\n");
  open(scratch.write("a.xyz", text("{}\nProperties=species:S:1:pos:R:3:type:S:1\n{}",
                                   system.positions.size(), rows)),
       {{"probe", probe}, {"box", "-4,-3,-3,4,3,3"}, {"subres", "2"}, {"force_field", field}});
  const ils::IlsOptions options{
      ils::named_probe(probe), ils::lattice_over({-4, -3, -3}, {4, 3, 3}, 1), 2, 7, 12, kt_at_300};
  const MapError error = map_error(map_at(0), direct_map(system, options));
  CHECK(error.open_voxels > 50);
  CHECK(error.rms < 0.012);
  CHECK(error.largest < 0.05);
  CHECK_THAT(show(0)->notes[1], ContainsSubstring("with T0"));
  system.fixed_pairs.clear();
  CHECK(map_error(map_at(0), direct_map(system, options)).largest > 1);
}

}  // namespace corpuscle::test
