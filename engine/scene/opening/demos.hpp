// The built-in scenes, which are the files assets/demo/NAME.toml.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace corpuscle::scene {

constexpr std::string_view demo_prefix = "demo:";

/// As they are typed, such as "demo:protein".
std::vector<std::string> demo_names();
/// The path of a demo's scene file. Throws if there is none of that name.
std::string demo_path(const std::string& name);

}  // namespace corpuscle::scene
