#include "render/offscreen_renderer.hpp"

#include <algorithm>

#include "pipeline/simulation/simulation_source.hpp"
#include "pipeline/sources/frame_range.hpp"
#include "render/tiled_image.hpp"
#include "scene/movie_plan.hpp"

namespace corpuscle::render {
namespace {

void pass_on_remarks(const scene::Scene& scene, const scene::SceneEvaluator& evaluator,
                     const Warn& say) {
  for (size_t i = 0; i < scene.layers().size(); ++i) {
    const pipeline::LayerStatus* status = evaluator.layers().status(scene.layers()[i].id);
    if (status != nullptr && status->report) {
      const pipeline::LayerReport& report = *status->report;
      std::ranges::for_each(report.notes, say);
      std::ranges::for_each(report.warnings, say);
    } else if (status != nullptr && status->geometry.points == 0) {
      say(text("Layer {} ({}) has nothing to draw.", i, scene.layers()[i].kind->name));
    }
  }
}

/// Whether what is drawn of a frame depends on which were shown before it.
bool has_memory(const scene::Scene& scene) {
  return std::ranges::any_of(scene.layers(), [](const scene::LayerItem& layer) {
    return layer.kind->accumulates && layer.settings.word("average") != "frame";
  });
}

}  // namespace

OffscreenRenderer::OffscreenRenderer(scene::Scene& scene, std::vector<size_t> frames,
                                     glm::ivec2 size, int ranks, Warn warn)
    : scene_(scene),
      frames_(std::move(frames)),
      size_(size),
      needs_all_(has_memory(scene)),
      stride_(pipeline::stride_of(frames_) * (needs_all_ ? 1 : ranks)),
      warn_(std::move(warn)),
      renderer_(scene.backend().device()) {}

void OffscreenRenderer::show(size_t place, Progress& progress) {
  scene_.apply(Edit::set("timeline.frame", static_cast<int64_t>(frames_[place])));
  Progress within(&progress);
  evaluator_.update(scene_, stride_, true, frames_.size() == 1 ? &progress : &within);
  progress.check();
  evaluator_.expect_success(scene_);
  if (place == 0) pass_on_remarks(scene_, evaluator_, warn_);
  if (scene_.camera().number("distance") > 0) return;
  const auto fitted = evaluator_.fitted_camera(scene_, static_cast<double>(size_.x) / size_.y);
  if (!fitted) fail("There is nothing to draw.");
  scene_.apply(scene::move_camera(*fitted));
}

void OffscreenRenderer::go_to(size_t place, Progress& progress) {
  for (; passed_ <= place; ++passed_) {
    if (passed_ == 0 || passed_ == place || needs_all_) show(passed_, progress);
  }
}

Image OffscreenRenderer::draw(const scene::Camera& camera, const std::string& path,
                              Progress& progress) {
  // Simulations go on to the next frame while this one is drawn.
  for (const scene::SourceItem& item : scene_.sources()) {
    if (item.run && passed_ < frames_.size()) item.run->seek(frames_[passed_]);
  }
  const scene::View view = scene::output_view(scene_, camera, size_, path);
  TiledImage tiles(view);
  while (!tiles.is_done()) {
    progress.report(frames_.size() == 1 ? tiles.fraction() : progress.fraction());
    tiles.advance(renderer_, sink_.drawables());
  }
  Image image = tiles.take();
  annotator_.annotate(image, scene_, evaluator_, view);
  return image;
}

}  // namespace corpuscle::render
