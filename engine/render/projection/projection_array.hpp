// Saves the numbers of a projection, in place of its colours.
#pragma once

#include "io/export/array_files.hpp"
#include "scene/scene_evaluator.hpp"
#include "scene/view.hpp"

namespace corpuscle::render {

/// The picture of a scene's first visible projection layer, which the evaluator must have computed.
/// Throws if there is none.
io::NumberImage projection_array(const scene::Scene& scene, const scene::SceneEvaluator& evaluator,
                                 scene::View view);

}  // namespace corpuscle::render
