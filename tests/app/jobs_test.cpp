// A day's work, done in the real window. docs/jobs.md shows the first three.
#include <algorithm>
#include <filesystem>

#include "base/strings.hpp"
#include "support/commands.hpp"
#include "support/desktop.hpp"
#include "support/movies.hpp"

namespace corpuscle::test {
namespace {

void await_file(const Desktop& desktop, const Scratch& folder, const std::string& name) {
  desktop.until("it has saved " + name, [&](Report& now) {
    return std::filesystem::exists(folder.path(name)) && !now["controls"].contains("export.cancel");
  });
}

void await_layers(const Desktop& desktop, size_t count) {
  desktop.until(text("it has {} layers", count), [&](Report& now) {
    return now["layers"].size() == count && now["settled"] == true;
  });
}

/// The demo's two lobes as two chains, with a ligand.
std::string complex_pdb(CommandFixture& fixture) {
  fixture.result_of(
      {"convert", "demo:protein", "--frame", "0", "--select", "noh", "-o", "whole.pdb"});
  std::string content;
  std::string last;
  for (std::string line : split(fixture.scratch.read("whole.pdb"), '\n')) {
    if (!line.starts_with("ATOM")) continue;
    const int64_t residue = parse_integer(line.substr(22, 4)).value();
    line[21] = residue < 60 ? 'A' : 'B';
    if (residue == 138 && !is_one_of(trim(line.substr(12, 4)), "N CA C O")) {
      last += line.replace(17, 9, "LIG L 900") + "\n";
    } else {
      content += line + "\n";
    }
  }
  return content + last;
}

}  // namespace

TEST_CASE_METHOD(CommandFixture,
                 "Job: cartoons and a ligand under a translucent surface, as a large figure",
                 "[window]") {
  scratch.write("complex.pdb", complex_pdb(*this));
  const Desktop desktop(scratch, {"--set", "timeline.playing=false"});
  desktop.press("ctrl+o");
  desktop.answer_dialog("complex.pdb");
  await_layers(desktop, 2);
  desktop.click("layers.add");
  desktop.click("layers.add.cartoon");
  await_layers(desktop, 3);
  desktop.click("menu.View");
  desktop.click("menu.View.Look: paper");
  const Report report = desktop.settle();
  CHECK(report["layers"][0]["opacity"] < 0.5);
  CHECK((report["layers"][1]["kind"] == "bonds" && report["layers"][1]["particles"] == 10));
  CHECK((report["layers"][2]["colour_by"] == "chain" && report["layers"][2]["links"] > 10000));

  desktop.press("ctrl+e");
  desktop.enter("output.width", "4000");
  const glm::vec2 shape = desktop.place("picture", {1, 1}) - desktop.place("picture", {0, 0});
  desktop.until("the height follows", [&](Report& now) {
    return std::abs(now["output"]["height"].get<float>() - 4000 * shape.y / shape.x) < 2;
  });
  // A strip is quicker to draw without a GPU.
  desktop.click("output.keeps_shape");
  desktop.enter("output.height", "240");
  desktop.answer_dialog("figure");
  await_file(desktop, scratch, "figure.png");
  const Image figure = read_png(scratch.path("figure.png"));
  CHECK((figure.width == 4000 && figure.height == 240 && figure.at(0, 0) == from_hex(0xffffff)));
  const auto count_of = [&](int more, int less) {
    return std::ranges::count_if(figure.pixels, [&](Rgba pixel) {
      return unpack_colour(pixel)[more] > unpack_colour(pixel)[less] + 0.25;
    });
  };
  CHECK((count_of(2, 0) > 500 && count_of(0, 2) > 500));
}

TEST_CASE_METHOD(CommandFixture,
                 "Job: plot a distance and the RMSD, go to the extreme, and save a movie",
                 "[window]") {
  need_ffmpeg();
  const Desktop desktop(scratch, {"demo:protein", "--set", "timeline.playing=false"});
  desktop.press("t");
  std::vector<std::string> names;
  for (const float across : {0.42F, 0.58F}) {
    desktop.move(desktop.place("picture", {across, 0.6}));
    names.push_back(desktop.until("it names an atom", [](Report& now) {
      return now["controls"].contains("pointed");
    })["controls"]["pointed"]["help"]);
    desktop.xdotool({"click", "1"});
  }
  CHECK(desktop.settle()["controls"]["picks"]["help"] == join(names, ", "));
  desktop.click("picks.measure");
  desktop.click("layers.add");
  desktop.click("layers.add.measure");
  await_layers(desktop, 3);
  const Report report = desktop.settle();
  const json wanted = result_of({"measure", "demo:protein", "--distance",
                                 text("{};{}", report["layers"][1]["first"].get<std::string>(),
                                      report["layers"][1]["second"].get<std::string>()),
                                 "--rmsd", "name CA", "-o", "wanted.csv"});
  desktop.click("plots.0.save");
  desktop.answer_dialog("plots");
  await_file(desktop, scratch, "plots.csv");
  if (report["backend"] == "cpu") CHECK(scratch.read("plots.csv") == scratch.read("wanted.csv"));
  desktop.click("plots.0", {0.5, 0.5});
  CHECK_THAT(desktop.settle()["timeline"]["frame"].get<double>(),
             WithinAbs(report["frame_count"].get<double>() / 2, 1.5));
  desktop.click("plots.1.highest");
  const json extreme = wanted["measures"][1]["highest_frame"];
  CHECK(desktop.settle()["timeline"]["frame"] == extreme);

  desktop.press("ctrl+m");
  desktop.answer_dialog("long");
  desktop.click("export.cancel");
  desktop.settle();
  desktop.press("ctrl+m");
  desktop.enter("output.width", "200");
  desktop.enter("output.frames", "0:40:10");
  desktop.answer_dialog("movie");
  await_file(desktop, scratch, "movie.mp4");
  const Report after = desktop.settle();
  const std::vector<Image> pictures =
      read_movie(scratch.path("movie.mp4"), 200, after["output"]["height"]);
  REQUIRE(pictures.size() == 4);
  CHECK(difference(pictures[0], pictures[3]) > 0.02);
  CHECK(after["timeline"]["frame"] == extreme);
  CHECK(std::ranges::none_of(scratch.names(), [](const std::string& name) {
    return name == "long.mp4" || name.ends_with(".part");
  }));
}

TEST_CASE_METHOD(CommandFixture,
                 "Job: tune a simulation, save the scene, and render the same picture",
                 "[window]") {
  const Desktop desktop(scratch, {"demo:tissue", "--set", "sources.0.cells=400", "--set",
                                  "view.time_stamp=true", "--backend", "cpu"});
  desktop.press("t");
  desktop.until("it runs", [](Report& now) { return now["timeline"]["frame"] > 3; });
  desktop.click("sources.0.dt", {0.7, 0.5});
  const int64_t tuned = desktop.until("it runs", [](Report&) { return true; })["timeline"]["frame"];
  desktop.until("it runs on", [&](Report& now) { return now["timeline"]["frame"] > tuned + 3; });
  desktop.press("space");
  desktop.settle();
  desktop.press("ctrl+s");
  desktop.answer_dialog("tuned");
  desktop.press("F12");
  await_file(desktop, scratch, "corpuscle.png");
  const Image shown = read_png(scratch.path("corpuscle.png"));
  result_of({"render", "tuned.toml", "--size", text("{}x{}", shown.width, shown.height), "-o",
             "again.png"});
  CHECK(difference(shown, read_png(scratch.path("again.png"))) == 0);
}

TEST_CASE("The window undoes, completes, lists, and remembers through a crash", "[window]") {
  const Scratch folder;
  folder.write("peptide.pdb", peptide_pdb);
  {
    Desktop desktop(folder, {"peptide.pdb"});
    desktop.click("sources.0.remove");
    await_layers(desktop, 0);
    desktop.press("ctrl+z");
    await_layers(desktop, 2);
    desktop.press("ctrl+y");
    await_layers(desktop, 0);
    desktop.press("ctrl+z");
    await_layers(desktop, 2);

    desktop.click("layers.0");
    desktop.click("layers.0.selection", {0.9, 0.5});
    desktop.type(" and resn\tG\t");
    desktop.press("Return");
    CHECK(desktop.settle()["layers"][0]["selection"] == "protein and resname GLY ");
    desktop.press("l");
    desktop.click("table.6");
    CHECK_THAT(desktop.settle()["controls"]["picks"]["help"].get<std::string>(),
               ContainsSubstring("GLY 2"));
    desktop.press("Escape");
    desktop.drag(desktop.place("sequence", {0.6, 0.7}), desktop.place("sequence", {0.9, 0.7}));
    desktop.click("picks.label");
    CHECK(desktop.settle()["controls"].contains("label.ALA 1"));
    desktop.drag(desktop.place("sidebar.edge"), {400, 300});
    desktop.settle();
    desktop.crash();
  }
  std::filesystem::rename(folder.path("peptide.pdb"), folder.path("moved.pdb"));
  {
    Desktop desktop(folder, {"--set", "timeline.playing=false"});
    CHECK(std::abs(desktop.place("sidebar.edge").x - 400) <= 1);
    desktop.click("recovery.recover");
    desktop.answer_dialog("moved.pdb");
    await_layers(desktop, 3);
    CHECK(desktop.settle()["layers"][2]["selection"] == "residue 0 to 1");
    CHECK(desktop.quit() == 0);
  }
  std::filesystem::rename(folder.path("moved.pdb"), folder.path("peptide.pdb"));
  const Desktop desktop(folder, {"--set", "timeline.playing=false"});
  CHECK_FALSE(desktop.settle()["controls"].contains("recovery.recover"));
  desktop.press("ctrl+o");
  desktop.click("dialog.recent.peptide.pdb");
  await_layers(desktop, 2);
}

}  // namespace corpuscle::test
