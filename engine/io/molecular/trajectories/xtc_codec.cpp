// XTC's compression. Atoms come in groups: one with whole coordinates, then a run of up to ten that
// are small offsets from the atom before. Three integers share one field, as digits of mixed radix.
#include "io/molecular/trajectories/xtc_codec.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <utility>
#include <vector>

#include "base/ranges.hpp"

namespace corpuscle::io::xtc {
namespace {

/// How three digits share a field of bits.
struct Digits {
  Digits(int field_bits, const Triple& of)
      : bits(field_bits),
        radices(of),
        over_y(UINT64_MAX / of.y + 1),
        over_z(UINT64_MAX / of.z + 1),
        is_narrow(bits <= 56 && std::min(of.y, of.z) > 1 &&
                  bits + bit_width(std::max(of.y, of.z)) <= 64) {}

  int bits;
  Triple radices;
  /// 2⁶⁴ over the last two radices, rounded up. For a narrow field, a product with one of these
  /// has the exact quotient in its upper half (Granlund and Montgomery 1994).
  uint64_t over_y;
  uint64_t over_z;
  bool is_narrow;
};

/// The Digits of small offsets for each number of bits, from `fewest_small_bits` on.
const std::vector<Digits>& small_digits() {
  static const std::vector<Digits> all =
      mapped(indices_below(std::size(small_radices)), [](uint32_t i) {
        return Digits(fewest_small_bits + static_cast<int>(i), Triple(small_radices[i]));
      });
  return all;
}

/// Reads the highest bit of each byte first. Beyond the end it reads zeros, and remembers that.
class BitReader {
 public:
  explicit BitReader(std::string_view bytes) : bytes_(bytes) {}

  /// From 1 to 56 bits.
  uint64_t get(int count) { return take(count) >> (64 - count); }

  /// A field holds its lowest byte first, and last the bits that fill no byte.
  Triple get(const Digits& digits) {
    if (!digits.is_narrow) return get_wide(digits);
    const int whole = digits.bits & ~7;
    const uint64_t window = take(digits.bits);
    const uint64_t field = (__builtin_bswap64(window) & ((uint64_t{1} << whole) - 1)) |
                           (window << whole >> 1 >> (63 - digits.bits % 8) << whole);
    const auto above_z = static_cast<uint64_t>(static_cast<Wide>(field) * digits.over_z >> 64);
    const auto x = static_cast<uint64_t>(static_cast<Wide>(above_z) * digits.over_y >> 64);
    return {x, above_z - x * digits.radices.y, field - above_z * digits.radices.z};
  }

  bool overran() const { return position_ > 8 * bytes_.size(); }

 private:
  /// The next bits from the highest down, of which it passes over `count`.
  uint64_t take(int count) {
    uint64_t window = 0;
    const size_t first = position_ / 8;
    if (first + sizeof window <= bytes_.size()) {
      std::memcpy(&window, bytes_.data() + first, sizeof window);
    } else {
      window = last_bytes(bytes_.substr(std::min(first, bytes_.size())));
    }
    return __builtin_bswap64(window) << (std::exchange(position_, position_ + count) % 8);
  }
  static uint64_t last_bytes(std::string_view rest) {
    uint64_t window = 0;
    for (size_t i = 0; i < rest.size(); ++i)
      window |= uint64_t{static_cast<uint8_t>(rest[i])} << 8 * i;
    return window;
  }

  Triple get_wide(const Digits& digits) {
    Wide field = 0;
    for (int filled = 0; filled < digits.bits; filled += 8)
      field |= static_cast<Wide>(get(std::min(digits.bits - filled, 8))) << filled;
    const auto y = static_cast<Wide>(digits.radices.y);
    const auto z = static_cast<Wide>(digits.radices.z);
    return {static_cast<uint32_t>(field / z / y), static_cast<uint32_t>(field / z % y),
            static_cast<uint32_t>(field % z)};
  }

  std::string_view bytes_;
  size_t position_ = 0;
};

}  // namespace

bool unpack(std::string_view bits, const Packing& packing, std::span<vec3> positions) {
  const Triple radices = Triple(packing.high) - Triple(packing.low) + int64_t{1};
  if (std::min({radices.x, radices.y, radices.z}) < 1) return false;
  const bool share_a_field = std::max({radices.x, radices.y, radices.z}) <= 0xffffff;
  const Digits whole(bit_width(static_cast<Wide>(radices.x) * radices.y * radices.z), radices);
  const std::vector<Digits>& small = small_digits();

  BitReader reader(bits);
  int small_bits = packing.small_bits;
  size_t run = 0;
  for (size_t done = 0; done < positions.size();) {
    Triple atom(packing.low);
    if (share_a_field) {
      atom += reader.get(whole);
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
      atom += reader.get(small[place]) - small_radices[place] / 2;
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
