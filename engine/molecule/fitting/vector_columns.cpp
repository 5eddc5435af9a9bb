#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <array>

#include "molecule/fitting/steps.hpp"

namespace corpuscle::molecule {
namespace {

Array<float> turned_tensors(std::span<const float> given, const glm::mat3& turn) {
  std::vector<float> turned(given.size());
  for (size_t i = 0; i < given.size(); i += 9) {
    const glm::mat3 tensor = turn * glm::make_mat3(&given[i]) * glm::transpose(turn);
    std::copy_n(glm::value_ptr(tensor), 9, &turned[i]);
  }
  return Array(std::move(turned));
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
    if (kind_of(name, column) == ColumnKind::vector) {
      Buffer<float> turned(device);
      superposer.move(reinterpret_cast<const vec3*>(column.values.on(device).data()), frame.count(),
                      {turn}, reinterpret_cast<vec3*>(turned.resize(3 * frame.count())));
      frame.columns[name] = {Array(std::move(turned)), 3, {}, column.kind, column.dimension};
    } else if (kind_of(name, column) == ColumnKind::tensor) {
      frame.columns[name] = {
          turned_tensors(column.values.host(), turn), 9, {}, column.kind, column.dimension};
    } else if (name.size() > 1 && name.ends_with('x')) {
      if (const std::string stem = name.substr(0, name.size() - 1); names_a_vector(stem))
        turn_components(frame, stem, turn);
    }
  }
}

}  // namespace corpuscle::molecule
