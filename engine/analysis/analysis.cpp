#include "analysis/analysis.hpp"

#include "molecule/attributes.hpp"

namespace corpuscle::analysis {

void Analysis::apply(std::span<const FramePointer> inputs, Frame& frame, Progress& progress) {
  if (!frame.has_positions()) molecule::need_positions(frame);
  analyse(frame, chooser_.choose(inputs[inputs.size() / 2], settings_).indices, progress);
}

Parameters analysis_parameters(const Parameters& own, const pipeline::Plottables& plottables) {
  Parameters all{{.name = "source",
                  .control = Control::integer,
                  .initial = int64_t{0},
                  .help = "The source whose frames it takes, counted from 0.",
                  .allowed = {.low = 0},
                  .keeps_frames = true},
                 {.name = "enabled",
                  .control = Control::toggle,
                  .initial = true,
                  .help = "Whether this modifier runs."},
                 {.name = "selection",
                  .control = Control::selection,
                  .initial = "all",
                  .help = "The particles that take part. The others get 0."}};
  all.insert(all.end(), own.begin(), own.end());
  Parameter plot{.name = "plot",
                 .control = Control::choice,
                 .help = "What to plot over the frames.",
                 .keeps_frames = true};
  for (const pipeline::ScalarKind& each : plottables.scalars) plot.choices.push_back(each.choice);
  plot.choices.emplace_back("none");
  plot.initial = plot.choices[0];
  all.push_back(plot);
  all.push_back(pipeline::altlocs_parameter());
  all.back().group = "More";
  return all;
}

}  // namespace corpuscle::analysis
