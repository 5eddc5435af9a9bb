// OpenDX maps, as VMD, APBS and GridDataFormats write them: a header, then values with z fastest.
#include <algorithm>

#include "base/ranges.hpp"
#include "base/strings.hpp"
#include "io/stream/byte_reader.hpp"
#include "io/volume/map_files.hpp"

namespace corpuscle::io {

namespace {

/// APBS writes doubles, and VMD writes floats under the same heading. The width is the one after
/// whose last value the file goes on as text, or ends.
std::vector<float> read_binary_values(const InputFile& file, uint64_t start, size_t count,
                                      std::endian order) {
  const auto ends_after = [&](size_t width) {
    if (start + count * width > file.size()) return false;
    const std::string rest = lower_case(trim(file.read(start + count * width, 16)));
    return rest.empty() || rest.starts_with("attribute") || rest.starts_with("object") ||
           rest.starts_with("end") || rest.starts_with("# ");
  };
  const size_t width = ends_after(sizeof(float)) ? sizeof(float) : sizeof(double);
  if (!ends_after(width))
    fail("{}: its binary values are not {} floats or doubles. It may be truncated.", file.name(),
         count);
  ByteReader bytes(file, start, count * width, order);
  std::vector<float> values(count);
  for (float& value : values)
    value = width == sizeof(float) ? bytes.get<float>() : static_cast<float>(bytes.get<double>());
  return values;
}

}  // namespace

Grid read_dx(const InputFile& file, const Warn& /*warn*/) {
  LineReader lines(file, LineReader::BeforeBinary());
  std::optional<std::endian> binary_order;
  std::optional<dvec3> counts;
  std::optional<dvec3> origin;
  std::vector<dvec3> steps;
  std::vector<std::string_view> words;
  const auto has = [&](std::string_view word) { return contains(words, word); };
  const auto after = [&](std::string_view keyword, size_t which = 0) {
    const size_t place = std::ranges::find(words, keyword) - words.begin() + 1 + which;
    return place < words.size() ? words[place] : std::string_view();
  };
  const auto three_after = [&](std::string_view keyword) {
    const auto number = [&](size_t which) {
      return lines.number(after(keyword, which), text("number {} of {}", which + 1, keyword));
    };
    if (parse_number(after(keyword, 3))) lines.refuse("a map must have three dimensions.");
    return dvec3{number(0), number(1), number(2)};
  };

  for (std::string line;;) {
    const auto next = lines.next_filled();
    if (!next) fail("{}: no line says 'data follows', so it is not an OpenDX map.", file.name());
    line = lower_case(next->substr(0, next->find('#')));
    split_words(line, words);
    if (has("gridpositions")) counts = three_after("counts");
    if (!words.empty() && words[0] == "origin") origin = three_after("origin");
    if (!words.empty() && words[0] == "delta") steps.push_back(three_after("delta"));
    if (!has("follows")) continue;

    if (!counts || !origin || steps.size() != 3) {
      lines.refuse("the values must follow 'gridpositions counts', an origin and three deltas.");
    }
    if (has("binary") || has("ieee"))
      binary_order = has("msb") ? std::endian::big : std::endian::little;
    if (binary_order && has("type") &&
        !is_one_of(after("type"), R"(float double "float" "double")"))
      lines.refuse("binary values must be of the type float or double.");
    if (has("rank") && after("rank") != "0")
      lines.refuse("a map must have one value per voxel (rank 0).");
    if (has("items") &&
        lines.number(after("items"), "items") != counts->x * counts->y * counts->z) {
      lines.refuse("{} items cannot fill {} x {} x {} voxels.", after("items"), counts->x,
                   counts->y, counts->z);
    }
    break;
  }
  const Lattice lattice{checked_counts(file, *counts, lines.bytes_left() + 1, 2),
                        *origin,
                        {steps[0], steps[1], steps[2]}};
  if (binary_order)
    return arranged(file, lattice, {2, 1, 0},
                    read_binary_values(file, lines.place().offset, lattice.size(), *binary_order));
  const std::vector<float> values = read_values(lines, lattice.size());
  if (const auto rest = lines.next_filled();
      rest && !is_letter(trim(*rest)[0]) && !trim(*rest).starts_with('#')) {
    lines.refuse("there are more values than the map's {} voxels.", lattice.size());
  }
  return arranged(file, lattice, {2, 1, 0}, values);
}

void write_dx(OutputFile& file, const Grid& map, std::string_view title) {
  const auto& [counts, origin, steps] = map.lattice;
  const auto three = [](dvec3 v) { return text("{:.10g} {:.10g} {:.10g}", v.x, v.y, v.z); };
  file.write(text("# {}\nobject 1 class gridpositions counts {}\norigin {}\n", title, three(counts),
                  three(origin)));
  for (int axis = 0; axis < 3; ++axis) file.write(text("delta {}\n", three(steps[axis])));
  file.write(
      text("object 2 class gridconnections counts {}\n"
           "object 3 class array type double rank 0 items {} data follows\n",
           three(counts), map.lattice.size()));
  write_values(file, map, 3, false);
  file.write(
      text("attribute \"dep\" string \"positions\"\nobject \"{}\" class field\n"
           "component \"positions\" value 1\ncomponent \"connections\" value 2\n"
           "component \"data\" value 3\n",
           title));
}

}  // namespace corpuscle::io
