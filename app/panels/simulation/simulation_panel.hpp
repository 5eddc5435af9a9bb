#pragma once

#include "app/panels/controls.hpp"
#include "app/panels/layout.hpp"

namespace corpuscle::app {

/// Run, step and reset, with the observables as figures and plots. Gives what is left of the view.
Box draw_simulation_panel(PanelContext& context, Layout& layout, size_t source, Box view);

}  // namespace corpuscle::app
