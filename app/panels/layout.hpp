#pragma once

#include "app/panels/file_dialog.hpp"
#include "app/panels/picks.hpp"
#include "app/panels/simulation/brush.hpp"

namespace corpuscle::app {

/// The state of the panels that is no part of the scene.
struct Layout {
  bool shows_panels = true;
  bool shows_table = false;
  bool shows_help = false;
  bool shows_plots = true;
  /// Brings the plot of the path to the front.
  bool wants_profile = false;
  BrushState brush;
  Picks picks;
  FileDialog file_dialog;
};

}  // namespace corpuscle::app
