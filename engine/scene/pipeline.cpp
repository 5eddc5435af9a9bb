#include "scene/pipeline.hpp"

#include <algorithm>

#include "pipeline/simulation/live_source.hpp"

namespace corpuscle {

void Pipeline::update(const Scene& scene, int64_t stride, bool wait, Progress* progress) {
  std::erase_if(taps_, [&](const auto& entry) {
    return std::ranges::count(scene.sources(), entry.first, &Scene::SourceItem::id) == 0;
  });
  reading_ = false;
  for (const Scene::SourceItem& item : scene.sources()) {
    // A source shorter than the timeline stays at its last frame.
    const size_t last = std::max<size_t>(item.source->frame_count(), 1) - 1;
    const size_t index = std::min(scene.current_frame(), last);
    if (LiveSource* simulation = live(*item.source)) {
      simulation->follow(index);
      if (wait && progress != nullptr) simulation->wait(*progress);
      const bool has_orders = simulation->has_orders();
      reading_ = reading_ || (has_orders && !wait);
      Tap& tap = taps_[item.id];
      const uint64_t revision = simulation->revision();
      if (std::exchange(tap.revision, revision) != revision || (has_orders && wait))
        tap.index = SIZE_MAX;
    }
    advance(taps_[item.id], item, index, stride, wait);
  }
  std::vector<Stage::Request> requests;
  for (const Scene::LayerItem& layer : scene.layers()) {
    if (!layer.settings.toggle("visible") && !layer.kind->accumulates) continue;
    const Feed& feed = taps_[scene.sources()[layer.source()].id].feed;
    requests.push_back({layer.id, layer.kind, layer.settings, feed.frame, feed.series});
  }
  stage_.update(requests, wait, progress);
}

void Pipeline::advance(Tap& tap, const Scene::SourceItem& item, size_t index, int64_t stride,
                       bool wait) {
  if (tap.source.lock() != item.source) {
    tap = {{.frame = item.source->first(), .series = item.series}, item.source, item.series};
    try {
      tap.feed.frame = item.frame(0, stride, false);
    } catch (const std::exception&) {
      tap.index = SIZE_MAX;  // so that it is asked for again below, where a failure is kept
    }
  }
  if (tap.index == index && tap.series.lock() == item.series) return;
  if (!tap.waiting) tap.waiting.emplace();
  try {
    const FramePointer frame = item.frame(index, stride, wait);
    if (!frame) {
      reading_ = true;
      return;
    }
    tap.feed = {frame, "", tap.waiting->ms(), item.series};
  } catch (const std::exception& failure) {
    tap.feed.error = failure.what();
  }
  tap.index = index;
  tap.series = item.series;
  tap.waiting.reset();
}

const Pipeline::Feed* Pipeline::feed(uint64_t source_id) const {
  const auto found = taps_.find(source_id);
  return found == taps_.end() ? nullptr : &found->second.feed;
}

void Pipeline::expect_success(const Scene& scene) const {
  for (const Scene::SourceItem& item : scene.sources()) {
    if (const std::string& error = feed(item.id)->error; !error.empty()) fail("{}", error);
  }
  for (size_t i = 0; i < scene.layers().size(); ++i) {
    const Stage::Status* status = stage_.status(scene.layers()[i].id);
    if (status != nullptr && !status->error.empty())
      fail("Layer {} ({}): {}", i, scene.layers()[i].kind->name, status->error);
  }
}

std::optional<Camera> Pipeline::fitted_camera(const Scene& scene, double width_over_height) const {
  const auto is_awaited = [&](const Scene::LayerItem& layer) {
    return layer.settings.toggle("visible") && stage_.status(layer.id) == nullptr;
  };
  if (std::ranges::any_of(scene.layers(), is_awaited)) return std::nullopt;
  Camera camera = camera_of(scene.camera());
  const bool fitted =
      camera.fit([&](const auto& visit) { stage_.for_each_sphere(visit); }, width_over_height);
  return fitted ? std::optional(camera) : std::nullopt;
}

}  // namespace corpuscle
