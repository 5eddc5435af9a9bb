#include "app/window/work_keeper.hpp"

#include <algorithm>

#include "pipeline/simulation/simulation_source.hpp"

namespace corpuscle::app {

WorkKeeper::WorkKeeper(const scene::Scene& scene, const scene::Plots& plots, Notices& notices,
                       const std::filesystem::path& state_folder)
    : scene_(scene),
      plots_(plots),
      notices_(notices),
      recovery_(state_folder, [&notices](const std::string& warning) {
        notices.post(Notice::Kind::warning, warning);
      }) {
  runs_.watch(scene_);
}

void WorkKeeper::before(const Edit& edit) {
  if (runs_.before(edit, scene_)) after_discard();
}

void WorkKeeper::keep() {
  if (runs_.watch(scene_)) after_discard();
  recovery_.keep(scene_, plots_);
}

void WorkKeeper::act(const UiRequests& requests, bool is_camera_flying, IoQueue& files) {
  if (requests.discard_runs) is_quitting_ = discards_runs_ = *requests.discard_runs;
  if (runs_.watch(scene_)) after_discard();
  const bool is_at_rest = (!requests.is_mid_gesture || requests.travel != 0) && !is_camera_flying &&
                          files.task() == nullptr;
  if (is_at_rest && history_.note(scene_, runs_.take())) recovery_.note_edit();
  if (requests.travel != 0) {
    is_quitting_ = false;
    files.travel(history_, runs_, requests.travel, [this] { recovery_.note_edit(); });
  }
  if (requests.recover) *requests.recover ? recover(files) : recovery_.discard_left_scene();
}

bool WorkKeeper::has_unsaved_run() const {
  return std::ranges::any_of(scene_.sources(), [](const scene::SourceItem& item) {
    return item.run && item.run->status().is_unsaved;
  });
}

void WorkKeeper::after_discard() {
  is_quitting_ = false;  // or the window would now close, with no run left to ask about
  notices_.post(Notice::Kind::done, "The earlier run is kept. Undo (Ctrl+Z) brings it back.");
}

void WorkKeeper::recover(IoQueue& files) {
  notices_.attempt([&] {
    files.recover(recovery_.left_scene(), [this] {
      recovery_.adopt_left_scene();
      for (const scene::SourceItem& item : scene_.sources()) {
        if (item.run && !item.settings.words("resume").empty()) item.run->note_start_unsaved();
      }
    });
  });
}

}  // namespace corpuscle::app
