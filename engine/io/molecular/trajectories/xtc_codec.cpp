// XTC's compression. Atoms come in groups: one with whole coordinates, then a run of up to ten that
// are small offsets from the atom before. Three integers share one field, as digits of mixed radix.
#include "io/molecular/trajectories/xtc_codec.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <iterator>

namespace corpuscle::io::xtc {
namespace {

/// Reads the highest bit of each byte first. Beyond the end it reads zeros, and remembers that.
class BitReader {
 public:
  explicit BitReader(std::string_view bytes) : bytes_(bytes) {}

  /// From 1 to 56 bits.
  uint64_t get(int count) {
    uint64_t window = 0;
    const size_t first = std::min(position_ / 8, bytes_.size());
    if (first + sizeof window <= bytes_.size()) {
      std::memcpy(&window, bytes_.data() + first, sizeof window);
    } else {
      std::memcpy(&window, bytes_.data() + first, bytes_.size() - first);
    }
    const uint64_t value = __builtin_bswap64(window) << (position_ % 8) >> (64 - count);
    position_ += count;
    return value;
  }

  /// A field holds its lowest byte first, and last the bits that fill no byte.
  template <class Integer>
  Triple get_digits(int bits, const Triple& radices) {
    Integer field = 0;
    int filled = 0;
    while (bits - filled >= 8) {
      const int count = std::min((bits - filled) / 8 * 8, 56);
      field |= static_cast<Integer>(__builtin_bswap64(get(count) << (64 - count))) << filled;
      filled += count;
    }
    if (bits > filled) field |= static_cast<Integer>(get(bits - filled)) << filled;
    const auto y = static_cast<Integer>(radices.y);
    const auto z = static_cast<Integer>(radices.z);
    return {static_cast<uint32_t>(field / z / y), static_cast<uint32_t>(field / z % y),
            static_cast<uint32_t>(field % z)};
  }

  Triple get_triple(int bits, const Triple& radices) {
    if (bits <= 32) return get_digits<uint32_t>(bits, radices);
    return bits <= 64 ? get_digits<uint64_t>(bits, radices) : get_digits<Wide>(bits, radices);
  }

  bool overran() const { return position_ > 8 * bytes_.size(); }

 private:
  std::string_view bytes_;
  size_t position_ = 0;
};

}  // namespace

bool unpack(std::string_view bits, const Packing& packing, std::span<vec3> positions) {
  const Triple radices = Triple(packing.high) - Triple(packing.low) + int64_t{1};
  if (std::min({radices.x, radices.y, radices.z}) < 1) return false;
  const bool share_a_field = std::max({radices.x, radices.y, radices.z}) <= 0xffffff;
  const int whole_bits = bit_width(static_cast<Wide>(radices.x) * radices.y * radices.z);

  BitReader reader(bits);
  int small_bits = packing.small_bits;
  size_t run = 0;
  for (size_t done = 0; done < positions.size();) {
    Triple atom(packing.low);
    if (share_a_field) {
      atom += reader.get_triple(whole_bits, radices);
    } else {
      for (int axis = 0; axis < 3; ++axis) atom[axis] += reader.get(bit_width(radices[axis]));
    }
    // Unless a new length follows, a run is as long as the one before.
    int change = 0;
    if (reader.get(1) != 0) {
      const auto code = static_cast<int>(reader.get(5));
      run = code / 3;
      change = code % 3 - 1;
    }
    const size_t place = static_cast<size_t>(small_bits) - fewest_small_bits;
    if (done + run >= positions.size() || (run > 0 && place >= std::size(small_radices))) {
      return false;
    }

    const std::span<vec3> group = positions.subspan(done, run + 1);
    group[0] = vec3(atom) * packing.scale;
    for (vec3& position : group.subspan(1)) {
      atom +=
          reader.get_triple(small_bits, Triple(small_radices[place])) - small_radices[place] / 2;
      position = vec3(atom) * packing.scale;
    }
    // The first two are stored exchanged, which puts a water's oxygen between its hydrogens.
    if (run > 0) std::swap(group[0], group[1]);
    done += group.size();
    small_bits += change;
  }
  return !reader.overran();
}

}  // namespace corpuscle::io::xtc
