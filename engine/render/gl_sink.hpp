#pragma once

#include <map>

#include "pipeline/geometry_sink.hpp"
#include "render/passes/compute_rasteriser.hpp"

namespace corpuscle::render {

/// Holds the layers' results in OpenGL's buffers, which the back end writes through its bridge.
/// It needs a current context.
class GlSink final : public pipeline::GeometrySink {
 public:
  explicit GlSink(Backend& backend) : backend_(backend), bridge_(backend.make<GlBridge>()) {}

  void arrange(std::span<const uint64_t> kept, std::span<const uint64_t> shown) override;
  void reserve(uint64_t layer, const Geometry& geometry) override;
  void map(std::span<Delivery> deliveries) override;
  void unmap(std::span<const Delivery> deliveries) override;

  const std::vector<const Drawable*>& drawables() const { return drawn_; }
  /// As GlBridge::route.
  std::string_view route() const { return bridge_->route(); }
  ComputeRasteriser& compute_rasteriser() { return compute_rasteriser_; }

 private:
  Backend& backend_;
  std::unique_ptr<GlBridge> bridge_;
  ComputeRasteriser compute_rasteriser_{backend_, *bridge_};
  std::map<uint64_t, Drawable> drawables_;
  std::vector<const Drawable*> drawn_;
  std::vector<GlBridge::Mapping> mapped_;
};

}  // namespace corpuscle::render
