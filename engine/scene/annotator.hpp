#pragma once

#include "render/overlays/lettering.hpp"
#include "render/overlays/sticker.hpp"
#include "scene/pipeline.hpp"

namespace corpuscle {

/// Sets the legends, scale bar, time stamp and labels of a picture.
class Annotator {
 public:
  std::vector<Sticker> stickers(const Scene& scene, const Pipeline& pipeline, const View& view);
  /// Paints them onto an image of that view.
  void annotate(Image& image, const Scene& scene, const Pipeline& pipeline, const View& view);

 private:
  Lettering lettering_;
};

}  // namespace corpuscle
