#include "render/picking.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace corpuscle::render {
namespace {

std::optional<uint32_t> nearest_particle(const pipeline::LayerStatus& status, dvec3 point,
                                         bool on_backbone) {
  const Frame& frame = *status.frame;
  const std::span<const vec3> positions = frame.positions.host();
  const std::span<const float> radii = frame.column("radius")->values.host();
  const TextColumn& names = frame.topology->labels("name");
  std::optional<uint32_t> nearest;
  float least = HUGE_VALF;
  status.geometry.for_each_copy([&](dvec3 origin) {
    const vec3 place = point - origin;
    for (const uint32_t i : status.chosen.host()) {
      const float gap = glm::distance(positions[i], place) - radii[i];
      if (gap >= least || (on_backbone && !is_one_of(names[i], "CA BB C4' C4* P BB1"))) continue;
      least = gap;
      nearest = i;
    }
  });
  return nearest;
}

}  // namespace

std::optional<Pick> particle_at(const scene::Scene& scene, const pipeline::LayerEvaluator& layers,
                                const Renderer::Hit& hit) {
  size_t place = 0;
  const auto layer = std::ranges::find_if(scene.layers(), [&](const scene::LayerItem& each) {
    return each.settings.toggle("visible") && place++ == hit.drawable;
  });
  const pipeline::LayerStatus* status =
      layer == scene.layers().end() ? nullptr : layers.status(layer->id);
  if (status == nullptr || !status->frame) return std::nullopt;
  std::optional<uint32_t> particle = hit.particle;
  if (status->geometry.shape == Shape::mesh && !status->geometry.lattice)
    particle = nearest_particle(*status, hit.point, is_one_of(layer->kind->name, "cartoon tube"));
  if (!particle || *particle >= status->frame->count()) return std::nullopt;
  return Pick{scene.sources()[layer->source()].id, *particle, layer->id};
}

}  // namespace corpuscle::render
