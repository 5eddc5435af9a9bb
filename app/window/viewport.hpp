#pragma once

#include <optional>

#include "render/gl_sink.hpp"
#include "render/overlays/annotator.hpp"
#include "render/passes/overlay_pass.hpp"
#include "render/renderer.hpp"

namespace corpuscle::app {

/// The scene as the window shows it. It is drawn again only when it has changed, and while it
/// stands still it gains samples until it is smooth.
class Viewport {
 public:
  explicit Viewport(Device& device);

  /// `refine` lets a picture that has not changed gain samples.
  void update(const render::GlSink& sink, uint64_t version, const scene::View& view, bool refine);
  /// Shows it in the window, with its legends and labels.
  void present(const scene::Scene& scene, const scene::SceneEvaluator& evaluator,
               const scene::Region& region);
  /// What was last presented.
  Image read() const;
  const std::vector<render::Overlay>& overlays() const { return overlays_; }
  bool is_smooth() const { return samples_ >= render::Renderer::full_samples; }
  bool is_software() const { return is_software_; }
  render::Renderer& renderer() { return renderer_; }
  /// The time that all samples of the latest drawing took.
  render::Renderer::Times times();

 private:
  render::Renderer renderer_;
  render::Annotator annotator_;
  render::OverlayPass overlay_pass_;
  std::vector<render::Overlay> overlays_;
  std::optional<Settings> annotated_;  ///< the view's settings, unless the overlays are stale
  bool is_software_;
  std::optional<scene::View> view_;
  uint64_t version_ = 0;
  int samples_ = 0;
  int samples_at_once_ = 1;
};

}  // namespace corpuscle::app
