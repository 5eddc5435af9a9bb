#include "app/window/preferences.hpp"

#include <nlohmann/json.hpp>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace corpuscle::app {

namespace fs = std::filesystem;

// NOLINTNEXTLINE(misc-use-internal-linkage): the library finds these beside the type
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Preferences, sidebar_width, dock_height, text_scale,
                                                shows_times, shows_sequence, recent)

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

Preferences Preferences::load(const fs::path& folder) {
  if (folder.empty()) return {};
  try {
    auto loaded = nlohmann::json::parse(std::ifstream(folder / "window.json")).get<Preferences>();
    loaded.text_scale = std::clamp(loaded.text_scale, 0.5F, 3.0F);
    std::erase(loaded.recent, std::vector<std::string>());
    return loaded;
  } catch (const nlohmann::json::exception&) {
    return {};
  }
}

void Preferences::save(const fs::path& folder) const {
  keep_state(folder / "window.json",
             nlohmann::json(*this).dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
}

void Preferences::note_recent(std::vector<std::string> paths) {
  constexpr size_t most = 6;
  std::error_code missing;
  for (std::string& path : paths) {
    if (!fs::exists(path, missing)) return;
    path = fs::absolute(path).lexically_normal();
  }
  if (paths.empty()) return;
  std::erase(recent, paths);
  recent.insert(recent.begin(), std::move(paths));
  recent.resize(std::min(recent.size(), most));
}

}  // namespace corpuscle::app
