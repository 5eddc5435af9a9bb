#pragma once

#include "app/panels/controls.hpp"
#include "app/panels/layout.hpp"

namespace corpuscle::app {

/// What floats over the picture: frame time, progress, notices and help.
void draw_overlays(PanelContext& context, Layout& layout, const Box& view);

}  // namespace corpuscle::app
