#pragma once

#include "app/panels/brush.hpp"

namespace corpuscle {

/// Turns the mouse's movements over the picture into edits of the camera.
void navigate(PanelContext& context, BrushState& brush, const Box& view);

}  // namespace corpuscle
