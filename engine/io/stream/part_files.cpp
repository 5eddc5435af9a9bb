#include <fcntl.h>
#include <sys/file.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <mutex>
#include <random>
#include <set>

#include "base/error.hpp"
#include "io/stream/output_file.hpp"

namespace corpuscle::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view prefix = ".corpuscle-";

/// The ending of this machine's hidden files. It names the machine, since on some file systems a
/// lock is seen only there.
std::string own_ending() {
  utsname machine{};
  uname(&machine);
  return text("-{:04x}.part", std::hash<std::string_view>()(machine.nodename) & 0xffff);
}

}  // namespace

std::string new_part_name() {
  return text("{}{:08x}{}", prefix, std::random_device()(), own_ending());
}

void clear_stale_parts(const fs::path& folder) {
  static std::mutex mutex;
  static std::set<fs::path> searched;
  const std::scoped_lock lock(mutex);
  std::error_code ignored;
  const fs::path place = fs::absolute(folder.empty() ? "." : folder, ignored);
  if (!searched.insert(place).second) return;
  const std::string ending = own_ending();
  const auto yesterday = fs::file_time_type::clock::now() - std::chrono::hours(24);
  for (fs::directory_iterator each(place, ignored); each != fs::directory_iterator();
       each.increment(ignored)) {
    const std::string name = each->path().filename();
    if (!name.starts_with(prefix) || !name.ends_with(".part") ||
        (!name.ends_with(ending) && each->last_write_time(ignored) > yesterday))
      continue;
    const int file = open(each->path().c_str(), O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) continue;
    if (flock(file, LOCK_EX | LOCK_NB) == 0) unlink(each->path().c_str());
    close(file);
  }
}

}  // namespace corpuscle::io
