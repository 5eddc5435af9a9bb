#pragma once

#include "app/serve/messages.hpp"
#include "data/image.hpp"

namespace corpuscle::app::serve {

struct JpegQuality {
  int quality = 90;  ///< From 1 to 100, as libjpeg counts it.
  int shrink = 1;    ///< So many pixels along each side are averaged into one.
};

/// Any thread may call these. They ignore the picture's alpha.
Patch lossless_patch(const Image& picture, const Rectangle& place);
Patch lossy_patch(const Image& picture, const Rectangle& place, JpegQuality quality);

/// Does to a canvas what a page does with an update.
void paint(const Update& update, Image& canvas);

}  // namespace corpuscle::app::serve
