#include <algorithm>

#include "base/assets.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "io/stream/input_file.hpp"
#include "scene/opening/inputs.hpp"

namespace corpuscle::scene {

std::vector<std::string> demo_names() {
  constexpr std::string_view folder = "assets/demo/";
  std::vector<std::string> names;
  for (const Asset& each : all_assets()) {
    if (!each.name.starts_with(folder) || !each.name.ends_with(".toml")) continue;
    const std::string_view file = each.name.substr(folder.size());
    names.push_back(text("{}{}", demo_prefix, file.substr(0, file.rfind('.'))));
  }
  return names;
}

std::string demo_path(const std::string& name) {
  const std::vector<std::string> names = demo_names();
  if (!contains(names, name))
    fail("There is no {}. The demos are {}.", excerpt(name), join(names, ", "));
  return text("{}demo/{}.toml", io::built_in_prefix, name.substr(demo_prefix.size()));
}

}  // namespace corpuscle::scene
