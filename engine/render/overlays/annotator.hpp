#pragma once

#include "render/overlays/overlay.hpp"
#include "render/overlays/text_rasteriser.hpp"
#include "scene/scene_evaluator.hpp"

namespace corpuscle::render {

/// Sets the legends, scale bar, time stamp and labels of a picture.
class Annotator {
 public:
  std::vector<Overlay> overlays(const scene::Scene& scene, const scene::SceneEvaluator& evaluator,
                                const scene::View& view);
  /// Paints them onto an image of that view.
  void annotate(Image& image, const scene::Scene& scene, const scene::SceneEvaluator& evaluator,
                const scene::View& view);

 private:
  TextRasteriser text_rasteriser_;
};

}  // namespace corpuscle::render
