// The modifiers that the keys of a source ask for, which run before all others: whole, centre,
// align and smooth.
#pragma once

#include "pipeline/modifier_chain.hpp"

namespace corpuscle::pipeline {

/// Adds those keys, which every kind of source has after its own.
Parameters with_modifier_parameters(Parameters own);
bool is_modifier(const Parameter& parameter);

/// The start of a source's chain. `earlier` is as in ModifierChain::append. Throws if a modifier
/// cannot work on this source.
ModifierChain source_chain(std::shared_ptr<Source> source, const Settings& settings,
                           const ModifierChain* earlier, Backend& backend, Progress& progress);
/// The shifts by which copies of a frame are drawn, as the key `images` says.
std::vector<dvec3> image_shifts(const Settings& settings, const Frame& frame);

}  // namespace corpuscle::pipeline
