// XTC, to a thousandth of a nanometre. xtc_codec.cpp says how atoms are packed.
#include <algorithm>
#include <climits>
#include <ranges>
#include <utility>

#include "io/export/frame_files.hpp"
#include "io/molecular/trajectories/xtc_codec.hpp"
#include "io/units.hpp"

namespace corpuscle::io {
namespace {

using namespace xtc;

/// Writes the highest bit of each byte first.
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

/// How many atoms after the first can follow it as small offsets. The first two are exchanged.
size_t run_from(std::span<const Triple> atoms, int small_bits) {
  constexpr size_t longest_run = 8;
  const int64_t half = small_radices[small_bits - fewest_small_bits] / 2;
  size_t run = 0;
  for (; run < longest_run && run + 1 < atoms.size(); ++run) {
    const Triple gap = glm::abs(atoms[run + 1] - atoms[run == 1 ? 0 : run]);
    if (std::max({gap.x, gap.y, gap.z}) >= half) break;
  }
  return run;
}

/// One width of offsets serves a whole frame: that which packs a sample of it best.
int best_small_bits(std::span<const Triple> atoms, int whole_bits) {
  const auto cost = [&](int small_bits) {
    size_t bits = 0;
    const size_t skipped = atoms.size() / 64;
    for (size_t i = 0, groups = 0, taken = 0; i < atoms.size(); ++groups) {
      const size_t run = run_from(atoms.subspan(i), small_bits);
      bits += whole_bits + 3 + run * small_bits;
      taken += run + 1;
      i += run + 1 + (groups % 16 == 15 ? skipped : 0);
      if (i >= atoms.size()) return static_cast<double>(bits) / static_cast<double>(taken);
    }
    return 0.0;
  };
  return std::ranges::min(std::views::iota(fewest_small_bits, 40), {}, cost);
}

std::string pack(std::span<const Triple> atoms, Triple low, Triple radices, int whole_bits,
                 int small_bits) {
  BitWriter writer;
  const auto put = [&](Triple digits, Triple of, int bits) {
    writer.put_field((static_cast<Wide>(digits.x) * of.y + digits.y) * of.z + digits.z, bits);
  };
  const int64_t radix = small_radices[small_bits - fewest_small_bits];
  for (size_t last_run = SIZE_MAX; !atoms.empty(); atoms = atoms.subspan(last_run + 1)) {
    const size_t run = run_from(atoms, small_bits);
    const auto stored = [&](size_t k) { return atoms[run > 0 && k < 2 ? 1 - k : k]; };
    put(stored(0) - low, radices, whole_bits);
    writer.put(run != last_run ? 1 : 0, 1);
    if (run != std::exchange(last_run, run)) writer.put(3 * run + 1, 5);  // 1 keeps the width
    for (size_t k = 1; k <= run; ++k)
      put(stored(k) - stored(k - 1) + radix / 2, Triple(radix), small_bits);
  }
  return writer.finish();
}

}  // namespace

void write_xtc_frame(OutputFile& file, const Coordinates& frame) {
  constexpr int32_t magic = 1995;
  constexpr double nanometres = 1 / angstroms_per_nanometre;
  const auto put = [&]<class T>(T value) {
    file.write_raw(__builtin_bswap32(std::bit_cast<uint32_t>(value)));
  };
  const auto count = static_cast<int32_t>(frame.positions.size());
  for (const int32_t each : {magic, count, static_cast<int32_t>(frame.step % INT32_MAX)}) put(each);
  put(static_cast<float>(frame.time.value_or(0)));
  for (int i = 0; i < 9; ++i)
    put(static_cast<float>(frame.cell && frame.cell->periodic[i / 3]
                               ? nanometres * frame.cell->edges[i / 3][i % 3]
                               : 0));
  put(count);
  if (count <= 9) {
    for (int i = 0; i < 3 * count; ++i)
      put(static_cast<float>(nanometres * frame.positions[i / 3][i % 3]));
    return;
  }

  std::vector<Triple> atoms;
  Triple low(INT64_MAX);
  Triple high(INT64_MIN);
  for (const dvec3 position : frame.positions) {
    atoms.emplace_back(glm::clamp(glm::round(position * frame.steps_a_unit), -4e9, 4e9));
    low = glm::min(low, atoms.back());
    high = glm::max(high, atoms.back());
  }
  const Triple radices = high - low + int64_t{1};
  if (std::max({radices.x, radices.y, radices.z}) > 0xffffff || glm::length(dvec3(low)) > 1e9)
    fail("{}: the atoms lie too far apart, or from the origin, for XTC. Use DCD.", file.path());
  const int whole_bits = bit_width(static_cast<Wide>(radices.x) * radices.y * radices.z);
  const int small_bits = best_small_bits(atoms, whole_bits);
  std::string bytes = pack(atoms, low, radices, whole_bits, small_bits);
  if (bytes.size() > INT32_MAX) fail("{}: the frame is too large for XTC. Use DCD.", file.path());

  put(static_cast<float>(frame.steps_a_unit / nanometres));
  for (const ivec3 end : {ivec3(low), ivec3(high)}) {
    for (int axis = 0; axis < 3; ++axis) put(end[axis]);
  }
  put(small_bits);
  put(static_cast<uint32_t>(bytes.size()));
  bytes.resize((bytes.size() + 3) / 4 * 4);
  file.write(bytes);
}

}  // namespace corpuscle::io
