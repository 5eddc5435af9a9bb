#include "app/serve/saved_files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <tuple>

#include "base/error.hpp"
#include "base/ranges.hpp"
#include "base/strings.hpp"

namespace corpuscle::app::serve {
namespace {

/// The inode alone is not enough, since a new file may be given that of one that was removed.
auto identity(const struct stat& status) {
  return std::tuple(status.st_dev, status.st_ino, status.st_size, status.st_mtim.tv_sec,
                    status.st_mtim.tv_nsec);
}

}  // namespace

void SavedFiles::add(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return;
  const std::scoped_lock lock(mutex_);
  std::erase_if(files_, [&](const Saved& each) { return each.path == path; });
  files_.insert(files_.begin(),
                {path, status, {++count_, std::filesystem::path(path).filename(), status.st_size}});
}

std::vector<Download> SavedFiles::list() const {
  const std::scoped_lock lock(mutex_);
  return mapped(files_, &Saved::download);
}

std::optional<SavedFiles::Opened> SavedFiles::open(uint64_t number) const {
  const std::scoped_lock lock(mutex_);
  const Saved* saved =
      find_by(files_, [](const Saved& each) { return each.download.number; }, number);
  if (saved == nullptr) return std::nullopt;
  // Without O_NONBLOCK, a pipe that has taken the file's place would hold this thread for ever.
  const int descriptor = ::open(saved->path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (descriptor < 0) return std::nullopt;
  if (struct stat now{}; fstat(descriptor, &now) == 0 && identity(now) == identity(saved->status))
    return Opened{descriptor, saved->download.name};
  close(descriptor);
  return std::nullopt;
}

std::string attachment_header(std::string_view name) {
  std::string value = "attachment; filename*=UTF-8''";
  for (const char each : name) {
    value += is_letter(each) || is_digit(each) || each == '.' || each == '-' || each == '_'
                 ? std::string(1, each)
                 : text("%{:02X}", static_cast<unsigned char>(each));
  }
  return value;
}

}  // namespace corpuscle::app::serve
