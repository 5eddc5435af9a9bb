// Scenes as TOML. docs/reference/scenes.md describes the format.
#pragma once

#include <string>

#include "io/checkpoint.hpp"
#include "scene/scene.hpp"

namespace corpuscle::scene {

constexpr int scene_format = 1;

/// Every parameter is written, so that a later change of defaults cannot change the scene.
/// Files are named relative to the folder of `path`, which the text is meant for.
std::string scene_to_text(const Scene& scene, const std::string& path);

struct SceneSaving {
  /// For each source, the notes that its checkpoint gets. It may be empty.
  std::vector<io::Checkpoint> notes;
  /// A copy that is kept for recovery does not make its runs count as saved.
  bool is_for_recovery = false;
};

/// A simulation that has left its start, or started from a checkpoint, is saved beside it with its
/// plots, as a checkpoint from which the scene goes on. Throws rather than replace a scene of a
/// newer format.
void save_scene(const Scene& scene, const std::string& path, const SceneSaving& saving = {});
/// The edits that turn any scene into the one in a file.
Edits read_scene(const std::string& path, const Progress& progress);

}  // namespace corpuscle::scene
