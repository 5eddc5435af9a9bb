#include "app/bench/playing.hpp"

#include "scene/scene_evaluator.hpp"

namespace corpuscle::app {

void Screen::draw(const scene::Camera& camera, const Settings& look) {
  renderer.draw(sink.drawables(), {camera, scene::look_of(look), {1920, 1080}}, 0);
  render::finish_drawing();
}

void Screen::add_details(const pipeline::LayerEvaluator& layers, BenchmarkResult& result) {
  result.details.insert(result.details.end(), {{"sharing_ms", layers.sharing_ms()},
                                               {"geometry_ms", renderer.times().geometry_ms},
                                               {"shading_ms", renderer.times().shading_ms},
                                               {"opengl", render::opengl_renderer()},
                                               {"route", std::string(sink.route())}});
}

scene::Camera camera_askew(const pipeline::LayerEvaluator& layers) {
  scene::Camera camera{.rotation = {20, 30, 0}};
  camera.fit([&](const auto& visit) { layers.for_each_sphere(visit); }, Screen::aspect);
  return camera;
}

BenchmarkResult measure_playing(
    scene::Scene& scene, Progress& progress,
    const std::function<double(const pipeline::LayerEvaluator&)>& accuracy) {
  const scene::SourceItem& item = scene.sources()[0];
  const size_t frames = item.run ? SIZE_MAX : item.source->count_frames(SIZE_MAX, progress);
  Screen screen(scene.backend());
  scene::SceneEvaluator evaluator(scene.backend(), screen.sink);
  evaluator.update(scene, 1, true);
  if (scene.camera().number("distance") == 0)
    scene.apply(scene::move_camera(evaluator.fitted_camera(scene, Screen::aspect).value()));
  const auto play = [&] {
    scene.apply(
        Edit::set("timeline.frame", static_cast<int64_t>((scene.current_frame() + 1) % frames)));
    evaluator.update(scene, 1, true);
    evaluator.expect_success(scene);
    screen.draw(scene::camera_of(scene.camera()), scene.view());
  };
  BenchmarkResult result{median_ms(play, progress), accuracy(evaluator.layers())};
  if (item.run) result.details.push_back({"step_ms", item.run->log().step_ms});
  result.details.push_back({"frame_ms", evaluator.source_status(item.id)->waiting_ms});
  for (const scene::LayerItem& layer : scene.layers()) {
    if (const pipeline::LayerStatus* status = evaluator.layers().status(layer.id))
      result.details.push_back({layer.kind->name + "_ms", status->building_ms});
  }
  screen.add_details(evaluator.layers(), result);
  return result;
}

}  // namespace corpuscle::app
