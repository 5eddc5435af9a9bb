#include <algorithm>
#include <cmath>
#include <numeric>

#include "render/projection/projector.hpp"

namespace corpuscle::render {
namespace {

constexpr uint32_t histogram_bins = 1024;

/// The place in a histogram's range below which a share of its weight lies.
double quantile_of(const std::vector<double>& weights, Range range, double share) {
  double left = share * std::accumulate(weights.begin(), weights.end(), 0.0);
  size_t bin = 0;
  for (; bin + 1 < weights.size() && left > weights[bin]; ++bin) left -= weights[bin];
  const double place = static_cast<double>(bin) + (weights[bin] > 0 ? left / weights[bin] : 0);
  return std::lerp(range.low, range.high, place / static_cast<double>(weights.size()));
}

/// A density's scale reaches its peak, and leaves out only faint parts that hold little mass. That
/// of a mean leaves out the few most extreme pixels.
std::optional<Range> automatic_ends(const Projection& projection, Projector& projector) {
  constexpr double faint_mass = 0.005;
  constexpr double most_decades = 6;
  constexpr double extreme_pixels = 0.001;
  const bool logarithms = projection.is_logarithmic;
  const std::optional<Range> range = projector.range(logarithms);
  if (!range) return std::nullopt;
  if (!logarithms && !projection.is_mean())
    return range->high > 0 ? std::optional(Range{0, range->high}) : std::nullopt;

  const std::vector<int64_t> counts = projector.histogram(logarithms, *range, histogram_bins);
  std::vector<double> weights(counts.begin(), counts.end());
  Range ends = *range;
  if (projection.is_mean()) {
    ends = {quantile_of(weights, *range, extreme_pixels),
            quantile_of(weights, *range, 1 - extreme_pixels)};
  } else {
    for (uint32_t bin = 0; bin < histogram_bins; ++bin)
      weights[bin] *= std::exp((range->high - range->low) * bin / histogram_bins);
    ends.low = std::max(quantile_of(weights, *range, faint_mass),
                        range->high - most_decades * std::log(10));
  }
  // In a uniform field, a narrower scale would show nothing but rounding.
  const double middle = (ends.low + ends.high) / 2;
  const double least = logarithms ? 0.05 : middle == 0 ? 1 : 1e-3 * std::abs(middle);
  if (ends.high - ends.low < (middle == 0 && !logarithms ? 1e-30 : least))
    ends = {middle - least / 2, middle + least / 2};
  return logarithms ? Range{std::exp(ends.low), std::exp(ends.high)} : ends;
}

}  // namespace

std::optional<ProjectionScale> scale_for(const Projection& projection, Projector& projector) {
  const Range given = projection.ends;
  const auto is_given = [&](double end) {
    return given.low != given.high && (end > 0 || !projection.is_logarithmic);
  };
  Range ends = given;
  if (!is_given(given.low) || !is_given(given.high)) {
    const std::optional<Range> found = automatic_ends(projection, projector);
    if (!found) return std::nullopt;
    ends = *found;
    if (is_given(given.low))
      ends = {given.low, found->high > given.low ? found->high : 10 * given.low};
    if (is_given(given.high))
      ends = {found->low < given.high ? found->low : given.high / 10, given.high};
  }
  const double low = std::min(ends.low, ends.high);
  const double opaque_from = low > 0 ? low : std::max(ends.low, ends.high) / 100;
  return ProjectionScale{projection.palette, projection.is_logarithmic, ends,
                         projection.is_mean() ? 0 : static_cast<float>(opaque_from)};
}

}  // namespace corpuscle::render
