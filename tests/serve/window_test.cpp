// The served window, seen by a page that needs no browser.
#include <filesystem>
#include <set>

#include "support/served.hpp"

namespace corpuscle::test {
namespace {

/// The times at which the copies that a window keeps against a crash were written.
std::set<std::filesystem::file_time_type> copy_times(const Scratch& folder) {
  std::set<std::filesystem::file_time_type> times;
  std::error_code changing;
  for (const auto& each :
       std::filesystem::directory_iterator(folder.path(".state/corpuscle/unsaved"), changing)) {
    const auto time = std::filesystem::last_write_time(each.path() / "scene.toml", changing);
    if (!changing) times.insert(time);
  }
  return times;
}

}  // namespace

BACKEND_TEST_CASE("At rest, a page has the very pixels that the window drew", "[serve]") {
  const Scratch folder;
  const Served served(folder, {"demo:protein", "--backend", backend_under_test()->name(), "--set",
                               "timeline.playing=false", "--set", "view.legends=none"});
  PlainPage page(served);
  page.settle();
  const Image first = page.canvas;
  CHECK(page.state.title.ends_with(" - Corpuscle"));
  const glm::ivec2 middle = served.place("picture");
  for (const auto& [x, buttons] : {std::pair{0, 0}, {0, 1}, {120, 1}, {120, 0}})
    page.input({{"type", "pointer"}, {"x", middle.x + x}, {"y", middle.y}, {"buttons", buttons}});
  page.input({{"type", "pointer"}, {"buttons", 0}});
  page.settle();
  CHECK(difference(first, page.canvas) > 0.03);

  page.press("F12");
  page.watch_until([&] { return !page.state.downloads.empty(); });
  page.settle();
  const Image drawn = read_png(folder.path("corpuscle.png"));
  const glm::ivec2 corner = served.place("picture", {0, 0});
  size_t differing = 0;
  for (int y = 0; y < drawn.height; ++y) {
    for (int x = 0; x < drawn.width; ++x)
      differing += drawn.at(x, y) != page.canvas.at(corner.x + x, corner.y + y) ? 1 : 0;
  }
  CHECK(drawn.width > 500);
  CHECK(differing == 0);
  CHECK(served.report()["opengl_errors"] == 0);
}

TEST_CASE("With nobody connected, a simulation goes on and nothing is drawn", "[serve]") {
  const Scratch folder;
  const Served served(folder, {"tissue", "--set", "sources.0.cells=64", "--backend", "cpu"});
  CHECK_FALSE(served.report().is_object());
  {
    PlainPage page(served);
    page.watch_until([&] { return served.latest()["timeline"]["frame"] > 2; });
    // It leaves in the middle of a drag.
    page.input({{"type", "pointer"}, {"x", 600}, {"y", 200}, {"buttons", 1}});
  }
  // A copy is written only when the run has moved on.
  const auto await_copy = [&] {
    const auto before = copy_times(folder);
    REQUIRE(eventually([&] { return copy_times(folder) != before; }));
  };
  await_copy();
  await_copy();
  Report left = served.report();
  await_copy();
  CHECK(served.report()["frames_drawn"] == left["frames_drawn"]);

  PlainPage page(served);
  Report back = served.until(
      "it draws again", [&](Report& now) { return now["frames_drawn"] > left["frames_drawn"]; });
  CHECK(back["timeline"]["frame"].get<int>() - left["timeline"]["frame"].get<int>() >
        5 + back["frames_drawn"].get<int>() - left["frames_drawn"].get<int>());
  page.input({{"type", "pointer"}, {"x", 700}, {"y", 250}, {"buttons", 0}});
  page.press("Space");
  page.settle();
  CHECK(served.report()["camera"] == left["camera"]);
}

TEST_CASE("With --size, the window keeps its shape, and shrinks to fit a small page", "[serve]") {
  const Scratch folder;
  const Served served(
      folder, {folder.write("a.pdb", peptide_pdb), "--size", "1000x600", "--backend", "cpu"});
  PlainPage page(served);
  for (const auto& [room, size] : std::vector<std::pair<app::serve::PageSize, glm::ivec2>>{
           {{{1600, 900}, 1}, {1000, 600}},
           {{{500, 900}, 1}, {500, 300}},
           {{{3000, 2000}, 1.5}, {1500, 900}}}) {
    page.send(app::serve::size_message({{0, 0}}));
    page.send(app::serve::size_message({{1, 9}}));
    page.send(app::serve::size_message(room));
    page.watch_until([&] { return glm::ivec2(page.canvas.width, page.canvas.height) == size; });
  }
  CHECK(served.report()["notices"].empty());
}

TEST_CASE("The first rank of a launch serves the window", "[serve][ranks][window]") {
  const Scratch folder;
  Served served(folder, {"gravity", "--set", "sources.0.bodies=2000", "--backend", "cpu"},
                launcher(2));
  PlainPage page(served);
  page.watch_until([&] { return served.latest()["timeline"]["frame"] > 2; });
  page.press("Space");
  page.settle();
  const glm::ivec2 middle = served.place("picture");
  CHECK(page.canvas.at(middle.x, middle.y) != page.canvas.at(page.canvas.width - 2, middle.y));

  page.press("Q", true);
  page.settle();
  const glm::ivec2 discard = served.place("quit.discard");
  for (const int buttons : {0, 1, 0})
    page.input({{"type", "pointer"}, {"x", discard.x}, {"y", discard.y}, {"buttons", buttons}});
  CHECK(page.await_close() == 4001);
  CHECK(served.program().wait() == 0);
}

}  // namespace corpuscle::test
