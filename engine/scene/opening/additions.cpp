// The edits that add a modifier or a layer to a scene, with the settings that suit its source.
#include <algorithm>

#include "base/strings.hpp"
#include "molecule/selection.hpp"
#include "pipeline/layers/kinds.hpp"
#include "scene/opening/defaults.hpp"
#include "scene/opening/inputs.hpp"

namespace corpuscle::scene {
namespace {

/// False only if two selections surely share no particle. An empty one is of all.
bool may_overlap(const std::string& a, const std::string& b, const Frame& frame) {
  try {
    if (trim(a).empty() || molecule::Selection(a, frame).varies_by_frame()) return true;
    const std::vector<uint32_t> shown = molecule::select(b, frame);
    return shown.empty() || !molecule::select(text("({}) and ({})", a, b), frame).empty();
  } catch (const Error&) {
    return true;  // as they may name a column that a modifier is yet to add
  }
}

}  // namespace

int64_t latest_source(const Scene& scene, bool with_map, std::string_view needed_by) {
  if (scene.sources().empty()) fail("A {} needs a source, and the scene has none.", needed_by);
  int64_t source = std::ssize(scene.sources()) - 1;
  while (source > 0 && scene.sources()[source].source->first()->grid.has_value() != with_map)
    --source;
  return source;
}

Edits add_modifier(const Scene& scene, const pipeline::ModifierKind& kind) {
  const int64_t source = latest_source(scene, false, "modifier");
  const SourceItem& item = scene.sources()[source];
  Edits edits{Edit::add("modifiers", kind.name, {{"source", source}})};
  if (!molecule::select("protein or nucleic", *item.source->first()).empty()) {
    if (!kind.on_macromolecule.selection.empty())
      edits[0].values.push_back({"selection", kind.on_macromolecule.selection});
    if (kind.on_macromolecule.is_fitted && trim(item.settings.word("align")).empty())
      edits.push_back(Edit::set(text("sources.{}.align", source), "auto"));
  }
  return edits;
}

Edits show_results(const Scene& scene, const pipeline::ModifierKind& kind) {
  const int64_t source = latest_source(scene, false, "modifier");
  Edits edits;
  if (kind.makes_map()) {
    edits = make_surfaces_translucent(scene);
    edits.push_back(
        Edit::add("layers", "map",
                  {{"source", source}, {"holds", "density"}, {"level", 0.0}, {"deep_level", 0.0}}));
    return edits;
  }
  const Frame& first = *scene.sources()[source].source->first();
  std::string analysed =
      molecule::select("protein or nucleic", first).empty() ? "" : kind.on_macromolecule.selection;
  for (const ModifierItem& item : scene.modifiers()) {
    if (item.kind == &kind && item.settings.has("selection"))
      analysed = item.settings.word("selection");
  }
  for (const LayerItem& layer : scene.layers()) {
    if (std::cmp_equal(layer.source(), source) && layer.settings.has("colour_by_result") &&
        may_overlap(analysed, layer.settings.word("selection"), first))
      edits.push_back(Edit::set(text("layers.#{}.colour_by_result", layer.id), true));
  }
  return edits;
}

Edits add_layer(const Scene& scene, const LayerChoice& choice) {
  const pipeline::LayerKind& kind = *choice.kind;
  const bool needs_map = &kind == &pipeline::map_layer_kind();
  const int64_t source = latest_source(scene, needs_map, "layer");
  const FramePointer first = scene.sources()[source].source->first();
  if (needs_map && first->grid) return suitable_layers(*first, source);
  Edits edits{Edit::add("layers", kind.name, {{"source", source}})};
  std::ranges::copy(choice.values, std::back_inserter(edits[0].values));
  if (Settings(kind.parameters).has("colour_by_result") &&
      std::ranges::any_of(scene.layers(), [&](const LayerItem& layer) {
        return std::cmp_equal(layer.source(), source) && layer.settings.has("colour_by_result") &&
               layer.settings.toggle("colour_by_result");
      }))
    edits[0].values.push_back({"colour_by_result", true});
  if (!choice.values.empty() && !molecule::select("protein or nucleic", *first).empty())
    edits[0].values.push_back({"selection", "protein or nucleic"});
  if (is_one_of(kind.name, "ils cartoon tube"))
    std::ranges::move(make_surfaces_translucent(scene, kind.name == "ils"),
                      std::back_inserter(edits));
  if (&kind == &pipeline::ils_layer_kind() &&
      trim(scene.sources()[source].settings.word("align")).empty())
    edits.push_back(Edit::set(text("sources.{}.align", source), "auto"));
  if (&kind == &pipeline::measure_layer_kind() &&
      !molecule::select("protein and name CA", *first).empty())
    edits[0].values.push_back({"first", "protein and name CA"});
  return edits;
}

}  // namespace corpuscle::scene
