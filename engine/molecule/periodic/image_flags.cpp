#include "molecule/periodic/image_flags.hpp"

#include <algorithm>
#include <cmath>

namespace corpuscle::molecule {

bool has_image_flags(const Frame& frame) {
  return frame.cell && std::ranges::any_of(image_flag_columns, [&](const char* name) {
           return frame.columns.contains(name);
         });
}

void apply_image_flags(Frame& frame) {
  if (!has_image_flags(frame)) return;
  const std::span<const vec3> stored = frame.positions.host();
  std::vector<vec3> positions(stored.begin(), stored.end());
  for (int axis = 0; axis < 3; ++axis) {
    auto* column = find_in(frame.columns, image_flag_columns[axis]);
    if (column == nullptr || column->width != 1) continue;
    const std::span<const float> flags = column->values.host();
    for (size_t i = 0; i < positions.size(); ++i) {
      if (!(std::abs(flags[i]) < 1e9F)) continue;
      positions[i] = dvec3(positions[i]) + double{flags[i]} * frame.cell->edges[axis];
    }
    *column = number_column(std::vector<float>(positions.size()));
  }
  frame.positions = Array(std::move(positions));
  frame.is_unwrapped = true;
}

}  // namespace corpuscle::molecule
