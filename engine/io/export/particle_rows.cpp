#include <algorithm>

#include "base/error.hpp"
#include "io/export/frame_files.hpp"
#include "molecule/attributes.hpp"
#include "molecule/periodic/image_flags.hpp"

namespace corpuscle::io {
namespace {

/// The fewest digits that give it back. One that a float holds came from a float.
std::string digits_of(double value) {
  const auto narrow = static_cast<float>(value);
  return narrow == value ? text("{}", narrow + 0.0F) : text("{}", value);
}

WrittenColumn position_column(const Frame& frame) {
  return {"pos", 'R', 3,
          [origin = frame.origin, stored = frame.positions.host(),
           exact = frame.exact_positions.host()](uint32_t i, size_t axis) {
            if (!exact.empty()) return digits_of(exact[i][axis]);
            return origin == dvec3(0) ? digits_of(stored[i][axis])
                                      : text("{:.13g}", origin[axis] + stored[i][axis]);
          }};
}

WrittenColumn text_column(const std::string& name, const TextColumn& labels) {
  return {name, 'S', 1, [&labels](uint32_t i, size_t) { return labels[i]; }};
}

WrittenColumn written_numbers(const std::string& name, const NumberColumn& column) {
  return column.visit([&]<class T>(const Array<T>& numbers) -> WrittenColumn {
    return {name, column.is_integer() ? 'I' : 'R', column.width,
            [values = numbers.host(), width = column.width](uint32_t i, size_t k) {
              const T value = values[i * width + k];
              return std::is_integral_v<T> ? std::to_string(value) : digits_of(value);
            }};
  });
}

}  // namespace

std::vector<WrittenColumn> written_columns(const Frame& frame) {
  const Topology& topology = *frame.topology;
  std::vector<WrittenColumn> columns{text_column("species", topology.labels("element")),
                                     position_column(frame)};
  if (!frame.ids.empty())
    columns.push_back({"id", 'I', 1, [ids = frame.ids.host()](uint32_t i, size_t) {
                         return std::to_string(ids[i]);
                       }});
  if (std::ranges::any_of(topology.resid, [](int32_t each) { return each != 0; }))
    columns.push_back({"resid", 'I', 1, [&topology](uint32_t i, size_t) {
                         return std::to_string(topology.resid[i]);
                       }});
  for (const std::string& name : molecule::text_attributes(frame)) {
    const TextColumn& labels = topology.labels(name);
    if (name == "element" || labels.labels() == std::vector<std::string>{""} ||
        (name == "name" && labels == topology.labels("element")) ||
        (name == "type" && labels == topology.labels("name")))
      continue;
    columns.push_back(text_column(name, labels));
  }
  std::map<std::string, const NumberColumn*> numbers;
  for (const NumberColumns* each : {&frame.columns, &topology.numbers}) {
    for (const auto& [name, column] : *each) numbers.emplace(name, &column);
  }
  for (const auto& [name, column] : numbers) {
    // The image flags of the structure are not those of a trajectory's frames.
    if (contains(molecule::image_flag_columns, name) && !frame.columns.contains(name)) continue;
    columns.push_back(written_numbers(name, *column));
  }
  return columns;
}

}  // namespace corpuscle::io
