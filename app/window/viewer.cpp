// The frame loop: panels make edits, the evaluator follows the scene, and the picture follows that.
#include "app/window/viewer.hpp"

#include <malloc.h>

#include <algorithm>

#include "app/panels/interface.hpp"
#include "app/window/camera_control.hpp"
#include "app/window/export.hpp"
#include "app/window/io_queue.hpp"
#include "app/window/report.hpp"
#include "app/window/steering.hpp"
#include "app/window/viewport.hpp"
#include "app/window/work_keeper.hpp"
#include "io/stream/output_file.hpp"
#include "pipeline/simulation/simulation_source.hpp"
#include "pipeline/sources/imd/imd_source.hpp"
#include "render/gl/context.hpp"
#include "render/gl_sink.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/player.hpp"

namespace corpuscle::app {
namespace {

/// After input, panels go on being drawn until they have found their sizes and a tooltip could
/// appear.
constexpr uint64_t attention_frames = 4;
constexpr double attention_ms = 800;
constexpr double panel_interval_ms = 50;
constexpr double polling_interval_ms = 1;

}  // namespace

class Viewer::Loop {
 public:
  Loop(Window& window, scene::Scene& scene, Notices& notices, const ViewerOptions& options)
      : scene_(scene),
        notices_(notices),
        report_path_(options.report_path),
        state_folder_(options.state_folder),
        window_(window) {
    if (!scene.backend().device().is_host() && sink_.route() == "copy") {
      notices.post(
          Notice::Kind::warning,
          text("The window is drawn by {}, so results are copied to it from the {} in each frame.",
               times_.opengl, scene.backend().device().name()));
    }
    options.has_lost_files ? files_.open(options.paths) : preferences_.note_recent(options.paths);
  }

  bool tick(bool may_sleep) {
    interface_.make_current();
    const bool stirred = window_.wait_for_events(may_sleep ? patience_ms() : 0);
    if (is_signalled_) stop_by_signal();
    if (window_.take_close_request()) start_quitting();
    if (stirred || interface_.has_queued_input()) note_input();
    if (export_) {
      advance_export();
      if (is_seen() && (!export_ || stirred || interface_.has_queued_input() ||
                        since_drawing_.ms() > 4 * panel_interval_ms))
        draw_frame();
    } else {
      follow_and_draw(std::exchange(is_edited_, false) || stirred);
    }
    if (work_.may_close()) files_.finish_saving();
    return !work_.may_close();
  }

  uint64_t frames_drawn() const { return activity_.frames_drawn; }

  void edit(const std::function<void(const Apply&)>& work) {
    if (export_) fail("The window is saving {}. Wait for that, or cancel it.", export_->path());
    work([this](const Edit& edit, Progress& progress) {
      is_edited_ = true;
      apply_or_throw(edit, progress);
    });
  }

  /// How long the loop may sleep if no event comes. An idle window sleeps without end.
  std::optional<double> patience_ms() {
    if (export_) return export_->is_waiting() ? polling_interval_ms : 0;
    if (is_seen() && needs_drawing_now()) return 0;
    if (is_busy() || (is_seen() && was_drawn_busy_)) return polling_interval_ms;
    if (is_playing()) return std::min(player_.due_ms() - clock_.ms(), panel_interval_ms);
    const pipeline::ImdSource* job = scene_.followed_job();
    const bool awaits_job = job != nullptr && job->is_counting();
    return awaits_job || (is_seen() && needs_panels()) ? std::optional(panel_interval_ms)
                                                       : work_.due_in_ms();
  }

  void interrupt() {
    is_signalled_ = true;
    window_.wake();
  }

 private:
  void follow_and_draw(bool is_stirred) {
    if (const auto paths = window_.take_dropped_files(); !paths.empty())
      notices_.attempt([&] { files_.open(paths); });
    const bool opened = files_.poll();
    work_.keep();
    const bool moved = follow_scene();
    // Work can end in any of several places, and the last frame then still shows it going on.
    const bool has_finished = was_drawn_busy_ && !is_busy();
    if (!is_seen()) return steering_.release();
    const bool panels_due = needs_panels() && since_drawing_.ms() >= panel_interval_ms;
    const bool report_due = !report_path_.empty() && !activity_.is_kept && !work_.due_in_ms();
    if (is_stirred || opened || moved || has_finished || panels_due || report_due ||
        needs_drawing_now())
      draw_frame();
  }

  void start_quitting() {
    work_.start_quitting();
    if (export_) end_export();
    if (scene_.simulation()) apply(Edit::set("timeline.playing", false));
  }

  /// No one can be asked, so the scene is left as a crash would leave it, but up to date.
  [[noreturn]] void stop_by_signal() {
    if (export_) end_export();
    files_.finish_saving();
    fail("The window was stopped by a signal.{}",
         work_.keep_now() ? " Its scene is kept, and the next window offers to recover it." : "");
  }

  void note_input() {
    since_input_.lap_ms();
    activity_.latest_input = activity_.frames_drawn;
  }

  bool is_busy() {
    return evaluator_.busy() || files_.task() != nullptr || evaluator_.layers().has_work_beside() ||
           evaluator_.is_summing() || plots_.is_busy() || work_.is_busy() || export_;
  }
  bool is_seen() const { return window_.framebuffer_size().y > 0; }
  /// While nobody looks, a trajectory waits. A simulation or a job goes on, once it has been seen
  /// to start.
  bool is_playing() const {
    return scene::Player::is_playing(scene_) && !export_ &&
           (is_seen() ? !image_path_ && !scrubbing_
                      : (scene_.simulation() || scene_.followed_job() != nullptr) &&
                            activity_.frames_drawn > 0);
  }
  /// With software OpenGL, not while input comes, which would have to wait for each sample.
  bool may_refine() {
    return !is_playing() && !evaluator_.busy() && !export_ &&
           (!viewport_.is_software() || activity_.frames_drawn > activity_.latest_input + 1);
  }
  bool needs_drawing_now() {
    return interface_.has_queued_input() || camera_.is_flying() ||
           (may_refine() && (!viewport_.is_smooth() || image_path_));
  }

  bool needs_panels() {
    const auto is_counting = [](const scene::SourceItem& item) {
      return item.source->is_counting();
    };
    const auto will_expire = [](const Notice& notice) { return notice.kind == Notice::Kind::done; };
    const bool changing = std::ranges::any_of(scene_.sources(), is_counting) ||
                          std::ranges::any_of(notices_.current(), will_expire);
    if (changing) since_input_.lap_ms();
    return since_input_.ms() < attention_ms ||
           activity_.frames_drawn < activity_.latest_input + attention_frames ||
           (is_busy() && since_drawing_.ms() > 4 * panel_interval_ms);
  }

  void apply_or_throw(const Edit& edit, Progress& progress) {
    work_.before(edit);
    scene_.apply(edit, progress);
  }

  void apply(const Edit& edit) {
    notices_.attempt([&] { apply_or_throw(edit, unwatched()); });
  }

  void note_saved(const std::string& path) {
    const std::string whole = std::filesystem::absolute(path);
    notices_.post(Notice::Kind::done, "Saved " + whole);
    window_.note_saved(whole);
  }

  void advance_export() {
    bool is_saved = false;
    if (notices_.attempt([&] { is_saved = export_->advance(); }) && !is_saved) return;
    if (is_saved) note_saved(export_->path());
    end_export();
  }

  void end_export() {
    if (const Edit edit = export_->frame_after();
        edit.values[0].value != scene_.timeline()["frame"])
      apply(edit);
    export_.reset();
  }

  /// Goes back to the last good frame, so that the next is tried again with whatever is changed.
  void pause_after_blow_up() {
    for (const scene::SourceItem& item : scene_.sources()) {
      const scene::SourceStatus* shown = evaluator_.source_status(item.id);
      const pipeline::SimulationSource* simulation = item.run.get();
      if (simulation == nullptr || shown == nullptr || shown->error.empty() ||
          shown->failed_modifier != 0 || scene_.current_frame() <= simulation->status().reached)
        continue;
      notices_.post(Notice::Kind::error, shown->error);
      apply(Edit::set("timeline.playing", false));
      scene_.renumber(simulation->status().reached);
    }
  }

  /// Takes finished work and the next step of playback. Gives whether there is more to show.
  bool follow_scene() {
    const bool was_busy = evaluator_.busy();
    const auto is_plotting = [&] { return plots_.is_busy() || evaluator_.is_summing(); };
    const bool was_plotting = is_plotting();
    evaluator_.layers().collect();
    pause_after_blow_up();
    if (!evaluator_.busy() && is_playing()) {
      if (const auto step = player_.step(scene_, clock_.ms())) apply(*step);
    }
    evaluator_.update(scene_, player_.stride(scene_), false);
    plots_.update(scene_, evaluator_);
    return evaluator_.layers().version() != drawn_version_ || (was_plotting && !is_plotting()) ||
           (was_busy && !evaluator_.busy()) ||
           (!evaluator_.busy() && scene_.timeline() != drawn_timeline_);
  }

  void act(const UiRequests& requests) {
    // Panels name items by their places, which an earlier edit may shift.
    const auto by_id = [this](Edits edits) {
      for (Edit& edit : edits) edit = scene_.by_id(edit);
      return edits;
    };
    for (const Edit& edit : by_id(requests.slow_edits)) files_.apply_slowly(edit);
    for (const Edit& edit : by_id(requests.edits)) apply(edit);
    steering_.steer(scene_, requests, notices_);
    if (!requests.open.empty()) notices_.attempt([&] { files_.open(requests.open); });
    if (requests.found_file) files_.supply(*requests.found_file);
    if (requests.save_scene) files_.save_scene(*requests.save_scene, {plots_.notes_on(scene_)});
    if (requests.save_data) files_.save(requests.save_data->first, requests.save_data->second);
    if (requests.save_image) {
      image_path_ = requests.save_image->empty() ? io::unused_path("corpuscle", ".png")
                                                 : *requests.save_image;
    }
    if (const auto hit =
            requests.centre_on ? viewport_.renderer().pick(*requests.centre_on) : std::nullopt) {
      apply(Edit::set("camera.target", to_value(hit->point)));
    }
    camera_.fly(requests);
    scrubbing_ = requests.scrubbing;
    if (requests.quit) start_quitting();
    work_.act(requests, camera_.is_flying(), files_);
    if (requests.export_to) notices_.attempt([&] { start_export(*requests.export_to); });
    if (!export_) files_.poll();
    work_.keep();
  }

  void start_export(const std::string& path) {
    scene::spare_inputs(scene_, path);
    export_.emplace(scene_, evaluator_, sink_, path);
    if (export_->is_movie()) work_.keep_all_runs();  // which may be run again from the start
  }

  /// Reading a pixel waits for the GPU, so a picture that plays is asked only when the pointer
  /// moves.
  void follow_pointer(std::optional<glm::ivec2> pixel) {
    const bool has_moved = std::exchange(pointer_, pixel) != pixel;
    if (!has_moved && (is_playing() || drawn_version_ == evaluator_.layers().version()) &&
        pointed_camera_ == camera_.shown())
      return;
    pointed_camera_ = camera_.shown();
    const auto hit = pixel ? viewport_.renderer().pick(*pixel) : std::nullopt;
    pointed_ = hit ? render::particle_at(scene_, evaluator_.layers(), *hit) : std::nullopt;
  }

  void draw_picture(const scene::Region& region) {
    const bool is_drawn = notices_.attempt([&] {
      viewport_.update(
          sink_, evaluator_.layers().version(),
          {camera_.aim(evaluator_, region.size), scene::look_of(scene_.view()), region.size},
          may_refine());
    });
    window_.start_frame();
    if (!is_drawn || !notices_.attempt([&] { present_picture(region); })) image_path_.reset();
  }

  void present_picture(const scene::Region& region) {
    viewport_.present(scene_, evaluator_, region);
    if (!image_path_ || !viewport_.is_smooth() || evaluator_.busy()) return;
    files_.save_image(viewport_.read(), *std::exchange(image_path_, std::nullopt));
    files_.poll();
  }

  void draw_frame() {
    const Stopwatch panels;
    Task* task = files_.task() != nullptr ? files_.task() : evaluator_.task();
    PanelContext context{scene_,
                         evaluator_,
                         sink_,
                         notices_,
                         task,
                         times_,
                         plots_,
                         work_.history(),
                         preferences_,
                         viewport_.overlays(),
                         pointed_,
                         files_.lost_file(),
                         work_.can_recover() && task == nullptr,
                         export_ ? std::optional(export_->fraction()) : std::nullopt,
                         work_.must_ask_to_quit(),
                         window_.is_remote()};
    const scene::Region region = interface_.lay_out(context);
    times_.panels_ms = panels.ms();
    if (export_ && context.requests.cancel_export) end_export();
    export_ ? steering_.steer(scene_, context.requests, notices_) : act(context.requests);
    if (!context.requests.is_mid_gesture && preferences_ != kept_preferences_)
      (kept_preferences_ = preferences_).save(state_folder_);
    // Before drawing, so that on a GPU a slider acts in the frame in which it moves.
    if (!export_) evaluator_.update(scene_, player_.stride(scene_), false);
    plots_.update(scene_, evaluator_);
    draw_picture(region);
    follow_pointer(context.requests.pointer);
    interface_.draw();
    window_.set_title(window_title(scene_));
    window_.show_frame();
    count_frame();
    if (activity_.settled && scene_.sources().empty()) give_memory_back();
    if (!report_path_.empty()) write_report(report_path_, context, activity_);
  }

  /// Both allocators keep what was freed for the next frame, of which an empty window has none.
  void give_memory_back() {
    scene_.backend().device().reset_peak();
    malloc_trim(0);
  }

  void count_frame() {
    ++activity_.frames_drawn;
    was_drawn_busy_ = is_busy();
    activity_.settled =
        !was_drawn_busy_ && !is_playing() && !camera_.is_flying() && viewport_.is_smooth();
    activity_.has_file_work = files_.task() != nullptr;
    activity_.is_kept = !work_.due_in_ms();
    since_drawing_.lap_ms();
    times_.drawing = viewport_.times();
    drawn_timeline_ = scene_.timeline();
    if (drawn_version_ == evaluator_.layers().version()) return;
    drawn_version_ = evaluator_.layers().version();
    const double interval = since_rebuild_.lap_ms();
    times_.playback_ms = is_playing() && times_.playback_ms > 0
                             ? 0.8 * times_.playback_ms + 0.2 * interval
                             : std::min(interval, 1000.0);
  }

  scene::Scene& scene_;
  Notices& notices_;
  std::string report_path_;
  std::filesystem::path state_folder_;
  Window& window_;
  Interface interface_{window_};
  render::GlSink sink_{scene_.backend()};
  scene::SceneEvaluator evaluator_{scene_.backend(), sink_};
  Viewport viewport_{scene_.backend().device()};
  scene::Plots plots_;
  WorkKeeper work_{scene_, plots_, notices_, state_folder_};
  Preferences kept_preferences_ = Preferences::load(state_folder_);
  Preferences preferences_ = kept_preferences_;
  IoQueue files_{scene_, notices_, preferences_,
                 [this](const std::string& path) { note_saved(path); }};
  std::optional<Export> export_;
  std::optional<glm::ivec2> pointer_;
  std::optional<render::Pick> pointed_;
  scene::Camera pointed_camera_;
  scene::Player player_;
  CameraControl camera_{scene_, notices_};
  Steering steering_;
  FrameTimes times_{.opengl = render::opengl_renderer()};
  Stopwatch clock_;
  Stopwatch since_input_;
  Stopwatch since_drawing_;
  Stopwatch since_rebuild_;
  std::optional<std::string> image_path_;
  std::optional<Settings> drawn_timeline_;
  uint64_t drawn_version_ = 0;
  Activity activity_;
  bool was_drawn_busy_ = false;  ///< Whether work was going on when the last frame was drawn.
  bool scrubbing_ = false;
  std::atomic<bool> is_signalled_ = false;
  bool is_edited_ = false;  ///< By edit(), since the last frame.
};

Viewer::Viewer(Window& window, scene::Scene& scene, Notices& notices, const ViewerOptions& options)
    : loop_(std::make_unique<Loop>(window, scene, notices, options)) {}

Viewer::~Viewer() = default;

bool Viewer::tick(bool may_sleep) {
  return loop_->tick(may_sleep);
}

uint64_t Viewer::frames_drawn() const {
  return loop_->frames_drawn();
}

std::optional<double> Viewer::patience_ms() {
  return loop_->patience_ms();
}

void Viewer::edit(const std::function<void(const Apply&)>& work) {
  loop_->edit(work);
}

void Viewer::interrupt() {
  loop_->interrupt();
}

}  // namespace corpuscle::app
