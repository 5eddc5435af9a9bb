#pragma once

#include "app/panels/file_dialog.hpp"
#include "app/panels/picks.hpp"
#include "app/panels/simulation/brush.hpp"
#include "app/panels/simulation/pull_tool.hpp"
#include "data/heat_map.hpp"

namespace corpuscle::app {

/// How a modifier's table is shown.
struct TableView {
  bool shows_rows = false;
  std::optional<HeatMap> heat_map;
  Array<double> mapped_values;  ///< which tell whether that map is of the table that is shown
};

/// The state of the panels that is no part of the scene.
struct Layout {
  bool shows_panels = true;
  bool shows_table = false;
  bool shows_help = false;
  bool shows_plots = true;
  /// Whether Escape was pressed in this frame, and closed no menu.
  bool has_escaped = false;
  uint64_t chosen_layer = 0;  ///< its id
  /// Brings the plot of the path to the front.
  bool wants_profile = false;
  std::map<std::string, TableView> tables;  ///< by their controls' names
  BrushState brush;
  PullTool pull;
  uint64_t job_to_end = 0;  ///< The id of the source whose job the user is asked about ending.
  Picks picks;
  FileDialog file_dialog;
};

}  // namespace corpuscle::app
