#include "scene/opening/inputs.hpp"

#include <algorithm>
#include <climits>
#include <filesystem>
#include <optional>

#include "base/strings.hpp"
#include "io/forcefield/parameter_files.hpp"
#include "io/formats.hpp"
#include "io/imd/address.hpp"
#include "io/nbody/body_files.hpp"
#include "io/stream/output_file.hpp"
#include "io/toml/edit_text.hpp"
#include "pipeline/layers/kinds.hpp"
#include "pipeline/simulation/simulation.hpp"
#include "pipeline/sources/matter.hpp"
#include "scene/opening/defaults.hpp"
#include "scene/registry.hpp"
#include "scene/scene_file.hpp"

namespace corpuscle::scene {
namespace {

std::string scene_path(const std::string& input) {
  return input.starts_with(demo_prefix) ? demo_path(input) : input;
}

/// The edit that adds the source of a checkpoint.
Edit resume_edit(const std::string& path, const Progress& progress) {
  Edit edit =
      io::edit_from_text(io::read_checkpoint(io::InputFile(path, progress), false).settings);
  if (edit.action != Edit::Action::add || edit.target != "sources" ||
      source_kind(edit.kind).simulation == nullptr) {
    fail("{}: the checkpoint names no simulation.", path);
  }
  edit.values.push_back({"resume", std::vector{path}});
  return edit;
}

/// The files of one source.
struct Group {
  std::optional<size_t> existing;
  std::vector<std::string> files;
  std::vector<std::string> formats;
  bool is_bare_topology = false;
  bool has_atoms = true;
  std::string address;  ///< of the job whose atoms they name, if any

  Edit edit() const {
    const bool all_auto = std::ranges::count(formats, "auto") == std::ssize(formats);
    std::vector<Assignment> values{{"files", files},
                                   {"formats", all_auto ? std::vector<std::string>() : formats}};
    const char* kind = address.empty() ? "files" : "imd";
    if (!address.empty()) values.insert(values.end(), {{"address", address}, {"connect", true}});
    return existing ? Edit{Edit::Action::set, text("sources.{}", *existing), kind, values}
                    : Edit::add("sources", kind, values);
  }
};

/// `place` is that of the source, if the edit adds one.
Edit with_job_settings(Edit edit, size_t place, const Edits& settings) {
  if (!same_ignoring_case(edit.kind, "imd")) return edit;
  const std::string own =
      edit.action == Edit::Action::add ? text("sources.{}", place) : edit.target;
  for (const Edit& each : settings) {
    if (each.target == own || each.target == "sources.imd")
      std::ranges::copy(each.values, std::back_inserter(edit.values));
  }
  return edit;
}

/// What the files of a numbered series have in common.
std::string without_numbers(std::string path) {
  std::erase_if(path, is_digit);
  return path;
}

std::vector<Group> group_files(const Scene& scene, std::span<const Input> inputs) {
  std::vector<Group> groups;
  const bool starts_with_job = !inputs.empty() && inputs[0].is_address();
  if (!scene.sources().empty() &&
      (scene.sources().back().kind->reads_files ||
       (starts_with_job && scene.sources().back().imd() != nullptr)) &&
      !scene.sources().back().source->first()->grid) {
    const SourceItem& last = scene.sources().back();
    groups.push_back({scene.sources().size() - 1, last.settings.words("files"),
                      last.settings.words("formats"), last.source->frame_count() == 0});
    groups[0].formats.resize(groups[0].files.size(), "auto");
  }
  for (const Input& input : inputs) {
    if (input.is_scene()) {
      fail("{}: a scene must be the first input, and the only scene.", input.path);
    }
    if (input.is_force_field()) continue;
    const bool follows_job = !groups.empty() && !groups.back().address.empty();
    if (input.is_address()) {
      if (groups.empty() || !groups.back().has_atoms || follows_job) {
        fail(
            "{}: a job does not say what its atoms are. Name its topology or structure (such as "
            "GRO, TPR, PSF or a LAMMPS data file) before it.",
            input.path);
      }
      groups.back().address = io::imd::Address::parse(input.path).name();
      continue;
    }
    const io::Role role = io::choose_format(input.path, input.format).role;
    if (role == io::Role::snapshot && io::is_later_part(input.path) && !groups.empty() &&
        without_numbers(groups.back().files.back()) == without_numbers(input.path)) {
      continue;  // it is read with the first part
    }
    const bool joins =
        !groups.empty() && !follows_job &&
        (role != io::Role::particles || groups.back().has_atoms) &&
        (role == io::Role::trajectory || role == io::Role::particles ||
         (role == io::Role::snapshot &&
          without_numbers(groups.back().files.back()) == without_numbers(input.path)) ||
         (role == io::Role::structure && groups.back().is_bare_topology));
    if (!joins) groups.emplace_back();
    groups.back().files.push_back(input.path);
    groups.back().formats.push_back(input.format);
    groups.back().is_bare_topology = role == io::Role::topology;
    groups.back().has_atoms = role != io::Role::map && role != io::Role::snapshot;
  }
  return groups;
}

/// Adds a file to the force field of every ILS layer.
Edits add_force_field(const Scene& scene, const std::string& path) {
  Edits edits;
  for (size_t i = 0; i < scene.layers().size(); ++i) {
    if (scene.layers()[i].kind != &pipeline::ils_layer_kind()) continue;
    std::vector<std::string> paths = scene.layers()[i].settings.words("force_field");
    paths.push_back(path);
    edits.push_back(Edit::set(text("layers.{}.force_field", i), paths));
  }
  if (edits.empty()) {
    fail(
        "{}: a force field is for an ILS layer, and the scene has none. Add one first, or give the "
        "file to 'corpuscle ils' with --force-field.",
        path);
  }
  return edits;
}

}  // namespace

bool Input::is_force_field() const {
  const std::string extension = io::extension_of(path);
  return format == "auto" && (is_one_of(extension, io::charmm_extensions) || extension == "itp");
}

bool Input::is_address() const {
  return io::imd::Address::is_named_by(path);
}

bool Input::is_scene() const {
  return format == "auto" && (path.starts_with(demo_prefix) || io::extension_of(path) == "toml");
}

std::optional<Edit> simulation_edit(const std::vector<Input>& inputs, const Progress& progress) {
  if (inputs.empty()) return std::nullopt;
  const Input& first = inputs[0];
  const auto is_simulation = [](const std::string& name) {
    return contains(simulation_names(), lower_case(name));
  };
  if (is_simulation(first.path)) {
    if (inputs.size() > 2)
      fail("A simulation starts from one file, and {} were given.", inputs.size() - 1);
    if (inputs.size() == 1) return Edit::add("sources", first.path);
    return Edit::add("sources", first.path,
                     {{"input", std::vector{inputs[1].path}}, {"input_format", inputs[1].format}});
  }
  if (!first.is_scene() && io::extension_of(first.path) != io::checkpoint_extension)
    return std::nullopt;
  if (inputs.size() > 1)
    fail("{}: this file defines the whole simulation, and takes no other input.", first.path);
  if (!first.is_scene()) return resume_edit(first.path, progress);
  for (const Edit& edit : read_scene(scene_path(first.path), progress)) {
    if (edit.target == "sources" && is_simulation(edit.kind)) return edit;
  }
  return std::nullopt;
}

Edits suit_new_source(Scene& scene, Progress& progress) {
  Edits applied;
  const auto apply = [&](const Edits& edits) {
    for (const Edit& edit : edits) scene.apply(applied.emplace_back(edit), progress);
  };
  const size_t place = scene.sources().size() - 1;
  const std::shared_ptr<pipeline::Source> source = scene.sources()[place].source;
  const bool is_run = scene.sources()[place].run != nullptr;
  if (!is_run) {
    apply(suitable_modifiers(scene, place));
    if (place == 0) apply(suitable_camera(scene, 0));
    apply(centre_vesicle(scene, place));
  }
  apply(suitable_layers(*source->first(), place));
  // An orbit takes hundreds of steps.
  if (is_run && source->first()->count() <= pipeline::few_bodies &&
      source->units().matter == pipeline::Matter::bodies)
    apply({Edit::set("timeline.speed", 120.0)});
  // A job sets its own pace, and a pull should be seen to act at once.
  if (scene.sources()[place].imd() != nullptr) apply({Edit::set("timeline.speed", 60.0)});
  return applied;
}

Edits open_inputs(Scene& scene, const std::vector<Input>& inputs, bool add_layers,
                  Progress& progress, const Edits& job_settings) {
  Edits applied;
  const auto apply = [&](const Edits& edits) {
    for (const Edit& edit : edits) {
      applied.push_back(with_job_settings(edit, scene.sources().size(), job_settings));
      scene.apply(applied.back(), progress);
    }
  };
  std::span<const Input> files = inputs;
  if (!files.empty() && files[0].is_scene()) {
    apply(read_scene(scene_path(files[0].path), progress));
    files = files.subspan(1);
  }
  const bool has_scene = std::ranges::any_of(files, &Input::is_scene);  // which is refused below
  if (const auto simulation =
          has_scene ? std::nullopt : simulation_edit({files.begin(), files.end()}, progress)) {
    apply({*simulation});
    if (add_layers)
      std::ranges::move(suit_new_source(scene, progress), std::back_inserter(applied));
    return applied;
  }
  bool has_positions =
      !scene.sources().empty() && scene.sources().back().source->first()->has_positions();
  for (const Group& group : group_files(scene, files)) {
    if (group.existing && group.address.empty() &&
        group.files == scene.sources().back().settings.words("files"))
      continue;
    apply({group.edit()});
    if (!add_layers) continue;
    const bool had_positions =
        std::exchange(has_positions, scene.sources().back().source->first()->has_positions());
    if (!group.existing) {
      std::ranges::move(suit_new_source(scene, progress), std::back_inserter(applied));
      continue;
    }
    apply(suitable_modifiers(scene, scene.sources().size() - 1));
    if (scene.sources().size() == 1 && !had_positions) apply(suitable_camera(scene, 0));
  }
  const auto is_map = [](const Input& input) {
    return !input.is_force_field() && !input.is_address() &&
           io::choose_format(input.path, input.format).role == io::Role::map;
  };
  if (add_layers && std::ranges::any_of(files, is_map)) apply(make_surfaces_translucent(scene));
  for (const Input& input : files) {
    if (input.is_force_field()) apply(add_force_field(scene, input.path));
  }
  return applied;
}

void spare_inputs(const Scene& scene, const std::string& output) {
  if (std::error_code absent; !std::filesystem::exists(output, absent)) return;
  const auto spare = [&](const Settings& settings) {
    for (const Parameter& parameter : settings.parameters()) {
      if (parameter.name == "resume") continue;
      Value value = settings[parameter.name];
      for (const std::string* input : parameter.paths_in(value)) io::spare_input(*input, output);
    }
  };
  for (const SourceItem& item : scene.sources()) spare(item.settings);
  for (const ModifierItem& item : scene.modifiers()) spare(item.settings);
  for (const LayerItem& layer : scene.layers()) spare(layer.settings);
}

std::vector<Input> in_opening_order(const std::vector<std::string>& paths) {
  auto inputs = mapped(paths, [&](const std::string& path) { return Input{path}; });
  std::ranges::stable_sort(inputs, {}, [](const Input& input) {
    const io::Format* format = io::format_by_extension(input.path);
    return input.is_force_field() || input.is_address() ? INT_MAX
           : format == nullptr                          ? -1
                                                        : static_cast<int>(format->role);
  });
  return inputs;
}

}  // namespace corpuscle::scene
