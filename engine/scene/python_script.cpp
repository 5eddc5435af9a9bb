#include "scene/python_script.hpp"

#include <filesystem>

#include "base/strings.hpp"
#include "io/imd/address.hpp"
#include "io/stream/input_file.hpp"
#include "pipeline/layers/kinds.hpp"
#include "pipeline/sources/supplied_source.hpp"

namespace corpuscle::scene {
namespace {

std::string to_python(const std::string& words) {
  std::string literal = "\"";
  for (const char each : words) {
    if (each == '"' || each == '\\') literal += '\\';
    const auto byte = static_cast<unsigned char>(each);
    literal += byte < ' ' || byte == 0x7f ? text("\\x{:02x}", byte) : std::string(1, each);
  }
  return literal + '"';
}

std::string to_python(bool value) {
  return value ? "True" : "False";
}

std::string to_python(int64_t value) {
  return std::to_string(value);
}

std::string to_python(double value) {
  return text("{}", value);
}

template <class T>
std::string to_python(const std::vector<T>& values) {
  return text("[{}]", join(mapped(values, [](const T& each) { return to_python(each); }), ", "));
}

/// The keyword arguments that turn `start` into `wanted`. Those in `stated` are always among them.
std::vector<std::string> keywords(Settings start, const Settings& wanted,
                                  std::string_view stated = "") {
  std::vector<std::string> arguments;
  // Those that move others come first, as they do when they are applied.
  for (const bool implies : {true, false}) {
    for (const Parameter& each : wanted.parameters()) {
      Value value = wanted[each.name];
      if ((each.implies != nullptr) != implies || each.name == "given" || each.is_transient ||
          (start[each.name] == value && !is_one_of(each.name, stated)))
        continue;
      start.set(each.name, value);
      for (std::string* path : each.paths_in(value)) {
        if (!path->starts_with(io::built_in_prefix)) *path = std::filesystem::absolute(*path);
      }
      arguments.push_back(python_name(each.name) + "=" +
                          std::visit([](const auto& held) { return to_python(held); }, value));
    }
  }
  return arguments;
}

std::string call(std::string_view function, std::vector<std::string> first,
                 const std::vector<std::string>& more) {
  constexpr size_t line_length = 88;
  first.insert(first.end(), more.begin(), more.end());
  if (first.empty()) return "";
  const std::string line = text("view.{}({})\n", function, join(first, ", "));
  return line.size() <= line_length + 1
             ? line
             : text("view.{}(\n    {},\n)\n", function, join(first, ",\n    "));
}

}  // namespace

std::string python_name(const std::string& parameter) {
  constexpr std::string_view reserved =
      "and as assert async await break class continue def del elif else except finally for from "
      "global if import in is lambda nonlocal not or pass raise return try while with yield";
  return is_one_of(parameter, reserved) ? parameter + "_" : parameter;
}

std::string scene_to_python(const Scene& scene) {
  std::string script = "import corpuscle\n\nview = corpuscle.show()\n";
  size_t supplied = 0;
  for (const SourceItem& item : scene.sources()) {
    std::vector<std::string> first{"layers=False"};
    if (item.run) first.insert(first.begin(), to_python(item.kind->name));
    if (item.kind == &pipeline::supplied_source_kind()) {
      first.insert(first.begin(), ++supplied == 1 ? "data" : text("data_{}", supplied));
      script += text("# Set {} to what was shown as {}.\n", first[0],
                     to_python(item.settings.word("given")));
    }
    Settings stated(item.kind->parameters);
    if (item.imd() != nullptr) {
      std::vector<std::string> inputs = item.settings.words("files");
      for (std::string& path : inputs) path = std::filesystem::absolute(path);
      inputs.push_back(io::imd::Address::parse(item.settings.word("address")).name());
      first.insert(first.begin(), to_python(inputs));
      if (!item.settings.toggle("connect")) first.emplace_back("connect=False");
      for (const char* name : {"files", "address"}) stated.set(name, item.settings[name]);
    }
    script += call("add_source", first, keywords(stated, item.settings));
  }
  const std::string source = scene.sources().size() > 1 ? "source" : "";
  for (const ModifierItem& item : scene.modifiers()) {
    script += call(
        "add_modifier", {to_python(item.kind->name), "show=False"},
        keywords(scene.defaults_of(*item.kind, item.source()), item.settings,
                 source + (item.kind->on_macromolecule.selection.empty() ? "" : " selection")));
  }
  for (const LayerItem& item : scene.layers()) {
    script += call("add_layer", {to_python(item.kind->name)},
                   keywords(scene.defaults_of(*item.kind, item.source()), item.settings, source));
  }
  // Adding one of these fits a source that is not fitted yet.
  const bool fits = contains(scene.layers(), &pipeline::ils_layer_kind(), &LayerItem::kind) ||
                    contains(scene.modifiers(), true, [](const ModifierItem& item) {
                      return item.kind->on_macromolecule.is_fitted;
                    });
  for (size_t i = 0; fits && i < scene.sources().size(); ++i) {
    if (scene.sources()[i].settings.word("align").empty())
      script += text("view.sources[{}].align = \"\"\n", i);
  }
  const auto changed = [](const Settings& settings) {
    return keywords(Settings(settings.parameters()), settings);
  };
  return script + call("camera.set", {}, changed(scene.camera())) +
         call("set", changed(scene.view()), changed(scene.timeline())) +
         call("output.set", {}, changed(scene.output())) + "view.wait()\n";
}

}  // namespace corpuscle::scene
