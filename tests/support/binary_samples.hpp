#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

namespace corpuscle::test {

/// A file's bytes, in either order.
struct Bytes {
  bool is_big = false;
  std::string all;

  template <class... T>
  void put(T... values) {
    const auto one = [&](auto value) {
      std::string own(reinterpret_cast<const char*>(&value), sizeof value);
      if (is_big) std::ranges::reverse(own);
      all += own;
    };
    (one(values), ...);
  }
  /// A Fortran record, between markers of this type.
  template <class Marker = uint32_t, class... T>
  void record(T... values) {
    const Marker length = (0 + ... + sizeof(T));
    put(length, values..., length);
  }
  void zeros(size_t words) { all.append(4 * words, '\0'); }
  void padded(std::string_view word, size_t size) {
    all.append(word).append(size - word.size(), '\0');
  }
};

/// Two waters held by SETTLE, in a cube of 3 nm, with atom i at i + 1 Å along x. Version 110 is of
/// GROMACS 2016, and 129 of 2023.
std::string water_tpr(int version);
/// Two frames of three particles. The second has only its step and its positions.
std::string trimer_gsd();

/// Two gas particles with their own masses, and a star whose mass is in the header. Particle i has
/// the id 7 + i and the position and velocity (i, 1, 2). It is at the scale factor 0.25.
std::string gadget_snapshot(bool has_labels, bool is_big, bool is_double, int files = 1);

}  // namespace corpuscle::test
