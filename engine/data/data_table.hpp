#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/vector.hpp"
#include "data/columns.hpp"

namespace corpuscle {

/// Results that have rows of their own, such as one for each cluster or bin.
struct DataTable {
  struct Column {
    std::string name;
    Array<double> values;
    Dimension dimension = Dimension::none;
    /// If the column has labels, its values are indices into them.
    std::shared_ptr<const std::vector<std::string>> labels;
    /// The colours of those labels, for a heat map.
    std::span<const Category> categories;
  };
  /// How it is drawn, by the places of its columns. A heat map's colours are of `value`.
  struct Chart {
    enum class Shape { none, line, bars, heat_map } shape = Shape::none;
    size_t x = 0;
    size_t y = 1;
    size_t value = 2;
    glm::bvec2 is_logarithmic{false};  ///< for the axes x and y
  };

  std::vector<Column> columns;
  Chart chart;

  size_t rows() const { return columns.empty() ? 0 : columns[0].values.size(); }
  void add(std::string name, std::vector<double> values, Dimension dimension = Dimension::none) {
    columns.push_back({std::move(name), Array(std::move(values)), dimension});
  }
};

}  // namespace corpuscle
