#include "scene/layer_choices.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "molecule/attributes.hpp"
#include "molecule/chemistry/residues.hpp"
#include "pipeline/layers/kinds.hpp"
#include "pipeline/sources/matter.hpp"
#include "scene/registry.hpp"

namespace corpuscle::scene {
namespace {

std::vector<LayerChoice> surface_choices(const pipeline::LayerKind* kind) {
  return {{"surface", "QuickSurf",
           "A smooth surface around the particles: an isosurface of their Gaussian density.", kind},
          {"excluded_surface",
           "Excluded surface",
           "The solvent-excluded surface, which a probe sphere touches as it rolls over the atoms.",
           kind,
           {{"method", "excluded"}}},
          {"accessible_surface",
           "Accessible surface",
           "The solvent-accessible surface, on which the centre of a probe sphere moves.",
           kind,
           {{"method", "accessible"}}}};
}

std::string_view suitable_names(const pipeline::Source& source) {
  const Frame& frame = *source.first();
  if (frame.grid && frame.count() == 0) return "map";
  if (pipeline::is_solid_tissue(frame)) return "polyhedra spheres arrows trails cell";
  if (source.units().matter == pipeline::Matter::cells) return "voronoi spheres arrows trails cell";
  if (!molecule::has_elements(*frame.topology) && source.units().matter == pipeline::Matter::bodies)
    return frame.count() <= pipeline::few_bodies ? "spheres trails labels arrows measure"
                                                 : "glow projection spheres arrows trails surface";
  if (std::ranges::any_of(molecule::residue_kinds(frame.topology->labels("resname").labels()),
                          molecule::is_polymer))
    return "cartoon bonds ball_and_stick spheres surface excluded_surface hydrogen_bonds labels "
           "measure ils";
  return frame.is_periodic()
             ? "spheres bonds surface polyhedra cell arrows"
             : "ball_and_stick bonds spheres excluded_surface surface labels measure";
}

}  // namespace

std::span<const LayerChoice> layer_choices() {
  static const std::vector<LayerChoice> choices = [] {
    std::vector<LayerChoice> all;
    for (const pipeline::LayerKind* kind : layer_kinds()) {
      if (kind == &pipeline::surface_layer_kind()) {
        std::ranges::move(surface_choices(kind), std::back_inserter(all));
      } else {
        all.push_back({kind->name, kind->title, kind->help, kind});
      }
    }
    return all;
  }();
  return choices;
}

const LayerChoice& layer_choice(std::string_view words) {
  const auto plain = [](std::string_view name) { return lower_case(as_identifier(trim(name))); };
  std::vector<std::string> names;
  for (const LayerChoice& each : layer_choices()) {
    if (plain(words) == each.name || plain(words) == plain(each.title)) return each;
    names.push_back(each.name);
  }
  fail("There is no layer of the kind {}.{} The kinds are {}.", excerpt(words),
       suggestion(words, names), join(names, ", "));
}

std::string title_of(const LayerItem& layer) {
  if (const std::string_view own = trim(layer.settings.word("name")); !own.empty())
    return std::string(own);
  const auto holds = [&](const Assignment& each) {
    return layer.settings[each.name] == each.value;
  };
  std::string title;
  for (const LayerChoice& each : layer_choices()) {
    if (each.kind == layer.kind && std::ranges::all_of(each.values, holds)) title = each.title;
  }
  return title;
}

std::vector<const LayerChoice*> suitable_choices(const pipeline::Source& source) {
  return mapped(split(suitable_names(source), ' '),
                [](const std::string& name) { return &layer_choice(name); });
}

}  // namespace corpuscle::scene
