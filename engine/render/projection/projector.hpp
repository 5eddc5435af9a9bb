#pragma once

#include <optional>
#include <vector>

#include "data/projection.hpp"
#include "scene/view.hpp"

namespace corpuscle::render {

/// A colour scale with both its ends known.
struct ProjectionScale {
  Palette palette;
  bool is_logarithmic = false;
  Range ends;
  /// Lower densities are ever more transparent. It is 0 for a mean, which fades with its mass.
  float opaque_from = 0;
};

/// Turns the particles of a projection into a picture of numbers, which it keeps on the back end.
class Projector {
 public:
  virtual ~Projector() = default;

  /// Computes the whole image of a view, whatever its region.
  virtual void project(const Projection& projection, const scene::View& view) = 0;

  // These give the latest picture, from the bottom row up.

  /// A pixel without mass has a density of 0, and a mean of NaN.
  virtual std::vector<float> values() = 0;
  virtual void colour(const ProjectionScale& scale, std::vector<Rgba>& pixels) = 0;
  /// The range of the finite values, or with `logarithms`, of the logarithms of those above 0.
  virtual std::optional<Range> range(bool logarithms) = 0;
  /// Counts the same numbers in equal bins over their range.
  virtual std::vector<int64_t> histogram(bool logarithms, Range range, uint32_t bins) = 0;
};

/// The projection's own scale, with automatic ends from the projector's latest picture. Gives
/// nothing if that has no value to show.
std::optional<ProjectionScale> scale_for(const Projection& projection, Projector& projector);

}  // namespace corpuscle::render
