#include "scene/history.hpp"

namespace corpuscle {

bool History::note(const Scene& scene) {
  Scene::State now = scene.state();
  if (states_.empty()) {
    states_.push_back(std::move(now));
    return false;
  }
  const bool is_move = now.same_but_for_camera(states_[present_]);
  if (is_move && now.camera == states_[present_].camera) return false;
  // The fit that an edit asked for is a part of that edit.
  const bool is_fit = is_move && states_[present_].camera.number("distance") == 0;
  if (is_fit || (is_move && was_move_)) {
    states_[present_] = std::move(now);
    return false;
  }
  was_move_ = is_move;
  states_.erase(states_.begin() + static_cast<ptrdiff_t>(present_) + 1, states_.end());
  states_.push_back(std::move(now));
  if (states_.size() > most_states) states_.pop_front();
  present_ = states_.size() - 1;
  return !is_move;
}

const Scene::State* History::neighbour(int way) const {
  return present_ + way < states_.size() ? &states_[present_ + way] : nullptr;
}

void History::move(int way, const Scene& scene) {
  present_ += way;
  states_[present_] = scene.state();
  was_move_ = false;
}

}  // namespace corpuscle
