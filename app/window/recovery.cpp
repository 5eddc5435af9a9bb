#include "app/window/recovery.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <random>

#include "app/window/preferences.hpp"
#include "scene/scene_file.hpp"

namespace corpuscle {

namespace fs = std::filesystem;

constexpr const char* kept_name = "scene.toml";

bool Recovery::Folder::take(const fs::path& wanted) {
  lock = open(wanted.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  path = wanted;
  if (flock(lock, LOCK_EX | LOCK_NB) != 0) release(false);
  return lock >= 0;
}

void Recovery::Folder::release(bool removes) {
  std::error_code ignored;
  if (removes && lock >= 0) fs::remove_all(path, ignored);
  if (lock >= 0) close(lock);
  *this = {};
}

Recovery::Recovery() {
  if (state_folder().empty()) return;
  std::error_code ignored;
  for (const fs::directory_entry& each :
       fs::directory_iterator(state_folder() / "unsaved", ignored)) {
    if (fs::exists(each.path() / kept_name, ignored) && left_.take(each.path())) return;
  }
}

Recovery::~Recovery() {
  own_.release(std::uncaught_exceptions() == 0);
  left_.release(false);
}

void Recovery::keep(const Scene& scene) {
  if (own_.lock < 0) {
    const fs::path folder = state_folder() / "unsaved" / text("{:08x}", std::random_device()());
    std::error_code ignored;
    if (!folder.is_absolute() || !fs::create_directories(folder, ignored) || !own_.take(folder))
      return;
  }
  try {
    keep_state(own_.path / kept_name, scene_to_text(scene, own_.path / kept_name));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): saving it says why
  }
}

fs::path Recovery::left_scene() const {
  return left_.lock < 0 ? fs::path() : left_.path / kept_name;
}

void Recovery::discard_left_scene() {
  left_.release(true);
}

}  // namespace corpuscle
