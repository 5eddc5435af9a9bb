#include "app/bench/playing.hpp"

#include "pipeline/simulation/simulation_source.hpp"
#include "render/gl/context.hpp"
#include "render/gl_sink.hpp"
#include "render/renderer.hpp"
#include "scene/scene_evaluator.hpp"

namespace corpuscle::app {

BenchmarkResult measure_playing(scene::Scene& scene, Progress& progress) {
  const render::HeadlessContext context;
  render::GlSink sink(scene.backend());
  scene::SceneEvaluator evaluator(scene.backend(), sink);
  render::Renderer renderer(scene.backend().device());
  if (scene.camera().number("distance") == 0) {
    evaluator.update(scene, 1, true);
    scene.apply(scene::move_camera(evaluator.fitted_camera(scene, 16.0 / 9).value()));
  }
  const scene::View view{
      scene::camera_of(scene.camera()), scene::look_of(scene.view()), {1920, 1080}};
  auto frame = static_cast<int64_t>(scene.current_frame());
  const double ms = median_ms(
      [&] {
        scene.apply(Edit::set("timeline.frame", ++frame));
        evaluator.update(scene, 1, true);
        if (const std::string& error = evaluator.source_status(scene.sources()[0].id)->error;
            !error.empty())
          fail("{}", error);
        renderer.draw(sink.drawables(), view, 0);
        render::finish_drawing();
      },
      progress);
  return {.ms = ms,
          .details = {{"step_ms", scene.sources()[0].run->log().step_ms},
                      {"frame_ms", evaluator.source_status(scene.sources()[0].id)->waiting_ms},
                      {"geometry_ms", renderer.times().geometry_ms},
                      {"route", std::string(sink.route())}}};
}

}  // namespace corpuscle::app
