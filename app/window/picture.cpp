#include "app/window/picture.hpp"

#include <algorithm>

#include "render/gl/context.hpp"

namespace corpuscle {

Picture::Picture(Device& device)
    : renderer_(device), is_software_(opengl_renderer().starts_with("llvmpipe")) {}

void Picture::update(const Stage& stage, const View& view, bool refine) {
  if (view != view_ || stage.version() != version_) {
    view_ = view;
    version_ = stage.version();
    samples_ = 0;
    annotated_.reset();
  } else if (!refine || is_smooth()) {
    return;
  }
  // A fast card has time for several samples of every frame, so that motion is smooth too.
  constexpr double budget_ms = 6;
  constexpr double most_at_once = 8;
  const Renderer::Times one = renderer_.times();
  const double sample_ms = one.geometry_ms + one.shading_ms;
  samples_at_once_ = is_software_ || sample_ms == 0
                         ? 1
                         : static_cast<int>(std::clamp(budget_ms / sample_ms, 1.0, most_at_once));
  for (int i = 0; i < samples_at_once_ && !is_smooth(); ++i) {
    renderer_.draw(stage.drawables(), view, samples_++);
  }
}

void Picture::present(const Scene& scene, const Pipeline& pipeline, const Region& region) {
  if (annotated_ != scene.view()) stickers_ = annotator_.stickers(scene, pipeline, view_.value());
  annotated_ = scene.view();
  renderer_.present(region.corner);
  sticker_pass_.draw(stickers_, region);
}

Image Picture::read() const {
  Image image = renderer_.read();
  for (const Sticker& each : stickers_) paint(image, each.corner, each.image);
  return image;
}

Renderer::Times Picture::times() {
  const Renderer::Times one = renderer_.times();
  return {one.geometry_ms * samples_at_once_, one.shading_ms * samples_at_once_};
}

}  // namespace corpuscle
