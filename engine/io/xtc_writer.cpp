// XTC, with every atom in whole coordinates: neighbours in a fluid's order lie far apart, so the
// format's runs of small offsets would gain little. A unit of length is written as an ångström.
#include <algorithm>
#include <bit>
#include <climits>

#include "io/fluid_files.hpp"

namespace corpuscle {
namespace {

using Wide = __uint128_t;

/// The highest bit of each byte first.
class BitWriter {
 public:
  void put(uint32_t value, int count) {
    held_ = held_ << count | value;
    for (count_ += count; count_ >= 8; count_ -= 8)
      bytes_ += static_cast<char>(held_ >> (count_ - 8));
  }
  /// A field holds its lowest byte first.
  void put_field(Wide value, int count) {
    for (; count > 0; count -= 8, value >>= 8) put(static_cast<uint8_t>(value), std::min(count, 8));
  }
  std::string finish() {
    put(0, (8 - count_) % 8);
    return std::move(bytes_);
  }

 private:
  std::string bytes_;
  uint64_t held_ = 0;
  int count_ = 0;
};

}  // namespace

void write_xtc_frame(OutputFile& file, const Fluid& fluid) {
  constexpr int32_t magic = 1995;
  constexpr double nanometres = 0.1;
  constexpr double steps_a_unit = 1000;
  const auto put = [&]<class T>(T value) {
    file.write_raw(__builtin_bswap32(std::bit_cast<uint32_t>(value)));
  };
  const auto atoms = static_cast<int32_t>(fluid.size());
  for (const int32_t each : {magic, atoms, static_cast<int32_t>(fluid.step % INT32_MAX)}) put(each);
  put(static_cast<float>(fluid.time));
  for (int i = 0; i < 9; ++i)
    put(static_cast<float>(i % 4 == 0 ? nanometres * fluid.box[i / 4] : 0));
  put(atoms);
  if (atoms <= 9) {
    for (int i = 0; i < 3 * atoms; ++i)
      put(static_cast<float>(nanometres * fluid.wrapped(i / 3)[i % 3]));
    return;
  }

  const dvec3 low = glm::floor(fluid.corner * steps_a_unit);
  const dvec3 radices = glm::ceil((fluid.corner + fluid.box) * steps_a_unit) - low + 1.0;
  if (std::max({radices.x, radices.y, radices.z}) > 0xffffff || glm::length(low) > 1e9)
    fail("{}: the box is too large for XTC. Use DCD.", file.path());
  const glm::vec<3, uint64_t> sizes(radices);
  int bits = 0;
  while (Wide{sizes.x} * sizes.y * sizes.z >> bits != 0) ++bits;
  BitWriter writer;
  for (size_t i = 0; i < fluid.size(); ++i) {
    const glm::vec<3, uint64_t> digits(glm::round(fluid.wrapped(i) * steps_a_unit) - low);
    writer.put_field((Wide{digits.x} * sizes.y + digits.y) * sizes.z + digits.z, bits);
    writer.put(0, 1);  // no run follows
  }
  std::string bytes = writer.finish();
  put(static_cast<float>(steps_a_unit / nanometres));
  for (const ivec3 end : {ivec3(low), ivec3(low + radices - 1.0)}) {
    for (int axis = 0; axis < 3; ++axis) put(end[axis]);
  }
  constexpr int32_t fewest_small_bits = 9;
  put(fewest_small_bits);
  put(static_cast<uint32_t>(bytes.size()));
  bytes.resize((bytes.size() + 3) / 4 * 4);
  file.write(bytes);
}

}  // namespace corpuscle
