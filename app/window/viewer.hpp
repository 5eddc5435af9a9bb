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
};

/// Shows a scene in a window until that is closed, and gives the number of frames drawn.
/// Throws NoDisplay.
uint64_t run_viewer(Scene& scene, Notices& notices, const ViewerOptions& options);

}  // namespace corpuscle
