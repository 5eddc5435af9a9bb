// The panels that keep no state, each of which has a file of its own here.
#pragma once

#include "app/panels/controls.hpp"
#include "app/panels/layout.hpp"
#include "app/panels/picks.hpp"
#include "app/panels/simulation/brush.hpp"
#include "pipeline/simulation/simulation_source.hpp"

namespace corpuscle::app {

/// Turns the mouse's movements over the picture into edits of the camera.
void navigate(PanelContext& context, Layout& layout, const Box& view);

/// What floats over the picture: frame time, questions and help.
void draw_overlays(PanelContext& context, Layout& layout, const Box& view);

/// Along the top of the view: the brush, what is picked, and work that takes long. Gives what is
/// left of the view.
Box draw_tool_bar(PanelContext& context, Layout& layout, Box view);
/// Along the bottom of a box. Gives what is left of it.
Box draw_notices(PanelContext& context, Box box);

/// Fills what is left of the window with the scene's plots, which follow and move the timeline.
void draw_time_series_plots(PanelContext& context, Layout& layout);

float timeline_height();
void draw_timeline(PanelContext& context, const Box& box);

void toggle_playing(PanelContext& context);
/// Pauses, and goes to the nearest frame that exists.
void stop_at_frame(PanelContext& context, int64_t frame);

/// Run, step and reset, with the observables as figures and plots. Gives what is left of the view.
Box draw_simulation_panel(PanelContext& context, Layout& layout, size_t source, Box view);

/// The link to a running job, its buttons and its energies. Gives what is left of the view.
Box draw_job_panel(PanelContext& context, Layout& layout, size_t source, Box view);

/// Fills what is left of the window with a row of plots, or a column. They are against the log's
/// second column, which has that label.
void draw_plots(PanelContext& context, const pipeline::SimulationLog& log,
                const std::string& abscissa, bool in_a_column);
std::string time_label(const pipeline::Units& units);

/// The table that a modifier made of the frame that is shown.
struct ShownTable {
  const pipeline::ModifierKind* kind;
  const DataTable* table;
  const scene::SourceItem* source;
  FramePointer frame;
};

std::vector<ShownTable> shown_tables(const PanelContext& context);
/// Asks where to save a chart as an image.
void save_chart(Layout& layout, const std::string& subject, const DataTable& table,
                const std::vector<std::string>& headings);
/// Fills the current window. `name` starts the names of its controls.
void draw_table(PanelContext& context, Layout& layout, const ShownTable& shown,
                const std::string& name);

}  // namespace corpuscle::app
