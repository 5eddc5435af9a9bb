#include "render/gl_sink.hpp"

#include <algorithm>

namespace corpuscle::render {

void GlSink::arrange(std::span<const uint64_t> kept, std::span<const uint64_t> shown) {
  std::erase_if(drawables_, [&](const auto& entry) { return !contains(kept, entry.first); });
  for (const uint64_t layer : kept) {
    Drawable& drawable = drawables_.try_emplace(layer, backend_.device(), *bridge_).first->second;
    drawable.compute_rasteriser = &compute_rasteriser_;
    drawable.backend = &backend_;
  }
  drawn_.clear();
  for (const uint64_t layer : shown) drawn_.push_back(&drawables_.at(layer));
  if (drawn_.empty()) compute_rasteriser_.release();
}

void GlSink::reserve(uint64_t layer, const Geometry& geometry) {
  drawables_.at(layer).reserve(geometry);
}

void GlSink::map(std::span<Delivery> deliveries) {
  std::vector<GlBridge::Mapping> mappings;
  for (const auto& [layer, geometry, memory] : deliveries) {
    const Drawable& drawable = drawables_.at(layer);
    if (geometry.point_bytes() > 0)
      mappings.push_back({drawable.points.name(), geometry.point_bytes()});
    if (geometry.links > 0) mappings.push_back({drawable.links.name(), geometry.link_bytes()});
  }
  if (!mappings.empty()) bridge_->map(mappings);
  mapped_ = std::move(mappings);
  auto mapping = mapped_.begin();
  for (auto& [layer, geometry, memory] : deliveries) {
    if (geometry.point_bytes() > 0) memory.points = mapping++->data;
    if (geometry.links > 0) memory.links = mapping++->data;
  }
}

void GlSink::unmap(std::span<const Delivery> deliveries) {
  if (!mapped_.empty()) bridge_->unmap(std::exchange(mapped_, {}));
  for (const Delivery& each : deliveries) drawables_.at(each.layer).show(each.geometry);
}

}  // namespace corpuscle::render
