// The options by which commands choose a scene and its frames.
#pragma once

#include <glm/vec2.hpp>

#include <string>
#include <vector>

#include "app/cli/command.hpp"
#include "pipeline/frame_list.hpp"
#include "render/render_jobs.hpp"

namespace corpuscle::app {

Parameter frame_flag();
Parameter frames_flag();
Parameter select_flag();
/// Adds the flags that change a source's coordinates, such as --align and --whole.
Parameters with_source_flags(Parameters own);

/// What data files get without being asked for.
enum class Defaults { none, modifiers, modifiers_and_layers };

/// Opens the inputs, and applies --modify, --layer and --set. With --layer, there are no layers by
/// default. A running job keeps each frame until it is read, unless the scene `is_for_window`.
void open_scene(scene::Scene& scene, const Invocation& invocation, Defaults defaults,
                bool is_for_window = false);

/// The scene's one source, after the flags that name its parameters.
const scene::SourceItem& source_with_flags(scene::Scene& scene, const Invocation& invocation);
/// The same for the source at a place.
const scene::SourceItem& source_with_flags(scene::Scene& scene, size_t place,
                                           const Invocation& invocation);
/// The scene's first layer of a kind, which is added if there is none. The flags that name its
/// parameters, or its source's, are applied.
const scene::LayerItem& layer_with_flags(scene::Scene& scene, std::string_view kind,
                                         const Invocation& invocation);

/// The same for the scene's first modifier of a kind.
const scene::ModifierItem& modifier_with_flags(scene::Scene& scene, std::string_view kind,
                                               const Invocation& invocation);

/// The frame of --frame, or else the scene's own. Throws if there is no such frame.
size_t chosen_frame(const Invocation& invocation, const scene::Scene& scene,
                    const std::vector<pipeline::Source*>& sources);
/// The frames of --frames, or else all. Throws if that is none.
std::vector<size_t> chosen_frames(const Invocation& invocation,
                                  const std::vector<pipeline::Source*>& sources);
/// The frames of one source that --frames or --frame selects, or else all. For a running job, they
/// are read as they arrive.
pipeline::FrameList frame_or_frames(const Invocation& invocation, const scene::Scene& scene,
                                    pipeline::Source& source);
/// As run_watched(). Where frames are arriving, Ctrl-C detaches from the job, and the work finishes
/// with the frames so far.
void run_over_frames(const std::string& label, const pipeline::FrameList& frames,
                     const std::function<void(Progress&)>& work);

/// Calls save_images() with a progress bar.
void render_images(scene::Scene& scene, const std::vector<render::ImageRequest>& requests,
                   glm::ivec2 size, Communicator& ranks = alone());

/// From "1920x1080".
glm::ivec2 parse_size(const std::string& size);
std::vector<pipeline::Source*> all_sources(const scene::Scene& scene);

}  // namespace corpuscle::app
