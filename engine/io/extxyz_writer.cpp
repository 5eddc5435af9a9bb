// Extended XYZ, with every column that a frame has.
#include <algorithm>

#include "core/strings.hpp"
#include "io/frame_files.hpp"
#include "molecule/attributes.hpp"

namespace corpuscle {
namespace {

/// The format has quotes but no escapes.
std::string as_word(std::string label) {
  std::ranges::replace_if(label, [](uint8_t c) { return c == '"' || c < ' '; }, '\'');
  return label.empty() || label.find(' ') != std::string::npos ? '"' + label + '"' : label;
}

std::string as_key(std::string name) {
  std::ranges::replace_if(name, [](char c) { return !is_letter(c) && !is_digit(c); }, '_');
  return name;
}

std::string keys_of(const Frame& frame) {
  std::string keys = text("Step={}", frame.step);
  if (frame.time) keys += text(" Time={:.10g}", *frame.time);
  if (!frame.cell) return keys;
  const auto three = [](dvec3 values) {
    return text("{:.10g} {:.10g} {:.10g}", values.x, values.y, values.z);
  };
  const Cell& cell = *frame.cell;
  const auto repeats = [&](int axis) { return cell.periodic[axis] ? 'T' : 'F'; };
  return text(R"(Lattice="{} {} {}" Origin="{}" pbc="{} {} {}" {})", three(cell.edges[0]),
              three(cell.edges[1]), three(cell.edges[2]), three(cell.corner), repeats(0),
              repeats(1), repeats(2), keys);
}

}  // namespace

void write_extxyz_frame(OutputFile& file, const Frame& frame, std::span<const uint32_t> atoms) {
  const Topology& topology = *frame.topology;
  const bool has_resids =
      std::ranges::any_of(topology.resid, [](int32_t each) { return each != 0; });
  std::string properties = text("species:S:1:pos:R:3{}{}", frame.ids.empty() ? "" : ":id:I:1",
                                has_resids ? ":resid:I:1" : "");
  std::vector<const TextColumn*> texts;
  for (const std::string& name : text_attributes(frame)) {
    // Those that a reader would fill in are left out.
    const TextColumn& column = topology.labels(name);
    if (name == "element" || column.labels() == std::vector<std::string>{""} ||
        (name == "name" && column == topology.labels("element")) ||
        (name == "type" && column == topology.labels("name")))
      continue;
    texts.push_back(&column);
    properties += text(":{}:S:1", as_key(name));
  }
  NumberColumns numbers = frame.columns;
  numbers.insert(topology.numbers.begin(), topology.numbers.end());
  std::vector<std::pair<std::span<const float>, size_t>> values;
  for (const auto& [name, column] : numbers) {
    values.emplace_back(column.values.host(), column.width);
    properties += text(":{}:R:{}", as_key(name), column.width);
  }

  file.write(text("{}\n{} Properties={}\n", atoms.size(), keys_of(frame), properties));
  const std::span<const vec3> positions = frame.positions.host();
  for (const uint32_t i : atoms) {
    const dvec3 place = frame.origin + dvec3(positions[i]);
    std::string row = topology.labels("element")[i] +
                      (frame.origin == dvec3(0)
                           ? text(" {} {} {}", positions[i].x, positions[i].y, positions[i].z)
                           : text(" {:.13g} {:.13g} {:.13g}", place.x, place.y, place.z));
    if (!frame.ids.empty()) row += text(" {}", frame.ids.host()[i]);
    if (has_resids) row += text(" {}", topology.resid[i]);
    for (const TextColumn* column : texts) row += ' ' + as_word((*column)[i]);
    for (const auto& [all, width] : values) {
      for (const float value : all.subspan(i * width, width)) row += text(" {}", value);
    }
    file.write(row + '\n');
  }
}

}  // namespace corpuscle
