// Where the particles of a projection fall in a picture.
#pragma once

#include <glm/mat3x3.hpp>

#include "compute/device.hpp"
#include "data/projection.hpp"
#include "render/projection/kernel_profile.hpp"
#include "scene/view.hpp"

namespace corpuscle::render {

/// The disc that a particle, or one of its periodic images, covers.
struct Footprint {
  dvec2 centre;   ///< In pixels from the bottom left corner of the window.
  double radius;  ///< In pixels.
  double amount;  ///< Its mass, or in a slice its mass for each unit of depth.
  float value;    ///< Of the column whose mean is taken, or 0.
  KernelProfile profile;
};

/// The window is the part of the picture that can hold mass: all of it, unless faces of a periodic
/// cell are seen edge on along its rows or columns. Kernels that cross such a face, or any face in
/// a slice, come in again at the opposite one. Pointers are into the back end's memory.
class Footprints {
 public:
  Footprints(const Projection& projection, const scene::View& view, Device& device);

  uint32_t count = 0;
  double pixel_size = 1;   ///< At the depth of the camera's target.
  dvec2 window_corner{0};  ///< In pixels from the bottom left corner of the picture.
  dvec2 window_size{0};

  /// Calls `visit` with each footprint of a chosen particle whose square reaches the window.
  template <class Visit>
  CORPUSCLE_HD void for_each(size_t chosen, Visit visit) const {
    const uint32_t i = chosen_[chosen];
    const float mass = masses_ == nullptr ? 1 : masses_[i];
    const float value = value_of(i);
    const float given = lengths_ == nullptr ? 0 : lengths_[i];
    const float length = fminf(fmaxf(blur_ * (given > 0 ? given : other_lengths_[i]), 0), longest_);
    const bool counts = mass > 0 && mass < HUGE_VALF && fabsf(value) < HUGE_VALF;
    if (!counts) return;
    dvec3 place = turn_ * (dvec3(positions_[i]) - target_);
    ivec3 first(0);
    ivec3 last(0);
    if (is_periodic_) {
      const dvec3 fractions = to_fractions_ * (place - corner_);
      const dvec3 cells = glm::floor(fractions);
      const dvec3 reach = wrapped_widths_ * (2.0 * length);
      place -= edges_ * cells;
      first = ivec3(-glm::floor(fractions - cells + reach));
      last = ivec3(-glm::floor(fractions - cells - reach));
    }
    for (ivec3 image = first; image.z <= last.z; ++image.z) {
      for (image.y = first.y; image.y <= last.y; ++image.y) {
        for (image.x = first.x; image.x <= last.x; ++image.x) {
          Footprint footprint{.amount = mass, .value = value};
          if (settle(footprint, is_periodic_ ? place + edges_ * dvec3(image) : place, length))
            visit(footprint);
        }
      }
    }
  }

  /// False where a slice has left the periodic cell through a face that does not bound the window.
  /// `pixel` is counted from the bottom left corner of the picture.
  CORPUSCLE_HD bool is_in_cell(dvec2 pixel) const {
    if (!is_slice_ || !is_periodic_) return true;
    const dvec3 place((pixel - window_corner - centre_) * pixel_size, plane_);
    const dvec3 fractions = masked_ * (to_fractions_ * (place - corner_));
    // A plane that lies on a face is inside, whichever way it was rounded.
    const dvec3 outside = glm::abs(fractions - 0.5) - (0.5 + 1e-6);
    return outside.x <= 0 && outside.y <= 0 && outside.z <= 0;
  }

 private:
  void take_cell(const Cell& cell, const scene::Camera& camera);

  CORPUSCLE_HD float value_of(uint32_t i) const {
    if (values_ == nullptr) return 0;
    if (value_width_ == 1) return values_[i];
    double squared = 0;
    for (size_t k = i * value_width_; k < (i + 1) * value_width_; ++k)
      squared += static_cast<double>(values_[k]) * values_[k];
    return static_cast<float>(sqrt(squared));
  }

  /// Completes the footprint of a kernel at a place, and gives whether it reaches the window.
  CORPUSCLE_HD bool settle(Footprint& footprint, dvec3 place, float length) const {
    constexpr double nearest_depth = 0.01;  // of the target's, as for solid shapes
    constexpr double least_radius = 1e-11;  // pixels, which a double can still add to a place
    constexpr float highest_cut = 1.999F;   // beyond which lies 1e-13 of a kernel
    double nearness = 1;
    if (is_slice_) {
      const float height = fabsf(static_cast<float>(place.z - plane_)) / length;
      if (!(height < highest_cut)) return false;
      footprint.profile = KernelProfile(height);
      footprint.amount *= footprint.profile.in_plane() / static_cast<double>(length);
    } else {
      const double height = glm::dot(clip_normal_, place);
      const double depth = 1 - place.z * foreshortening_;
      if (height > clip_.high || height < clip_.low || depth < nearest_depth) return false;
      nearness = 1 / depth;
    }
    const double scale = nearness * pixels_per_length_;
    const dvec2 centre = footprint.centre = centre_ + dvec2(place) * scale;
    const double radius = footprint.radius =
        fmax(footprint.profile.radius() * (length * scale), least_radius);
    return centre.x > -radius && centre.y > -radius && centre.x < window_size.x + radius &&
           centre.y < window_size.y + radius;
  }

  const uint32_t* chosen_;
  const vec3* positions_;
  const float* masses_;
  const float* lengths_;
  const float* other_lengths_;
  const float* values_;
  size_t value_width_;
  float blur_;
  float longest_ = 1e37F;  ///< The limit of smoothing lengths.

  // Places are measured from the camera's target: to the right, up and toward the eye.
  glm::dmat3 turn_;
  dvec3 target_;  ///< In the frame of the positions.
  dvec2 centre_;  ///< Where the target shows, in pixels from the window's corner.
  double pixels_per_length_;
  double foreshortening_;  ///< 1 over the eye's distance, or 0 without perspective.
  bool is_slice_;
  double plane_;
  dvec3 clip_normal_{0};
  Range clip_;  ///< The heights along that normal that are kept.

  bool is_periodic_ = false;
  glm::dmat3 edges_{0};
  glm::dmat3 to_fractions_{0};  ///< It gives 0 along edges that do not repeat.
  dvec3 corner_{0};
  dvec3 wrapped_widths_{0};  ///< 1 over the cell's width where kernels wrap, and otherwise 0.
  dvec3 masked_{0};          ///< 1 for the edges that is_in_cell() judges.
};

}  // namespace corpuscle::render
