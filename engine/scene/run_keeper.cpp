#include <algorithm>
#include <utility>

#include "scene/history.hpp"

namespace corpuscle::scene {

void RunKeeper::keep(uint64_t id, const std::shared_ptr<pipeline::SimulationSource>& source) {
  if (kept_.contains(id)) return;
  const auto kept = std::make_shared<pipeline::KeptRun>(
      folder_() / text("undo-{}.{}", next_number_++, io::checkpoint_extension),
      source->status().wanted, source->accepted_values());
  source->set_aside(kept, plots_.notes_on(*source));
  kept_[id] = kept;
}

bool RunKeeper::before(const Edit& edit, const Scene& scene) {
  for (const SourceItem& item : scene.sources()) {
    if (edit.action == Edit::Action::stroke && item.run &&
        scene.by_id(edit).target == text("sources.#{}", item.id))
      keep(item.id, item.run);
  }
  if (edit.target != "timeline" || !contains(edit.values, "frame", &Assignment::name)) return false;
  const int64_t frame = assigned(scene.timeline(), edit.values).integer("frame");
  return (frame == 0 || std::cmp_less(frame, scene.current_frame())) && keep_all(scene);
}

bool RunKeeper::keep_all(const Scene& scene) {
  bool has_any = false;
  for (const SourceItem& item : scene.sources()) {
    if (!item.run || !item.run->status().has_begun) continue;
    keep(item.id, item.run);
    has_any = true;
  }
  return has_any;
}

bool RunKeeper::watch(const Scene& scene) {
  std::map<uint64_t, std::shared_ptr<pipeline::SimulationSource>> present;
  for (const SourceItem& item : scene.sources()) {
    if (item.run) present[item.id] = item.run;
  }
  bool has_any = false;
  for (const auto& [id, source] : std::exchange(watched_, present)) {
    if (present.contains(id) && present.at(id) == source) continue;
    if (source->status().has_begun) {
      keep(id, source);
      has_any = true;
    }
    if (!source->is_changing()) continue;
    source->renumber(source->status().reached);  // which cuts a long frame short
    leaving_.push_back(source);
  }
  leaving_.remove_if([](const auto& source) { return !source->is_changing(); });
  return has_any;
}

KeptRuns RunKeeper::exchange(Scene& scene, const KeptRuns& runs,
                             const std::function<void()>& restore) {
  watch(scene);
  KeptRuns earlier = take();
  for (const SourceItem& item : scene.sources()) {
    if (runs.contains(item.id)) keep(item.id, item.run);
  }
  try {
    restore();
  } catch (...) {
    kept_ = std::move(earlier);
    throw;
  }
  watch(scene);

  // A run that has left its start must not be at frame 0, or nothing could reset it.
  size_t frame = 0;
  bool has_any = false;
  for (const SourceItem& item : scene.sources()) {
    if (!item.run) continue;
    has_any = has_any || runs.contains(item.id);
    frame =
        std::max(frame, runs.contains(item.id) ? runs.at(item.id)->frame : scene.current_frame());
  }
  if (!has_any) return std::exchange(kept_, std::move(earlier));
  scene.apply(Edit::set("timeline.playing", false));
  scene.renumber(frame);
  for (const SourceItem& item : scene.sources()) {
    if (runs.contains(item.id)) item.run->go_on_from(runs.at(item.id));
  }
  return std::exchange(kept_, std::move(earlier));
}

}  // namespace corpuscle::scene
