#pragma once

#include "support/served.hpp"

namespace corpuscle::test {

/// WebDriver's codes for keys that type nothing.
namespace key {
constexpr const char* ctrl = "\ue009";
constexpr const char* shift = "\ue008";
constexpr const char* enter = "\ue006";
constexpr const char* home = "\ue011";
constexpr const char* right = "\ue014";
}  // namespace key

/// Headless Chromium on the page of a served window, driven through WebDriver as a user would. It
/// can reach no other host. It skips the test if chromedriver or curl is missing.
class Browser {
 public:
  explicit Browser(const Served& served, glm::ivec2 size = {1280, 720});
  ~Browser();

  /// Opens the window's address, or another that leads to it, and waits for its picture.
  void open(const std::string& url = "");
  /// A command of WebDriver, by its path within the session. Gives its value.
  Report command(const std::string& path, const Report& body = Report::object(),
                 const char* method = "POST") const;
  /// A command of Chromium's own protocol.
  void devtools(const std::string& name, const Report& parameters) const;
  /// The value of a JavaScript expression in the page.
  Report evaluate(const std::string& expression) const;
  void await(const std::string& condition) const;
  /// In CSS pixels, on a screen with so many pixels for each.
  void resize(glm::ivec2 size, double density = 1);

  /// Waits until the window has nothing left to draw, and the page has it all without loss.
  Report settle() const;
  /// Places are in the window's pixels. Each of these waits until the window has taken it.
  void move(glm::ivec2 to) const;
  void click(const std::string& control, glm::vec2 fraction = {0.5, 0.5}) const;
  /// The buttons are 0 for the left and 2 for the right.
  void drag(glm::ivec2 from, glm::ivec2 to, int button = 0) const;
  void scroll(glm::ivec2 at, int pixels) const;
  /// Holds the keys down in turn, and lets them go.
  void press(const std::vector<std::string>& keys) const;
  /// Replaces what a box holds, and presses Enter.
  void enter(const std::string& control, const std::string& words) const;
  /// Clicks a link or a button of the page itself.
  void click_element(const std::string& selector) const;

  /// The browser's own screenshot of a control.
  Image look_at(const std::string& control) const;
  const Scratch& downloads() const { return downloads_; }

 private:
  void perform(const Report& source) const;
  void use_mouse(const Report& actions) const;
  Report moving_to(glm::ivec2 place) const;

  const Served& served_;
  Scratch profile_;
  Scratch downloads_;
  std::optional<Process> driver_;
  std::string session_;  ///< Its URL.
};

}  // namespace corpuscle::test
