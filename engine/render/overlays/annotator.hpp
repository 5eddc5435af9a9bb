#pragma once

#include "render/overlays/overlay.hpp"
#include "render/overlays/text_rasteriser.hpp"
#include "scene/scene_evaluator.hpp"

namespace corpuscle {

/// Sets the legends, scale bar, time stamp and labels of a picture.
class Annotator {
 public:
  std::vector<Overlay> overlays(const Scene& scene, const SceneEvaluator& evaluator,
                                const View& view);
  /// Paints them onto an image of that view.
  void annotate(Image& image, const Scene& scene, const SceneEvaluator& evaluator,
                const View& view);

 private:
  TextRasteriser text_rasteriser_;
};

}  // namespace corpuscle
