#pragma once

#include <functional>

#include "pipeline/layer.hpp"
#include "surface/mesh_colourer.hpp"

namespace corpuscle::pipeline {

/// Colours a surface by the map that its layer names, if it names one.
class SurfaceColours {
 public:
  explicit SurfaceColours(Backend& backend)
      : device_(backend.device()),
        colourer_(backend.make<surface::MeshColourer>()),
        plain_(device_) {}

  bool has_read(const Settings& settings) const { return settings.words("map") == paths_; }
  void prepare(const Settings& settings, dvec3 origin, size_t vertices, const Progress& progress);
  /// `make` writes the vertices with their particles' colours, to where it is told.
  void write(Vertex* vertices, const std::function<void(Vertex*)>& make);
  const std::optional<molecule::ColourKey>& key() const { return key_; }

 private:
  Device& device_;
  std::unique_ptr<surface::MeshColourer> colourer_;
  Buffer<Vertex> plain_;
  std::vector<std::string> paths_;
  Grid map_;
  surface::MeshColouring tint_{};
  vec2 ends_{0};
  bool is_centred_ = false;
  std::optional<molecule::ColourKey> key_;
};

}  // namespace corpuscle::pipeline
