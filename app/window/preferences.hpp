#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/stream/user_state.hpp"

namespace corpuscle::app {

/// What the window remembers from one start to the next. Sizes are in heights of the font.
struct Preferences {
  float sidebar_width = 22.5F;
  float dock_height = 13;
  float text_scale = 1;
  bool shows_times = false;
  bool shows_sequence = true;
  /// Files that were opened together, the latest first.
  std::vector<std::vector<std::string>> recent;

  /// From a state folder. Gives the defaults where it has no file, or a damaged one.
  static Preferences load(const std::filesystem::path& folder);
  void save(const std::filesystem::path& folder) const;
  /// Adds the paths to `recent`, unless one of them is not a file, such as a demo.
  void note_recent(std::vector<std::string> paths);
  bool operator==(const Preferences&) const = default;
};

}  // namespace corpuscle::app
