// A day's work, done in the real window. docs/start.md shows the first three.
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

bool overlap(const json& a, const json& b) {
  return a["box"][0] < b["box"][2] && b["box"][0] < a["box"][2] && a["box"][1] < b["box"][3] &&
         b["box"][1] < a["box"][3];
}

/// In the window, the middle of the first patch that has the green of a ligand's carbons.
glm::ivec2 ligand_place(const Desktop& desktop) {
  const Image picture = desktop.look_at("picture");
  const auto is_green = [&](int x, int y) {
    const vec3 colour = unpack_colour(picture.at(x, y));
    return colour.y > 1.3 * colour.x && colour.y > 1.7 * colour.z;
  };
  for (int y = 2; y < picture.height - 2; ++y) {
    for (int x = 2; x < picture.width - 2; ++x) {
      if (is_green(x - 2, y - 2) && is_green(x + 2, y - 2) && is_green(x, y) &&
          is_green(x - 2, y + 2) && is_green(x + 2, y + 2))
        return desktop.place("picture", {0, 0}) + glm::ivec2(x, y);
    }
  }
  FAIL("No ligand is in view.");
  return {};
}

/// Opens the file, and saves a figure of its pocket in four more actions. Gives the labels.
Words make_pocket_figure(const Scratch& folder, const std::string& path) {
  const Desktop desktop(folder, {path});
  desktop.settle();
  desktop.move(ligand_place(desktop));
  desktop.until("it names an atom",
                [](Report& now) { return now["controls"].contains("pointed"); });
  desktop.xdotool({"click", "1"});
  desktop.click("picks.binding_site");
  const Report report = desktop.until("it shows the site", [](Report& now) {
    return now["view"]["look"] == "paper" && now["settled"] == true;
  });
  desktop.press("ctrl+e");
  desktop.answer_dialog("pocket");
  await_file(desktop, folder, "pocket.png");

  const Image figure = read_png(folder.path("pocket.png"));
  const auto is_orange = [](Rgba pixel) {
    return unpack_colour(pixel).x > unpack_colour(pixel).z + 0.4 && unpack_colour(pixel).y > 0.45;
  };
  CHECK(std::ranges::count_if(figure.pixels, is_orange) > std::ssize(figure.pixels) / 400);
  Words labels;
  for (const auto& [name, control] : report["controls"].items()) {
    if (!name.starts_with("label.")) continue;
    for (const std::string& other : labels)
      CHECK_FALSE(overlap(control, report["controls"]["label." + other]));
    labels.push_back(name.substr(6));
  }
  for (const json& layer : report["layers"]) {
    if (layer["kind"] == "surface") CHECK(layer["links"] > 1000);
  }
  return labels;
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
  desktop.click("layers.add.excluded_surface");
  await_layers(desktop, 3);
  desktop.click("layers.2.opacity", {0.2, 0.5});
  desktop.click("menu.View");
  desktop.click("menu.View.Look: paper");
  const Report report = desktop.settle();
  CHECK((report["layers"][2]["opacity"] < 0.5 && report["layers"][2]["method"] == "excluded"));
  CHECK((report["layers"][1]["kind"] == "bonds" && report["layers"][1]["particles"] == 10));
  CHECK((report["layers"][0]["colour_by"] == "chain" && report["layers"][0]["links"] > 10000));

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

TEST_CASE_METHOD(CommandFixture, "Job: from a structure to a figure of its binding site",
                 "[window]") {
  const Words labels =
      make_pocket_figure(scratch, scratch.write("complex.pdb", complex_pdb(*this)));
  CHECK(labels.size() >= 6);
  CHECK(contains(labels, "Ala146"));
}

TEST_CASE("Job: the pocket of the agonist in 3SN6", "[window]") {
  const char* path = std::getenv("CORPUSCLE_3SN6");
  if (path == nullptr) SKIP("CORPUSCLE_3SN6 does not name the wwPDB's mmCIF file of entry 3SN6.");
  const Words labels = make_pocket_figure(Scratch(), path);
  // Rasmussen and others (2011) have these bind the agonist.
  for (const char* residue : {"Asp113", "Ser203", "Ser207", "Asn312"})
    CHECK(contains(labels, residue));
}

TEST_CASE("Layers are renamed, copied and reordered, and menus close with Escape", "[window]") {
  const Scratch folder;
  folder.write("peptide.pdb", peptide_pdb);
  const Desktop desktop(folder, {"peptide.pdb"});
  const auto choose = [&](const std::string& layer, const std::string& item) {
    desktop.move(desktop.place(layer));
    desktop.xdotool({"click", "3"});
    desktop.click(text("{}.menu.{}", layer, item));
  };
  const auto names = [&] {
    return mapped(desktop.settle()["layers"].get<std::vector<json>>(),
                  [](const json& layer) { return layer["name"].get<std::string>(); });
  };
  choose("layers.1", "duplicate");
  choose("layers.2", "rename");
  desktop.until("it takes a name", [](Report& now) { return now["typing"] == true; });
  desktop.type("Calcium %s##");
  desktop.press("Return");
  CHECK(names() == Words{"", "Ions", "Calcium %s##"});
  choose("layers.2", "move_up");
  CHECK(names() == Words{"", "Calcium %s##", "Ions"});
  desktop.drag(desktop.place("layers.2"), desktop.place("layers.0"));
  CHECK(names() == Words{"Ions", "", "Calcium %s##"});

  const json whole = desktop.settle()["camera"];
  desktop.click("layers.0");
  desktop.press("z");
  CHECK(desktop.settle()["camera"]["distance"] < whole["distance"]);

  desktop.click("layers.add");
  Report report = desktop.settle();
  CHECK(report["controls"]["layers.add.cartoon"]["box"][1] <
        report["controls"]["layers.add.glow"]["box"][1]);
  desktop.press("Escape");
  CHECK_FALSE(desktop.settle()["controls"].contains("layers.add.glow"));
  desktop.click("menu.File");
  desktop.click("menu.File.Demos");
  CHECK(desktop.settle()["controls"].contains("menu.Demos.Galaxies"));
  desktop.press("Escape");
  CHECK_FALSE(desktop.settle()["controls"].contains("menu.File.Demos"));

  desktop.enter("camera.zoom_to", "resid 999");
  report = desktop.until("it tells of the mistake",
                         [](Report& now) { return now["controls"].contains("notices.0.dismiss"); });
  CHECK_FALSE(overlap(report["controls"]["notices.0.dismiss"], report["controls"]["picture"]));
  CHECK_FALSE(report["controls"].contains("times.Read"));
}

TEST_CASE("The window says what a particle is, which step is shown, and what it chose",
          "[window]") {
  const Scratch folder;
  std::string dump;
  for (const int step : {0, 25000}) {
    dump += text(
        "ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n0 9\n0 9\n0 9\n"
        "ITEM: ATOMS id type x y z c_pe\n40 2 4.5 4.5 4.5 1160\n70 1 1 1 1 0\n",
        step);
  }
  folder.write("a.dump", dump);
  {
    const Desktop desktop(
        folder, {"a.dump", "--set", "timeline.playing=false", "--set", "layers.0.colour_by=c_pe"});
    desktop.press("End");
    desktop.move(desktop.place("picture"));
    Report report = desktop.until("it names it",
                                  [](Report& now) { return now["controls"].contains("pointed"); });
    const auto help = [&](const char* name) {
      return report["controls"][name]["help"].get<std::string>();
    };
    CHECK_THAT(help("pointed.details"), ContainsSubstring("id 40") && ContainsSubstring("type 2") &&
                                            ContainsSubstring("c_pe = 1160"));
    CHECK_THAT(help("timeline.position"), ContainsSubstring("step 25,000"));
    CHECK(help("legend") == "c_pe: 0 580 1160");
    CHECK(help("layers.0.colour_high.auto") == "auto (1160)");
    CHECK_FALSE(report["controls"].contains("layers.0.colour_by_result"));
  }
  const Desktop desktop(
      folder, {"gravity", "--set", "sources.0.bodies=300", "--set", "timeline.playing=false"});
  Report report = desktop.settle();
  CHECK(report["controls"]["sources.0.dt.auto"]["help"] ==
        text("auto ({})", readable(report["sources"][0]["dt"])));
}

TEST_CASE_METHOD(CommandFixture,
                 "Job: plot a distance and the RMSD, go to the extreme, and save a movie",
                 "[window]") {
  need_ffmpeg();
  const Desktop desktop(scratch, {"demo:protein", "--set", "timeline.playing=false"});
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
  CHECK(report["controls"]["plots.0.subject"]["help"] == join(names, " – "));
  CHECK_THAT(report["controls"]["plots.0"]["help"].get<std::string>(), ContainsSubstring("time ("));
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
    CHECK(desktop.settle()["controls"].contains("label.Ala1"));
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
