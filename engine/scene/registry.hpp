// Every kind of source and layer, and the CPU's implementation of every method.
// A new one takes a line in registry.cpp, and then has its panel, flags and scene keys.
#pragma once

#include <memory>
#include <span>

#include "pipeline/layer.hpp"
#include "pipeline/source.hpp"

namespace corpuscle {

std::span<const SourceKind* const> source_kinds();
std::span<const LayerKind* const> layer_kinds();
/// Both throw if there is none of that name.
const SourceKind& source_kind(std::string_view name);
const LayerKind& layer_kind(std::string_view name);
/// The kind of source that simulates such particles, or null.
const SourceKind* simulation_of(Matter matter);

/// It has no methods for drawing, which provide_cpu_render() adds.
std::unique_ptr<Backend> make_cpu_backend();

}  // namespace corpuscle
