#include "render/projection/projection_array.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "render/projection/projector.hpp"

namespace corpuscle::render {

io::NumberImage projection_array(const scene::Scene& scene, const scene::SceneEvaluator& evaluator,
                                 scene::View view) {
  for (const scene::LayerItem& layer : scene.layers()) {
    const pipeline::LayerStatus* status = evaluator.layers().status(layer.id);
    if (status == nullptr || !status->geometry.projection) continue;
    const Projection& projection = *status->geometry.projection;
    if (!status->geometry.is_clipped) view.look.clip.reset();
    const auto projector = scene.backend().make<Projector>();
    projector->project(projection, view);
    io::NumberImage image{view.image, projector->values(), projection.title, projection.unit,
                          2 * view.camera.half_height() / view.image.y};
    const ptrdiff_t width = view.image.x;
    for (int y = 0; y < view.image.y / 2; ++y) {
      const auto row = image.values.begin() + y * width;
      std::swap_ranges(row, row + width, image.values.end() - (y + 1) * width);
    }
    return image;
  }
  fail(
      "Only a projection can be saved as an array, and this scene shows none. Add a projection "
      "layer, or save a .png image.");
}

}  // namespace corpuscle::render
