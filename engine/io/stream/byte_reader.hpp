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

  /// A reader for one frame of many. It reads into memory that this thread keeps, since fresh
  /// memory is slow to touch, and lasts until the thread calls this again.
  static ByteReader of_frame(const InputFile& file, uint64_t offset, uint64_t count,
                             std::endian order) {
    thread_local std::string kept;
    const uint64_t size = file.size();
    count = std::min(count, size - std::min(offset, size));
    // Compressed frames differ a little in size.
    if (count > kept.capacity()) kept.reserve(count + count / 8);
    kept.resize(count);
    kept.resize(file.read(offset, std::span(kept)));
    ByteReader reader("", order);
    reader.borrowed_ = &kept;
    return reader;
  }

  std::string_view take(size_t count) & {
    const std::string_view bytes = borrowed_ != nullptr ? *borrowed_ : bytes_;
    if (count > bytes.size() - at_) throw CutShort();
    at_ += count;
    return bytes.substr(at_ - count, count);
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
  const std::string* borrowed_ = nullptr;
  size_t at_ = 0;
};

}  // namespace corpuscle::io
