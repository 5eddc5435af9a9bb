#pragma once

#include <glm/vec2.hpp>

#include <string>
#include <vector>

#include "render/render_jobs.hpp"

namespace corpuscle {

/// Calls save_images() with a progress bar.
void render_images(Scene& scene, const std::vector<ImageRequest>& requests, glm::ivec2 size,
                   Communicator& ranks = alone());

/// From "1920x1080".
glm::ivec2 parse_size(const std::string& size);
std::vector<Source*> all_sources(const Scene& scene);

}  // namespace corpuscle
