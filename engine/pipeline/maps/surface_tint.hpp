#pragma once

#include <functional>

#include "pipeline/layer.hpp"
#include "surface/tinter.hpp"

namespace corpuscle {

/// Colours a surface by the map that its layer names, if it names one.
class SurfaceTint {
 public:
  explicit SurfaceTint(Backend& backend)
      : device_(backend.device()), tinter_(backend.make<Tinter>()), plain_(device_) {}

  bool has_read(const Settings& settings) const { return settings.words("map") == paths_; }
  void prepare(const Settings& settings, dvec3 origin, size_t vertices, const Progress& progress);
  /// `make` writes the vertices with their particles' colours, to where it is told.
  void write(Vertex* vertices, const std::function<void(Vertex*)>& make);
  const std::optional<ColourKey>& key() const { return key_; }

 private:
  Device& device_;
  std::unique_ptr<Tinter> tinter_;
  Buffer<Vertex> plain_;
  std::vector<std::string> paths_;
  Grid map_;
  Tint tint_{};
  vec2 ends_{0};
  bool is_centred_ = false;
  std::optional<ColourKey> key_;
};

}  // namespace corpuscle
