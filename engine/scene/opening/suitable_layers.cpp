#include <algorithm>

#include "molecule/attributes.hpp"
#include "molecule/selection.hpp"
#include "pipeline/layers/kinds.hpp"
#include "pipeline/sources/matter.hpp"
#include "scene/opening/defaults.hpp"

namespace corpuscle::scene {
Edits suitable_layers(const Frame& frame, size_t source) {
  if (frame.grid) {
    std::vector<Assignment> values = pipeline::suitable_levels(*frame.grid);
    values.push_back({"source", static_cast<int64_t>(source)});
    return {Edit::add("layers", "map", std::move(values))};
  }
  const auto has = [&](const char* selection) {
    return !molecule::select(selection, frame).empty();
  };
  Edits edits;
  const auto add = [&](const char* kind, std::vector<Assignment> values) {
    values.push_back({"source", static_cast<int64_t>(source)});
    edits.push_back(Edit::add("layers", kind, std::move(values)));
  };
  if (pipeline::is_table_of_cells(frame)) {
    const bool has_types =
        frame.column("type") != nullptr || frame.topology->labels("type").labels().size() > 1;
    add("voronoi", {{"colour_by", has_types ? "type" : "shape_index"}});
    edits.push_back(Edit::set("camera.projection", "2d"));
    return edits;
  }
  if (molecule::find_text(frame, "component") != nullptr &&
      !molecule::has_elements(*frame.topology)) {
    add("glow", {{"colour_by", "component"}, {"blur", 0.15}, {"brightness", 0.3}});
    return edits;
  }
  if (pipeline::is_monolayer(frame)) {
    const bool has_types =
        std::ranges::any_of(frame.column("type") != nullptr ? frame.column("type")->values.host()
                                                            : std::span<const float>(),
                            [](float type) { return type != 0; });
    add("voronoi", {{"colour_by", has_types ? "type" : "shape_index"}});
    edits.push_back(Edit::set("camera.projection", "2d"));
    return edits;
  }
  const bool is_periodic = frame.is_periodic();
  const std::vector<uint32_t> polymer = molecule::select("protein or nucleic", frame);
  if (!polymer.empty()) {
    const TextColumn& chains = frame.topology->labels("chain");
    const TextColumn& segments = frame.topology->labels("segname");
    const bool several_chains = std::ranges::any_of(polymer, [&](uint32_t i) {
      return chains[i] != chains[polymer[0]] || segments[i] != segments[polymer[0]];
    });
    const char* selection = has("nucleic") ? "protein or nucleic" : "protein";

    add("surface", {{"selection", selection}, {"colour_by", several_chains ? "chain" : "residue"}});
    const char* others = "not (protein or nucleic or water or ion)";
    if (has(others)) add("bonds", {{"selection", others}, {"radius", 0.3}});
    if (has("ion")) add("spheres", {{"selection", "ion"}, {"radius_scale", 0.6}});
  } else {
    constexpr size_t small_molecule = 500;
    const bool has_sticks =
        (frame.cutoff > 0 || (!is_periodic && frame.count() <= small_molecule)) &&
        !frame.topology->bonds().empty();
    add(has_sticks ? "bonds" : is_periodic ? "spheres" : "surface", {});
    if (is_periodic) add("cell", {});
  }
  return edits;
}

Edits make_surfaces_translucent(const Scene& scene) {
  Edits edits;
  for (size_t i = 0; i < scene.layers().size(); ++i) {
    const LayerItem& layer = scene.layers()[i];
    if (layer.kind == &pipeline::surface_layer_kind() && layer.settings.number("opacity") == 1) {
      edits.push_back(Edit::set(text("layers.{}.opacity", i), 0.2));
    }
  }
  return edits;
}

}  // namespace corpuscle::scene
