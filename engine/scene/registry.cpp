#include "scene/registry.hpp"

#include <algorithm>
#include <array>

#include "analysis/polyhedra_layer.hpp"
#include "base/strings.hpp"
#include "pipeline/layers/kinds.hpp"
#include "pipeline/simulation/simulation.hpp"
#include "pipeline/sources/file_source.hpp"
#include "pipeline/sources/imd/imd_source.hpp"
#include "pipeline/sources/supplied_source.hpp"
#include "scene/modules.hpp"

namespace corpuscle::scene {
namespace {

template <class Kind>
const Kind& find_kind(std::span<const Kind* const> kinds, std::string_view name,
                      std::string_view what) {
  std::vector<std::string> names;
  for (const Kind* kind : kinds) {
    if (same_ignoring_case(kind->name, name)) return *kind;
    names.push_back(kind->name);
  }
  fail("There is no {} of the kind {}.{} The kinds are {}.", what, excerpt(name),
       suggestion(name, names), join(names, ", "));
}

}  // namespace

std::span<const pipeline::SourceKind* const> source_kinds() {
#define CORPUSCLE_KIND(name) &name::source_kind(),
  static const std::array kinds{&pipeline::file_source_kind(),
                                CORPUSCLE_MODELS(CORPUSCLE_KIND) & tissue::vertex_source_kind(),
                                &pipeline::imd_source_kind(), &pipeline::supplied_source_kind()};
  return kinds;
}

std::span<const pipeline::ModifierKind* const> modifier_kinds() {
#define CORPUSCLE_MODIFIER_KIND(name) &analysis::name##_modifier_kind(),
  static const std::vector<const pipeline::ModifierKind*> kinds{CORPUSCLE_MODIFIERS(
      CORPUSCLE_MODIFIER_KIND) CORPUSCLE_PLAIN_MODIFIERS(CORPUSCLE_MODIFIER_KIND)};
  return kinds;
}

std::span<const pipeline::LayerKind* const> layer_kinds() {
  static const std::vector kinds = [] {
    std::vector all{&pipeline::surface_layer_kind(),   &pipeline::cartoon_layer_kind(),
                    &pipeline::tube_layer_kind(),      &pipeline::spheres_layer_kind(),
                    &pipeline::bonds_layer_kind(),     &pipeline::ball_and_stick_layer_kind(),
                    &analysis::polyhedra_layer_kind(), &pipeline::hydrogen_bonds_layer_kind(),
                    &pipeline::arrows_layer_kind(),    &pipeline::trails_layer_kind(),
                    &pipeline::labels_layer_kind(),    &pipeline::measure_layer_kind(),
                    &pipeline::cell_layer_kind(),      &pipeline::ils_layer_kind(),
                    &pipeline::map_layer_kind(),       &pipeline::glow_layer_kind(),
                    &pipeline::projection_layer_kind()};
    for (const pipeline::SourceKind* kind : source_kinds()) {
      if (kind->simulation != nullptr)
        std::ranges::copy(kind->simulation->layers, std::back_inserter(all));
    }
    return all;
  }();
  return kinds;
}

const pipeline::SourceKind& source_kind(std::string_view name) {
  return find_kind(source_kinds(), name, "source");
}

const pipeline::ModifierKind& modifier_kind(std::string_view name) {
  return find_kind(modifier_kinds(), name, "modifier");
}

const pipeline::LayerKind& layer_kind(std::string_view name) {
  return find_kind(layer_kinds(), name, "layer");
}

const Parameters& parameters_of(std::string_view list, std::string_view kind) {
  return list == "sources"     ? source_kind(kind).parameters
         : list == "modifiers" ? modifier_kind(kind).parameters
                               : layer_kind(kind).parameters;
}

std::vector<std::string> simulation_names() {
  std::vector<std::string> names;
  for (const pipeline::SourceKind* kind : source_kinds()) {
    if (kind->simulation != nullptr) names.push_back(kind->name);
  }
  return names;
}

const pipeline::SourceKind* simulation_of(pipeline::Matter matter) {
  for (const pipeline::SourceKind* kind : source_kinds()) {
    if (kind->simulation != nullptr && kind->simulation->matter == matter) return kind;
  }
  return nullptr;
}

std::unique_ptr<Backend> make_cpu_backend() {
  auto backend = std::make_unique<Backend>("cpu", make_host_device());

#define CORPUSCLE_PROVIDE(name) name::provide_cpu(*backend);
  CORPUSCLE_METHODS(CORPUSCLE_PROVIDE)
  CORPUSCLE_MODELS(CORPUSCLE_PROVIDE)
#define CORPUSCLE_PROVIDE_MODIFIER(name) analysis::provide_cpu_##name(*backend);
  CORPUSCLE_MODIFIERS(CORPUSCLE_PROVIDE_MODIFIER)
  return backend;
}

}  // namespace corpuscle::scene
