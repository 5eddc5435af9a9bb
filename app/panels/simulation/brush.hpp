// Touching a simulation with the pointer.
#pragma once

#include "app/panels/controls.hpp"

namespace corpuscle::app {

struct BrushState {
  std::string tool;   ///< empty while the pointer moves the camera
  double radius = 2;  ///< in typical spacings
  int type = 1;
  /// Where it last acted, while the button is down.
  std::optional<dvec3> last;
};

struct Layout;

/// Draws the brush's tools in a row. Gives false if there is no simulation that has tools.
bool draw_brush_tools(PanelContext& context, Layout& layout);
/// Applies the brush. The latest control must be the picture. Gives whether a tool is in hand.
bool use_brush(PanelContext& context, BrushState& brush, const Box& view);

}  // namespace corpuscle::app
