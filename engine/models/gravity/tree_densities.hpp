#pragma once

#include <mutex>

#include "data/states/density_estimator.hpp"
#include "gravity/body_kernels.hpp"

namespace corpuscle::gravity {

/// Takes each body's density from the leaf of the tree that holds it.
template <class Kernels, std::unique_ptr<Solver> (*MakeSolver)(Device&)>
class TreeDensities final : public DensityEstimator {
 public:
  explicit TreeDensities(Device& device) : device_(device) {}

  void estimate(const Bodies& bodies, Frame& frame) override {
    const std::scoped_lock lock(mutex_);
    double total = 0;
    for (const double mass : bodies.masses) total += mass;
    std::vector<float> shares(bodies.size());
    for (size_t i = 0; i < shares.size() && total > 0; ++i)
      shares[i] = static_cast<float>(bodies.masses[i] / total);
    positions_.upload(bodies.positions);
    shares_.upload(shares);
    const Tree tree =
        solver_->build({static_cast<uint32_t>(bodies.size()), positions_.data(), shares_.data()});
    kernels_.write_densities(tree, total, shares_.data(), reaches_.resize(bodies.size()));
    frame.origin = tree.units.origin;
    frame.columns["density"] = number_column(shares_.download());
    frame.columns["smoothing"] = number_column(reaches_.download());
  }

 private:
  Device& device_;
  std::mutex mutex_;
  std::unique_ptr<Solver> solver_ = MakeSolver(device_);
  Kernels kernels_{device_};
  Buffer<dvec3> positions_{device_};
  Buffer<float> shares_{device_};
  Buffer<float> reaches_{device_};
};

}  // namespace corpuscle::gravity
