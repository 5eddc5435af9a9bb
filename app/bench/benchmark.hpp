#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/parameter.hpp"
#include "base/progress.hpp"
#include "compute/backend.hpp"
#include "data/frame.hpp"

namespace corpuscle::app {

struct BenchmarkResult {
  double ms = 0;
  double accuracy = 0;
  std::string accuracy_measure;
  std::vector<Assignment> details;
  /// The device's peak bytes before the accuracy was judged, where judging needs more. Else 0.
  size_t peak_bytes = 0;
};

/// What a benchmark is given.
struct Trial {
  Backend& backend;
  const Frame& input;
  int64_t size;  ///< The number of atoms, bodies, cells or voxels.
  Progress& progress;
};

struct Benchmark {
  std::string name;
  bool suits_cpu;
  std::function<BenchmarkResult(const Trial&)> run;
  int64_t size = 0;
};

/// Adds "sizes-METHOD-SIZE" for each of some sizes of the first. They run only if they are named.
std::vector<Benchmark> with_sizes(std::vector<Benchmark> all, std::string_view method,
                                  std::initializer_list<int64_t> sizes);

/// The median time by the wall clock, after warming up. `work` must wait for its result.
double median_ms(const std::function<void()>& work, Progress& progress);

/// Copies of the input on a cubic lattice, 60 Å apart or as far as they are wide, and as many as
/// come nearest to `atoms`.
Frame tiled(const Frame& input, double atoms);

/// Surfaces of a structure tiled to 90 thousand, 1 million and 9 million atoms, alone and drawn.
std::vector<Benchmark> surface_benchmarks();
std::vector<Benchmark> trajectory_benchmarks();
/// The window, streamed to a page on loopback and over a slow link.
std::vector<Benchmark> serve_benchmarks();
std::vector<Benchmark> ils_benchmarks();
std::vector<Benchmark> gravity_benchmarks();
/// Periodic gravity, gas and block time steps.
std::vector<Benchmark> gas_benchmarks();
std::vector<Benchmark> projection_benchmarks();
std::vector<Benchmark> tissue_benchmarks();
std::vector<Benchmark> md_benchmarks();
std::vector<Benchmark> analysis_benchmarks();

}  // namespace corpuscle::app
