#include "support/browser.hpp"

#include <openssl/evp.h>

#include <regex>

#include "base/strings.hpp"
#include "io/export/pictures.hpp"

namespace corpuscle::test {
namespace {

std::vector<std::string> curl(const char* method, const std::string& url) {
  return {"curl", "--silent", "--noproxy", "*", "--max-time", "300", "--request", method, url};
}

std::string from_base64(const std::string& coded) {
  std::string bytes(coded.size(), '\0');
  bytes.resize(EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                               reinterpret_cast<const unsigned char*>(coded.data()), coded.size()));
  return bytes;
}

}  // namespace

Browser::Browser(const Served& served, glm::ivec2 size) : served_(served) {
  if (!is_installed("chromedriver") || !is_installed("curl"))
    SKIP("Chromium, its chromedriver and curl are needed to test the page.");
  // In a locale without UTF-8, Chromium saves a file with Å in its name as "download".
  driver_.emplace(
      std::vector<std::string>{"HOME=" + profile_.folder(), "TMPDIR=" + profile_.folder(),
                               "LC_ALL=C.UTF-8", "chromedriver", "--port=0"},
      "/");
  std::string printed;
  std::smatch port;
  const std::regex ready(R"(successfully on port (\d+)\.)");
  REQUIRE(eventually([&] { return std::regex_search(printed = driver_->out(), port, ready); }));
  session_ = text("http://127.0.0.1:{}/session", port.str(1));
  // Its sandbox cannot start as root, which CI is.
  const Report options{
      {"args",
       {"--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"}},
      {"prefs", {{"download.default_directory", downloads_.folder()}}}};
  const Report wanted{{"goog:chromeOptions", options}, {"goog:loggingPrefs", {{"browser", "ALL"}}}};
  session_ +=
      "/" +
      command("", {{"capabilities", {{"alwaysMatch", wanted}}}})["sessionId"].get<std::string>();
  resize(size);
}

// NOLINTNEXTLINE(bugprone-exception-escape): only if no process can be started
Browser::~Browser() {
  Process(curl("DELETE", session_), "/").wait();
}

Report Browser::command(const std::string& path, const Report& body, const char* method) const {
  std::vector<std::string> words = curl(method, session_ + path);
  if (std::string_view(method) == "POST") words.insert(words.end(), {"--data-binary", body.dump()});
  Process request(words, "/");
  if (request.wait() != 0) FAIL("WebDriver did not answer " << path);
  Report value = Report::parse(request.out())["value"];
  if (value.is_object() && value.contains("error"))
    FAIL(path << " " << body << ": " << value["message"]);
  return value;
}

void Browser::devtools(const std::string& name, const Report& parameters) const {
  command("/goog/cdp/execute", {{"cmd", name}, {"params", parameters}});
}

Report Browser::evaluate(const std::string& expression) const {
  return command("/execute/sync",
                 {{"script", "const $ = (s) => document.querySelector(s); return " + expression},
                  {"args", Report::array()}});
}

void Browser::await(const std::string& condition) const {
  const std::string waiting = text(
      "new Promise((done) => {{ const poll = (left) => ({}) ? done(true) : left ? "
      "setTimeout(poll, 10, left - 1) : done(false); poll(500); }})",
      condition);
  if (!eventually([&] { return evaluate(waiting) == true; }))
    FAIL("The page never met " << condition << "\n" << command("/se/log", {{"type", "browser"}}));
}

void Browser::open(const std::string& url) {
  command("/url", {{"url", url.empty() ? served_.url : url}});
  await("$('#status').hidden && $('canvas').width != 300");
}

void Browser::resize(glm::ivec2 size, double density) {
  devtools(
      "Emulation.setDeviceMetricsOverride",
      {{"width", size.x}, {"height", size.y}, {"deviceScaleFactor", density}, {"mobile", false}});
}

Report Browser::settle() const {
  served_.settle();
  // The report is written just before the last frame reaches the page. A later input follows both.
  press({key::shift});
  await("$('canvas').ariaBusy == 'false'");
  return served_.settle();
}

void Browser::perform(const Report& source) const {
  const int before = served_.report()["latest_input"];
  command("/actions", {{"actions", {source}}});
  served_.until("it takes the input", [&](Report& now) {
    return now["latest_input"] > before &&
           now["frames_drawn"] >= now["latest_input"].get<int>() + 3;
  });
}

void Browser::use_mouse(const Report& actions) const {
  perform({{"type", "pointer"}, {"id", "mouse"}, {"actions", actions}});
}

Report Browser::moving_to(glm::ivec2 place) const {
  const auto [left, top, density] =
      evaluate("[$('canvas').offsetLeft, $('canvas').offsetTop, devicePixelRatio]")
          .get<std::array<double, 3>>();
  return {{"type", "pointerMove"},
          {"duration", 0},
          {"x", static_cast<int>(left + place.x / density)},
          {"y", static_cast<int>(top + place.y / density)}};
}

void Browser::move(glm::ivec2 to) const {
  use_mouse({moving_to(to + glm::ivec2(4, 0)), moving_to(to)});
}

void Browser::click(const std::string& control, glm::vec2 fraction) const {
  // A control that has just appeared moves for a frame or two.
  for (glm::ivec2 pointer(-1); pointer != served_.place(control, fraction);)
    move(pointer = served_.place(control, fraction));
  use_mouse({{{"type", "pointerDown"}, {"button", 0}}, {{"type", "pointerUp"}, {"button", 0}}});
}

void Browser::drag(glm::ivec2 from, glm::ivec2 to, int button) const {
  move(from);
  use_mouse({{{"type", "pointerDown"}, {"button", button}},
             moving_to(to),
             {{"type", "pointerUp"}, {"button", button}}});
}

void Browser::scroll(glm::ivec2 at, int pixels) const {
  move(at);
  Report action = moving_to(at);
  action.update({{"type", "scroll"}, {"deltaX", 0}, {"deltaY", pixels}});
  perform({{"type", "wheel"}, {"id", "wheel"}, {"actions", {action}}});
}

void Browser::press(const std::vector<std::string>& keys) const {
  Report actions;
  for (const std::string& each : keys) actions.push_back({{"type", "keyDown"}, {"value", each}});
  for (const std::string& each : keys | std::views::reverse)
    actions.push_back({{"type", "keyUp"}, {"value", each}});
  perform({{"type", "key"}, {"id", "keys"}, {"actions", actions}});
}

void Browser::enter(const std::string& control, const std::string& words) const {
  click(control, {0.9, 0.5});
  press({key::ctrl, "a"});
  const Report focused = command("/element/active", {}, "GET");
  command(text("/element/{}/value", focused.front().get<std::string>()), {{"text", words}});
  press({key::enter});
}

void Browser::click_element(const std::string& selector) const {
  const Report element = command("/element", {{"using", "css selector"}, {"value", selector}});
  command(text("/element/{}/click", element.front().get<std::string>()));
}

Image Browser::look_at(const std::string& control) const {
  move(served_.place("menu.Help", {3, 0.5}));  // where it raises no tooltip, and hides nothing
  settle();
  const Image screen = io::decode_png(from_base64(command("/screenshot", {}, "GET")));
  const glm::ivec2 low = served_.place(control, {0, 0});
  const glm::ivec2 size = served_.place(control, {1, 1}) - low;
  REQUIRE((low.x + size.x <= screen.width && low.y + size.y <= screen.height));
  Image image{size.x, size.y, {}};
  for (int i = 0; i < size.x * size.y; ++i)
    image.pixels.push_back(screen.at(low.x + i % size.x, low.y + i / size.x));
  return image;
}

}  // namespace corpuscle::test
