#pragma once

#include <algorithm>
#include <cmath>
#include <thread>

#include "render/gl/context.hpp"
#include "render/gl_sink.hpp"
#include "render/renderer.hpp"
#include "render/tiled_image.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/scene_evaluator.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {

inline Image render_image(render::Renderer& renderer, render::Drawables drawables,
                          const scene::View& view, int samples = render::Renderer::full_samples,
                          int tile = 2560) {
  render::TiledImage image(view, samples, tile);
  while (!image.is_done()) image.advance(renderer, drawables);
  return image.take();
}

/// From a scene to pixels, on each back end.
struct DrawingFixture {
  void open(const std::string& path) {
    Progress progress;
    scene::open_inputs(scene, {{path}}, false, progress);
    scene.sources()[0].source->count_frames(SIZE_MAX, progress);
  }
  void open_text(const std::string& content) { open(scratch.write("a.xyz", content)); }

  /// As the window does it: without waiting, until nothing is left to do.
  void settle() {
    do {
      evaluator.update(scene, 1, false);
      std::this_thread::yield();
    } while (evaluator.busy());
  }
  Image draw(int samples = 1, int tile = 1000) {
    settle();
    return render_image(renderer, sink.drawables(), view, samples, tile);
  }
  const pipeline::LayerStatus& status(size_t layer) const {
    return *evaluator.layers().status(scene.layers()[layer].id);
  }

  /// The area that the drawn pixels cover, at the depth of the camera's target.
  double covered_area(const Image& image) const {
    const auto drawn = std::ranges::count_if(
        image.pixels, [&](Rgba pixel) { return pixel != view.look.background; });
    return static_cast<double>(drawn) * std::pow(2 * view.camera.half_height() / image.height, 2);
  }

  Scratch scratch;
  std::unique_ptr<Backend> backend = backend_under_test();
  render::HeadlessContext context;
  scene::Scene scene{*backend, ignore_warning};
  render::GlSink sink{*backend};
  scene::SceneEvaluator evaluator{*backend, sink};
  render::Renderer renderer{backend->device()};
  scene::View view{
      {.distance = 20, .orthographic = true}, {from_hex(0x000000), 0.3F, 0.7F}, {240, 200}};
};

}  // namespace corpuscle::test
