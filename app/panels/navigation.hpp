#pragma once

#include "app/panels/picks.hpp"
#include "app/panels/simulation/brush.hpp"

namespace corpuscle::app {

/// Turns the mouse's movements over the picture into edits of the camera.
void navigate(PanelContext& context, BrushState& brush, Picks& picks, const Box& view);

}  // namespace corpuscle::app
