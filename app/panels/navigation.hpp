#pragma once

#include "app/panels/controls.hpp"

namespace corpuscle {

/// Turns the mouse's movements over the picture into edits of the camera.
void navigate(PanelContext& context, const Box& view);

}  // namespace corpuscle
