#pragma once

#include "support/simulations.hpp"
#include "tissue/system.hpp"

namespace corpuscle::test {

/// A tissue on each back end, driven directly.
struct TissueFixture {
  /// With a shape index of 3.8, a speed of 0.1, and types in turn.
  void load(const std::vector<dvec2>& points, dvec2 sides);
  /// Takes the state of a run after some steps, into a VoronoiSystem or a VertexSystem.
  void load_run(std::string_view model, const std::vector<Assignment>& values, int64_t steps);
  void advance(int64_t steps);
  /// Areas fill the box, corners are shared, and the rings are those that a fresh build gives.
  void check_invariants();
  /// Areas, perimeters and neighbours against clipping in double.
  void check_polygons(double tolerance = 2e-5);
  /// Of every `stride`th cell, against finite differences in double.
  void check_forces(size_t stride = 1);

  std::unique_ptr<Backend> backend = backend_under_test();
  std::unique_ptr<tissue::System> system = backend->make<tissue::DelaunaySystem>();
  tissue::Params params;
  tissue::TissueClock clock;
  dvec2 box{0};
};

std::vector<dvec2> scattered(size_t count, dvec2 box, unsigned seed);

/// As `run` opens it.
std::unique_ptr<pipeline::Simulation> open_tissue(Backend& backend, std::vector<Assignment> values,
                                                  const Warn& warn = ignore_warning);
Settings tissue_settings(std::vector<Assignment> values);

}  // namespace corpuscle::test
