// The parameters that a scene has once: its camera, its look and its timeline.
#pragma once

#include "base/edit.hpp"
#include "base/parameter.hpp"
#include "scene/view.hpp"

namespace corpuscle::scene {

const Parameters& camera_parameters();
const Parameters& view_parameters();
const Parameters& timeline_parameters();
const Parameters& output_parameters();

/// A distance of 0 means that the camera is yet to be fitted.
Camera camera_of(const Settings& camera);
Edit move_camera(const Camera& camera);
Look look_of(const Settings& view);

}  // namespace corpuscle::scene
