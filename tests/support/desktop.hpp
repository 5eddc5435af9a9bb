#pragma once

#include <fstream>

#include "support/window_report.hpp"

namespace corpuscle::test {

/// The real program in a real window, on a virtual screen of its own, driven as a user would.
/// It skips the test if Xvfb or xdotool is missing.
class Desktop : public ReportingWindow {
 public:
  Desktop(const Scratch& folder, const std::vector<std::string>& arguments,
          const std::vector<std::string>& launcher = {});
  ~Desktop();

  void click(const std::string& control, glm::vec2 fraction = {0.5, 0.5}) const;
  void drag(glm::ivec2 from, glm::ivec2 to, int button = 1) const;
  void press(const std::string& keys) const;
  void type(const std::string& words) const;
  /// `as_burst` stops the program meanwhile, so that it finds all the input at once.
  void xdotool(std::vector<std::string> words, bool as_burst = false) const;
  /// Lines of a script for an xdotool that stays running. It does not wait for their effect.
  void send(const std::string& lines);
  void resize(glm::ivec2 size);

  void move(glm::ivec2 to) const;
  /// Replaces what a box holds.
  void enter(const std::string& control, const std::string& words) const;
  /// Types a value into a slider, after a click with Ctrl.
  void set_slider(const std::string& control, const std::string& value) const;
  /// Gives the open file dialog a name, and waits until it closes.
  void answer_dialog(const std::string& name) const;

  /// What is on the screen within a control.
  Image look_at(const std::string& control) const;
  /// Presses Ctrl+Q, and discards any run. These three give the exit status.
  int quit();
  int end_with(const std::string& keys);
  int end_by(int signal);
  /// Ends the program without warning.
  void crash() const;
  size_t resident_bytes() const { return program_->resident_bytes(); }
  size_t anonymous_bytes() const { return program_->anonymous_bytes(); }

 private:
  std::optional<Process> server_;
  std::string display_;
  std::optional<Process> typist_;
  std::ofstream script_;
  std::string window_id_;
};

}  // namespace corpuscle::test
