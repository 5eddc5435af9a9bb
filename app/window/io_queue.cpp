#include "app/window/io_queue.hpp"

#include <algorithm>
#include <filesystem>

#include "io/export/pictures.hpp"
#include "io/stream/input_file.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/opening/lost_files.hpp"
#include "scene/scene_file.hpp"

namespace corpuscle::app {
namespace {

bool is_demo(const scene::SourceItem& item) {
  return !item.files().empty() && item.files()[0].starts_with(io::built_in_prefix);
}

std::vector<uint64_t> source_ids(const scene::Scene& scene) {
  return mapped(scene.sources(), &scene::SourceItem::id);
}

}  // namespace

void IoQueue::open_scene(Edits edits, std::function<void()> then) {
  lost_file_ = scene::first_lost_file(edits).value_or("");
  if (!lost_file_.empty()) {
    waiting_edits_ = std::move(edits);
    after_waiting_ = std::move(then);
    return;
  }
  jobs_.push_back({"Opening the scene",
                   [edits](scene::Scene& scene, Progress& progress) {
                     for (const Edit& edit : edits) scene.apply(edit, progress);
                     return edits;
                   },
                   "", std::move(then)});
}

void IoQueue::supply(const std::string& path) {
  if (path.empty()) {
    scene::do_without(waiting_edits_, lost_file_);
    notices_.post(Notice::Kind::warning,
                  text("The scene opens without {}, which was not found.", lost_file_));
  } else {
    scene::relocate(waiting_edits_, lost_file_, path);
  }
  open_scene(waiting_edits_, after_waiting_);
}

void IoQueue::recover(const std::string& path, std::function<void()> then) {
  Edits edits = scene::read_scene(path, Progress());
  if (scene::simulation_edit({{path}}, Progress()))
    edits.push_back(
        {Edit::Action::set, "timeline", "", {{"frame", int64_t{0}}, {"playing", false}}});
  open_scene(std::move(edits), std::move(then));
}

void IoQueue::travel(scene::History& history, scene::RunKeeper& keeper, int way,
                     std::function<void()> then) {
  if (!jobs_.empty() || history.neighbour(way) == nullptr) return;
  scene::Scene::State accepted = *history.neighbour(way);
  for (scene::SourceItem& item : accepted.sources) {
    if (const auto* kept = find_in(history.runs_of_neighbour(way), item.id))
      item.settings = assigned(item.settings, (*kept)->accepted);
  }
  const auto work = [state = *history.neighbour(way), accepted](scene::Scene& scene,
                                                                Progress& progress) {
    try {
      scene.restore(state, progress);
    } catch (const Error&) {
      // A run cannot be opened with values that it refuses, so it gets the last that it accepted.
      scene.restore(accepted, progress);
    }
    return Edits();
  };
  jobs_.push_back({way < 0 ? "Undoing" : "Redoing", work, "",
                   [this, &history, &keeper, way, work, then = std::move(then)] {
                     scene::KeptRuns replaced =
                         keeper.exchange(scene_, history.runs_of_neighbour(way),
                                         [&] { work(scene_, unwatched()); });
                     history.move(way, scene_, std::move(replaced));
                     then();
                   }});
}

void IoQueue::open(const std::vector<std::string>& paths) {
  const auto remember = [this, paths] { preferences_.note_recent(paths); };
  if (std::error_code missing; paths.size() == 1 && scene::Input{paths[0]}.is_scene() &&
                               std::filesystem::exists(paths[0], missing))
    return open_scene(scene::read_scene(paths[0], Progress()), remember);
  const auto work = [inputs = scene::in_opening_order(paths)](scene::Scene& scene,
                                                              Progress& progress) {
    Edits edits;
    const bool has_data = !std::ranges::all_of(inputs, &scene::Input::is_force_field);
    if (has_data && std::ranges::all_of(scene.sources(), is_demo)) {
      edits.push_back(Edit::clear());
      scene.apply(edits[0]);
    }
    std::ranges::move(scene::open_inputs(scene, inputs, true, progress), std::back_inserter(edits));
    // The camera is fitted again.
    if (has_data && !inputs[0].is_scene()) edits.push_back(Edit::set("camera.distance", 0.0));
    return edits;
  };
  jobs_.push_back(
      {"Opening " + std::filesystem::path(paths[0]).filename().string(), work, "", remember});
}

void IoQueue::apply_slowly(const Edit& edit) {
  jobs_.push_back({"Opening", [edit](scene::Scene& scene, Progress& progress) {
                     scene.apply(edit, progress);
                     return Edits{edit};
                   }});
}

void IoQueue::save_scene(const std::string& path, scene::SceneSaving saving) {
  const auto work = [saved = scene_, path, saving = std::move(saving)](scene::Scene&, Progress&) {
    scene::spare_inputs(saved, path);
    corpuscle::scene::save_scene(saved, path, saving);
    return Edits();
  };
  jobs_.push_back({"Saving", work, path, [this, path] { preferences_.note_recent({path}); }});
}

void IoQueue::save_image(Image image, const std::string& path) {
  save(path, [image = std::move(image)](io::OutputFile& file) { io::write_png(file, image); });
}

void IoQueue::save(const std::string& path, io::FileWriter write) {
  const auto work = [write = std::move(write), path](scene::Scene& scene, Progress&) {
    scene::spare_inputs(scene, path);
    io::OutputFile file(path);
    write(file);
    file.commit();
    return Edits();
  };
  jobs_.push_back({"Saving", work, path});
}

bool IoQueue::poll() {
  const bool ended = task_ && task_->done();
  if (ended) conclude();
  if (!task_ && !jobs_.empty()) {
    copy_ = scene_;
    source_ids_ = source_ids(scene_);
    task_.emplace(jobs_.front().label, [this, work = jobs_.front().work](Progress& progress) {
      edits_ = work(*copy_, progress);
    });
  }
  return ended;
}

void IoQueue::conclude() {
  const std::string saved_path = jobs_.front().saved_path;
  try {
    task_->finish();
    if (!saved_path.empty()) {
      on_saved_(saved_path);
    } else if (source_ids(scene_) != source_ids_) {  // edits name sources by their places
      fail("A source was removed while files were opening. Open them again.");
    } else {
      task_->progress().check();
      for (const Edit& edit : edits_) scene_.apply(edit);
    }
    if (const auto then = jobs_.front().then) then();
  } catch (const Cancelled&) {
    notices_.post(Notice::Kind::done, "Opening was cancelled.");
  } catch (const std::exception& failure) {
    notices_.post(Notice::Kind::error, failure.what());
  }
  task_.reset();
  copy_.reset();
  jobs_.pop_front();
}

void IoQueue::finish_saving() {
  for (poll(); task_; poll()) {
    if (jobs_.front().saved_path.empty()) task_->progress().cancel();
    conclude();
  }
}

}  // namespace corpuscle::app
