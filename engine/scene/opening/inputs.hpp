// What a list of inputs means, be it typed, chosen in a menu or dropped on the window.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scene/layer_choices.hpp"

namespace corpuscle::scene {

constexpr std::string_view default_demo = "demo:protein";

struct Input {
  /// A data file, a scene file, a built-in scene such as "demo:protein", or a job's address.
  std::string path;
  std::string format = "auto";

  bool is_scene() const;
  bool is_address() const;
  /// A .top file is not, since as an input it is Amber's.
  bool is_force_field() const;
};

/// Opens the inputs into the scene, and gives the edits that did so. A scene, which must come
/// first, replaces what was there. A trajectory joins the latest source, as does a structure after
/// a bare topology. Any other file starts a source, which gets modifiers and layers that suit it
/// if `add_layers` is set. A force field goes to the ILS layers. An address makes the latest source
/// that of a running job. Since that connects as it opens, it first takes those of `job_settings`
/// that are for its place or for "sources.imd".
Edits open_inputs(Scene& scene, const std::vector<Input>& inputs, bool add_layers,
                  Progress& progress, const Edits& job_settings = {});

/// Gives the latest source the modifiers, the camera and the layers that suit it, and gives the
/// edits that did so.
Edits suit_new_source(Scene& scene, Progress& progress);

/// The edit that adds the simulation which the inputs name, if they do: as its kind and perhaps a
/// file to start from, as a checkpoint, or as a scene that has one.
std::optional<Edit> simulation_edit(const std::vector<Input>& inputs, const Progress& progress);

/// The place of the latest source that has a map, or of the latest that has none. `needed_by` is
/// for the message if there is no source.
int64_t latest_source(const Scene& scene, bool with_map, std::string_view needed_by);
/// The edits that add a modifier to the latest source of particles. The first adds it.
Edits add_modifier(const Scene& scene, const pipeline::ModifierKind& kind);
/// The edits that colour that source's layers by such a modifier's result, or that draw its map.
Edits show_results(const Scene& scene, const pipeline::ModifierKind& kind);
/// The edit that adds a layer, and then any that let it be seen or that steady its source.
Edits add_layer(const Scene& scene, const LayerChoice& choice);

/// Throws if a source or a layer reads that file. A checkpoint may be replaced by a later one.
void spare_inputs(const Scene& scene, const std::string& output);

/// Puts files that were chosen together, in no order, into the one that open_inputs needs.
std::vector<Input> in_opening_order(const std::vector<std::string>& paths);

/// Starts the names of the built-in scenes, which are the files assets/demo/NAME.toml.
constexpr std::string_view demo_prefix = "demo:";

/// As they are typed, such as "demo:protein".
std::vector<std::string> demo_names();
/// The path of a demo's scene file. Throws if there is none of that name.
std::string demo_path(const std::string& name);

}  // namespace corpuscle::scene
