// Every kind of source, modifier and layer, and the CPU's implementation of every method.
// A new one takes a line in modules.hpp or registry.cpp, and then has its panel, flags and scene
// keys.
#pragma once

#include <memory>
#include <span>

#include "pipeline/layer.hpp"
#include "pipeline/source.hpp"

namespace corpuscle::scene {

std::span<const pipeline::SourceKind* const> source_kinds();
std::span<const pipeline::ModifierKind* const> modifier_kinds();
std::span<const pipeline::LayerKind* const> layer_kinds();
/// These throw if there is none of that name.
const pipeline::SourceKind& source_kind(std::string_view name);
const pipeline::ModifierKind& modifier_kind(std::string_view name);
const pipeline::LayerKind& layer_kind(std::string_view name);
/// The parameters of a kind in the list "sources", "modifiers" or "layers".
const Parameters& parameters_of(std::string_view list, std::string_view kind);
std::vector<std::string> simulation_names();
/// The kind of source that simulates such particles, or null.
const pipeline::SourceKind* simulation_of(pipeline::Matter matter);

/// It has no methods for drawing, which render::provide_cpu() adds.
std::unique_ptr<Backend> make_cpu_backend();

}  // namespace corpuscle::scene
