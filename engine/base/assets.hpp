// Shaders, fonts and demo files, which the build embeds in the program.
#pragma once

#include <span>
#include <string_view>

namespace corpuscle {

struct Asset {
  std::string_view name;
  std::string_view bytes;
};

std::span<const Asset> all_assets();
/// The content of an asset such as "shaders/mesh.vert". Throws if there is none of that name.
std::string_view asset(std::string_view name);

}  // namespace corpuscle
