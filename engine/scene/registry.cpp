#include "scene/registry.hpp"

#include <algorithm>
#include <array>

#include "base/strings.hpp"
#include "pipeline/layers/kinds.hpp"
#include "pipeline/simulation/simulation.hpp"
#include "pipeline/sources/file_source.hpp"
#include "scene/modules.hpp"

namespace corpuscle {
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

std::span<const SourceKind* const> source_kinds() {
#define CORPUSCLE_KIND(name) &name##_source_kind(),
  static const std::array kinds{&file_source_kind(), CORPUSCLE_MODELS(CORPUSCLE_KIND)};
  return kinds;
}

std::span<const ModifierKind* const> modifier_kinds() {
#define CORPUSCLE_MODIFIER_KIND(name) &name##_modifier_kind(),
  static const std::vector<const ModifierKind*> kinds{CORPUSCLE_MODIFIERS(CORPUSCLE_MODIFIER_KIND)};
  return kinds;
}

std::span<const LayerKind* const> layer_kinds() {
  static const std::vector kinds = [] {
    std::vector all{&surface_layer_kind(),
                    &cartoon_layer_kind(),
                    &tube_layer_kind(),
                    &spheres_layer_kind(),
                    &bonds_layer_kind(),
                    &ball_and_stick_layer_kind(),
                    &hydrogen_bonds_layer_kind(),
                    &arrows_layer_kind(),
                    &labels_layer_kind(),
                    &measure_layer_kind(),
                    &cell_layer_kind(),
                    &ils_layer_kind(),
                    &map_layer_kind(),
                    &glow_layer_kind()};
    for (const SourceKind* kind : source_kinds()) {
      if (kind->simulation != nullptr)
        std::ranges::copy(kind->simulation->layers, std::back_inserter(all));
    }
    return all;
  }();
  return kinds;
}

const SourceKind& source_kind(std::string_view name) {
  return find_kind(source_kinds(), name, "source");
}

const ModifierKind& modifier_kind(std::string_view name) {
  return find_kind(modifier_kinds(), name, "modifier");
}

const LayerKind& layer_kind(std::string_view name) {
  return find_kind(layer_kinds(), name, "layer");
}

const Parameters& parameters_of(std::string_view list, std::string_view kind) {
  return list == "sources"     ? source_kind(kind).parameters
         : list == "modifiers" ? modifier_kind(kind).parameters
                               : layer_kind(kind).parameters;
}

const SourceKind* simulation_of(Matter matter) {
  for (const SourceKind* kind : source_kinds()) {
    if (kind->simulation != nullptr && kind->simulation->matter == matter) return kind;
  }
  return nullptr;
}

std::unique_ptr<Backend> make_cpu_backend() {
  auto backend = std::make_unique<Backend>("cpu", make_host_device());

#define CORPUSCLE_PROVIDE(name) provide_cpu_##name(*backend);
  CORPUSCLE_MODULES(CORPUSCLE_PROVIDE)
  return backend;
}

}  // namespace corpuscle
