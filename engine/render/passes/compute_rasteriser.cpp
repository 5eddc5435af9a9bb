#include "render/passes/compute_rasteriser.hpp"

#include <algorithm>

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
  const size_t pixels = fragment_bytes / sizeof(Fragment);
  const auto sample = static_cast<int>(block.sample_index);
  for (Batch& each : batches_) {
    if (bound.samples == 0 || each.taken == each.views.size()) continue;
    if (each.picture != bound.picture) {
      each.taken = each.views.size();
    } else if (each.drawable == &drawable && each.solids == solids &&
               each.views[each.taken] == view) {
      return Drawn{each.fragments.name(), pixels * each.taken++, leftovers_.name(), 0};
    }
  }

  Batch* batch = free_batch(fragment_bytes, std::max(bound.samples - sample, 0));
  InteropBuffer& fragments = batch != nullptr ? batch->fragments : fragments_;
  const size_t most_samples =
      batch != nullptr ? std::min<size_t>(batch->bytes / fragment_bytes, bound.samples - sample)
                       : 1;
  std::vector<GlBridge::Mapping> mappings;
  uint32_t left = UINT32_MAX;
  try {
    if (!rasteriser_) rasteriser_ = backend_.make<Rasteriser>();
    fragments.reserve(fragment_bytes);
    leftovers_.reserve(leftover_bytes);
    mappings = {{fragments.name(), most_samples * fragment_bytes},
                {leftovers_.name(), leftover_bytes},
                {drawable.points.name(), geometry.point_bytes(), nullptr, true}};
    if (has_links)
      mappings.push_back({drawable.links.name(), geometry.link_bytes(), nullptr, true});
    bridge_.map(mappings);
    RasterJob job{view,
                  solids,
                  mappings[2].data,
                  has_links ? mappings[3].data : nullptr,
                  static_cast<uint32_t>(count),
                  static_cast<Fragment*>(mappings[0].data),
                  mappings[1].data,
                  room,
                  geometry.stick_radius,
                  Cell::or_open(geometry.cell).to_periodic_fractions()};
    left = rasteriser_->draw(job);
    if (batch != nullptr) {
      batch->drawable = &drawable;
      batch->solids = solids;
      batch->picture = bound.picture;
      batch->views = {view};
      batch->taken = 1;
      // Leftovers have one buffer, so only samples without any are drawn ahead.
      for (int later = sample + 1; left == 0 && batch->views.size() < most_samples; ++later) {
        job.view.first_pixel = bound.first_pixel(later);
        job.fragments += pixels;
        if (rasteriser_->draw(job) > 0) break;
        batch->views.push_back(job.view);
      }
    }
  } catch (const OutOfMemory&) {
    thresholds = {};  // From now on OpenGL draws all, which needs no extra memory.
  }
  if (!mappings.empty() && mappings[0].data != nullptr) bridge_.unmap(mappings);
  if (left > room) return std::nullopt;
  return Drawn{fragments.name(), 0, leftovers_.name(), left};
}

ComputeRasteriser::Batch* ComputeRasteriser::free_batch(size_t sample_bytes, size_t samples) {
  constexpr size_t most_batches = 4;
  constexpr size_t most_bytes = 128 << 20;
  const size_t bytes = sample_bytes * std::min(samples, most_bytes / sample_bytes);
  if (bytes < 2 * sample_bytes) return nullptr;
  auto found = std::ranges::find_if(
      batches_, [](const Batch& each) { return each.taken == each.views.size(); });
  if (found == batches_.end() && batches_.size() == most_batches) return nullptr;
  if (found == batches_.end()) found = batches_.emplace(found, backend_.device(), bridge_);
  if (found->bytes >= bytes) return &*found;
  try {
    // It only saves time, so it leaves a card that is short of memory to the layers.
    if (backend_.device().available() < 8 * most_bytes) return nullptr;
    found->bytes = 0;
    found->fragments.reserve(bytes);
    found->bytes = bytes;
    return &*found;
  } catch (const OutOfMemory&) {
    return nullptr;
  }
}

void ComputeRasteriser::release() {
  rasteriser_.reset();
  fragments_.release();
  leftovers_.release();
  batches_.clear();
}

}  // namespace corpuscle::render
