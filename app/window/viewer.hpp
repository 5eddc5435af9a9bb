#pragma once

#include <glm/vec2.hpp>

#include <string>

#include "app/window/notices.hpp"
#include "app/window/window.hpp"
#include "scene/scene.hpp"

namespace corpuscle {

struct ViewerOptions {
  glm::ivec2 size;
  std::string report_path;
  std::vector<std::string> paths;  ///< that the command line named
  /// They are one scene, which is yet to be opened, since the user must find its files.
  bool has_lost_files = false;
};

/// Shows a scene in a window until that is closed, and gives the number of frames drawn.
/// Throws NoDisplay.
uint64_t run_viewer(Scene& scene, Notices& notices, const ViewerOptions& options);

}  // namespace corpuscle
