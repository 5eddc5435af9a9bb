#pragma once

#include "app/panels/layout.hpp"

namespace corpuscle::app {

/// Fills what is left of the window with the plots of the layers' gauges, which follow and move the
/// timeline.
void draw_time_series_plots(PanelContext& context, Layout& layout);

}  // namespace corpuscle::app
