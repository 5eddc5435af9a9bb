#include "tissue/source/relaxation.hpp"

#include <algorithm>
#include <cmath>

namespace corpuscle::tissue {
namespace {

/// The lag times, in steps. Each is about √2 times the one before, and the last is the whole
/// window.
std::vector<int64_t> lags_within(double window) {
  std::vector<int64_t> lags;
  for (int64_t lag = std::llround(window), k = 1; lag > 0; ++k) {
    if (lags.empty() || lag < lags.back()) lags.push_back(lag);
    lag = std::llround(window * std::exp2(static_cast<double>(-k) / 2));
  }
  std::ranges::reverse(lags);
  return lags;
}

}  // namespace

RelaxationRecord::Plan::Plan(const Settings& settings, double spacing)
    : window(static_cast<double>(settings.integer("window"))),
      dt(settings.number("dt")),
      wave_number(2 * std::numbers::pi / (settings.number("wavelength") * spacing)),
      distance(settings.number("overlap_distance") * spacing) {}

int64_t RelaxationRecord::next_step(int64_t step) const {
  for (const int64_t lag : lags_within(plan.window)) {
    if (origin + lag > step) return origin + lag;
  }
  return INT64_MAX;
}

void RelaxationRecord::sample(System& system, int64_t step) {
  const std::vector<int64_t> all = lags_within(plan.window);
  const size_t place = std::ranges::find(all, step - origin) - all.begin();
  if (place == all.size()) return;
  lags.resize(std::max(lags.size(), place + 1));
  const dvec3 found = system.relaxation(plan.wave_number, plan.distance);
  Lag& sums = lags[place];
  sums = {sums.origins + 1, sums.scattering + found.x, sums.overlap + found.y,
          sums.squared_overlap + found.y * found.y, sums.cells + found.z};
  if (place + 1 < all.size()) return;
  origin = step;
  system.mark_origin();
}

pipeline::Curve RelaxationRecord::curve() const {
  if (plan.window == 0) return {};
  pipeline::Curve curve{"Scattering function", "time", "scattering"};
  const std::vector<int64_t> all = lags_within(plan.window);
  for (size_t k = 0; k < std::min(lags.size(), all.size()); ++k) {
    curve.x.push_back(static_cast<double>(all[k]) * plan.dt);
    curve.y.push_back(lags[k].scattering / lags[k].origins);
  }
  return curve;
}

void RelaxationRecord::write_csv(io::OutputFile& file) const {
  file.write("time,scattering,overlap,chi4,origins\n");
  const pipeline::Curve rows = curve();
  for (size_t k = 0; k < rows.x.size(); ++k) {
    const Lag& sums = lags[k];
    const double overlap = sums.overlap / sums.origins;
    const double spread = std::max(sums.squared_overlap - sums.overlap * overlap, 0.0);
    const std::string chi4 =
        sums.origins < 2 ? ""
                         : text("{:.9g}", sums.cells / sums.origins * spread / (sums.origins - 1));
    file.write(
        text("{:.9g},{:.9g},{:.9g},{},{}\n", rows.x[k], rows.y[k], overlap, chi4, sums.origins));
  }
}

}  // namespace corpuscle::tissue
