#include "molecule/attributes.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace corpuscle::molecule {
namespace {

constexpr std::string_view built_in = "index serial resid residue fragment x y z";

std::string component_name(const std::string& column, size_t width, size_t component) {
  return width == 3 ? text("{}_{}", column, "xyz"[component]) : text("{}_{}", column, component);
}

/// The parts of a vector that LAMMPS computed also keep their numbers, as c_dipole_1 for
/// c_dipole[1].
bool has_numbered_parts(const std::string& column, size_t width) {
  return width == 3 && is_one_of(column.substr(0, column.find('_')), "c f v d2 i2");
}

/// A column, or one component of it.
struct ColumnPart {
  const NumberColumn* column = nullptr;
  std::optional<size_t> component;
};

ColumnPart find_part(const Frame& frame, std::string_view name) {
  if (const NumberColumn* whole = frame.column(column_meant(frame, name)))
    return {whole, std::nullopt};
  const std::string stem(name.substr(0, name.rfind('_')));
  const NumberColumn* column = frame.column(stem);
  for (size_t i = 0; column != nullptr && column->width > 1 && i < column->width; ++i) {
    if (component_name(stem, column->width, i) == name ||
        (has_numbered_parts(stem, column->width) && text("{}_{}", stem, i + 1) == name))
      return {column, i};
  }
  return {};
}

template <class ValueOf>
std::vector<double> tabulate(const Frame& frame, const ValueOf& value_of) {
  std::vector<double> values(frame.count());
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<double>(value_of(i));
  return values;
}

std::vector<double> column_values(const Frame& frame, const ColumnPart& part) {
  if (part.column->is_integer() && part.column->width == 1) {
    return part.column->visit([](const auto& exact) {
      return std::vector<double>(exact.host().begin(), exact.host().end());
    });
  }
  const std::span<const float> values = part.column->values.host();
  const size_t width = part.column->width;
  if (part.component || width == 1) {
    return tabulate(frame,
                    [&](size_t i) { return values[i * width + part.component.value_or(0)]; });
  }
  return tabulate(frame, [&](size_t i) {
    double squared = 0;
    for (const double value : values.subspan(i * width, width)) squared += value * value;
    return std::sqrt(squared);
  });
}

}  // namespace

std::string_view column_meant(const Frame& frame, std::string_view name) {
  return name == "speed" && frame.column(name) == nullptr ? "velo" : name;
}

std::vector<std::string> number_attributes(const Frame& frame) {
  std::vector<std::string> names = split(built_in, ' ');
  std::set known(names.begin(), names.end());
  const auto add = [&](const std::string& name) {
    if (known.insert(name).second) names.push_back(name);
  };
  if (!frame.ids.empty()) add("id");
  if (frame.column("velo") != nullptr) add("speed");
  for (const NumberColumns* columns : {&frame.topology->numbers, &frame.columns}) {
    for (const auto& [name, column] : *columns) {
      add(name);
      for (size_t i = 0; column.width > 1 && i < column.width; ++i) {
        add(component_name(name, column.width, i));
        if (has_numbered_parts(name, column.width)) add(text("{}_{}", name, i + 1));
      }
    }
  }
  return names;
}

std::vector<std::string> text_attributes(const Frame& frame) {
  std::vector<std::string> names;
  for (const auto& [name, column] : frame.topology->texts) {
    if (frame.column(name) == nullptr) names.push_back(name);
  }
  return names;
}

const TextColumn* find_text(const Frame& frame, std::string_view name) {
  const auto* found = find_in(frame.topology->texts, name);
  const bool hidden = frame.column(name) != nullptr;  // as `type` is, where types are numbers
  return hidden || found == nullptr ? nullptr : found;
}

std::shared_ptr<const TextColumn> find_labels(const Frame& frame, std::string_view name) {
  if (const auto* found = find_in(frame.topology->texts, name)) return {frame.topology, found};
  return is_one_of(name, derived_texts)
             ? std::make_shared<const TextColumn>(derive_text(frame, name))
             : nullptr;
}

std::vector<double> find_numbers(const Frame& frame, std::string_view name) {
  const Topology& topology = *frame.topology;
  if (name == "index") return tabulate(frame, [](size_t i) { return i; });
  if (name == "serial") return tabulate(frame, [](size_t i) { return i + 1; });
  if (name == "resid") return tabulate(frame, [&](size_t i) { return topology.resid[i]; });
  if (name == "residue") return tabulate(frame, [&](size_t i) { return topology.residue[i]; });
  if (name == "fragment") {
    return tabulate(frame, [fragments = topology.fragments()](size_t i) { return fragments[i]; });
  }
  if (name == "id" && !frame.ids.empty()) {
    return tabulate(frame, [ids = frame.ids.host()](size_t i) { return ids[i]; });
  }
  if (is_one_of(name, "x y z")) {
    const int axis = name[0] - 'x';
    const std::span<const vec3> positions = need_positions(frame);
    return tabulate(frame, [&](size_t i) { return frame.origin[axis] + positions[i][axis]; });
  }
  if (const ColumnPart part = find_part(frame, name); part.column != nullptr) {
    return column_values(frame, part);
  }
  if (is_one_of(name, derived_numbers)) return derive_numbers(frame, name);
  const std::vector<std::string> names = number_attributes(frame);
  fail("This input has no column {}.{} Its numeric columns are {}.", excerpt(name),
       suggestion(name, names), join(names, ", "));
}

bool varies_by_frame(const Frame& frame, std::string_view name) {
  return is_one_of(name, "x y z id") || is_one_of(name, derived_from_positions) ||
         frame.columns.contains(column_meant(frame, name)) ||
         frame.columns.contains(name.substr(0, name.rfind('_')));
}

bool has_elements(const Topology& topology) {
  return std::ranges::any_of(topology.atomic_number, [](uint8_t each) { return each != 0; });
}

std::span<const vec3> need_positions(const Frame& frame) {
  if (!frame.has_positions()) {
    fail("This input is a topology without coordinates. Add a trajectory or a structure after it.");
  }
  return frame.positions.host();
}

}  // namespace corpuscle::molecule
