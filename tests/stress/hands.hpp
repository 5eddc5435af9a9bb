#pragma once

#include <deque>

#include "support/desktop.hpp"

namespace corpuscle::test {

/// Gives a window input as fast as it takes it, without waiting for the work that follows. Each
/// gesture ends with a move of the pointer, which shows in the report once all before it is taken.
/// Each fails the test if the window ends, hangs, meets an OpenGL error or fills the host's memory.
class Hands {
 public:
  explicit Hands(Desktop& desktop);

  /// As of the end of the latest gesture.
  const Report& seen() const { return seen_; }
  bool sees(const std::string& control) const { return seen_["controls"].contains(control); }
  /// Those that appeared with the latest gesture, such as a menu's entries.
  const std::vector<std::string>& new_controls() const { return new_controls_; }
  glm::ivec2 size() const { return {seen_["size"][0], seen_["size"][1]}; }
  glm::ivec2 place(const std::string& control, glm::vec2 fraction = {0.5, 0.5}) const;
  /// The latest gestures, a line each.
  std::string trail() const;
  size_t peak_bytes() const { return peak_bytes_; }

  struct Wait {
    double seconds = 0;
    std::string trail;
  };
  /// For the window to take a gesture.
  const Wait& longest_wait() const { return longest_wait_; }

  /// `held` is a key, such as "ctrl".
  void click(const std::string& control, glm::vec2 fraction = {0.5, 0.5}, int times = 1,
             const std::string& held = "");
  void drag(const std::string& control, glm::vec2 from, glm::ivec2 to, int button = 1,
            const std::string& held = "");
  /// Towards the user, if they are positive.
  void turn_wheel(glm::ivec2 where, int notches);
  void press(const std::string& keys);
  /// Replaces what the box with the keyboard holds, and presses Return.
  void enter(const std::string& words);
  void resize(glm::ivec2 size);
  /// Lets the window draw a frame.
  void look();
  /// Waits until it has nothing left to compute or draw.
  void rest();

 private:
  /// `path` holds the places to which the script moves the pointer.
  void perform(const std::string& what, const std::string& script,
               const std::vector<glm::ivec2>& path = {});

  Desktop& desktop_;
  Report seen_;
  std::vector<std::string> new_controls_;
  std::deque<std::string> trail_;
  glm::ivec2 pointer_;
  size_t peak_bytes_ = 0;
  Wait longest_wait_;
};

}  // namespace corpuscle::test
