#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>
#include <set>

#include "app/cli/scene_options.hpp"
#include "app/cli/terminal.hpp"
#include "base/declare.hpp"
#include "base/strings.hpp"
#include "jobs/jobs.hpp"

namespace corpuscle::app {
namespace {

constexpr std::string_view quantities =
    "distance angle dihedral rmsd gyration area volume hydrogen_bonds";

Edit layer_of_flag(const Assignment& flag, const Invocation& invocation) {
  const std::string& name = flag.name;
  if (is_one_of(name, "area volume"))
    return Edit::add("layers", "surface", {{"selection", flag.value}, {"plot", name}});
  if (name == "hydrogen_bonds")
    return Edit::add("layers", name, {{"selection", flag.value}, {"plot", "count"}});
  const std::vector<std::string> selections = split(to_text(flag.value), ';');
  if (selections.size() != pipeline::selections_measured(name)) {
    throw UsageError(text("--{} takes {}, and {} has {}.", name,
                          pipeline::selections_measured(name) == 1
                              ? "one selection"
                              : text("{} selections with semicolons between them",
                                     pipeline::selections_measured(name)),
                          excerpt(to_text(flag.value)), selections.size()));
  }
  Edit edit = Edit::add("layers", "measure", {{"quantity", name}});
  for (size_t i = 0; i < selections.size(); ++i)
    edit.values.push_back({pipeline::measured_selections[i], selections[i]});
  if (const Value* frame = invocation.flag("reference_frame"))
    edit.values.push_back({"reference_frame", *frame});
  return edit;
}

/// The place of the source that a scene's own plots are of, or else of its only one with particles.
std::optional<size_t> plotted_source(const scene::Scene& scene) {
  std::set<size_t> places;
  for (const pipeline::Plotted& each : scene.plotted()) places.insert(each.source);
  if (places.size() > 1)
    fail(
        "The scene's plots are of {} sources, but a table can hold only one. Hide the other "
        "sources' layers, as with --set layers.0.visible=false.",
        places.size());
  const bool has_plots = !places.empty();
  for (size_t place = 0; place < scene.sources().size() && !has_plots; ++place) {
    if (scene.sources()[place].source->first()->count() > 0) places.insert(place);
  }
  return places.size() == 1 ? std::optional(*places.begin()) : std::nullopt;
}

Json summary(const pipeline::TimeSeries& series, const std::string& name, bool with_values) {
  const std::vector<double>& values = series.values;
  const auto [lowest, highest] =
      std::pair(std::ranges::min_element(values), std::ranges::max_element(values));
  Json result{{"name", name},
              {"unit", series.unit},
              {"mean", std::accumulate(values.begin(), values.end(), 0.0) /
                           static_cast<double>(values.size())},
              {"lowest", *lowest},
              {"lowest_frame", static_cast<size_t>(series.frames[lowest - values.begin()])},
              {"highest", *highest},
              {"highest_frame", static_cast<size_t>(series.frames[highest - values.begin()])}};
  if (with_values) result["values"] = values;
  return result;
}

Json run_measure(const Invocation& invocation) {
  const bool saves = !invocation.output.empty();
  if (saves) io::expect_extension(invocation.output, "csv");
  const auto backend = invocation.leading_backend();
  scene::Scene scene(*backend, say);
  open_scene(scene, invocation, Defaults::modifiers);
  const std::optional<size_t> plotted = plotted_source(scene);
  const scene::SourceItem& source = plotted ? source_with_flags(scene, *plotted, invocation)
                                            : source_with_flags(scene, invocation);
  for (const Assignment& flag : invocation.given) {
    if (!is_one_of(flag.name, quantities)) continue;
    Edit edit = layer_of_flag(flag, invocation);
    edit.values.push_back({"source", static_cast<int64_t>(plotted.value_or(0))});
    scene.apply(edit);
  }
  if (scene.plotted().empty())
    throw UsageError(
        "Say what to measure, such as --rmsd 'name CA', or give a scene that has plots.");

  const pipeline::FrameList frames = frame_or_frames(invocation, scene, *source.source);
  std::vector<pipeline::TimeSeries> all_series;
  run_over_frames("Measuring", frames, [&](Progress& progress) {
    io::OutputFile file(invocation.output, saves);
    all_series = jobs::measure_frames({frames, progress}, scene.plotted(), *backend);
    pipeline::write_time_series(file, all_series);
    file.commit();
  });
  Json measures = Json::array();
  for (const std::string& name : pipeline::column_names(all_series))
    measures.push_back(summary(all_series[measures.size()], name, !saves));
  return {{"frames", frames.size()},
          {"measures", measures},
          {"file", saves ? Json(invocation.output) : Json()}};
}

std::string describe_measure(const Json& result) {
  std::string lines;
  for (const Json& each : result["measures"]) {
    const auto number = [&](const char* key) { return each[key].get<double>(); };
    lines += text("{}: {}", each["name"].get<std::string>(),
                  trim(text("{:.6g} {}", number("mean"), each["unit"].get<std::string>())));
    if (result["frames"] != 1)
      lines += text(" on average, from {:.6g} in frame {:.0f} to {:.6g} in frame {:.0f}",
                    number("lowest"), number("lowest_frame"), number("highest"),
                    number("highest_frame"));
    lines += '\n';
  }
  return lines;
}

}  // namespace

Command measure_command() {
  Parameters flags;
  for (const auto& [name, help] :
       {std::pair("distance",
                  "The distance between two selections' centres of mass, as in 'resid 1 and name "
                  "CA; resid 9 and name CA'."),
        {"angle",
         "The angle between the centres of mass of three selections, separated by semicolons."},
        {"dihedral",
         "The dihedral angle of the centres of mass of four selections, separated by semicolons."},
        {"rmsd",
         "The RMSD of a selection. With --align, it is measured after that fit, from that fit's "
         "reference. Otherwise it is measured from the reference frame, after a best fit of the "
         "selection itself."},
        {"gyration", "A selection's radius of gyration."},
        {"area", "The area of a selection's QuickSurf surface."},
        {"volume", "The volume enclosed by a selection's QuickSurf surface."},
        {"hydrogen_bonds", "The number of hydrogen bonds within a selection."}})
    flags.push_back(declare::text(name, "", help));
  flags.insert(flags.end(), {declare::integer("reference_frame", 0, {.low = 0}, {},
                                              "The reference frame for --rmsd, counted from 0."),
                             frame_flag(), frames_flag()});
  return {.name = "measure",
          .help =
              "Measure distances, angles, RMSDs and more in each frame. Each measurement's flag "
              "may be given more than once.",
          .example = "measure system.psf run.dcd --rmsd 'name CA' -o rmsd.csv",
          .arguments = Command::Arguments::inputs,
          .output = "A table (.csv), with a row for each frame.",
          .edits_scene = true,
          .flags = with_source_flags(flags),
          .run = run_measure,
          .describe = describe_measure,
          .needs_output = false,
          .repeated_flags = std::string(quantities)};
}

}  // namespace corpuscle::app
