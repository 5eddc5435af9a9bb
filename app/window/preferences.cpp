#include "app/window/preferences.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>

namespace corpuscle::app {

namespace fs = std::filesystem;

// NOLINTNEXTLINE(misc-use-internal-linkage): the library finds these beside the type
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Preferences, sidebar_width, dock_height, text_scale,
                                                shows_times, shows_sequence, recent)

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
  io::keep_state(
      folder / "window.json",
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
