#include "app/window/viewport.hpp"

#include <algorithm>

#include "render/gl/context.hpp"

namespace corpuscle::app {

Viewport::Viewport(Device& device)
    : renderer_(device), is_software_(render::opengl_renderer().starts_with("llvmpipe")) {}

void Viewport::update(const render::GlSink& sink, uint64_t version, const scene::View& view,
                      bool refine) {
  if (view != view_ || version != version_) {
    view_ = view;
    version_ = version;
    samples_ = 0;
    annotated_.reset();
  } else if (!refine || is_smooth()) {
    return;
  }
  // A fast card has time for several samples of every frame, so that motion is smooth too.
  constexpr double budget_ms = 6;
  constexpr double most_at_once = 8;
  const render::Renderer::Times one = renderer_.times();
  const double sample_ms = one.geometry_ms + one.shading_ms;
  samples_at_once_ = is_software_ || sample_ms == 0
                         ? 1
                         : static_cast<int>(std::clamp(budget_ms / sample_ms, 1.0, most_at_once));
  for (int i = 0; i < samples_at_once_ && !is_smooth(); ++i) {
    renderer_.draw(sink.drawables(), view, samples_++);
  }
}

void Viewport::present(const scene::Scene& scene, const scene::SceneEvaluator& evaluator,
                       const scene::Region& region) {
  if (annotated_ != scene.view())
    overlays_ = annotator_.overlays(scene, evaluator, view_.value(),
                                    [this] { return renderer_.read_depths(); });
  annotated_ = scene.view();
  renderer_.present(region.corner);
  overlay_pass_.draw(overlays_, region);
}

Image Viewport::read() const {
  Image image = renderer_.read();
  for (const render::Overlay& each : overlays_) render::paint(image, each.corner, each.image);
  return image;
}

render::Renderer::Times Viewport::times() {
  const render::Renderer::Times one = renderer_.times();
  return {one.geometry_ms * samples_at_once_, one.shading_ms * samples_at_once_};
}

}  // namespace corpuscle::app
