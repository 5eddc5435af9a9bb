#include "molecule/fitting/vector_columns.hpp"

#include <array>

#include "base/strings.hpp"

namespace corpuscle {
namespace {

bool is_vector(std::string_view name) {
  return !is_one_of(lower_case(name),
                    "color colour colors colours rgb i image images periodic_image move_mask shape "
                    "aspherical_shape size radii frac_pos scaled_pos");
}

void turn_components(Frame& frame, const std::string& stem, const glm::mat3& turn) {
  std::array<std::span<const float>, 3> given;
  for (int axis = 0; axis < 3; ++axis) {
    const NumberColumn* column = frame.column(stem + "xyz"[axis]);
    if (column == nullptr || column->width != 1) return;
    given[axis] = column->values.host();
  }
  std::array<std::vector<float>, 3> turned;
  for (size_t i = 0; i < given[0].size(); ++i) {
    const vec3 vector = turn * vec3(given[0][i], given[1][i], given[2][i]);
    for (int axis = 0; axis < 3; ++axis) turned[axis].push_back(vector[axis]);
  }
  for (int axis = 0; axis < 3; ++axis)
    frame.columns[stem + "xyz"[axis]] = number_column(std::move(turned[axis]));
}

}  // namespace

void turn_vectors(Frame& frame, const glm::mat3& turn, Superposer& superposer, Device& device) {
  NumberColumns all = frame.columns;
  all.insert(frame.topology->numbers.begin(), frame.topology->numbers.end());
  for (const auto& [name, column] : all) {
    if (column.width == 3 && is_vector(name)) {
      Buffer<float> turned(device);
      superposer.move(reinterpret_cast<const vec3*>(column.values.on(device).data()), frame.count(),
                      {turn}, reinterpret_cast<vec3*>(turned.resize(3 * frame.count())));
      frame.columns[name] = {Array(std::move(turned)), 3};
    } else if (name.size() > 1 && name.ends_with('x')) {
      if (const std::string stem = name.substr(0, name.size() - 1); is_vector(stem))
        turn_components(frame, stem, turn);
    }
  }
}

}  // namespace corpuscle
