#pragma once

#include "app/panels/brush.hpp"
#include "app/panels/picks.hpp"

namespace corpuscle {

/// Turns the mouse's movements over the picture into edits of the camera.
void navigate(PanelContext& context, BrushState& brush, Picks& picks, const Box& view);

}  // namespace corpuscle
