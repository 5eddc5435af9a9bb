#include "analysis/analysis.hpp"

#include "analysis/first_shell.hpp"
#include "base/declare.hpp"
#include "molecule/attributes.hpp"
#include "pipeline/chain_cursor.hpp"

namespace corpuscle::analysis {

Chooser::Chooser(const Settings& settings, Backend& backend, std::string_view parameter)
    : settings_(settings), chooser_(backend) {
  settings_.set("selection", settings[parameter]);
}

const Array<uint32_t>& Chooser::choose(const FramePointer& frame) {
  if (!frame->has_positions()) molecule::need_positions(*frame);
  return chooser_.choose(frame, settings_).indices;
}

void Analysis::apply(std::span<const FramePointer> inputs, Frame& frame, Progress& progress) {
  present_ = &inputs[inputs.size() / 2];
  analyse(frame, chooser_.choose(*present_), progress);
}

FramePointer Analysis::input_frame(size_t index, Progress& progress) const {
  return present()->index == index ? present()
                                   : pipeline::ChainCursor().frame(input, index, progress);
}

double Analysis::first_shell(double fewest_neighbours, Progress& progress) {
  if (first_shell_) return *first_shell_;
  const pipeline::Units& units = input.source().units();
  // A run starts from a lattice, which says nothing of the liquid that it will be.
  if (units.matter == pipeline::Matter::fluid)
    return *(first_shell_ = 1.5 * units.typical_spacing / pipeline::spacing_in_sigmas);
  const FramePointer first = input_frame(0, progress);
  // A selection that follows the frame may have few particles in the first, and those far apart.
  Chooser own(settings, workspace.backend());
  Array<uint32_t> chosen = own.choose(first);
  if (chosen.size() < 2 ||
      molecule::Selection(settings.word("selection"), *first).varies_by_frame())
    chosen = Array(indices_below(first->count()));
  first_shell_ = first_minimum_of_rdf(workspace, *first, chosen, fewest_neighbours)
                     .value_or(4.5 * units.typical_spacing);
  return *first_shell_;
}

Parameters analysis_parameters(const Parameters& own, const pipeline::Plottables& plottables) {
  Parameters all{declare::integer("source", 0, {.low = 0}, {},
                                  "The source whose frames this modifier analyses, counted from 0.",
                                  {.keeps_frames = true}),
                 declare::toggle("enabled", true, "Whether this modifier runs."),
                 declare::selection(
                     "selection", "all",
                     "The particles to analyse. All other particles get 0 in the new columns.")};
  all = all + own;
  std::vector<std::string> plots;
  for (const pipeline::ScalarKind& each : plottables.scalars) {
    if (each.is_plotted) plots.push_back(each.choice);
  }
  if (!plots.empty()) {
    plots.emplace_back("none");
    const bool sums = contains(own, "frames", &Parameter::name);
    all.push_back(declare::choice("plot", sums ? "none" : plots[0], plots,
                                  "The result to plot against the frames.",
                                  {.keeps_frames = true}));
  }
  return all + declare::group("More", {pipeline::altlocs_parameter()});
}

Parameter optional_length(std::string name, Range usual, std::string help, Parameter rest) {
  rest.dimension = Dimension::length;
  rest.automatic = 0;
  return declare::number(std::move(name), 0, {0, 1e18}, usual, std::move(help), std::move(rest));
}

Parameter summed_frames_parameter() {
  return declare::text("frames", ":",
                       "The frames of a file to use, as A:B:STEP, where frame B is left out. For a "
                       "simulation, the frames that are shown are used.");
}

Parameters over_frames_parameters(bool initial, std::string help) {
  Parameter frames = summed_frames_parameter();
  frames.only_when = {"over_frames", true};
  return {declare::toggle("over_frames", initial, std::move(help)), frames};
}

}  // namespace corpuscle::analysis
