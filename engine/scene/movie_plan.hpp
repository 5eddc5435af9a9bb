// What each picture of an export shows, as a scene's output settings say.
#pragma once

#include "scene/scene.hpp"

namespace corpuscle::scene {

/// While the result lives, none of the frames of the scene's job is dropped.
std::shared_ptr<void> hold_frames(const Scene& scene);
/// The frame of each picture of a movie. It may count a source's frames.
std::vector<size_t> movie_frames(const Scene& scene, const Progress& progress);
/// The camera for one of a movie's pictures. The scene's own camera must have been fitted.
Camera movie_camera(const Scene& scene, size_t picture, size_t pictures);
std::string camera_to_keyframe(const Camera& camera);

glm::ivec2 output_size(const Scene& scene);
/// The view to export to `path`, whose extension decides whether it can be transparent.
View output_view(const Scene& scene, const Camera& camera, glm::ivec2 size,
                 const std::string& path);

}  // namespace corpuscle::scene
