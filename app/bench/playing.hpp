#pragma once

#include "app/bench/benchmark.hpp"
#include "render/gl/context.hpp"
#include "render/gl_sink.hpp"
#include "render/renderer.hpp"
#include "scene/scene.hpp"

namespace corpuscle::app {

/// Where a benchmark draws, with one sample for each of 1920 by 1080 pixels.
struct Screen {
  explicit Screen(Backend& backend) : sink(backend), renderer(backend.device()) {}
  /// Waits until the picture is done.
  void draw(const scene::Camera& camera, const Settings& look);
  void add_details(const pipeline::LayerEvaluator& layers, BenchmarkResult& result);

  static constexpr double aspect = 1920.0 / 1080;
  render::HeadlessContext context;
  render::GlSink sink;
  render::Renderer renderer;
};

/// Seen askew, since square on the front tiles would hide the rest.
scene::Camera camera_askew(const pipeline::LayerEvaluator& layers);

/// Each repetition takes the scene's next frame, and draws it. `accuracy` judges the last.
BenchmarkResult measure_playing(
    scene::Scene& scene, Progress& progress,
    const std::function<double(const pipeline::LayerEvaluator&)>& accuracy);

}  // namespace corpuscle::app
