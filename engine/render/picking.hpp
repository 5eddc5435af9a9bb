#pragma once

#include "render/renderer.hpp"
#include "scene/scene_evaluator.hpp"

namespace corpuscle::render {

struct Pick {
  uint64_t source = 0;  ///< The id of the particle's source.
  uint32_t particle = 0;
  uint64_t layer = 0;  ///< The id of the layer that drew it, if it was picked in the picture.
};

/// What a pixel shows. On a mesh, it is the nearest of the particles that the mesh is made from.
std::optional<Pick> particle_at(const scene::Scene& scene, const pipeline::LayerEvaluator& layers,
                                const Renderer::Hit& hit);

}  // namespace corpuscle::render
