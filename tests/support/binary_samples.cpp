#include "support/binary_samples.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace corpuscle::test {

std::string water_tpr(int version) {
  const bool is_new = version >= 119;
  Bytes out{.is_big = true};
  const auto string = [&](std::string_view word, bool is_xdr) {
    const auto size = static_cast<int>(word.size());
    out.put(is_xdr ? size + 1 : 0, size);
    out.padded(word, is_xdr ? (word.size() + 3) / 4 * 4 : word.size());
  };
  string("VERSION 2000", true);
  out.put(4, version, is_new ? 28 : 26);
  string("release", true);
  out.put(6, 0, 0, 0.0F, 0, 1, 1, 0, 0, 1);
  if (is_new) out.put(int64_t{1});
  out.put(3.0F, 0, 0, 0, 3.0F, 0, 0, 0, 3.0F);
  out.zeros(18);
  out.put(4);
  for (const char* symbol : {"SOL", "OW", "HW1", "HW2"}) string(symbol, !is_new);
  const int settle = 64;
  out.put(0, 1, 1, settle, 12.0, 0.5F, 0.1F, 0.16F);
  out.put(1, 0, 3, 1);
  for (const int atomic_number : {8, 1, 1}) {
    out.put(atomic_number == 8 ? 16.0F : 1.008F, atomic_number == 8 ? -0.8F : 0.4F);
    out.zeros(is_new ? 5 : 6);
    out.put(atomic_number);
  }
  out.put(1, 2, 3, 1, 2, 3, 1, 2, 3, 0, 1);
  is_new ? out.put(' ') : out.put(int{' '});
  out.zeros(settle);
  out.put(4, 0, 0, 1, 2);
  out.zeros(is_new ? 29 : 26);
  out.put(0, 0, 0, 0, 0);     // charge groups and exclusions
  out.put(1, 0, 2, 3, 0, 0);  // one block of two
  out.put(6);
  is_new ? out.put('\0') : out.put(0, 0);
  out.zeros(2 + 11 + 10 + (is_new ? 2 : 0));
  for (int i = 0; i < 6; ++i) out.put(0.1F * static_cast<float>(i + 1), 0, 0);
  return out.all;
}

std::string gadget_snapshot(bool has_labels, bool is_big, bool is_double, int files) {
  Bytes out{.is_big = is_big};
  const auto label = [&](const char* name) {
    if (has_labels) out.record(name[0], name[1], name[2], name[3], 0);
  };
  const auto reals = [&](const char* name, auto... values) {
    label(name);
    is_double ? out.record(static_cast<double>(values)...)
              : out.record(static_cast<float>(values)...);
  };
  label("HEAD");
  out.put(256, 2, 0, 0, 0, 1, 0, 0.0, 0.0, 0.0, 0.0, 9.0, 0.0, 0.25, 3.0);
  out.zeros(9);
  out.put(files);
  out.zeros(32);
  out.put(256);
  for (const char* name : {"POS ", "VEL "}) reals(name, 0, 1, 2, 1, 1, 2, 2, 1, 2);
  label("ID  ");
  is_double ? out.record(int64_t{7}, int64_t{8}, int64_t{9}) : out.record(7, 8, 9);
  reals("MASS", 0.5, 1.5);
  reals("U   ", 30, 40);
  return out.all;
}

std::string trimer_gsd() {
  constexpr uint64_t header_bytes = 256;
  Bytes data;
  Bytes index;
  const auto chunk = [&](uint64_t frame, uint16_t name, uint8_t type, uint32_t width,
                         auto... values) {
    index.put(frame, uint64_t{sizeof...(values) / width}, header_bytes + data.all.size(), width,
              name, type, '\0');
    data.put(values...);
  };
  chunk(0, 0, 9, 1, 10.0F, 20.0F, 30.0F, 0.5F, 0.0F, 0.0F);
  chunk(0, 1, 3, 1, 3U);
  chunk(0, 2, 5, 2, 'C', '\0', 'B', '\0');
  chunk(0, 3, 3, 1, 0U, 1U, 1U);
  chunk(0, 4, 9, 3, 0.0F, 0.0F, 0.0F, 1.0F, 0.0F, 0.0F, 2.0F, 0.0F, 0.0F);
  chunk(0, 5, 3, 1, 1U);
  chunk(0, 6, 3, 2, 2U, 1U);
  chunk(1, 4, 9, 3, 0.0F, 0.0F, 0.0F, 1.0F, 0.0F, 0.0F, 2.0F, 0.0F, 7.0F);
  chunk(1, 7, 4, 1, uint64_t{5'000'000'000});
  Bytes names;
  for (const char* each :
       {"configuration/box", "particles/N", "particles/types", "particles/typeid",
        "particles/position", "bonds/N", "bonds/group", "configuration/step"})
    names.all.append(each) += '\0';

  Bytes out;
  const uint64_t index_offset = header_bytes + data.all.size();
  out.put(uint64_t{0x65DF65DF65DF65DF}, index_offset, uint64_t{index.all.size() / 32},
          index_offset + index.all.size(), uint64_t{3}, 0x10004U, 0x20000U);
  out.padded("test", 64);
  out.padded("hoomd", 64 + 80);
  out.all += data.all + index.all;
  out.padded(names.all, size_t{3} * 64);
  return out.all;
}

}  // namespace corpuscle::test
