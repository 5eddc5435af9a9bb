#include "render/passes/compute_rasteriser.hpp"

#include "base/error.hpp"
#include "render/gl/uniforms.hpp"
#include "render/gl/view_block.hpp"

namespace corpuscle::render {

ComputeRasteriser::ComputeRasteriser(Backend& backend, GlBridge& bridge)
    : backend_(backend),
      bridge_(bridge),
      fragments_(backend.device(), bridge),
      leftovers_(backend.device(), bridge) {
  if (bridge.route() == "interop") thresholds = {400'000, 20'000};
}

std::optional<ComputeRasteriser::Drawn> ComputeRasteriser::draw(const Drawable& drawable,
                                                                Solids solids, size_t count,
                                                                dvec3 origin,
                                                                const BoundView& bound) {
  constexpr size_t leftover_bytes = 12 << 20;
  const Geometry& geometry = drawable.geometry;
  const bool is_mesh = solids == Solids::triangles;
  const bool has_links = solids != Solids::spheres;
  if (count < (is_mesh ? thresholds.triangles : thresholds.spheres)) return std::nullopt;
  const glm::ivec2 size = bound.view.region.size;
  const size_t fragment_bytes = sizeof(Fragment) * size.x * size.y;
  const uint32_t room = leftover_bytes / (is_mesh     ? sizeof(Triangle)
                                          : has_links ? sizeof(Bond)
                                                      : sizeof(Ball));
  const ViewBlock& block = bound.block;
  const RasterView view{glm::mat4x3(to_eye(bound.view.camera, origin)),
                        size,
                        block.first_pixel,
                        block.pixel_size,
                        block.target_depth,
                        block.orthographic != 0,
                        bound.clips(geometry.is_clipped),
                        block.clip_plane,
                        block.clip_thickness};
  std::vector<GlBridge::Mapping> mappings;
  uint32_t left = UINT32_MAX;
  try {
    if (!rasteriser_) rasteriser_ = backend_.make<Rasteriser>();
    fragments_.reserve(fragment_bytes);
    leftovers_.reserve(leftover_bytes);
    mappings = {{fragments_.name(), fragment_bytes},
                {leftovers_.name(), leftover_bytes},
                {drawable.points.name(), geometry.point_bytes(), nullptr, true}};
    if (has_links)
      mappings.push_back({drawable.links.name(), geometry.link_bytes(), nullptr, true});
    bridge_.map(mappings);
    left = rasteriser_->draw(
        {view, solids, mappings[2].data, has_links ? mappings[3].data : nullptr,
         static_cast<uint32_t>(count), static_cast<Fragment*>(mappings[0].data), mappings[1].data,
         room, geometry.stick_radius, Cell::or_open(geometry.cell).to_periodic_fractions()});
  } catch (const OutOfMemory&) {
    thresholds = {};  // OpenGL needs none
  }
  if (!mappings.empty() && mappings[0].data != nullptr) bridge_.unmap(mappings);
  if (left > room) return std::nullopt;
  return Drawn{fragments_.name(), leftovers_.name(), left};
}

void ComputeRasteriser::release() {
  rasteriser_.reset();
  fragments_.release();
  leftovers_.release();
}

}  // namespace corpuscle::render
