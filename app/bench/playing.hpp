#pragma once

#include "app/bench/benchmark.hpp"
#include "scene/scene.hpp"

namespace corpuscle::app {

/// Each repetition takes a frame of the scene's simulation, observes it, and draws it at 1920 by
/// 1080.
BenchmarkResult measure_playing(scene::Scene& scene, Progress& progress);

}  // namespace corpuscle::app
