#pragma once

#include <optional>

#include "io/export/pictures.hpp"
#include "render/gl_sink.hpp"
#include "render/overlays/annotator.hpp"
#include "render/tiled_image.hpp"

namespace corpuscle::app {

/// An image, a movie or a projection's array, drawn a little in each turn of the window's loop and
/// encoded on another thread. While it lives, nothing else may change the scene or update the
/// evaluator. Destroying it cancels it.
class Export {
 public:
  /// As the scene's output settings say. Its camera must have been fitted.
  Export(scene::Scene& scene, scene::SceneEvaluator& evaluator, const render::GlSink& sink,
         std::string path);

  const std::string& path() const { return path_; }
  bool is_movie() const { return movie_file_.has_value(); }
  /// Where the timeline belongs afterward. A simulation stays where it has got to.
  Edit frame_after() const;
  double fraction() const;
  /// Whether the next advance() would only wait.
  bool is_waiting() const { return !tiles_; }
  /// Gives whether the file is saved.
  bool advance();

 private:
  void start_picture();
  void save_array();
  void hand_over(Image image);

  scene::Scene& scene_;
  scene::SceneEvaluator& evaluator_;
  const render::GlSink& sink_;
  std::string path_;
  int64_t first_frame_;
  std::shared_ptr<void> hold_;
  render::Renderer renderer_;
  render::Annotator annotator_;
  std::optional<io::OutputFile> image_file_;
  std::optional<io::MovieFile> movie_file_;
  std::vector<size_t> frames_;  ///< which the task owns until it has planned them
  bool is_planned_ = false;
  size_t drawn_ = 0;
  scene::View view_;
  std::optional<render::TiledImage> tiles_;
  std::optional<Task> task_;  // last, so that it ends before the members that it uses
};

}  // namespace corpuscle::app
