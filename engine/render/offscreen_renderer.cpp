#include "render/offscreen_renderer.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "pipeline/layers/kinds.hpp"
#include "pipeline/simulation/simulation_source.hpp"
#include "pipeline/sources/frame_range.hpp"
#include "render/projection/projection_array.hpp"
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
    return layer.kind == &pipeline::trails_layer_kind() ||
           (layer.kind->accumulates && layer.settings.word("average") != "frame");
  });
}

/// Whether the particles set the ends of a colour scale, which is then held from frame to frame.
bool holds_a_scale(const scene::Scene& scene, const scene::SceneEvaluator& evaluator) {
  return std::ranges::any_of(scene.layers(), [&](const scene::LayerItem& layer) {
    const pipeline::LayerStatus* status = evaluator.layers().status(layer.id);
    const Settings& settings = layer.settings;
    return status != nullptr && status->key.ends && settings.has("colour_low") &&
           (settings.toggle("colour_by_result") ||
            settings["colour_low"] == settings["colour_high"]);
  });
}

/// How many frames before the first picture a run must show, for its trails.
size_t lead_in(const scene::Scene& scene) {
  size_t longest = 0;
  for (const scene::LayerItem& layer : scene.layers()) {
    if (layer.kind == &pipeline::trails_layer_kind() && scene.sources()[layer.source()].run)
      longest = std::max<size_t>(longest, layer.settings.integer("length"));
  }
  return longest;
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
  Progress within(&progress);
  for (size_t before = place == 0 ? std::min(lead_in(scene_), frames_[0]) : 0; before > 0;
       --before) {
    scene_.apply(Edit::set("timeline.frame", static_cast<int64_t>(frames_[0] - before)));
    evaluator_.update(scene_, 1, true, &within);
    progress.check();
  }
  scene_.apply(Edit::set("timeline.frame", static_cast<int64_t>(frames_[place])));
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
    if (passed_ == 0 || passed_ == place || needs_all_ || holds_a_scale(scene_, evaluator_))
      show(passed_, progress);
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
  annotator_.annotate(image, scene_, evaluator_, view,
                      [&] { return tiles.depths(renderer_, sink_.drawables()); });
  return image;
}

io::NumberImage OffscreenRenderer::project(const scene::Camera& camera) const {
  return projection_array(scene_, evaluator_, scene::output_view(scene_, camera, size_, ""));
}

}  // namespace corpuscle::render
