#pragma once

#include "render/renderer.hpp"

namespace corpuscle::render {

/// An image of any size, drawn a sample of a tile at a time, so that its maker can stop or go on.
class TiledImage {
 public:
  explicit TiledImage(const scene::View& view, int samples = Renderer::full_samples,
                      int tile = 2560);

  /// Nothing else may use the renderer, or change the drawables, until the image is done.
  void advance(Renderer& renderer, Drawables drawables);
  bool is_done() const { return drawn_ == total(); }
  double fraction() const { return static_cast<double>(drawn_) / total(); }
  Image take() { return std::move(image_); }
  /// The depths of the whole view, once it is done. They may have fewer pixels than the image.
  DepthImage depths(Renderer& renderer, Drawables drawables) const;

 private:
  int total() const { return tiles_.x * tiles_.y * samples_; }

  scene::View view_;
  int samples_;
  int tile_;
  glm::ivec2 tiles_;
  int drawn_ = 0;
  Image image_;
};

}  // namespace corpuscle::render
