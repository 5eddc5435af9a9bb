// The jobs that draw, and so need OpenGL, but no window.
#pragma once

#include "compute/distributed/communicator.hpp"
#include "scene/scene.hpp"

namespace corpuscle::render {

struct ImageRequest {
  size_t frame;
  std::string path;
};

/// Draws frames of a scene to PNG files, or its projection to arrays, without a window. A camera
/// that is yet to be fitted is fitted to the first. Throws if any layer fails. The images are dealt
/// out to the ranks.
void save_images(scene::Scene& scene, const std::vector<ImageRequest>& requests, glm::ivec2 size,
                 const Warn& warn, Communicator& ranks, Progress& progress);
/// The ranks draw a picture each, and the first encodes them in turn. Gives their number.
size_t save_movie(scene::Scene& scene, const std::string& path, glm::ivec2 size, const Warn& warn,
                  Communicator& ranks, Progress& progress);

}  // namespace corpuscle::render
