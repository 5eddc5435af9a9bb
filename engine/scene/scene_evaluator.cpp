#include "scene/scene_evaluator.hpp"

#include <algorithm>

#include "pipeline/simulation/simulation_source.hpp"

namespace corpuscle {

void SceneEvaluator::update(const Scene& scene, int64_t stride, bool wait, Progress* progress) {
  std::erase_if(cursors_, [&](const auto& entry) {
    return std::ranges::count(scene.sources(), entry.first, &Scene::SourceItem::id) == 0;
  });
  reading_ = false;
  for (const Scene::SourceItem& item : scene.sources()) {
    // A source shorter than the timeline stays at its last frame.
    const size_t last = std::max<size_t>(item.source->frame_count(), 1) - 1;
    const size_t index = std::min(scene.current_frame(), last);
    if (SimulationSource* simulation = live(*item.source)) {
      simulation->follow(index);
      if (wait && progress != nullptr) simulation->wait(*progress);
      const bool has_orders = simulation->has_orders();
      reading_ = reading_ || (has_orders && !wait);
      SourceCursor& cursor = cursors_[item.id];
      const uint64_t revision = simulation->revision();
      if (std::exchange(cursor.revision, revision) != revision || (has_orders && wait))
        cursor.index = SIZE_MAX;
    }
    advance(cursors_[item.id], item, index, stride, wait);
  }
  std::vector<LayerEvaluator::Request> requests;
  for (const Scene::LayerItem& layer : scene.layers()) {
    if (!layer.settings.toggle("visible") && !layer.kind->accumulates) continue;
    const SourceStatus& status = cursors_[scene.sources()[layer.source()].id].status;
    requests.push_back({layer.id, layer.kind, layer.settings, status.frame, status.chain,
                        status.chain->images(*status.frame), layer.settings.toggle("visible")});
  }
  layers_.update(requests, wait, progress);
}

void SceneEvaluator::advance(SourceCursor& cursor, const Scene::SourceItem& item, size_t index,
                             int64_t stride, bool wait) {
  if (cursor.source.lock() != item.source) {
    cursor = {{.frame = item.source->first(), .chain = item.chain}, item.source, item.chain};
    try {
      cursor.status.frame = item.frame(0, stride, false);
    } catch (const std::exception&) {
      cursor.index = SIZE_MAX;  // so that it is asked for again below, where a failure is kept
    }
  }
  if (cursor.index == index && cursor.chain.lock() == item.chain) return;
  if (!cursor.waiting) cursor.waiting.emplace();
  try {
    const FramePointer frame = item.frame(index, stride, wait);
    if (!frame) {
      reading_ = true;
      return;
    }
    cursor.status = {frame, "", cursor.waiting->ms(), item.chain};
  } catch (const std::exception& failure) {
    cursor.status.error = failure.what();
  }
  cursor.index = index;
  cursor.chain = item.chain;
  cursor.waiting.reset();
}

const SceneEvaluator::SourceStatus* SceneEvaluator::source_status(uint64_t source_id) const {
  const auto found = cursors_.find(source_id);
  return found == cursors_.end() ? nullptr : &found->second.status;
}

void SceneEvaluator::expect_success(const Scene& scene) const {
  for (const Scene::SourceItem& item : scene.sources()) {
    if (const std::string& error = source_status(item.id)->error; !error.empty()) fail("{}", error);
  }
  for (size_t i = 0; i < scene.layers().size(); ++i) {
    const LayerEvaluator::Status* status = layers_.status(scene.layers()[i].id);
    if (status != nullptr && !status->error.empty())
      fail("Layer {} ({}): {}", i, scene.layers()[i].kind->name, status->error);
  }
}

std::optional<Camera> SceneEvaluator::fitted_camera(const Scene& scene,
                                                    double width_over_height) const {
  const auto is_awaited = [&](const Scene::LayerItem& layer) {
    return layer.settings.toggle("visible") && layers_.status(layer.id) == nullptr;
  };
  if (std::ranges::any_of(scene.layers(), is_awaited)) return std::nullopt;
  Camera camera = camera_of(scene.camera());
  const bool fitted =
      camera.fit([&](const auto& visit) { layers_.for_each_sphere(visit); }, width_over_height);
  return fitted ? std::optional(camera) : std::nullopt;
}

}  // namespace corpuscle
