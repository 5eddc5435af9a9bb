#include <nlohmann/json.hpp>

#include <cmath>

#include "app/cli/command.hpp"
#include "base/strings.hpp"
#include "scene/registry.hpp"

namespace corpuscle::app {
namespace {

std::string allowed_values(const Parameter& parameter) {
  const auto [low, high] = parameter.allowed;
  if (parameter.control == Control::attribute) {
    return join(parameter.choices, ", ") + ", or a column";
  }
  if (parameter.control == Control::preset) return join(parameter.choices, ", ") + ", or a file";
  if (std::isinf(low)) return join(parameter.choices, ", ");
  return std::isinf(high) ? text("from {:g}", low) : text("{:g} to {:g}", low, high);
}

Json describe_all(const Parameters& parameters) {
  Json list = Json::array();
  for (const Parameter& each : parameters) {
    list.push_back({{"name", each.name},
                    {"default", value_to_json(each.initial)},
                    {"unit", each.unit("Å")},
                    {"allowed", allowed_values(each)},
                    {"live", each.effect == Effect::live},
                    {"help", each.help}});
  }
  return list;
}

Json run_parameters(const Invocation& /*invocation*/) {
  Json groups;
  for (const pipeline::LayerKind* kind : scene::layer_kinds()) {
    groups["layers." + kind->name] = describe_all(kind->parameters);
  }
  groups["camera"] = describe_all(scene::camera_parameters());
  groups["view"] = describe_all(scene::view_parameters());
  groups["timeline"] = describe_all(scene::timeline_parameters());
  groups["output"] = describe_all(scene::output_parameters());
  for (const pipeline::ModifierKind* kind : scene::modifier_kinds()) {
    groups["modifiers." + kind->name] = describe_all(kind->parameters);
  }
  for (const pipeline::SourceKind* kind : scene::source_kinds()) {
    groups["sources." + kind->name] = describe_all(kind->parameters);
  }
  return groups;
}

std::string describe_parameters(const Json& groups) {
  std::string page =
      "# Parameters\n\nThis page lists every key of a [scene](scenes.md). The same keys are "
      "controls in the window,\npaths for `--set`, such as `layers.0.isovalue=0.8`, and "
      "attributes in Python.\n`corpuscle parameters` prints this page.\n\n";
  std::string family;
  for (const auto& [group, parameters] : groups.items()) {
    const std::vector<std::string> parts = split(group, '.');
    const std::string own = parts.size() > 1 ? parts.front() : "the picture";
    std::string anchor = group;
    std::erase(anchor, '.');
    page += own == family ? ", " : text("{}- Keys of {}: ", family.empty() ? "" : "\n", own);
    page += text("[{}](#{})", parts.back(), anchor);
    family = own;
  }
  page += "\n";
  for (const auto& [group, parameters] : groups.items()) {
    page += text("\n## {}\n\n| Key | Default | Allowed | Meaning |\n|---|---|---|---|\n", group);
    for (const Json& each : parameters) {
      const auto word = [&](const char* key) { return each[key].get<std::string>(); };
      page += text("| `{}` | {} | {} | {}{} |\n", word("name"),
                   trim(text("`{}` {}", each["default"].dump(), word("unit"))), word("allowed"),
                   word("help"), each["live"] ? "" : " A change opens the source again.");
    }
  }
  return page;
}

}  // namespace

Command parameters_command() {
  return {.name = "parameters",
          .help = "List every key of a scene, with its default and meaning.",
          .example = "parameters --json",
          .run = run_parameters,
          .describe = describe_parameters};
}

}  // namespace corpuscle::app
