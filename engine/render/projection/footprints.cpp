#include "render/projection/footprints.hpp"

#include <glm/matrix.hpp>

#include <algorithm>

namespace corpuscle::render {

Footprints::Footprints(const Projection& projection, const scene::View& view, Device& device)
    : count(projection.chosen.size()),
      pixel_size(2 * view.camera.half_height() / view.image.y),
      window_size(view.image),
      chosen_(projection.chosen.on(device).data()),
      positions_(projection.positions.on(device).data()),
      masses_(projection.masses.on(device).data()),
      lengths_(projection.smoothing_lengths.on(device).data()),
      other_lengths_(projection.other_lengths.on(device).data()),
      values_(projection.values.on(device).data()),
      value_width_(projection.value_width),
      blur_(projection.blur),
      turn_(view.camera.orientation()),
      target_(view.camera.target - projection.origin),
      centre_(window_size / 2.0),
      pixels_per_length_(1 / pixel_size),
      foreshortening_(view.camera.orthographic ? 0 : 1 / view.camera.distance),
      is_slice_(projection.slice.has_value()),
      plane_(projection.slice.value_or(0)) {
  if (const std::optional<scene::Clip>& clip = view.look.clip) {
    clip_normal_ = clip->normal == dvec3(0) ? dvec3(0, 0, 1) : turn_ * clip->normal;
    clip_.high = clip->position;
    if (clip->thickness > 0) clip_.low = clip->position - clip->thickness;
  }
  if (projection.cell && projection.cell->any_periodic()) take_cell(*projection.cell, view.camera);
}

void Footprints::take_cell(const Cell& cell, const scene::Camera& camera) {
  constexpr double parallel = 1e-6;  // radians
  is_periodic_ = true;
  edges_ = turn_ * cell.edges;
  to_fractions_ = cell.to_periodic_fractions() * glm::transpose(turn_);
  corner_ = turn_ * (cell.corner - camera.target);
  dvec2 low(0);
  dvec2 high = window_size;
  for (int edge = 0; edge < 3; ++edge) {
    if (!cell.periodic[edge]) continue;
    const dvec3 normal = glm::transpose(to_fractions_)[edge];
    const double per_width = glm::length(normal);
    const int axis = std::abs(normal.x) > std::abs(normal.y) ? 0 : 1;
    const bool bounds_window = (is_slice_ || camera.orthographic) &&
                               std::hypot(normal[1 - axis], normal.z) < parallel * per_width;
    if (bounds_window) {
      const double face = centre_[axis] + corner_[axis] / pixel_size;
      const double opposite = face + 1 / (normal[axis] * pixel_size);
      low[axis] = std::max(low[axis], std::min(face, opposite));
      high[axis] = std::min(high[axis], std::max(face, opposite));
    } else if (is_slice_) {
      masked_[edge] = 1;
    } else {
      continue;
    }
    wrapped_widths_[edge] = per_width;
    // A wider kernel would be almost uniform in the cell, and would have a great many images.
    longest_ = std::min(longest_, static_cast<float>(1 / per_width));
  }
  window_corner = low;
  window_size = glm::max(high - low, 0.0);
  centre_ -= low;
}

}  // namespace corpuscle::render
