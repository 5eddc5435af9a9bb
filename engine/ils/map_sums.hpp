// Sums of Boltzmann factors over frames. They are kept as logarithms, which no energy can overflow,
// and in double, which a million frames do not wear down.
#pragma once

#include <cmath>
#include <memory>

#include "base/vector.hpp"
#include "compute/device.hpp"
#include "ils/sampler.hpp"

namespace corpuscle::ils {

/// The logarithm of a sum of nothing.
constexpr double empty_log_sum = -static_cast<double>(blocked_energy);

/// ln(exp(a) + exp(b)). The smaller term's part needs only a float, which gaming cards are fast in.
CORPUSCLE_HD inline double log_add(double a, double b) {
  const auto gap = static_cast<float>(-fabs(a - b));
  const double larger = a > b ? a : b;
  return gap < -40 || larger <= empty_log_sum ? larger : larger + log1pf(expf(gap));
}

struct MapBlocks {
  static constexpr int most = 32;
  int count = 0;
  const double* log_sums[most] = {};
  float frames[most] = {};
};

/// All arrays are in the back end's memory, and have `voxels` entries.
class MapSums {
 public:
  virtual ~MapSums() = default;

  /// Adds a frame's factors to the sums, or with `starts` replaces them. Gives the free energy of
  /// the frame's whole region.
  virtual double add(size_t voxels, const float* energies, double* log_sums, bool starts) = 0;
  virtual void merge(size_t voxels, const double* from, double* into) = 0;
  /// The mean's free energy, up to `cap`, and its standard error unless `errors` is null.
  virtual void resolve(size_t voxels, const MapBlocks& blocks, float cap, float* energies,
                       float* errors) = 0;
};

template <class Loops>
class MapSumsOn final : public MapSums {
 public:
  explicit MapSumsOn(Device& device) : loops_(device) {}

  double add(size_t voxels, const float* energies, double* log_sums, bool starts) override {
    loops_.for_each(voxels, [=] CORPUSCLE_HD(size_t i) {
      log_sums[i] = starts ? -energies[i] : log_add(log_sums[i], -energies[i]);
    });
    const double log_total = loops_.reduce(
        voxels, empty_log_sum, [=] CORPUSCLE_HD(size_t i) -> double { return -energies[i]; },
        [] CORPUSCLE_HD(double a, double b) { return log_add(a, b); });
    return std::log(static_cast<double>(voxels)) - log_total;
  }

  void merge(size_t voxels, const double* from, double* into) override {
    loops_.for_each(voxels, [=] CORPUSCLE_HD(size_t i) { into[i] = log_add(into[i], from[i]); });
    loops_.finish("averaging maps");
  }

  /// With p the mean factor, and p(b) that of a block of n(b) of the N frames, the variance of p is
  /// the sum of n(b) (p(b) - p)^2 over (blocks - 1) N. That of -ln p is this over p^2.
  void resolve(size_t voxels, const MapBlocks& blocks, float cap, float* energies,
               float* errors) override {
    float frames = 0;
    for (int b = 0; b < blocks.count; ++b) frames += blocks.frames[b];
    const double log_frames = std::log(static_cast<double>(frames));
    loops_.for_each(voxels, [=] CORPUSCLE_HD(size_t i) {
      double log_sum = empty_log_sum;
      for (int b = 0; b < blocks.count; ++b) log_sum = log_add(log_sum, blocks.log_sums[b][i]);
      const auto energy = static_cast<float>(log_frames - log_sum);
      energies[i] = fminf(energy, cap);
      if (errors == nullptr) return;
      float squares = 0;
      for (int b = 0; b < blocks.count && energy < cap; ++b) {
        const float share = expf(static_cast<float>(blocks.log_sums[b][i] - log_sum));
        const float deviation = share * frames / blocks.frames[b] - 1;
        squares += blocks.frames[b] * deviation * deviation;
      }
      errors[i] = sqrtf(squares / (static_cast<float>(blocks.count - 1) * frames));
    });
    loops_.finish("averaging maps");
  }

 private:
  Loops loops_;
};

}  // namespace corpuscle::ils
