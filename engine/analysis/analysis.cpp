#include "analysis/analysis.hpp"

#include "base/declare.hpp"
#include "molecule/attributes.hpp"

namespace corpuscle::analysis {

void Analysis::apply(std::span<const FramePointer> inputs, Frame& frame, Progress& progress) {
  if (!frame.has_positions()) molecule::need_positions(frame);
  analyse(frame, chooser_.choose(inputs[inputs.size() / 2], settings_).indices, progress);
}

Parameters analysis_parameters(const Parameters& own, const pipeline::Plottables& plottables) {
  std::vector<std::string> plots = mapped(plottables.scalars, &pipeline::ScalarKind::choice);
  plots.emplace_back("none");
  const Parameters first{
      declare::integer("source", 0, {.low = 0}, {},
                       "The source whose frames it takes, counted from 0.", {.keeps_frames = true}),
      declare::toggle("enabled", true, "Whether this modifier runs."),
      declare::selection("selection", "all", "The particles that take part. The others get 0.")};
  const Parameter plot = declare::choice("plot", plots[0], plots, "What to plot over the frames.",
                                         {.keeps_frames = true});
  return first + own + Parameters{plot} + declare::group("More", {pipeline::altlocs_parameter()});
}

}  // namespace corpuscle::analysis
