#pragma once

#include <glm/vec2.hpp>

#include <string>
#include <vector>

#include "compute/distributed/communicator.hpp"
#include "scene/scene.hpp"

namespace corpuscle {

struct ImageRequest {
  size_t frame;
  std::string path;
};

/// Draws frames of a scene to PNG files, without a window. A camera that is yet to be fitted is
/// fitted to the first. Throws if any layer fails. The images are dealt out to the ranks.
void render_images(Scene& scene, const std::vector<ImageRequest>& requests, glm::ivec2 size,
                   Communicator& ranks = alone());

/// From "1920x1080".
glm::ivec2 parse_size(const std::string& size);
std::vector<Source*> all_sources(const Scene& scene);

}  // namespace corpuscle
