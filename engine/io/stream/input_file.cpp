#include "io/stream/input_file.hpp"

#include <archive.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>
#include <vector>

#include "base/assets.hpp"
#include "base/error.hpp"

namespace corpuscle::io {
namespace {

std::FILE* open_bytes(const std::string& path) {
  if (!path.starts_with(built_in_prefix)) {
    // Without O_NONBLOCK, a named pipe would hold us here before it could be refused.
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return descriptor < 0 ? nullptr : fdopen(descriptor, "rb");
  }
  const std::string_view bytes = asset("assets/" + path.substr(built_in_prefix.size()));
  std::FILE* file = fdopen(memfd_create("corpuscle", MFD_CLOEXEC), "w+b");
  if (file != nullptr) {
    std::fwrite(bytes.data(), 1, bytes.size(), file);
    std::fseek(file, 0, SEEK_SET);  // which also flushes
  }
  return file;
}

std::FILE* open_temporary() {
  std::string pattern = std::filesystem::temp_directory_path() / "corpuscle-XXXXXX";
  const int descriptor = mkostemp(pattern.data(), O_CLOEXEC);
  if (descriptor < 0) return nullptr;
  unlink(pattern.c_str());
  return fdopen(descriptor, "w+b");
}

using Unpacker = std::unique_ptr<archive, int (*)(archive*)>;

Unpacker make_unpacker() {
  Unpacker reader(archive_read_new(), archive_read_free);
  archive_read_support_filter_gzip(reader.get());
  archive_read_support_filter_bzip2(reader.get());
  archive_read_support_filter_xz(reader.get());
  archive_read_support_filter_zstd(reader.get());
  archive_read_support_format_raw(reader.get());
  archive_read_support_format_empty(reader.get());
  return reader;
}

}  // namespace

std::string start_of_file(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> handle(open_bytes(path), std::fclose);
  const Unpacker reader = make_unpacker();
  std::string bytes(4096, '\0');
  archive_entry* entry = nullptr;
  if (!handle ||
      archive_read_open_fd(reader.get(), fileno(handle.get()), bytes.size()) != ARCHIVE_OK ||
      archive_read_next_header(reader.get(), &entry) != ARCHIVE_OK)
    return {};
  bytes.resize(
      std::max<la_ssize_t>(archive_read_data(reader.get(), bytes.data(), bytes.size()), 0));
  return bytes;
}

InputFile::InputFile(std::string path, const Progress& progress)
    : name_(std::move(path)), handle_(open_bytes(name_), std::fclose) {
  struct stat status{};
  if (!handle_ || fstat(fileno(handle_.get()), &status) != 0) {
    const int code = errno;
    throw FileError(text("{}: cannot be opened: {}.", name_, std::strerror(code)), code);
  }
  if (!S_ISREG(status.st_mode)) {
    fail("{}: this is a {}, not a file.", name_,
         S_ISDIR(status.st_mode) ? "folder" : "pipe or device");
  }
  size_ = status.st_size;
  if (size_ > 0) unpack(progress);
  if (size_ == 0) fail("{}: the file is empty.", name_);
}

void InputFile::unpack(const Progress& progress) {
  constexpr uint64_t free_bytes = 64 << 20;
  constexpr uint64_t most_ratio = 200;
  const Unpacker reader = make_unpacker();
  const auto damaged = [&] {
    const char* cause = archive_error_string(reader.get());
    fail("{}: cannot be unpacked: {}.", name_, cause != nullptr ? cause : "it is cut short");
  };
  std::vector<char> block(1 << 16);
  archive_entry* entry = nullptr;
  if (archive_read_open_fd(reader.get(), fileno(handle_.get()), block.size()) != ARCHIVE_OK) {
    damaged();
  }
  if (archive_filter_code(reader.get(), 0) == ARCHIVE_FILTER_NONE) return;
  size_ = 0;
  const int status = archive_read_next_header(reader.get(), &entry);
  if (status == ARCHIVE_EOF) return;
  if (status != ARCHIVE_OK) damaged();

  Handle unpacked(open_temporary(), std::fclose);
  const auto no_room = [&] {
    fail("{}: cannot be unpacked to a temporary file: {}. Set TMPDIR to a folder with more room.",
         name_, std::strerror(errno));
  };
  if (!unpacked) no_room();
  while (const la_ssize_t count = archive_read_data(reader.get(), block.data(), block.size())) {
    if (count < 0) damaged();
    if (std::fwrite(block.data(), count, 1, unpacked.get()) != 1) no_room();
    size_ += count;
    if (size_ > free_bytes + most_ratio * archive_filter_bytes(reader.get(), -1)) {
      fail(
          "{}: it unpacks to over {} times its size, which is the limit. If it is real data, "
          "unpack it first.",
          name_, most_ratio);
    }
    progress.check();
  }
  if (std::fflush(unpacked.get()) != 0) no_room();
  std::swap(handle_, unpacked);
}

bool InputFile::grow() const {
  struct stat status{};
  if (fstat(fileno(handle_.get()), &status) != 0 || std::cmp_less_equal(status.st_size, size()))
    return false;
  size_ = status.st_size;
  return true;
}

size_t InputFile::read(uint64_t offset, std::span<char> bytes) const {
  size_t filled = 0;
  while (filled < bytes.size()) {
    const ssize_t count =
        pread(fileno(handle_.get()), bytes.data() + filled, bytes.size() - filled, offset + filled);
    if (count < 0 && errno != EINTR) fail("{}: cannot be read: {}.", name_, std::strerror(errno));
    if (count == 0) break;
    filled += std::max<ssize_t>(count, 0);
  }
  return filled;
}

std::string InputFile::read(uint64_t offset, uint64_t count) const {
  const uint64_t whole = size_;
  std::string bytes(std::min(count, whole - std::min(offset, whole)), '\0');
  bytes.resize(read(offset, std::span(bytes)));
  return bytes;
}

}  // namespace corpuscle::io
