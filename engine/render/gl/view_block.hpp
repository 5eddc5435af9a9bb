#pragma once

#include <glm/mat4x4.hpp>

#include "render/gl/objects.hpp"
#include "scene/view.hpp"

namespace corpuscle::render {

/// The block View of shaders/view.glsl.
struct ViewBlock {
  glm::mat4 projection;
  vec3 background;
  float pixel_size;
  vec2 first_pixel;
  float target_depth;
  float half_height;
  float depth_cue;
  float occlusion;
  float occlusion_pixels;
  uint32_t sample_index;
  uint32_t orthographic;
  float shadows;
  float outlines;
  float background_alpha;
  vec4 clip_plane;
  alignas(16) float clip_thickness;
};

/// A place within the unit square for each sample, starting in its middle.
dvec2 sample_place(int sample);

/// One sample of a view, which the shaders see until the next is made.
class BoundView {
 public:
  BoundView(const scene::View& seen, int sample, const gl::Buffer& uniforms);

  /// ViewBlock::first_pixel, for any sample of this view.
  vec2 first_pixel(int sample) const;

  bool clips(bool is_clipped) const { return is_clipped && view.look.clip.has_value(); }

  const scene::View& view;
  ViewBlock block;
  /// The number of samples that are sure to be drawn in turn, or 0, and a unique id of their
  /// picture.
  int samples = 0;
  uint64_t picture = 0;
};

}  // namespace corpuscle::render
