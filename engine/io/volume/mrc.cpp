// MRC2014 and CCP4 maps: a header of 256 words, an extension, and values with columns fastest.
#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <cmath>

#include "data/cell.hpp"
#include "io/molecular/structures/crystal.hpp"
#include "io/stream/byte_reader.hpp"
#include "io/volume/map_files.hpp"

namespace corpuscle::io {
namespace {

constexpr size_t header_bytes = 1024;

template <class T>
glm::vec<3, T> three(ByteReader& bytes) {
  return {bytes.get<T>(), bytes.get<T>(), bytes.get<T>()};
}

/// Old files have no stamp, so the order is the one in which the first axis is 1, 2 or 3.
std::endian byte_order(const InputFile& file) {
  const auto axis = ByteReader(file, 64, 4, std::endian::little).get<uint32_t>();
  return axis <= 3 ? std::endian::little : std::endian::big;
}

/// MRC2014's bytes have signs. IMOD's stamp says whether they do, and older files show it by the
/// range that they state.
bool has_unsigned_bytes(const InputFile& file, std::endian order) {
  constexpr uint32_t imod_stamp = 1146047817;
  ByteReader imod(file, 152, 8, order);
  if (imod.get<uint32_t>() == imod_stamp) return (imod.get<uint32_t>() & 1) == 0;
  ByteReader range(file, 76, 8, order);
  return range.get<float>() >= 0 && range.get<float>() > 127;
}

float next_value(ByteReader& bytes, int mode, bool is_unsigned) {
  switch (mode) {
    case 0:
      return is_unsigned ? static_cast<float>(bytes.get<uint8_t>())
                         : static_cast<float>(bytes.get<int8_t>());
    case 1:
      return bytes.get<int16_t>();
    case 6:
      return bytes.get<uint16_t>();
    case 12:
      return glm::unpackHalf1x16(bytes.get<uint16_t>());
    default:
      return bytes.get<float>();
  }
}

}  // namespace

Grid read_mrc(const InputFile& file, const Warn& warn) {
  if (file.size() < header_bytes) fail("{}: it is too short to be an MRC map.", file.name());
  const std::endian order = byte_order(file);
  ByteReader header(file, 0, header_bytes, order);
  const ivec3 stored_counts = three<int32_t>(header);
  const auto mode = header.get<int32_t>();
  const ivec3 stored_starts = three<int32_t>(header);
  dvec3 divisions = three<int32_t>(header);
  dvec3 lengths = three<float>(header);
  const dvec3 degrees = three<float>(header);
  const ivec3 axes = three<uint32_t>(header) - 1U;
  header.take(12);
  const auto space_group = header.get<int32_t>();
  const uint64_t start = header_bytes + uint64_t{header.get<uint32_t>()};
  header.take(100);
  const dvec3 origin = three<float>(header);

  if (!std::ranges::is_permutation(std::array{axes.x, axes.y, axes.z}, std::array{0, 1, 2})) {
    fail("{}: it is no MRC map, since its axes are not 1, 2 and 3.", file.name());
  }
  const size_t width = mode == 0 ? 1 : mode == 2 ? 4 : mode == 1 || mode == 6 || mode == 12 ? 2 : 0;
  if (width == 0)
    fail("{}: its mode is {}, and only the real modes 0, 1, 2, 6 and 12 can be read.", file.name(),
         mode);
  dvec3 counts;
  dvec3 starts;
  for (int i = 0; i < 3; ++i) {
    counts[axes[i]] = stored_counts[i];
    starts[axes[i]] = stored_starts[i];
  }
  if (!(std::abs(lengths.x) + std::abs(lengths.y) > 0))
    warn(text("{}: its header gives no voxel size, so 1 Å is taken.", file.name()));
  for (int axis = 0; axis < 3; ++axis) {
    if (divisions[axis] <= 0) divisions[axis] = counts[axis];
    if (lengths[axis] == 0)
      lengths[axis] = divisions[axis] * (axis > 0 ? lengths.x / divisions.x : 1);
  }
  // Twice the size, since to a Cell the lengths 1 1 1 mean none. Microscopes may give no angles.
  const auto cell = Cell::from_lengths(lengths == dvec3(1) ? dvec3(2) : lengths,
                                       degrees == dvec3(0) ? dvec3(90) : degrees);
  if (!cell) fail("{}: the lengths and angles in its header enclose no cell.", file.name());
  Lattice lattice{checked_counts(file, counts, file.size() - std::min(start, file.size()), width)};
  for (int axis = 0; axis < 3; ++axis) {
    lattice.steps[axis] = glm::normalize(cell->edges[axis]) * lengths[axis] / divisions[axis];
  }
  // As ChimeraX and VMD do, an origin wins over the starts.
  lattice.origin = origin != dvec3(0) ? origin : lattice.steps * starts;

  ByteReader bytes(file, start, lattice.size() * width, order);
  std::vector<float> values(lattice.size());
  const bool is_unsigned = has_unsigned_bytes(file, order);
  for (float& value : values) value = next_value(bytes, mode, is_unsigned);
  Grid map = arranged(file, lattice, axes, values);
  if (origin != dvec3(0) || map.lattice != lattice) return map;
  return filled_by_symmetry(map, space_group, starts, divisions).value_or(map);
}

void write_mrc(OutputFile& file, const Grid& map, std::string_view title) {
  const Lattice& lattice = map.lattice;
  const glm::dmat3& steps = lattice.steps;
  if (steps[0].y != 0 || steps[0].z != 0 || steps[1].z != 0 || steps[0].x < 0 || steps[1].y < 0) {
    fail("{}: an MRC file cannot hold a map whose axes are turned. Save it as .dx or .cube.",
         file.path());
  }
  const std::span<const float> values = map.values.host();
  double sum = 0;
  double squares = 0;
  for (const double value : values) {
    sum += value;
    squares += value * value;
  }
  const double mean = sum / static_cast<double>(values.size());
  const auto [lowest, highest] = std::ranges::minmax(values);
  const auto [a, b, c, alpha, beta, gamma] = Cell{steps}.lengths_and_angles();

  file.write_raw(lattice.counts);
  file.write_raw(glm::ivec4(2, 0, 0, 0));  // floats, and the starts
  file.write_raw(lattice.counts);
  file.write_raw(vec3(dvec3(a, b, c) * dvec3(lattice.counts)));
  file.write_raw(vec3(alpha, beta, gamma));
  file.write_raw(ivec3(1, 2, 3));
  file.write_raw(vec3(lowest, highest, mean));
  file.write_raw(std::array<int32_t, 27>{1, 0, 0, 0, 0, 20140});  // one volume, and the version
  file.write_raw(vec3(lattice.origin));
  file.write(std::string_view("MAP DD\0\0", 8));  // little-endian
  file.write_raw(static_cast<float>(
      std::sqrt(std::max(squares / static_cast<double>(values.size()) - mean * mean, 0.0))));
  file.write_raw(int32_t{1});
  file.write(text("{:80.80}", title) + std::string(720, '\0'));
  file.write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}

}  // namespace corpuscle::io
