#include "io/stream/user_state.hpp"

#include <unistd.h>

#include <cstdlib>
#include <fstream>

namespace corpuscle::io {

namespace fs = std::filesystem;

fs::path user_state_folder() {
  const char* own = std::getenv("XDG_STATE_HOME");
  if (own != nullptr && own[0] == '/') return fs::path(own) / "corpuscle";
  const char* home = std::getenv("HOME");
  return home != nullptr ? fs::path(home) / ".local/state/corpuscle" : fs::path();
}

void keep_state(const fs::path& path, const std::string& content) {
  if (!path.is_absolute()) return;
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  const std::string part = path.string() + "." + std::to_string(getpid());
  if (std::ofstream(part) << content << std::flush) fs::rename(part, path, ignored);
  fs::remove(part, ignored);
}

}  // namespace corpuscle::io
