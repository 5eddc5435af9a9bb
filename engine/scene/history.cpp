#include "scene/history.hpp"

namespace corpuscle::scene {

bool History::note(const Scene& scene, KeptRuns runs) {
  Scene::State now = scene.state();
  if (steps_.empty()) steps_.push_back({now});
  Scene::State& before = steps_[present_].state;
  const bool is_move = runs.empty() && now.same_but_for_camera(before);
  if (is_move && now.camera == before.camera) return false;
  // The fit that an edit asked for is a part of that edit.
  const bool is_fit = is_move && before.camera.number("distance") == 0;
  if (is_fit || (is_move && was_move_)) {
    before = std::move(now);
    return false;
  }
  was_move_ = is_move;
  steps_.erase(steps_.begin() + static_cast<ptrdiff_t>(present_) + 1, steps_.end());
  steps_.push_back({std::move(now), std::move(runs)});
  forget_oldest();
  present_ = steps_.size() - 1;
  return !is_move;
}

void History::forget_oldest() {
  constexpr size_t most_states = 200;
  constexpr uint64_t most_run_bytes = uint64_t{4} << 30;
  uint64_t bytes = 0;
  size_t kept = 0;
  for (auto step = steps_.rbegin(); step != steps_.rend() && kept < most_states; ++step) {
    ++kept;
    for (const auto& [id, run] : step->runs) {
      std::error_code absent;
      const uint64_t size = std::filesystem::file_size(run->path, absent);
      bytes += absent ? 0 : size;
    }
    if (bytes > most_run_bytes && kept > 1) break;
  }
  steps_.erase(steps_.begin(), steps_.end() - static_cast<ptrdiff_t>(kept));
  steps_.front().runs.clear();
}

const Scene::State* History::neighbour(int way) const {
  return present_ + way < steps_.size() ? &steps_[present_ + way].state : nullptr;
}

const KeptRuns& History::runs_of_neighbour(int way) const {
  return steps_[way < 0 ? present_ : present_ + 1].runs;
}

void History::move(int way, const Scene& scene, KeptRuns runs) {
  steps_[way < 0 ? present_ : present_ + 1].runs = std::move(runs);
  present_ += way;
  steps_[present_].state = scene.state();
  was_move_ = false;
}

}  // namespace corpuscle::scene
