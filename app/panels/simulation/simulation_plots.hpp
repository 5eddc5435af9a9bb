#pragma once

#include "app/panels/controls.hpp"
#include "pipeline/simulation/simulation_source.hpp"

namespace corpuscle::app {

/// Fills what is left of the window with a row of plots, or a column.
void draw_plots(PanelContext& context, const pipeline::SimulationSource::Log& log,
                bool in_a_column);

}  // namespace corpuscle::app
