#include "app/bench/playing.hpp"

#include "pipeline/simulation/simulation_source.hpp"
#include "render/gl/context.hpp"
#include "render/gl_sink.hpp"
#include "render/renderer.hpp"
#include "scene/scene_evaluator.hpp"

namespace corpuscle {

BenchmarkResult measure_playing(Scene& scene, Progress& progress) {
  const HeadlessContext context;
  GlSink sink(scene.backend());
  SceneEvaluator evaluator(scene.backend(), sink);
  Renderer renderer(scene.backend().device());
  if (scene.camera().number("distance") == 0) {
    evaluator.update(scene, 1, true);
    scene.apply(move_camera(evaluator.fitted_camera(scene, 16.0 / 9).value()));
  }
  const View view{camera_of(scene.camera()), look_of(scene.view()), {1920, 1080}};
  auto frame = static_cast<int64_t>(scene.current_frame());
  const double ms = median_ms(
      [&] {
        scene.apply(Edit::set("timeline.frame", ++frame));
        evaluator.update(scene, 1, true);
        if (const std::string& error = evaluator.source_status(scene.sources()[0].id)->error;
            !error.empty())
          fail("{}", error);
        renderer.draw(sink.drawables(), view, 0);
        finish_drawing();
      },
      progress);
  return {.ms = ms,
          .details = {{"step_ms", scene.sources()[0].run->log().step_ms},
                      {"frame_ms", evaluator.source_status(scene.sources()[0].id)->waiting_ms},
                      {"geometry_ms", renderer.times().geometry_ms},
                      {"route", std::string(sink.route())}}};
}

}  // namespace corpuscle
