#include "app/window/recovery.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <random>

#include "app/window/preferences.hpp"
#include "scene/scene_file.hpp"

namespace corpuscle::app {

namespace fs = std::filesystem;

constexpr const char* kept_name = "scene.toml";

bool Recovery::Folder::take(const fs::path& wanted) {
  lock = open(wanted.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  path = wanted;
  if (flock(lock, LOCK_EX | LOCK_NB) != 0) release(false);
  return lock >= 0;
}

void Recovery::Folder::release(bool removes) {
  std::error_code ignored;
  if (removes && lock >= 0) fs::remove_all(path, ignored);
  if (lock >= 0) close(lock);
  *this = {};
}

namespace {

uint64_t state_numbers(const scene::Scene& scene) {
  uint64_t sum = 0;
  for (const scene::SourceItem& item : scene.sources()) {
    if (const pipeline::SimulationSource* run = item.run.get()) sum += run->status().state_number;
  }
  return sum;
}

}  // namespace

Recovery::Recovery(fs::path state_folder, Warn warn)
    : state_folder_(std::move(state_folder)), warn_(std::move(warn)) {
  if (state_folder_.empty()) return;
  std::error_code ignored;
  const auto hour_ago = fs::file_time_type::clock::now() - std::chrono::hours(1);
  for (const fs::directory_entry& each :
       fs::directory_iterator(state_folder_ / "unsaved", ignored)) {
    if (fs::exists(each.path() / kept_name, ignored)) {
      if (left_.lock < 0) left_.take(each.path());
    } else if (Folder stale; each.last_write_time(ignored) < hour_ago && stale.take(each.path())) {
      stale.release(true);
    }
  }
}

Recovery::~Recovery() {
  task_.reset();
  own_.release(std::uncaught_exceptions() == 0);
  adopted_.release(std::uncaught_exceptions() == 0);
  left_.release(false);
}

fs::path Recovery::folder() {
  std::error_code ignored;
  const std::string name = text("{:08x}", std::random_device()());
  // Without a home, Undo still needs somewhere to keep runs.
  for (const fs::path& place : {state_folder_ / "unsaved" / name,
                                fs::temp_directory_path(ignored) / ("corpuscle-" + name)}) {
    if (own_.lock < 0 && place.is_absolute() && fs::create_directories(place, ignored)) {
      fs::permissions(place, fs::perms::owner_all, ignored);
      own_.take(place);
    }
  }
  return own_.path;
}

std::optional<double> Recovery::due_in_ms(const scene::Scene& scene) const {
  constexpr double polling_ms = 50;
  if (task_) return polling_ms;
  if (!is_edited_ && state_numbers(scene) == kept_states_) return std::nullopt;
  // A crash loses a tenth of the time so far, or two minutes. Copies take a twentieth at most.
  const double for_runs = is_edited_ ? 0 : std::clamp(age_.ms() / 10, 2e3, 120e3);
  const double for_cost = scene.simulation() ? 20 * copy_ms_ : 0;
  return std::max(std::max(for_runs, for_cost) - since_copy_.ms(), 0.0);
}

void Recovery::keep(const scene::Scene& scene, const scene::Plots& plots) {
  if (task_ && task_->done()) finish_copy();
  if (due_in_ms(scene) == 0) start_copy(scene, plots);
}

bool Recovery::keep_now(const scene::Scene& scene, const scene::Plots& plots) {
  if (task_) finish_copy();
  if (due_in_ms(scene)) start_copy(scene, plots);
  if (task_) finish_copy();
  return own_.lock >= 0 && fs::exists(own_.path / kept_name);
}

void Recovery::start_copy(const scene::Scene& scene, const scene::Plots& plots) {
  is_edited_ = false;
  kept_states_ = state_numbers(scene);
  const fs::path path = folder() / kept_name;
  if (own_.lock < 0) return;
  if (!scene.simulation()) {
    copy_ms_ = 0;
    try {
      io::keep_state(path, scene::scene_to_text(scene, path));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): saving it says why
    }
    return retire_adopted_scene();
  }
  task_.emplace("Keeping the scene", [this, scene, path, notes = plots.notes_on(scene)](Progress&) {
    // A long wait for the brush is no cost of the copy, and must not put off the next one.
    for (const scene::SourceItem& item : scene.sources()) {
      if (item.run) item.run->await_orders();
    }
    const Stopwatch watch;
    scene::save_scene(scene, path, {notes, true});
    copy_ms_ = watch.ms();
  });
}

void Recovery::finish_copy() {
  try {
    task_->finish();
    retire_adopted_scene();
  } catch (const std::exception& failure) {
    std::exchange(warn_, ignore_warning)(
        text("The run cannot be saved for recovery after a crash. {}", failure.what()));
  }
  task_.reset();
  since_copy_.lap_ms();
}

void Recovery::retire_adopted_scene() const {
  std::error_code ignored;
  if (adopted_.lock >= 0) fs::remove(adopted_.path / kept_name, ignored);
}

void Recovery::adopt_left_scene() {
  adopted_ = std::exchange(left_, {});
  is_edited_ = true;
}

fs::path Recovery::left_scene() const {
  return left_.lock < 0 ? fs::path() : left_.path / kept_name;
}

void Recovery::discard_left_scene() {
  left_.release(true);
}

}  // namespace corpuscle::app
