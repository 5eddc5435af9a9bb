// Analyses as users run them: in the window, by the command, and on several ranks.
#include <catch2/generators/catch_generators.hpp>

#include <sstream>

#include "molecule/measures/secondary_structure.hpp"
#include "support/analysing.hpp"
#include "support/commands.hpp"
#include "support/desktop.hpp"
#include "support/drawing.hpp"

namespace corpuscle::test {
namespace {

/// An fcc crystal of 500 places, whose frames lack none, one, and two that lie side by side.
std::string growing_void() {
  const Sample whole = crystal("fcc", 5).transformed(glm::dmat3(3.8)).with_noise(0.02F, 1);
  std::string content;
  for (int missing = 0; missing < 3; ++missing) {
    Sample some = whole;
    some.points.erase(some.points.begin() + 248, some.points.begin() + 248 + missing);
    content += some.xyz();
  }
  return content;
}

void await_help(const Desktop& window, const std::string& control, const std::string& words) {
  window.until(words, [&](Report& now) {
    const json& help = now["controls"][control]["help"];
    return help.is_string() && help.get<std::string>().find(words) != std::string::npos;
  });
}

void add_modifier(const Desktop& window, const std::string& kind) {
  window.click("modifiers.add");
  window.click("modifiers.add." + kind);
}

}  // namespace

BACKEND_TEST_CASE_METHOD(DrawingFixture,
                         "Layers take the colours of a result for as long as there is one",
                         "[analysis]") {
  const Scratch folder;
  Progress progress;
  scene::open_inputs(scene, {{folder.write("a.extxyz", growing_void())}}, false, progress);
  scene.sources()[0].source->count_frames(3, progress);
  scene.apply(Edit::add("layers", "spheres"));
  scene.apply(Edit::set("timeline.frame", int64_t{1}));
  scene.apply(Edit::add("modifiers", "cna"));
  for (const Edit& edit : scene::show_results(scene, *scene.modifiers()[0].kind)) scene.apply(edit);
  const auto key = [&] {
    evaluator.update(scene, 1, true);
    evaluator.expect_success(scene);
    return status(0).key;
  };
  CHECK(key().entries.at(1).first == "fcc");
  CHECK(key().counts == std::vector<size_t>{12, 487, 0, 0, 0});
  scene.apply(Edit::set("layers.0.selection", "index < 100"));
  CHECK(key().counts.at(1) == 100);
  scene.apply(Edit::set("modifiers.0.enabled", false));
  CHECK(key().title == "Element");
  scene.apply(Edit::set("modifiers.0.enabled", true));
  scene.apply(Edit::set("layers.0.colour_by", "x"));
  CHECK(key().ends.has_value());

  // Ends that were given for another column do not apply to a result, and its own do.
  scene.apply(Edit::set("layers.0.colour_low", -7.0));
  scene.apply(Edit::set("layers.0.colour_high", 70.0));
  scene.apply(Edit::add("modifiers", "centrosymmetry"));
  scene.apply(Edit::set("layers.0.colour_by_result", true));
  CHECK(key().ends.value().low >= 0);
  scene.apply(Edit::set("layers.0.colour_by", "element"));
  scene.apply(Edit::set("layers.0.colour_by_result", true));
  CHECK(key().ends.value().low == -7);
  CHECK(key().ends.value().high == 70);
}

BACKEND_TEST_CASE_METHOD(DrawingFixture, "A view that never waits ends with the sum of all frames",
                         "[analysis]") {
  Progress progress;
  scene::open_inputs(scene, {{"demo:protein"}}, false, progress);
  scene.apply(Edit::add("modifiers", "rmsf"));
  do {
    evaluator.update(scene, 1, false);
    std::this_thread::yield();
  } while (evaluator.busy() || evaluator.is_summing());
  const double shown =
      evaluator.source_status(scene.sources()[0].id)->frame->scalars.at("mean_rmsf");
  CHECK(shown > 0.1);
  CHECK(shown == scene.sources()[0].frame(0)->scalars.at("mean_rmsf"));
}

BACKEND_TEST_CASE_METHOD(AnalysisFixture,
                         "Secondary structure is charted for each frame and residue",
                         "[analysis]") {
  Progress progress;
  scene::open_inputs(scene, {{"demo:protein"}}, false, progress);
  const FramePointer stored = scene.sources()[0].frame(0);
  scene.apply(Edit::add("modifiers", "dssp", {{"frames", "0:30:10"}}));
  const FramePointer frame = scene.sources()[0].frame(0);
  const std::string letters = molecule::dssp_letters(*stored);
  REQUIRE(frame->tables.at("dssp").rows() == 3 * letters.size());
  CHECK(table_column(frame, "dssp", 0).back() == 20);
  const std::vector<double> codes = table_column(frame, "dssp", 2);
  for (size_t k = 0; k < letters.size(); ++k)
    CHECK("CHGIEBT"[static_cast<size_t>(codes[k])] == letters[k]);
  CHECK(frame->scalars.at("strand") ==
        std::ranges::count(letters, 'E') + std::ranges::count(letters, 'B'));
}

TEST_CASE_METHOD(CommandFixture, "Ranks that share the frames save what one process does",
                 "[commands]") {
  const auto [kind, output] =
      GENERATE(table<std::string, std::string>({{"sasa", "a.csv"},
                                                {"rdf", "a.csv"},
                                                {"rmsf", "a.csv"},
                                                {"msd", "a.csv"},
                                                {"contacts", "a.csv"},
                                                {"dssp", "a.csv"},
                                                {"density", "a.dx"},
                                                {"centrosymmetry", "a.extxyz"}}));
  CAPTURE(kind);
  const Words words{"analyse",
                    kind,
                    "demo:protein",
                    "--select",
                    "name CA",
                    "--frames",
                    kind == "density" ? "0:2" : "0:40:5",
                    "-o",
                    output};
  const json by_one = result_of(words);
  const std::string saved = scratch.read(output);
  prefix = launcher(3);
  const json by_three = result_of(words);
  CHECK(by_three["by_frame"] == by_one["by_frame"]);
  CHECK(by_three["settings"] == by_one["settings"]);
  CHECK(saved.size() > 50);
  CHECK(scratch.read(output) == saved);
}

TEST_CASE_METHOD(CommandFixture, "The command says what it chose, and what it cannot do",
                 "[commands]") {
  scratch.write("a.extxyz", growing_void());
  REQUIRE(run({"analyse", "rdf", "a.extxyz"}) == 0);
  CHECK_THAT(out, ContainsSubstring("Over 3 frames (cutoff: 4.") &&
                      ContainsSubstring("mean_coordination 11.9"));
  CHECK(run({"analyse", "msd", "a.extxyz"}) == 1);
  CHECK_THAT(err, ContainsSubstring("no ids to be matched by"));
  CHECK(run({"analyse", "density", "a.extxyz", "-o", "a.csv"}) == 2);
  CHECK(run({"analyse", "rdf", "md"}) == 2);
  CHECK_THAT(err, ContainsSubstring("Give --frames"));
  CHECK(run({"analyse", "steinhardt", "a.extxyz", "--degrees", "4,six"}) != 0);
  CHECK_THAT(err, ContainsSubstring("'six'"));
  CHECK(scratch.names() == Words{"a.extxyz"});
}

TEST_CASE("The largest cluster of defects gets a surface, and its size a plot", "[window]") {
  const Scratch scratch;
  scratch.write("a.extxyz", growing_void());
  Desktop window(scratch,
                 {"a.extxyz", "--set", "timeline.playing=false", "--set", "timeline.frame=2"});
  add_modifier(window, "cna");
  await_help(window, "legend", "other  18 fcc  480");
  add_modifier(window, "clusters");
  window.enter("modifiers.1.selection", "not structure fcc");
  await_help(window, "modifiers.1.status", "Largest cluster: 18");
  window.click("modifiers.1");
  window.click("layers.add");
  window.click("layers.add.surface");
  const size_t surface = window.settle()["layers"].size() - 1;
  window.enter(text("layers.{}.selection", surface), "cluster 1");
  const Report report = window.settle();
  CHECK(report["layers"][surface]["particles"] == 18);
  CHECK(report["layers"][surface]["links"] > 0);
  CHECK(report["plots"][1] == json{0, 12, 18});
  window.click("plots.1.image");
  window.answer_dialog("size.png");
  window.settle();
  CHECK(read_png(scratch.path("size.png")).width == 1600);
  CHECK(window.quit() == 0);
}

TEST_CASE(
    "A protein is coloured by RMSF, with the lipids that touch it and its structure over time",
    "[window]") {
  CommandFixture commands;
  // The demo protein, with one lipid bead beside its first atom, and one far away.
  commands.result_of({"convert", "demo:protein", "--frames", "0:60:10", "-o", "protein.gro"});
  std::string content;
  std::istringstream frames(commands.scratch.read("protein.gro"));
  for (std::string title, count, line;
       std::getline(frames, title) && std::getline(frames, count);) {
    content += text("{}\n{}\n", title, std::stoi(count) + 2);
    dvec3 first(0);
    for (int i = 0; i < std::stoi(count) && std::getline(frames, line); ++i) {
      content += line + "\n";
      if (i == 0)
        first = {std::stod(line.substr(20, 8)), std::stod(line.substr(28, 8)),
                 std::stod(line.substr(36, 8))};
    }
    for (const int k : {1, 2})
      content += text("{:5}POPC     P{:5}{:8.3f}{:8.3f}{:8.3f}\n", 900 + k, k,
                      first.x + (k == 1 ? 0.3 : 9), first.y, first.z);
    std::getline(frames, line);
    content += "   0 0 0\n";
  }
  commands.scratch.write("membrane.gro", content);
  Desktop window(commands.scratch,
                 {"membrane.gro", "--set", "timeline.playing=false", "--layer", "cartoon"});
  add_modifier(window, "contacts");
  window.enter("modifiers.0.with", "lipid");
  await_help(window, "modifiers.0.status", "Pairs in contact");
  window.click("modifiers.0");
  add_modifier(window, "dssp");
  await_help(window, "tables.1", "Secondary structure, 972 rows");
  window.click("modifiers.1");
  add_modifier(window, "rmsf");
  await_help(window, "modifiers.2.status", "Mean RMSF: ");
  await_help(window, "legend", "rmsf");
  window.click("modifiers.2");
  window.click("layers.add");
  window.click("layers.add.spheres");
  window.enter("layers.1.selection", "lipid and contacts > 0");
  CHECK(window.settle()["layers"][1]["particles"] == 1);

  window.click("tables.0.view");
  window.click("tables.0.row.0");
  await_help(window, "picks", "POPC 901");
  CHECK(window.quit() == 0);
}

}  // namespace corpuscle::test
