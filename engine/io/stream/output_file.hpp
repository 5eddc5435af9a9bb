#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace corpuscle::io {

/// A file that appears whole or not at all. It is written under a temporary name beside its place,
/// and takes that place in commit(). Without a commit, what was there before stays. A file that
/// is replaced passes on its permissions, and a read-only one is refused.
class OutputFile {
 public:
  /// Throws at once if the folder cannot be written, so make it before the work that fills it.
  /// One that is not kept takes bytes and touches nothing, for ranks that only help to write.
  explicit OutputFile(std::string path, bool is_kept = true);
  struct Appended {};
  /// One that grows under its own name, from its present end, and needs no commit. Throws if
  /// another process is appending to it.
  OutputFile(std::string path, Appended /*mode*/);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  const std::string& path() const { return path_; }
  void write(std::string_view bytes);
  /// A value's own bytes, which are little-endian wherever the program runs.
  template <class T>
  void write_raw(const T& value) {
    write({reinterpret_cast<const char*>(&value), sizeof value});
  }
  /// The number of bytes written so far.
  size_t size() const;
  /// Replaces bytes that have been written already.
  void overwrite(size_t offset, std::string_view bytes);
  /// For a library that must open the file itself to lay it out. Gives the name to open, once it is
  /// known that the file may be so long, and that the disk has room for the layout.
  const std::string& lend(size_t bytes);
  /// Hands all that was written to the system, so that others can read it and a crash keeps it.
  void publish();
  /// Drops everything after the first `bytes`, even after a failed write.
  void truncate(size_t bytes);
  /// Puts everything on the disk, so that a commit cannot fail for lack of room. Of files that
  /// belong together, flush all before committing any.
  void flush();
  void commit();

 private:
  void open_temporary();
  [[noreturn]] void refuse() const;

  std::string path_;
  std::string target_;
  std::string temporary_;
  std::FILE* file_ = nullptr;
  bool is_kept_ = true;
};

using FileWriter = std::function<void(OutputFile&)>;

/// Throws UsageError unless the path ends in one of these, which have spaces between them.
void expect_extension(const std::string& path, std::string_view extensions);

/// Throws if the two name one file, by any path or link.
void spare_input(const std::string& input, const std::string& output);

/// `stem` + `extension`, or with the first number from 2 between them that names no file yet.
std::string unused_path(const std::string& stem, const std::string& extension);

/// Whether two names, which may be empty, are of one file. It need not exist.
bool is_same_path(const std::string& a, const std::string& b);

/// A new name for the hidden file in which an output is written until it is whole. A writer locks
/// its own.
std::string new_part_name();
/// Removes the hidden files whose writers have died. It searches each folder once in a process.
void clear_stale_parts(const std::filesystem::path& folder);

}  // namespace corpuscle::io
