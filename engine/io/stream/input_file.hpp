#pragma once

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/progress.hpp"

namespace corpuscle::io {

/// Paths that start like this name a file that is embedded in the program.
constexpr std::string_view built_in_prefix = "builtin:";

/// The file ends before what it has begun. The message holds no file name.
class CutShort : public Error {
 public:
  CutShort() : Error("the file ends too early") {}
};

/// The bytes of a file, for reading at any place from several threads. A file compressed with gzip,
/// bzip2, xz or zstd is first unpacked to a nameless temporary file, so memory stays bounded.
class InputFile {
 public:
  /// Throws if the file is missing, unreadable or empty.
  InputFile(std::string path, const Progress& progress);

  const std::string& name() const { return name_; }
  uint64_t size() const { return size_; }
  /// Takes in what has been written to it since. Gives whether anything has.
  bool grow() const;
  /// Fills `bytes`, or less at the end of the file. Gives the number read.
  size_t read(uint64_t offset, std::span<char> bytes) const;
  std::string read(uint64_t offset, uint64_t count) const;

 private:
  using Handle = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  void unpack(const Progress& progress);

  std::string name_;
  Handle handle_;
  mutable std::atomic<uint64_t> size_ = 0;
};

/// The first few thousand bytes of a file as it unpacks, or none if it cannot be read.
std::string start_of_file(const std::string& path);

using InputPointer = std::shared_ptr<const InputFile>;

}  // namespace corpuscle::io
