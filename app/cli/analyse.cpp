#include <nlohmann/json.hpp>

#include <numeric>

#include "app/cli/scene_options.hpp"
#include "app/cli/terminal.hpp"
#include "base/strings.hpp"
#include "io/formats.hpp"
#include "jobs/jobs.hpp"
#include "molecule/attributes.hpp"
#include "scene/registry.hpp"

namespace corpuscle::app {
namespace {

bool is_analysis_flag(const Parameter& parameter) {
  return !is_one_of(parameter.name, "source enabled selection plot frames over_frames");
}

/// A count is printed as a whole number.
Json number_to_json(double value) {
  return value == std::round(value) && std::abs(value) < 1e15 ? Json(static_cast<int64_t>(value))
                                                              : Json(value);
}

/// A kind that sums frames takes all of a file's, or those that its scene names.
pipeline::FrameList frames_to_analyse(Invocation invocation, const scene::Scene& scene,
                                      const scene::ModifierItem& modifier) {
  const scene::SourceItem& item = scene.sources()[modifier.source()];
  if (item.imd() == nullptr && !item.source->first()->has_positions())
    molecule::need_positions(*item.source->first());
  if (invocation.flag("frames") == nullptr && invocation.flag("frame") == nullptr &&
      modifier.kind->start_sum != nullptr) {
    if (item.run) throw UsageError("A simulation has no last frame. Give --frames, such as 0:100.");
    const std::string& stated = modifier.settings.word("frames");
    invocation.given.push_back({"frames", trim(stated).empty() ? std::string(":") : stated});
  }
  return invocation.flag("frames") != nullptr ? frame_or_frames(invocation, scene, *item.source)
                                              : pipeline::FrameList(std::vector{chosen_frame(
                                                    invocation, scene, {item.source.get()})});
}

Json run_analyse(const Invocation& invocation) {
  const pipeline::ModifierKind& kind = scene::modifier_kind(invocation.names[0]);
  if (!invocation.output.empty()) io::expect_extension(invocation.output, kind.outputs);
  const auto backend = invocation.agreed_backend();
  scene::Scene scene(*backend, say);
  open_scene(scene, invocation,
             kind.on_macromolecule.is_fitted ? Defaults::modifiers : Defaults::none);
  const bool is_one_file = scene.sources().size() == 1 && scene.sources()[0].kind->reads_files;
  const bool is_one_job = scene.sources().size() == 1 && scene.sources()[0].imd() != nullptr;
  if (is_one_file && is_one_of(io::extension_of(invocation.output), "extxyz xyz"))
    scene.apply(Edit::set("sources.0.every_digit", true));
  if ((is_one_file || is_one_job) && kind.on_macromolecule.is_fitted &&
      invocation.flag("align") == nullptr && !invocation.inputs[0].is_scene() &&
      scene.sources()[0].settings.word("align").empty()) {
    scene.apply(Edit::set("sources.0.align", "auto"));
    if (const std::string& fitted = scene.sources()[0].settings.word("align"); !fitted.empty())
      say(text("The frames are fitted on {}. Give --align '' to take them as they are.", fitted));
  }
  const scene::ModifierItem& modifier = modifier_with_flags(scene, kind.name, invocation);
  const pipeline::FrameList frames = frames_to_analyse(invocation, scene, modifier);

  jobs::AnalysisSummary summary;
  run_over_frames("Analysing", frames, [&](Progress& progress) {
    summary = jobs::analyse_frames({frames, progress, say, *invocation.ranks}, scene, modifier,
                                   invocation.output);
  });
  Json result;
  Json by_frame = Json::object();
  for (const pipeline::TimeSeries& series : summary.by_frame) {
    result[series.name] =
        number_to_json(std::accumulate(series.values.begin(), series.values.end(), 0.0) /
                       static_cast<double>(frames.size()));
    for (const double value : series.values) by_frame[series.name].push_back(number_to_json(value));
  }
  Json settings = Json::object();
  for (const Parameter& each : kind.parameters) {
    if (is_analysis_flag(each) && each.group.empty() && applies(modifier.settings, each))
      settings[each.name] = value_to_json(modifier.settings[each.name]);
  }
  // A setting that was left to the modifier comes back as a scalar of its name.
  for (const auto& [name, value] : summary.overall)
    (settings.contains(name) ? settings : result)[name] = number_to_json(std::get<double>(value));
  result["frames"] = frames.size();
  result["by_frame"] = by_frame;
  result["settings"] = settings;
  result["file"] = invocation.output.empty() ? Json() : Json(invocation.output);
  result["backend"] = backend->name();
  return result;
}

std::string describe_analyse(const Json& result) {
  std::vector<std::string> settings;
  for (const auto& [name, value] : result["settings"].items()) {
    if (value.is_string() && value.get<std::string>().empty()) continue;
    settings.push_back(text("{}: {}", name,
                            value.is_string()   ? value.get<std::string>()
                            : value.is_number() ? text("{:g}", value.get<double>())
                                                : value.dump()));
  }
  std::string lines =
      text("{} {}{}:\n", result["frames"] == 1 ? "In" : "Over", counted(result["frames"], "frame"),
           settings.empty() ? "" : text(" ({})", join(settings, ", ")));
  for (const auto& [name, value] : result.items()) {
    if (name == "frames") break;
    lines += text("{} {:.9g}{}\n", name, value.get<double>(),
                  result["frames"] > 1 && result["by_frame"].contains(name) ? " on average" : "");
  }
  return lines;
}

Command analysis_command(const pipeline::ModifierKind& kind) {
  Parameters flags{frame_flag(), frames_flag(), select_flag()};
  std::ranges::copy_if(kind.parameters, std::back_inserter(flags), is_analysis_flag);
  return {.name = kind.name,
          .help = kind.help,
          .arguments = Command::Arguments::inputs,
          .output = kind.makes_map()        ? "The output file: a map (.dx, .mrc or .cube)."
                    : kind.outputs == "csv" ? "The output file: a table (.csv)."
                                            : "The output file: a table (.csv), or every particle "
                                              "with the new columns (.extxyz).",
          .takes_modifiers = true,
          .flags = with_source_flags(flags),
          .run = run_analyse,
          .describe = describe_analyse,
          .needs_output = false,
          .splits_frames = true};
}

}  // namespace

Command analyse_command() {
  Command command{.name = "analyse",
                  .help =
                      "Run an analysis (a modifier) over frames, and save its table or its "
                      "per-particle columns.",
                  .example = "analyse sasa system.psf run.dcd --select protein -o sasa.csv"};
  for (const pipeline::ModifierKind* kind : scene::modifier_kinds())
    command.kinds.push_back(analysis_command(*kind));
  return command;
}

}  // namespace corpuscle::app
