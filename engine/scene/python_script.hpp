#pragma once

#include "scene/scene.hpp"

namespace corpuscle::scene {

/// A parameter's name in Python, which has an underscore after it if it is a word of that language.
std::string python_name(const std::string& parameter);

/// A script that makes the scene again, with only the values that are not the defaults. A
/// simulation starts anew. A source that came from Python is a variable, which the script's user
/// must set.
std::string scene_to_python(const Scene& scene);

}  // namespace corpuscle::scene
