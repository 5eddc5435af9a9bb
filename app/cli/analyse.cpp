#include <nlohmann/json.hpp>

#include <numeric>

#include "app/cli/scene_options.hpp"
#include "app/cli/terminal.hpp"
#include "base/strings.hpp"
#include "io/formats.hpp"
#include "jobs/jobs.hpp"
#include "scene/registry.hpp"

namespace corpuscle::app {
namespace {

bool is_analysis_flag(const Parameter& parameter) {
  return !is_one_of(parameter.name, "source enabled selection plot");
}

/// A count is printed as a whole number.
Json number_to_json(double value) {
  return value == std::round(value) && std::abs(value) < 1e15 ? Json(static_cast<int64_t>(value))
                                                              : Json(value);
}

Json run_analyse(const Invocation& invocation) {
  const bool saves = !invocation.output.empty();
  if (saves) invocation.expect_extension("csv extxyz xyz");
  const auto backend = invocation.leading_backend();
  scene::Scene scene(*backend, say);
  open_scene(scene, invocation, Defaults::none);
  if (saves && io::extension_of(invocation.output) != "csv" && scene.sources().size() == 1 &&
      scene.sources()[0].kind->reads_files)
    scene.apply(Edit::set("sources.0.every_digit", true));
  const scene::ModifierItem& modifier = modifier_with_flags(scene, invocation.names[0], invocation);
  const std::vector sources{scene.sources()[modifier.source()].source.get()};
  const std::vector frames = invocation.flag("frames") != nullptr
                                 ? chosen_frames(invocation, sources)
                                 : std::vector{chosen_frame(invocation, scene, sources)};

  std::vector<pipeline::TimeSeries> all_series;
  run_watched("Analysing", [&](Progress& progress) {
    io::OutputFile file(invocation.output, saves);
    all_series = jobs::analyse_frames({frames, progress, say}, scene, modifier, file);
    file.commit();
  });
  Json result;
  Json by_frame = Json::object();
  for (const pipeline::TimeSeries& series : all_series) {
    result[series.name] =
        number_to_json(std::accumulate(series.values.begin(), series.values.end(), 0.0) /
                       static_cast<double>(frames.size()));
    for (const double value : series.values) by_frame[series.name].push_back(number_to_json(value));
  }
  result["frames"] = frames.size();
  result["by_frame"] = by_frame;
  for (const Parameter& each : modifier.kind->parameters) {
    if (is_analysis_flag(each) && each.group.empty() && applies(modifier.settings, each))
      result["settings"][each.name] = value_to_json(modifier.settings[each.name]);
  }
  result["file"] = saves ? Json(invocation.output) : Json();
  result["backend"] = backend->name();
  return result;
}

std::string describe_analyse(const Json& result) {
  std::vector<std::string> settings;
  for (const auto& [name, value] : result["settings"].items())
    settings.push_back(text("{}: {}", name,
                            value.is_string()   ? value.get<std::string>()
                            : value.is_number() ? text("{:g}", value.get<double>())
                                                : value.dump()));
  std::string lines = text("{} {} ({}):\n", result["frames"] == 1 ? "In" : "As means over",
                           counted(result["frames"], "frame"), join(settings, ", "));
  for (const auto& each : result["by_frame"].items())
    lines += text("{} {:.9g}\n", each.key(), result[each.key()].get<double>());
  return lines;
}

Command analysis_command(const pipeline::ModifierKind& kind) {
  Parameters flags{frame_flag(), frames_flag(), select_flag()};
  std::ranges::copy_if(kind.parameters, std::back_inserter(flags), is_analysis_flag);
  return {.name = kind.name,
          .help = kind.help,
          .arguments = Command::Arguments::inputs,
          .output = "Its table (.csv), or every particle with the new columns (.extxyz).",
          .takes_modifiers = true,
          .flags = with_source_flags(flags),
          .run = run_analyse,
          .describe = describe_analyse,
          .needs_output = false};
}

}  // namespace

Command analyse_command() {
  Command command{.name = "analyse",
                  .help = "Run a modifier over frames, and save its table or its columns."};
  for (const pipeline::ModifierKind* kind : scene::modifier_kinds())
    command.kinds.push_back(analysis_command(*kind));
  return command;
}

}  // namespace corpuscle::app
