#pragma once

#include "io/export/array_files.hpp"
#include "render/gl/context.hpp"
#include "render/gl_sink.hpp"
#include "render/overlays/annotator.hpp"
#include "render/renderer.hpp"

namespace corpuscle::render {

/// Draws a list of a scene's frames without a window. Each rank draws some of them, in their order.
class OffscreenRenderer {
 public:
  OffscreenRenderer(scene::Scene& scene, std::vector<size_t> frames, glm::ivec2 size, int ranks,
                    Warn warn);

  /// Brings the scene to the frame at `place` in the list. A camera that is yet to be fitted is
  /// fitted to the first. Throws if any layer fails.
  void go_to(size_t place, Progress& progress);
  /// Draws the present frame, as suits a file of that name.
  Image draw(const scene::Camera& camera, const std::string& path, Progress& progress);
  /// The numbers of the present frame's first projection. Throws if there is none.
  io::NumberImage project(const scene::Camera& camera) const;

 private:
  void show(size_t place, Progress& progress);

  scene::Scene& scene_;
  std::vector<size_t> frames_;
  glm::ivec2 size_;
  bool needs_all_;
  int64_t stride_;
  Warn warn_;
  size_t passed_ = 0;
  HeadlessContext context_;
  GlSink sink_{scene_.backend()};
  scene::SceneEvaluator evaluator_{scene_.backend(), sink_};
  Renderer renderer_;
  Annotator annotator_;
};

}  // namespace corpuscle::render
