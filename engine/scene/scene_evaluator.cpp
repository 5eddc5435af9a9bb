#include "scene/scene_evaluator.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "molecule/selection.hpp"
#include "pipeline/modifiers/source_keys.hpp"

namespace corpuscle::scene {
namespace {

/// The selected particles of all sources, each with room around it. Throws if there are none.
void for_each_selected(const Scene& scene, const SceneEvaluator& evaluator,
                       const std::string& selection,
                       const std::function<void(dvec3, double)>& visit) {
  constexpr double margin = 1;  // in typical spacings
  std::string cause = text("{} chooses no particle.", excerpt(selection));
  bool is_found = false;
  for (const SourceItem& item : scene.sources()) {
    const SourceStatus* status = evaluator.source_status(item.id);
    if (status == nullptr || status->frame->positions.empty()) continue;
    const Frame& frame = *status->frame;
    try {
      const std::span<const vec3> positions = frame.positions.host();
      const std::span<const float> radii = frame.column("radius")->values.host();
      for (const uint32_t i : molecule::select(selection, frame)) {
        visit(frame.origin + dvec3(positions[i]),
              std::max<double>(radii[i], margin * item.source->units().typical_spacing));
        is_found = true;
      }
    } catch (const molecule::SelectionError& mistake) {
      cause = mistake.what();  // unless another source has that column
    }
  }
  if (!is_found) fail("The camera cannot zoom to its selection: {}", cause);
}

}  // namespace

void SceneEvaluator::update(const Scene& scene, int64_t stride, bool wait, Progress* progress) {
  std::erase_if(cursors_, [&](const auto& entry) {
    return !contains(scene.sources(), entry.first, &SourceItem::id);
  });
  const bool may_move_on = wait || !busy();
  reading_ = is_summing_ = false;
  for (const SourceItem& item : scene.sources()) {
    // Frames that come faster than they are computed are passed over, and cancel no work.
    const size_t index = scene.shows_latest(item) && !may_move_on ? cursors_[item.id].wanted_index()
                                                                  : scene.frame_of(item);
    const uint64_t revision = item.chain->results_revision();
    if (!cursors_[item.id].follow(item.chain, index, stride, wait, progress)) reading_ = true;
    if (item.chain->is_summing() || item.chain->results_revision() != revision) is_summing_ = true;
  }
  std::vector<pipeline::LayerRequest> requests;
  for (const LayerItem& layer : scene.layers()) {
    if (!layer.settings.toggle("visible") && !layer.kind->accumulates) continue;
    const SourceItem& item = scene.sources()[layer.source()];
    const SourceCursor& cursor = cursors_[item.id];
    const SourceStatus& status = cursor.status();
    requests.push_back({layer.id, layer.kind, layer.settings,
                        cursor.is_outdated() ? nullptr : status.frame, status.chain,
                        pipeline::image_shifts(item.settings, *status.frame),
                        layer.settings.toggle("visible")});
  }
  layers_.update(requests, wait, progress);
}

Task* SceneEvaluator::task() {
  for (auto& [id, cursor] : cursors_) {
    if (cursor.task() != nullptr) return cursor.task();
  }
  return layers_.task();
}

const SourceStatus* SceneEvaluator::source_status(uint64_t source_id) const {
  const auto* found = find_in(cursors_, source_id);
  return found == nullptr ? nullptr : &found->status();
}

void SceneEvaluator::expect_success(const Scene& scene) const {
  for (const SourceItem& item : scene.sources()) {
    if (const std::string& error = source_status(item.id)->error; !error.empty()) fail("{}", error);
  }
  for (size_t i = 0; i < scene.layers().size(); ++i) {
    const pipeline::LayerStatus* status = layers_.status(scene.layers()[i].id);
    if (status != nullptr && !status->error.empty())
      fail("Layer {} ({}): {}", i, scene.layers()[i].kind->name, status->error);
  }
}

std::optional<Camera> SceneEvaluator::fitted_camera(const Scene& scene,
                                                    double width_over_height) const {
  const auto is_awaited = [&](const LayerItem& layer) {
    return layer.settings.toggle("visible") && layers_.status(layer.id) == nullptr;
  };
  if (std::ranges::any_of(scene.layers(), is_awaited)) return std::nullopt;
  Camera camera = camera_of(scene.camera());
  const std::string selection(trim(scene.camera().word("zoom_to")));
  const bool fitted = camera.fit(
      [&](const auto& visit) {
        selection.empty() ? layers_.for_each_sphere(visit)
                          : for_each_selected(scene, *this, selection, visit);
      },
      width_over_height);
  return fitted ? std::optional(camera) : std::nullopt;
}

}  // namespace corpuscle::scene
