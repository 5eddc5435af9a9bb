#include "scene/scene_file.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <list>

#include "base/strings.hpp"
#include "io/stream/input_file.hpp"
#include "io/stream/output_file.hpp"
#include "io/toml/toml_values.hpp"
#include "pipeline/simulation/simulation_source.hpp"
#include "pipeline/sources/supplied_source.hpp"
#include "scene/registry.hpp"

namespace corpuscle::scene {
namespace {

namespace fs = std::filesystem;

constexpr size_t largest_scene_file = 16 << 20;

bool is_built_in(const std::string& path) {
  return path.starts_with(io::built_in_prefix);
}

/// With links resolved, so that ".." from it means what it seems to.
fs::path folder_of(const std::string& path) {
  return fs::weakly_canonical(fs::absolute(path)).parent_path();
}

std::string settings_to_text(const Settings& settings, const fs::path& folder) {
  std::string lines;
  for (const Parameter& parameter : settings.parameters()) {
    if (parameter.is_transient) continue;
    Value value = settings[parameter.name];
    for (std::string* path : parameter.paths_in(value)) {
      if (is_built_in(*path)) continue;
      const fs::path file = fs::absolute(*path);
      *path =
          (fs::weakly_canonical(file.parent_path()) / file.filename()).lexically_proximate(folder);
      // A bare name would be taken for a preset's.
      if (parameter.control == Control::preset && path->find_first_of("./") == std::string::npos)
        *path = "./" + *path;
    }
    lines += text("{} = {}\n", parameter.name, io::value_to_toml(value));
  }
  return lines;
}

class SceneReader {
 public:
  explicit SceneReader(const std::string& path) : path_(path) {}

  Edits read(const toml::table& root) {
    const auto format = root["format"].value_exact<int64_t>();
    if (!format || *format < 1) {
      fail("{}: a scene file starts with 'format = {}'.", path_, scene_format);
    }
    if (*format > scene_format) {
      fail("{}: this scene is of format {}, which needs a newer Corpuscle.", path_, *format);
    }
    const std::vector<std::string> keys{"format", "sources", "modifiers", "layers",
                                        "camera", "view",    "timeline",  "output"};
    for (const auto& [key, node] : root) {
      if (contains(keys, key.str())) continue;
      refuse(node, text("there is no key {}.{}", excerpt(key.str()), suggestion(key.str(), keys)));
    }
    Edits edits{Edit::clear()};
    for (const char* list : {"sources", "modifiers", "layers"}) read_list(root, list, edits);
    steady_maps(root, edits);
    for (const auto& [name, parameters] :
         {std::pair("camera", &camera_parameters()), std::pair("view", &view_parameters()),
          std::pair("timeline", &timeline_parameters()),
          std::pair("output", &output_parameters())}) {
      const toml::node* node = root.get(name);
      if (node == nullptr) continue;
      if (!node->is_table()) refuse(*node, text("write {0} as a table, under [{0}].", name));
      edits.push_back(
          {Edit::Action::set, name, "", read_values(*node->as_table(), *parameters, "")});
    }
    return edits;
  }

 private:
  [[noreturn]] void refuse(const toml::node& node, std::string_view cause) const {
    fail("{}, line {}: {}", path_, node.source().begin.line, cause);
  }

  void read_list(const toml::table& root, const std::string& list, Edits& edits) const {
    const toml::node* node = root.get(list);
    if (node == nullptr) return;
    if (!node->is_array_of_tables()) {
      refuse(*node, text("write each of the {0} under [[{0}]].", list));
    }
    for (const toml::node& item : *node->as_array()) {
      const toml::table& table = *item.as_table();
      const std::string kind = table["kind"].value_or(list == "sources" ? "files" : "");
      const Parameters* parameters = nullptr;
      try {
        parameters = &parameters_of(list, kind);
      } catch (const Error& error) {
        refuse(item, error.what());
      }
      edits.push_back(Edit::add(list, kind, read_values(table, *parameters, "kind")));
      // A saved layer states every key, so one without a name is from before layers had names.
      if (list == "layers" && table.contains("clipped") && table.contains("visible") &&
          table.contains("source") && !table.contains("name"))
        keep_earlier_look(table, edits.back());
    }
  }

  /// Gives the keys that came with names the values that draw a layer as it was drawn before them.
  static void keep_earlier_look(const toml::table& table, Edit& layer) {
    const std::pair<const char*, Assignment> earlier[] = {
        {"cartoon", {"bases", "rungs"}},
        {"bonds", {"bond_orders", false}},
        {"ball_and_stick", {"bond_orders", false}},
        {"labels", {"format", "ASP 113"}},
        {"labels", {"on_top", true}},
        {"ils", {"show_outside", true}}};
    for (const auto& [kind, value] : earlier) {
      if (layer.kind == kind && !table.contains(value.name)) layer.values.push_back(value);
    }
  }

  /// An ILS map is fitted, unless its source says how to align or its region is the cell.
  static void steady_maps(const toml::table& root, Edits& edits) {
    for (size_t i = 0; root["layers"][i]; ++i) {
      const auto layer = root["layers"][i];
      const auto place = layer["source"].value_or(size_t{0});
      const auto source = root["sources"][place];
      if (layer["kind"] == "ils" && layer["around"] != "cell" && source && !source["align"])
        edits.push_back(Edit::set(text("sources.{}.align", place), "auto"));
    }
  }

  std::vector<Assignment> read_values(const toml::table& table, const Parameters& parameters,
                                      std::string_view except) const {
    const Settings declared(parameters);
    std::vector<Assignment> values;
    for (const auto& [key, node] : table) {
      if (key.str() == except) continue;
      try {
        const Parameter& parameter = declared.parameter(key.str());
        if (parameter.is_transient) continue;
        values.push_back({parameter.name, parameter.checked(io::from_toml(node, key.str()))});
        for (std::string* file : parameter.paths_in(values.back().value)) {
          if (!is_built_in(*file)) *file = (folder_of(path_) / *file).lexically_normal();
        }
      } catch (const Error& error) {
        refuse(node, error.what());
      }
    }
    return values;
  }

  const std::string& path_;
};

/// A job's frames are numbered anew on each visit.
Settings timeline_to_save(const Scene& scene) {
  return scene.followed_job() == nullptr
             ? scene.timeline()
             : assigned(scene.timeline(), {{"frame", int64_t{0}}, {"playing", true}});
}

std::string state_to_text(const Scene::State& state, const Settings& timeline,
                          const std::string& path) {
  if (const auto* item =
          find_by(state.sources, &SourceItem::kind, &pipeline::supplied_source_kind())) {
    fail(
        "The scene cannot be saved, since its source {} came from Python and is in no file. Use "
        "Copy as Python, or save its frames with corpuscle.convert() and show that file.",
        excerpt(item->settings.word("given")));
  }
  const fs::path folder = folder_of(path);
  std::string content = text("format = {}\n", scene_format);
  const auto write_list = [&](std::string_view list, const auto& items) {
    for (const auto& item : items) {
      content += text("\n[[{}]]\nkind = {}\n{}", list, io::value_to_toml(item.kind->name),
                      settings_to_text(item.settings, folder));
    }
  };
  write_list("sources", state.sources);
  write_list("modifiers", state.modifiers);
  write_list("layers", state.layers);
  return content + text("\n[camera]\n{}\n[view]\n{}\n[timeline]\n{}\n[output]\n{}",
                        settings_to_text(state.camera, folder),
                        settings_to_text(state.view, folder), settings_to_text(timeline, folder),
                        settings_to_text(state.output, folder));
}

/// Throws if the file is a scene of a newer format. Only the `format` line is parsed, since the
/// rest may have a syntax that this version does not know.
void spare_newer_scene(const std::string& path) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line) && !trim(line).starts_with('[');) {
    const std::vector<std::string> sides = split(line.substr(0, line.find('#')), '=');
    if (sides.size() == 2 && sides[0].ends_with("format") &&
        parse_integer(sides[1]).value_or(0) > scene_format)
      fail(
          "{}: it is a scene from a newer Corpuscle, and is left as it is. Save under another "
          "name.",
          path);
  }
}

}  // namespace

std::string scene_to_text(const Scene& scene, const std::string& path) {
  return state_to_text(scene.state(), timeline_to_save(scene), path);
}

void save_scene(const Scene& scene, const std::string& path, const SceneSaving& saving) {
  spare_newer_scene(path);
  io::OutputFile file(path);
  Scene::State state = scene.state();
  Settings timeline = timeline_to_save(scene);
  std::list<io::OutputFile> checkpoints;
  std::vector<std::pair<pipeline::SimulationSource*, uint64_t>> saved_states;
  for (size_t i = 0; i < state.sources.size(); ++i) {
    pipeline::SimulationSource* source = scene.sources()[i].run.get();
    SourceItem& item = state.sources[i];
    if (source == nullptr) continue;
    const bool has_begun = source->status().has_begun || source->is_changing();
    if (!has_begun && item.settings.words("resume").empty()) {
      // Borrowing a simulation makes it take, or refuse, the settings that await its next step.
      source->with_simulation([](pipeline::Simulation&) {});
      item.settings = source->usable(item.settings);
      continue;
    }
    io::OutputFile& saved =
        checkpoints.emplace_back(text("{}.{}.{}", path, i, io::checkpoint_extension));
    saved_states.emplace_back(
        source, source->save(saved, i < saving.notes.size() ? saving.notes[i] : io::Checkpoint()));
    item.settings = source->usable(item.settings);
    item.settings.set("resume", std::vector{saved.path()});
    item.settings.set("input", std::vector<std::string>());
    timeline.set("frame", int64_t{0});
  }
  file.write(state_to_text(state, timeline, path));
  // The earlier scene names the same checkpoints, so none is replaced until all can be.
  file.flush();
  for (io::OutputFile& each : checkpoints) each.flush();
  for (io::OutputFile& each : checkpoints) each.commit();
  file.commit();
  for (const auto& [source, state_number] : saved_states) {
    if (!saving.is_for_recovery) source->note_saved(state_number);
  }
}

Edits read_scene(const std::string& path, const Progress& progress) {
  const io::InputFile file(path, progress);
  if (file.size() > largest_scene_file) {
    fail("{}: a scene file may have {} at most.", path, size_in_words(largest_scene_file));
  }
  return SceneReader(path).read(io::parse_toml(file.read(0, file.size()), path));
}

}  // namespace corpuscle::scene
