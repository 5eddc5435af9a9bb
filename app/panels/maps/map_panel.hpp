#pragma once

#include "app/panels/controls.hpp"
#include "app/panels/layout.hpp"
#include "pipeline/maps/map_report.hpp"

namespace corpuscle::app {

/// A layer that shows a map, and what it found.
struct ShownMap {
  std::string target;  ///< as edits name the layer
  const Settings* settings = nullptr;
  std::shared_ptr<const pipeline::MapReport> report;
};

/// The preferred layer's map if it shows one, or else the first that is shown.
std::optional<ShownMap> shown_map(const PanelContext& context, uint64_t preferred_layer);

float map_panel_height();
/// The table of sites, the plots, and the buttons that average and save.
void draw_map_panel(PanelContext& context, Layout& layout, const ShownMap& map, const Box& box);
/// The convergence and the path's profile, in what is left of the current window.
void draw_map_plots(PanelContext& context, Layout& layout, const ShownMap& map);

}  // namespace corpuscle::app
