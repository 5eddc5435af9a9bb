#pragma once

#include <optional>
#include <string>

#include "base/parameter.hpp"
#include "compute/array.hpp"
#include "data/cell.hpp"
#include "data/palette.hpp"

namespace corpuscle {

/// The particles of a projection layer, and how its picture is coloured. The picture depends on the
/// camera, so the renderer computes it. Arrays have a row for each particle of the frame.
struct Projection {
  Array<uint32_t> chosen;  ///< The rows to project.
  Array<vec3> positions;   ///< Measured from `origin`.
  Array<float> masses;     ///< If it is empty, each particle counts as 1.
  /// A particle's smoothing length is `blur` times the first of these two that is above 0. Its
  /// kernel ends at twice that. The first may be empty.
  Array<float> smoothing_lengths;
  Array<float> other_lengths;
  float blur = 1;
  /// The values whose mass-weighted mean is shown, or empty for a density. A row of several
  /// numbers stands for its length.
  Array<float> values;
  size_t value_width = 1;
  dvec3 origin{0};
  std::optional<Cell> cell;
  /// For a slice: how far its plane lies from the camera's target, toward the eye.
  std::optional<double> slice;

  std::string title;  ///< Such as "Column density".
  std::string unit;   ///< Such as "Msun/kpc²", or empty.
  Palette palette;
  bool is_logarithmic = true;
  /// The values at the ends of the colour scale. Both are automatic if they are equal, and on a
  /// logarithmic scale so is one that is not above 0.
  Range ends{0, 0};
  /// The ends with which the renderer last drew it, for the colour bar. Only the thread that draws
  /// may use them.
  mutable std::optional<Range> drawn_ends;

  bool is_mean() const { return !values.empty(); }
};

}  // namespace corpuscle
