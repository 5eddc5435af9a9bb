#pragma once

#include <optional>
#include <vector>

#include "render/gl/objects.hpp"
#include "render/projection/projector.hpp"
#include "render/renderer.hpp"

namespace corpuscle::render {

/// Has the back end compute the pictures of projection layers, for shading to put behind all else.
/// A picture is computed whole and once, however many tiles and samples then show it.
class ProjectionPass {
 public:
  explicit ProjectionPass(Device& device) : device_(device) {}

  /// Leaves the region's colours bound for shaders/shade.comp. Gives false if no layer has any.
  bool draw(Drawables drawables, const scene::View& view);

 private:
  struct Picture {
    std::weak_ptr<const Projection> projection;
    scene::View view;
    std::optional<Range> ends;  ///< Of its colour scale, unless it shows nothing.
    std::vector<Rgba> pixels;
  };

  struct Backdrop {
    Backdrop(Device& device, glm::ivec2 pixels)
        : size(pixels), charge(device, sizeof(Rgba) * size.x * size.y) {}

    glm::ivec2 size;
    Charge charge;
    gl::Texture texture = gl::make_texture(GL_RGBA8, size);
  };

  /// Computes the picture again if its layer or the view has changed.
  void update(Picture& picture, const Drawable& drawable, const scene::View& view);
  void upload(const scene::View& view);

  Device& device_;
  std::unique_ptr<Projector> projector_;
  std::vector<Picture> pictures_;
  std::optional<Backdrop> backdrop_;
  std::optional<scene::Region> uploaded_;
};

}  // namespace corpuscle::render
