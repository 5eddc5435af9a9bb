// The mean squared displacement over all time origins. The sum of r(t) · r(t + lag) is the
// transform of the summed power spectra (Kneller and others 1995), so it takes F log F for F
// frames.
//
// Tracks and their spectra lie in rows, one for each frame or frequency. A particle has two complex
// series, x + iy and z.
#pragma once

#include "analysis/kernel.hpp"
#include "analysis/travel_kernels.hpp"

namespace corpuscle::analysis {

/// Writes a frame's row of the tracks, and marks the particles that the frame lacks.
struct RecordTracks {
  const uint32_t* chosen;
  const Whereabouts* start;
  const Whereabouts* now;
  vec3* row;
  uint32_t* is_lost;

  CORPUSCLE_HD void operator()(size_t k) const {
    const Whereabouts place = now[chosen[k]];
    if (place.row == no_row) is_lost[k] = 1;
    row[k] = place.unwrapped() - start[chosen[k]].unwrapped();
  }
};

/// The number of the particles that are not lost, and their squared displacements in one row.
struct SumTravel {
  const vec3* row;
  const uint32_t* is_lost;

  CORPUSCLE_HD dvec2 operator()(size_t k) const {
    return is_lost[k] != 0 ? dvec2(0) : dvec2(1, glm::dot(dvec3(row[k]), dvec3(row[k])));
  }
};

/// Copies the tracks of a batch into complex series, with an item for each row and particle. Rows
/// past the last frame get zeros.
struct LoadSeries {
  const vec3* tracks;
  const uint32_t* is_lost;
  size_t track_width;
  uint32_t frames;
  uint32_t particles;
  dvec2* series;

  CORPUSCLE_HD void operator()(size_t item) const {
    const uint32_t row = static_cast<uint32_t>(item) / particles;
    const uint32_t k = static_cast<uint32_t>(item) % particles;
    const vec3 place = row < frames && is_lost[k] == 0 ? tracks[row * track_width + k] : vec3(0);
    series[2 * item] = {place.x, place.y};
    series[2 * item + 1] = {place.z, 0};
  }
};

/// One stage of a fast Fourier transform along the rows, which ends with them in bit-reversed
/// order.
struct Butterflies {
  dvec2* series;
  uint32_t width;
  uint32_t half;  ///< The rows between the two of a pair.
  const dvec2* roots;
  uint32_t root_step;

  CORPUSCLE_HD void operator()(size_t item) const {
    const uint32_t pair = static_cast<uint32_t>(item) / width;
    const uint32_t within = pair & (half - 1);
    dvec2& upper = series[item + size_t{pair - within} * width];
    dvec2& lower = (&upper)[size_t{half} * width];
    const dvec2 apart = upper - lower;
    const dvec2 root = roots[within * root_step];
    upper += lower;
    lower = {apart.x * root.x - apart.y * root.y, apart.x * root.y + apart.y * root.x};
  }
};

/// Adds the squares of each row to some partial sums of its own.
struct AddSquares {
  const dvec2* series;
  uint32_t width;
  uint32_t parts;
  double* sums;

  CORPUSCLE_HD void operator()(size_t item) const {
    const dvec2* row = series + item / parts * width;
    double sum = 0;
    for (uint32_t k = item % parts; k < width; k += parts) sum += glm::dot(row[k], row[k]);
    sums[item] += sum;
  }
};

template <class Loops>
void provide_msd(Backend& backend) {
  provide_kernels<Loops, RecordTracks, SumTravel, LoadSeries, Butterflies, AddSquares>(backend);
}

}  // namespace corpuscle::analysis
