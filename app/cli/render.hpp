#pragma once

#include <glm/vec2.hpp>

#include <string>
#include <vector>

#include "render/render_jobs.hpp"

namespace corpuscle::app {

/// Calls save_images() with a progress bar.
void render_images(scene::Scene& scene, const std::vector<render::ImageRequest>& requests,
                   glm::ivec2 size, Communicator& ranks = alone());

/// From "1920x1080".
glm::ivec2 parse_size(const std::string& size);
std::vector<pipeline::Source*> all_sources(const scene::Scene& scene);

}  // namespace corpuscle::app
