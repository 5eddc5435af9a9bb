// Each part of the module has a file here, which defines one of these.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "base/parameter.hpp"

namespace corpuscle::python {

namespace nb = nanobind;

/// Keyword arguments, as the Python side has checked and simplified them.
using Values = std::map<std::string, Value>;

inline std::vector<Assignment> assignments(const Values& values) {
  return mapped(values, [](const auto& each) { return Assignment{each.first, each.second}; });
}

/// Files may hold any bytes, and those that are not UTF-8 are replaced.
inline nb::str to_python(std::string_view words) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(words.data(), static_cast<Py_ssize_t>(words.size()), "replace"));
}

void bind_calls(nb::module_& module);
void bind_declarations(nb::module_& module);
void bind_frames(nb::module_& module);
void bind_scenes(nb::module_& module);
void bind_steering(nb::module_& module);
void bind_jobs(nb::module_& module);
void bind_windows(nb::module_& module);
void bind_simulations(nb::module_& module);
void bind_forces(nb::module_& module);
void bind_surfaces(nb::module_& module);

}  // namespace corpuscle::python
