#pragma once

#include "data/columns.hpp"

namespace corpuscle {

/// Numbers that a loop is to write, for a frame's columns.
class ColumnWriter {
 public:
  ColumnWriter(Device& device, size_t count) : device_(device), count_(count) {}

  template <class Row = float>
  Row* add(const char* name) {
    constexpr size_t bytes = sizeof(Row);
    constexpr size_t width = bytes / sizeof(float);
    columns_.push_back({name, Buffer<float>(device_), width});
    return reinterpret_cast<Row*>(columns_.back().values.resize(width * count_));
  }
  /// Hands the columns over, once the loop that writes them has finished.
  void move_to(NumberColumns& columns) {
    for (Column& each : columns_) columns[each.name] = {Array(std::move(each.values)), each.width};
  }

 private:
  struct Column {
    const char* name;
    Buffer<float> values;
    size_t width;
  };

  Device& device_;
  size_t count_;
  std::vector<Column> columns_;
};

}  // namespace corpuscle
