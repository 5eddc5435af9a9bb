#include "io/tissue/cell_files.hpp"

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"
#include "io/formats.hpp"

namespace corpuscle::io {
namespace {

void check_column(const std::string& path, const std::string& name,
                  const std::vector<double>& values) {
  for (size_t i = 0; i < values.size(); ++i) {
    const double value = values[i];
    const char* rule = !(std::abs(value) < 1e15)                      ? "be under 1e15"
                       : name == "pinned" && value != 0 && value != 1 ? "be 0 or 1"
                       : name == "type" && (value < 0 || value != std::floor(value))
                           ? "be a whole number from 0"
                       : !is_one_of(name, "heading elevation") && value < 0 ? "not be negative"
                                                                            : nullptr;
    if (rule != nullptr)
      fail("{}: the {} of cell {}, counted from 0, is {}. It must {}.", path, name, i, value, rule);
  }
}

}  // namespace

CellCentres read_cells(const std::string& path, std::string_view format, const Warn& warn,
                       const Progress& progress) {
  const InputFile file(path, progress);
  const Format& chosen = choose_format(path, format);
  if (chosen.read_cells == nullptr) {
    fail(
        "{}: as a {} file, it holds no cells. Give a table, extended XYZ, or an undamaged cellGPU "
        "file.",
        path, chosen.name);
  }
  CellCentres centres = chosen.read_cells(file, warn);
  if (centres.positions.empty()) fail("{}: it has no cells.", path);
  for (size_t i = 0; i < centres.positions.size(); ++i) {
    if (!(glm::length(centres.positions[i]) < 1e15))
      fail("{}: the position of cell {}, counted from 0, is not a number under 1e15.", path, i);
  }
  for (const auto& [name, values] : centres.columns) check_column(path, name, values);
  std::vector<int64_t> ids = centres.ids;
  std::ranges::sort(ids);
  if (const auto twice = std::ranges::adjacent_find(ids); twice != ids.end()) {
    fail("{}: two cells have the id {}. Give the cells of one frame only.", path, *twice);
  }
  if (!ids.empty() && ids.back() > INT64_MAX / 2)
    fail("{}: the id {} is too large, and leaves no room for the ids of daughter cells.", path,
         ids.back());
  return centres;
}

}  // namespace corpuscle::io
