// Extended XYZ, with every column that a frame has.
#include <algorithm>

#include "base/ranges.hpp"
#include "base/strings.hpp"
#include "io/export/frame_files.hpp"

namespace corpuscle::io {
namespace {

/// A label as one word of a row. The format has quotes but no escapes.
std::string as_word(std::string label) {
  std::ranges::replace_if(label, [](uint8_t c) { return c == '"' || c < ' '; }, '\'');
  return label.empty() || label.find(' ') != std::string::npos ? '"' + label + '"' : label;
}

std::string keys_of(const Frame& frame) {
  std::string keys = text("Step={}", frame.step);
  if (frame.time) keys += text(" Time={:.15g}", *frame.time);
  for (const auto& [key, value] : frame.topology->metadata)
    keys += text(" {}={}", key, as_word(value));
  if (!frame.cell) return keys;
  const auto three = [](dvec3 values) {
    return text("{:.15g} {:.15g} {:.15g}", values.x, values.y, values.z);
  };
  const Cell& cell = *frame.cell;
  const auto repeats = [&](int axis) { return cell.periodic[axis] ? 'T' : 'F'; };
  return text(R"(Lattice="{} {} {}" Origin="{}" pbc="{} {} {}" {})", three(cell.edges[0]),
              three(cell.edges[1]), three(cell.edges[2]), three(cell.corner), repeats(0),
              repeats(1), repeats(2), keys);
}

}  // namespace

void write_extxyz_frame(OutputFile& file, const Frame& frame, std::span<const uint32_t> atoms) {
  const std::vector<WrittenColumn> columns = written_columns(frame);
  const auto properties = mapped(columns, [](const WrittenColumn& column) {
    return text("{}:{}:{}", as_identifier(column.name), column.type, column.width);
  });
  file.write(text("{}\n{} Properties={}\n", atoms.size(), keys_of(frame), join(properties, ":")));
  for (const uint32_t i : atoms) {
    std::string row;
    for (const WrittenColumn& column : columns) {
      for (size_t k = 0; k < column.width; ++k) (row += as_word(column.value(i, k))) += ' ';
    }
    row.back() = '\n';
    file.write(row);
  }
}

}  // namespace corpuscle::io
