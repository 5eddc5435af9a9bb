// The page in a real browser. These judge by the browser's screenshots and by the window's scene.
#include "support/browser.hpp"

#include <csignal>

#include "support/movies.hpp"

namespace corpuscle::test {
namespace {

double covered_share(const Image& image) {
  const auto covered =
      std::ranges::count_if(image.pixels, [&](Rgba pixel) { return pixel != image.at(0, 0); });
  return static_cast<double>(covered) / static_cast<double>(image.pixels.size());
}

bool is_same(const Image& a, const Image& b) {
  return a.width == b.width && a.pixels == b.pixels;
}

/// Clicks the newest link, and gives the name under which the browser has saved the file.
std::string download_latest(const Browser& browser, size_t count) {
  const std::vector<std::string> before = browser.downloads().names();
  browser.await(text("document.querySelectorAll('#downloads[open] a').length == {}", count));
  browser.click_element("#downloads a");
  std::string found;
  REQUIRE(eventually([&] {
    for (const std::string& name : browser.downloads().names()) {
      if (!contains(before, name) && !name.starts_with('.') && !name.ends_with(".crdownload"))
        found = name;
    }
    return !found.empty() && browser.downloads().names().size() == before.size() + 1;
  }));
  return found;
}

void await_status(const Browser& browser, const std::string& words) {
  browser.await(text("!$('#status').hidden && $('#status p').textContent.includes('{}')", words));
}

std::vector<std::string> peptide_in(const Scratch& folder, const std::string& name = "a.pdb") {
  return {folder.write(name, peptide_pdb), "--layer", "spheres"};
}

}  // namespace

TEST_CASE("In a browser, a demo is turned, edited and saved, and survives a reload", "[browser]") {
  const Scratch folder;
  // A saved picture blends its legends on the host, and so rounds them otherwise than the window.
  Served served(folder, {"demo:protein", "--set", "view.legends=none"});
  Browser browser(served);
  browser.open();
  served.until("the demo plays", [](Report& now) { return now["timeline"]["frame"] > 3; });
  browser.press({key::home});
  Report start = browser.settle();
  CHECK(start["size"] == Report{1280, 720});
  const Image first = browser.look_at("picture");
  CHECK(covered_share(first) > 0.15);

  const glm::ivec2 middle = served.place("picture");
  browser.drag(middle, middle + glm::ivec2(150, 0));
  CHECK(browser.settle()["camera"]["rotation"] != start["camera"]["rotation"]);
  const Image turned = browser.look_at("picture");
  CHECK(difference(first, turned) > 0.05);

  browser.enter("layers.0.selection", "protein and resid < 60");
  Report selected = browser.settle();
  CHECK(selected["layers"][0]["selection"] == "protein and resid < 60");
  CHECK(selected["layers"][0]["particles"] < start["layers"][0]["particles"].get<int>() / 2);
  const double part = covered_share(browser.look_at("picture"));
  CHECK((part > 0.02 && part < 0.8 * covered_share(turned)));

  browser.drag(served.place("layers.0.isovalue", {0.3, 0.5}),
               served.place("layers.0.isovalue", {0.5, 0.5}));
  CHECK(browser.settle()["layers"][0]["isovalue"] > 1.5);
  const Image thinner = browser.look_at("picture");
  CHECK(covered_share(thinner) < 0.95 * part);

  // The window's own screenshot has the pixels that it drew, so at rest the browser has lost none.
  browser.press({"\ue03c"});  // F12
  REQUIRE(download_latest(browser, 1) == "corpuscle.png");
  CHECK(browser.downloads().read("corpuscle.png") == folder.read("corpuscle.png"));
  CHECK(is_same(read_png(browser.downloads().path("corpuscle.png")), thinner));

  browser.command("/refresh");
  browser.await("$('#status').hidden && $('canvas').width == 1280");
  CHECK(is_same(browser.look_at("picture"), thinner));
  CHECK(browser.evaluate("$('#downloads a').textContent") == "corpuscle.png");
  browser.press({key::right});
  CHECK(browser.settle()["timeline"]["frame"] == 1);
  browser.scroll(middle, -100);
  const double distance = browser.settle()["camera"]["distance"];
  CHECK_THAT(distance, WithinRel(0.88 * start["camera"]["distance"].get<double>(), 1e-6));
  browser.drag(middle, middle + glm::ivec2(0, 80), 2);
  CHECK(browser.settle()["camera"]["target"] != start["camera"]["target"]);

  CHECK(browser.evaluate("performance.getEntriesByType('resource').length") == 0);
  CHECK(browser.command("/se/log", {{"type", "browser"}}) == Report::array());
  CHECK(served.report()["opengl_errors"] == 0);
}

TEST_CASE("A browser downloads figures, movies and tables, and their names stay text",
          "[browser]") {
  need_ffmpeg();
  const Scratch folder;
  const std::string markup = "<img src=x onerror=alert(1)>";
  const std::string atoms = argon_xyz({{0, 0, 0}, {4, 0, 0}}) + argon_xyz({{0, 0, 0}, {5, 0, 0}});
  Served served(
      folder, {folder.write(markup + ".xyz", atoms), "--layer", "spheres", "--layer", "measure",
               "--set", "layers.1.first=index 0", "--set", "layers.1.quantity=distance", "--set",
               "timeline.playing=false", "--set", "output.width=160", "--set", "output.height=90"});
  Browser browser(served);
  browser.open();
  browser.settle();
  CHECK(browser.evaluate("document.title") == markup + ".xyz - Corpuscle");

  const std::string odd = markup + " \"Å\" & 100%.png";
  browser.press({key::ctrl, "e"});
  browser.enter("dialog.name", odd);
  const std::string figure = download_latest(browser, 1);
  CHECK(browser.evaluate("[$('#downloads a').textContent, $('img')]") == Report{odd, nullptr});
  CHECK_THAT(figure, ContainsSubstring("Å") && ContainsSubstring("& 100"));
  CHECK(browser.downloads().read(figure) == folder.read(odd));
  CHECK(read_png(browser.downloads().path(figure)).width == 160);

  browser.press({key::ctrl, "m"});
  browser.enter("dialog.name", "film.mp4");
  REQUIRE(download_latest(browser, 2) == "film.mp4");
  CHECK(browser.downloads().read("film.mp4") == folder.read("film.mp4"));

  browser.click("plots.0.save");
  browser.enter("dialog.name", "distance.csv");
  REQUIRE(download_latest(browser, 3) == "distance.csv");
  CHECK(browser.downloads().read("distance.csv") == folder.read("distance.csv"));
  CHECK_THAT(browser.downloads().read("distance.csv"), ContainsSubstring(",5\n"));
}

TEST_CASE("The window follows a browser's size, density and clipboard", "[browser]") {
  const Scratch folder;
  Served served(folder, peptide_in(folder));
  Browser browser(served, {1000, 600});
  browser.open();
  const auto sidebar_at = [&](glm::ivec2 size, double density) {
    browser.resize(size, density);
    const glm::ivec2 pixels = density * glm::dvec2(size);
    served.until("it has its new size",
                 [&](Report& now) { return now["size"] == Report{pixels.x, pixels.y}; });
    browser.await(text("$('canvas').width == {}", pixels.x));
    browser.settle();
    CHECK(browser.evaluate("$('canvas').offsetWidth") == size.x);
    return served.place("picture", {0, 0}).x;
  };
  const int sidebar = sidebar_at({1100, 640}, 1);
  CHECK_THAT(sidebar_at({1000, 560}, 2), WithinAbs(2 * sidebar, 2));
  browser.click("layers.0.visible");
  CHECK(browser.settle()["layers"][0]["visible"] == false);
  browser.click("layers.0.visible");
  CHECK(covered_share(browser.look_at("picture")) > 0.02);
  // Half of the smallest window.
  CHECK_THAT(sidebar_at({480, 400}, 1), WithinAbs(sidebar / 2.0, 0.05 * sidebar));
  sidebar_at({1100, 640}, 1);

  browser.devtools("Browser.grantPermissions",
                   {{"permissions", {"clipboardReadWrite", "clipboardSanitizedWrite"}}});
  browser.evaluate("navigator.clipboard.writeText('name\\nCA')");
  browser.click("layers.0.selection", {0.9, 0.5});
  CHECK(browser.settle()["typing"] == true);
  CHECK(browser.evaluate("$('canvas').style.cursor") == "text");
  browser.press({key::ctrl, "a"});
  browser.press({key::ctrl, "v"});
  // As an input method gives it: a draft, and then the text that replaces that.
  browser.devtools("Input.imeSetComposition",
                   {{"text", "x"}, {"selectionStart", 1}, {"selectionEnd", 1}});
  browser.devtools("Input.insertText", {{"text", " O"}});
  browser.press({key::ctrl, "a"});
  browser.press({key::ctrl, "c"});
  browser.press({key::enter});
  CHECK(browser.settle()["layers"][0]["selection"] == "name CA O");
  CHECK(browser.evaluate("navigator.clipboard.readText()") == "name CA O");

  browser.click("menu.Edit");
  browser.click("menu.Edit.Copy as Python");
  browser.settle();
  CHECK_THAT(browser.evaluate("navigator.clipboard.readText()").get<std::string>(),
             ContainsSubstring("import corpuscle") && ContainsSubstring("selection=\"name CA O\""));
}

TEST_CASE("A page reconnects by itself, gives way to a second, and says when all has ended",
          "[browser]") {
  const Scratch folder;
  Served served(folder, peptide_in(folder));
  Browser browser(served, {960, 540});
  browser.devtools("Page.addScriptToEvaluateOnNewDocument",
                   {{"source",
                     "window.WebSocket = class extends WebSocket { constructor(url) { super(url); "
                     "window.latestSocket = this; } }"}});
  browser.open(text("http://localhost:{}/?token={}", served.port, served.token));
  const Image picture = browser.look_at("picture");

  // The server drops a link that talks nonsense, as a tunnel might drop any.
  browser.evaluate("(window.firstSocket = latestSocket).send('nonsense')");
  browser.await("latestSocket != firstSocket && $('#status').hidden");
  CHECK(is_same(browser.look_at("picture"), picture));

  // A server that is stopped closes nothing, so only the page's own patience can notice.
  served.program().signal(SIGSTOP);
  await_status(browser, "Reconnecting");
  served.program().signal(SIGCONT);
  browser.await("$('#status').hidden");
  browser.press({"p"});
  CHECK(browser.settle()["camera"]["projection"] == "orthographic");

  PlainPage second(served);
  await_status(browser, "Another page has taken over");
  second.press("P");
  second.settle();
  CHECK(served.report()["camera"]["projection"] == "perspective");
  browser.click_element("#status button");
  CHECK(second.await_close() == 4000);
  browser.await("$('#status').hidden");
  CHECK(is_same(browser.look_at("picture"), picture));

  browser.click("menu.File");
  browser.move(served.place("menu.File.Quit"));
  browser.command("/actions",
                  Report::parse(R"({"actions": [{"type": "pointer", "id": "mouse", "actions": [
      {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]}]})"));
  await_status(browser, "Corpuscle has closed");
  CHECK(served.program().wait() == 0);
}

}  // namespace corpuscle::test
