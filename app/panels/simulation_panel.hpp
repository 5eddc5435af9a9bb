#pragma once

#include "app/panels/controls.hpp"
#include "app/panels/layout.hpp"

namespace corpuscle {

float simulation_panel_height(const Layout& layout);
/// The buttons, figures and plots of the simulation at a place among the sources.
void draw_simulation_panel(PanelContext& context, Layout& layout, size_t source, const Box& box);

}  // namespace corpuscle
