#include "data/palette.hpp"

#include "base/error.hpp"

namespace corpuscle {
namespace {

Palette from_hexes(std::initializer_list<uint32_t> hexes) {
  Palette palette;
  for (const uint32_t hex : hexes) palette.colours[palette.count++] = from_hex(hex);
  return palette;
}

}  // namespace

std::vector<std::string> scale_palette_names() {
  return {"viridis", "magma", "cividis", "red_blue", "greys"};
}

std::vector<std::string> category_palette_names() {
  return {"soft", "okabe_ito", "tol"};
}

Palette palette_named(std::string_view name) {
  if (name == "magma")
    return from_hexes({0x2c115f, 0x721f81, 0xb73779, 0xf1605d, 0xfeb078, 0xfcfdbf});
  if (name == "cividis")
    return from_hexes({0x00224e, 0x2a3f6d, 0x575d6d, 0x7d7c78, 0xa59c74, 0xd2c060, 0xfee838});
  if (name == "red_blue")
    return from_hexes({0xb40426, 0xe7745b, 0xf7b89c, 0xeeeeee, 0xaac7fd, 0x6f92f3, 0x3b4cc0});
  if (name == "greys") return from_hexes({0x303030, 0xf0f0f0});
  if (name == "okabe_ito")
    return from_hexes(
        {0x56b4e9, 0xe69f00, 0x009e73, 0xcc79a7, 0x0072b2, 0xf0e442, 0xd55e00, 0x999999});
  if (name == "tol")
    return from_hexes(
        {0x88ccee, 0xcc6677, 0xddcc77, 0x117733, 0x332288, 0xaa4499, 0x44aa99, 0x999933, 0x882255});
  if (name != "viridis" && name != "soft") fail("There is no palette {}.", name);
  Palette palette;
  palette.count = name == "soft" ? static_cast<int>(palette.colours.size()) : colour_scale_stops;
  for (int i = 0; i < palette.count; ++i) {
    palette.colours[i] = name == "soft"
                             ? category_colour(i)
                             : scale_colour(static_cast<float>(i) / (colour_scale_stops - 1));
  }
  return palette;
}

}  // namespace corpuscle
