// The options by which commands choose a scene and its frames.
#pragma once

#include <vector>

#include "app/cli/command.hpp"

namespace corpuscle {

Parameter frame_flag();
Parameter frames_flag();
Parameter select_flag();
/// Adds those that change a source's coordinates.
Parameters with_source_flags(Parameters own);

/// What data files get without being asked for.
enum class Defaults { none, modifiers, modifiers_and_layers };

/// Opens the inputs, and applies --modify, --layer and --set. With --layer, there are no layers by
/// default.
void open_scene(Scene& scene, const Invocation& invocation, Defaults defaults);

/// The scene's one source, after the flags that name its parameters.
const Scene::SourceItem& source_with_flags(Scene& scene, const Invocation& invocation);
/// The same for the source at a place.
const Scene::SourceItem& source_with_flags(Scene& scene, size_t place,
                                           const Invocation& invocation);
/// The scene's first layer of a kind, which is added if there is none. The flags that name its
/// parameters, or its source's, are applied.
const Scene::LayerItem& layer_with_flags(Scene& scene, std::string_view kind,
                                         const Invocation& invocation);

/// The same for the scene's first modifier of a kind.
const Scene::ModifierItem& modifier_with_flags(Scene& scene, std::string_view kind,
                                               const Invocation& invocation);

/// The frame of --frame, or else the scene's own. Throws if there is no such frame.
size_t chosen_frame(const Invocation& invocation, const Scene& scene,
                    const std::vector<Source*>& sources);
/// The frames of --frames, or else all. Throws if that is none.
std::vector<size_t> chosen_frames(const Invocation& invocation,
                                  const std::vector<Source*>& sources);
/// The same, or with --frame that one alone.
std::vector<size_t> frame_or_frames(const Invocation& invocation, const Scene& scene,
                                    Source& source);

}  // namespace corpuscle
