// Scenes and checkpoints of format 1, which every later version must open. The files are never
// saved again, and the values here are those that the version which saved them gave.
#include <algorithm>
#include <set>

#include "base/strings.hpp"
#include "scene/registry.hpp"
#include "scene/scene_file.hpp"
#include "support/commands.hpp"
#include "support/drawing.hpp"
#include "support/kept_files.hpp"

namespace corpuscle::test {
namespace {

/// The lines of a scene file under each of its headings.
std::vector<std::set<std::string>> sections(const std::string& content) {
  std::vector<std::set<std::string>> all(1);
  for (const std::string& line : split(content, '\n')) {
    if (line.starts_with('[')) all.emplace_back();
    if (!line.empty() && !line.starts_with("format ")) all.back().insert(line);
  }
  return all;
}

struct KeptLayer {
  std::string kind;
  size_t particles = 0;
  size_t links = 0;
};

struct KeptRun {
  std::string kind;
  /// At step 20, where it was saved, and ten steps on.
  std::map<std::string, std::array<double, 2>> observables;
};

}  // namespace

BACKEND_TEST_CASE_METHOD(DrawingFixture, "Scenes of format 1 open with every value that they state",
                         "[format1]") {
  const std::map<std::string, std::vector<KeptLayer>> scenes{
      {"molecule.toml",
       {{"surface", 67, 1808},
        {"cartoon", 199, 4608},
        {"tube", 107, 2304},
        {"spheres", 12},
        {"bonds", 22, 21},
        {"ball_and_stick", 20, 20},
        {"hydrogen_bonds", 199, 10},
        {"labels", 41},
        {"measure", 0, 1},
        {"cell"},
        {"ils", 199, 1284},
        {"map"}}},
      {"gravity.toml", {{"glow", 200}, {"tree", 200, 60}, {"arrows", 200, 1920}}},
      {"tissue.toml", {{"voronoi", 100, 600}}},
      {"md.toml", {{"bonds", 120, 108}, {"cell", 0, 12}}},
      {"analysis.toml", {{"polyhedra", 12, 396}, {"trails", 12}}},
      {"gas.toml", {{"projection", 160}}},
      {"box.toml", {{"glow", 256}}},
      {"vertex.toml", {{"voronoi", 64, 384}}},
      {"organoid.toml", {{"polyhedra", 125, 5884}}},
      {"wound.toml", {{"voronoi", 91, 759}}},
      {"shear.toml", {{"voronoi", 64, 384}}},
      {"job.toml", {{"spheres", 199}}}};
  unpack_kept_files(scratch);
  for (const auto& [name, layers] : scenes) {
    INFO(name);
    for (const Edit& edit : scene::read_scene(scratch.path(name), Progress())) scene.apply(edit);
    if (!scene.simulation()) scene.sources()[0].source->count_frames(SIZE_MAX, Progress());
    const auto kept = sections(scratch.read(name));
    const auto held = sections(scene::scene_to_text(scene, scratch.path(name)));
    REQUIRE(held.size() == kept.size());
    for (size_t i = 0; i < kept.size(); ++i) {
      Words lost;
      std::ranges::set_difference(kept[i], held[i], std::back_inserter(lost));
      // What was left to a simulation is written down as what it chose.
      if (std::erase(lost, "method = \"auto\"") > 0)
        CHECK(scene.sources()[0].settings.word("method") == "direct");
      CAPTURE(lost);
      CHECK(lost.empty());
    }

    evaluator.update(scene, 1, true);
    evaluator.expect_success(scene);
    REQUIRE(scene.layers().size() == layers.size());
    for (size_t i = 0; i < layers.size(); ++i) {
      INFO(layers[i].kind);
      CHECK(scene.layers()[i].kind->name == layers[i].kind);
      CHECK(status(i).chosen.size() == layers[i].particles);
      CHECK_THAT(static_cast<double>(status(i).geometry.links),
                 WithinRel(static_cast<double>(layers[i].links), 0.02));
    }
    if (name == "molecule.toml") {
      CHECK(scene.layers()[1].settings.word("bases") == "rungs");
      CHECK(scene.layers()[7].settings.word("format") == "ASP 113");
      CHECK(scene.layers()[7].settings.toggle("on_top"));
      CHECK(scene.layers()[10].settings.toggle("show_outside"));
    }
    view.camera = scene.camera().number("distance") > 0 ? scene::camera_of(scene.camera())
                                                        : evaluator.fitted_camera(scene, 1).value();
    CHECK(covered_area(draw()) > 0);
  }
}

TEST_CASE("Every kind of source, modifier and layer is in a kept scene", "[format1]") {
  std::string all;
  for (const Asset& each : kept_files()) {
    if (each.name.ends_with(".toml")) all += each.bytes;
  }
  const auto expect_kept = [&](std::string_view list, const auto& kinds) {
    for (const auto* kind : kinds) {
      CAPTURE(list, kind->name);
      // The arrays of a Python program cannot be saved in a scene.
      if (kind->name != "python")
        CHECK(all.find(text("[[{}]]\nkind = \"{}\"", list, kind->name)) != std::string::npos);
    }
  };
  expect_kept("sources", scene::source_kinds());
  expect_kept("modifiers", scene::modifier_kinds());
  expect_kept("layers", scene::layer_kinds());
}

TEST_CASE_METHOD(CommandFixture, "Checkpoints of format 1 hold their state, and go on as they did",
                 "[commands][format1]") {
  const KeptRun runs[] = {
      {"gravity",
       {{"time", {0.3125, 0.46875}},
        {"kinetic_energy", {0.24563902, 0.24521194}},
        {"potential_energy", {-0.44008226, -0.43965019}},
        {"angular_momentum_x", {-0.01418186, -0.01418186}},
        {"radius_50", {0.87889892, 0.87936437}}}},
      {"tissue",
       {{"time", {0.2, 0.3}},
        {"potential_energy", {15.466175, 10.786860}},
        {"msd", {0.14304005, 0.18905563}},
        {"border", {96.421295, 95.224457}},
        {"exchange_rate", {7.7, 5.5}}}},
      {"md",
       {{"time", {0.1, 0.15}},
        {"kinetic_energy", {409.43874, 501.18611}},
        {"pair_energy", {-336.53148, -387.57926}},
        {"bond_energy", {129.79438, 59.872669}},
        {"msd", {0.03170130, 0.08226367}}}},
      {"gas",
       {{"time", {0.4, 0.6}},
        {"kinetic_energy", {2.4071511, 2.3914171}},
        {"potential_energy", {-4.5871817, -4.5725729}}}},
      {"box",
       {{"kinetic_energy", {0.0073559326, 0.014299156}},
        {"thermal_energy", {0.99265139, 0.98570728}}}},
      {"vertex", {{"time", {0.2, 0.3}}, {"potential_energy", {13.600324, 9.0125515}}}},
      {"organoid",
       {{"potential_energy", {15.104689, 13.024516}}, {"border", {177.29521, 176.11449}}}},
      {"wound",
       {{"potential_energy", {16.727627, 14.268546}}, {"free_edge", {39.342482, 37.365895}}}},
      {"shear", {{"potential_energy", {6.9394675, 3.5703005}}, {"strain", {0.02, 0.03}}}}};
  unpack_kept_files(scratch);
  for (const auto& [kind, observables] : runs) {
    for (const int later : {0, 1}) {
      const json result =
          result_of({"run", kind + ".toml.0.ckpt", "--steps", std::to_string(10 * later)});
      CHECK(result["step"] == 20 + 10 * later);
      for (const auto& [name, values] : observables) {
        CAPTURE(kind, later, name);
        CHECK_THAT(result[name].get<double>(), WithinRel(values[later], 1e-4));
      }
    }
  }
}

}  // namespace corpuscle::test
