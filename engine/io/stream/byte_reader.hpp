#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "io/stream/input_file.hpp"

namespace corpuscle::io {

/// Reads numbers of either byte order from a stretch of a file, and never beyond it.
class ByteReader {
 public:
  ByteReader(std::string bytes, std::endian order) : bytes_(std::move(bytes)), order_(order) {}
  ByteReader(const InputFile& file, uint64_t offset, uint64_t count, std::endian order)
      : ByteReader(file.read(offset, count), order) {}

  std::string_view take(size_t count) & {
    if (count > bytes_.size() - at_) throw CutShort();
    at_ += count;
    return std::string_view(bytes_).substr(at_ - count, count);
  }

  template <class T>
  T get() {
    std::array<char, sizeof(T)> raw{};
    std::memcpy(raw.data(), take(sizeof(T)).data(), sizeof(T));
    if (order_ != std::endian::native) std::ranges::reverse(raw);
    return std::bit_cast<T>(raw);
  }

  size_t position() const { return at_; }

 private:
  std::string bytes_;
  std::endian order_;
  size_t at_ = 0;
};

}  // namespace corpuscle::io
