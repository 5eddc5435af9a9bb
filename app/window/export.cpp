#include "app/window/export.hpp"

#include "compute/distributed/communicator.hpp"
#include "io/export/pictures.hpp"
#include "io/formats.hpp"
#include "pipeline/sources/frame_range.hpp"
#include "render/gl/context.hpp"
#include "render/projection/projection_array.hpp"
#include "scene/movie_plan.hpp"

namespace corpuscle::app {

Export::Export(scene::Scene& scene, scene::SceneEvaluator& evaluator, const render::GlSink& sink,
               std::string path)
    : scene_(scene),
      evaluator_(evaluator),
      sink_(sink),
      path_(std::move(path)),
      first_frame_(static_cast<int64_t>(scene.current_frame())),
      renderer_(scene.backend().device()) {
  if (scene.camera().number("distance") == 0) fail("There is nothing to draw.");
  if (io::extension_of(path_) == "png" || io::names_an_array(path_)) {
    image_file_.emplace(path_);
    frames_ = {scene.current_frame()};
    is_planned_ = true;
    return;
  }
  movie_file_.emplace(path_, scene::output_size(scene), scene.output().number("frame_rate"),
                      scene.output().toggle("transparent"));
  hold_ = scene::hold_frames(scene);
  task_.emplace("Counting frames", [this, planned = scene](Progress& progress) {
    frames_ = scene::movie_frames(planned, progress);
  });
}

Edit Export::frame_after() const {
  return Edit::set("timeline.frame",
                   scene_.simulation() ? scene_.timeline().integer("frame") : first_frame_);
}

double Export::fraction() const {
  return is_planned_ ? (static_cast<double>(drawn_) + (tiles_ ? tiles_->fraction() : 0)) /
                           static_cast<double>(frames_.size())
                     : 0;
}

bool Export::advance() {
  if (task_ && task_->done()) {
    task_->finish();
    task_.reset();
    is_planned_ = true;
  }
  if (!is_planned_) return false;
  if (drawn_ == frames_.size()) return !task_;
  if (!tiles_) {
    start_picture();
  } else if (!tiles_->is_done()) {
    tiles_->advance(renderer_, sink_.drawables());
    render::finish_drawing();  // or the queue would hide how far it is
  } else {
    if (task_) task_->finish();
    hand_over(tiles_->take());
    tiles_.reset();
  }
  return false;
}

void Export::start_picture() {
  if (frames_[drawn_] != scene_.current_frame())
    scene_.apply(Edit::set("timeline.frame", static_cast<int64_t>(frames_[drawn_])));
  evaluator_.update(scene_, pipeline::stride_of(frames_), false);
  if (evaluator_.busy() || evaluator_.is_summing() || evaluator_.layers().has_work_beside()) return;
  evaluator_.expect_success(scene_);
  view_ = scene::output_view(scene_,
                             movie_file_ ? scene::movie_camera(scene_, drawn_, frames_.size())
                                         : scene::camera_of(scene_.camera()),
                             scene::output_size(scene_), path_);
  if (io::names_an_array(path_)) return save_array();
  tiles_.emplace(view_);
}

void Export::save_array() {
  task_.emplace("Saving", [this, array = render::projection_array(scene_, evaluator_, view_)](
                              Progress& progress) {
    io::write_array(image_file_.value(), array);
    progress.check();
    image_file_->commit();
  });
  ++drawn_;
}

void Export::hand_over(Image image) {
  annotator_.annotate(image, scene_, evaluator_, view_,
                      [&] { return tiles_->depths(renderer_, sink_.drawables()); });
  task_.emplace("Encoding", [this, image = std::move(image),
                             is_last = ++drawn_ == frames_.size()](Progress& progress) {
    if (image_file_) io::write_png(*image_file_, image);
    if (movie_file_) movie_file_->write(bytes_of<Rgba>(image.pixels));
    progress.check();
    if (image_file_) image_file_->commit();
    if (movie_file_ && is_last) movie_file_->commit();
  });
}

}  // namespace corpuscle::app
