#include "io/stream/output_file.hpp"

#include <fcntl.h>
#include <stdio_ext.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <optional>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace corpuscle::io {

static_assert(std::endian::native == std::endian::little);

namespace {

/// What is at a path already, if anything. Throws unless that may be written.
std::optional<struct stat> writable_file(const std::string& path) {
  struct stat found{};
  if (stat(path.c_str(), &found) != 0) return std::nullopt;
  if (!S_ISREG(found.st_mode)) fail("{}: cannot be written: it exists, and is not a file.", path);
  if ((found.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 || access(path.c_str(), W_OK) != 0)
    fail("{}: cannot be written: it is read-only.", path);
  return found;
}

}  // namespace

OutputFile::OutputFile(std::string path, bool is_kept) : path_(std::move(path)), is_kept_(is_kept) {
  if (!is_kept) {
    file_ = std::fopen("/dev/null", "wbe");
    if (file_ == nullptr) refuse();
    return;
  }
  const std::optional<struct stat> earlier = writable_file(path_);
  std::error_code ignored;
  const std::filesystem::path target =
      std::filesystem::weakly_canonical(path_, ignored);  // through links
  target_ = target.empty() ? path_ : target.string();
  clear_stale_parts(std::filesystem::path(target_).parent_path());
  open_temporary();
  if (!earlier) return;
  // Only root may give a file away, and some file systems have no permissions.
  if (fchown(fileno(file_), earlier->st_uid, earlier->st_gid) != 0)
    std::ignore = fchown(fileno(file_), static_cast<uid_t>(-1), earlier->st_gid);
  fchmod(fileno(file_), earlier->st_mode & ACCESSPERMS);
}

OutputFile::OutputFile(std::string path, Appended /*mode*/) : path_(std::move(path)) {
  file_ = std::fopen(path_.c_str(), writable_file(path_) ? "r+be" : "wbxe");
  if (file_ == nullptr) refuse();
  if (flock(fileno(file_), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    std::fclose(file_);
    fail("{}: another run is writing it.", path_);
  }
  fseeko(file_, 0, SEEK_END);
}

void OutputFile::open_temporary() {
  // Until it is locked, another process may take it for a stale one, and remove it.
  for (struct stat made{}; made.st_nlink == 0;) {
    if (file_ != nullptr) std::fclose(file_);
    temporary_ = std::filesystem::path(target_).replace_filename(new_part_name());
    file_ = std::fopen(temporary_.c_str(), "wbxe");
    if (file_ == nullptr) refuse();
    if (flock(fileno(file_), LOCK_EX) != 0 || fstat(fileno(file_), &made) != 0) return;
  }
}

OutputFile::~OutputFile() {
  std::fclose(file_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (fwrite_unlocked(bytes.data(), 1, bytes.size(), file_) != bytes.size()) refuse();
}

size_t OutputFile::size() const {
  return static_cast<size_t>(ftello(file_));
}

void OutputFile::overwrite(size_t offset, std::string_view bytes) {
  if (fseeko(file_, static_cast<off_t>(offset), SEEK_SET) != 0) refuse();
  write(bytes);
  if (fseeko(file_, 0, SEEK_END) != 0) refuse();
}

const std::string& OutputFile::lend(size_t bytes) {
  constexpr size_t layout_bytes = 1 << 16;
  write(std::string(layout_bytes, '\0'));
  if (std::fflush(file_) != 0 ||
      ftruncate(fileno(file_), static_cast<off_t>(layout_bytes + bytes)) != 0) {
    refuse();
  }
  return temporary_;
}

void OutputFile::publish() {
  if (std::fflush(file_) != 0) refuse();
}

void OutputFile::truncate(size_t bytes) {
  __fpurge(file_);
  std::clearerr(file_);
  if (ftruncate(fileno(file_), static_cast<off_t>(bytes)) != 0 || fseeko(file_, 0, SEEK_END) != 0)
    refuse();
}

void OutputFile::flush() {
  publish();
  if (is_kept_ && fsync(fileno(file_)) != 0) refuse();
}

void OutputFile::commit() {
  if (temporary_.empty()) return;
  flush();
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) refuse();
  temporary_.clear();
  flock(fileno(file_), LOCK_UN);  // HDF5 will not read a file that is locked
}

void OutputFile::refuse() const {
  const int code = errno;
  throw FileError(text("{}: cannot be written: {}.", path_, std::strerror(code)), code);
}

void expect_extension(const std::string& path, std::string_view extensions) {
  const size_t dot = path.rfind('.');
  if (dot != std::string::npos && is_one_of(lower_case(path.substr(dot + 1)), extensions)) return;
  throw UsageError(
      text("{}: the output's name must end in .{}.", path, join(split(extensions, ' '), " or .")));
}

void spare_input(const std::string& input, const std::string& output) {
  if (std::error_code absent; std::filesystem::equivalent(input, output, absent))
    fail("The output would replace the input {}. Give it another name.", input);
}

std::string unused_path(const std::string& stem, const std::string& extension) {
  std::string path = stem + extension;
  for (int number = 2; std::filesystem::exists(path); ++number) {
    path = text("{}-{}{}", stem, number, extension);
  }
  return path;
}

bool is_same_path(const std::string& a, const std::string& b) {
  return !a.empty() && !b.empty() &&
         std::filesystem::weakly_canonical(std::filesystem::absolute(a)) ==
             std::filesystem::weakly_canonical(std::filesystem::absolute(b));
}

}  // namespace corpuscle::io
