#include "scene/player.hpp"

#include <algorithm>

#include "pipeline/sources/imd/imd_source.hpp"

namespace corpuscle::scene {

bool Player::is_playing(const Scene& scene) {
  constexpr double stillness_ms = 500;
  if (!scene.timeline().toggle("playing") || scene.frame_count() <= 1) return false;
  const pipeline::ImdSource* job = scene.followed_job();
  return job == nullptr || scene.current_frame() + 1 < job->frame_count() ||
         job->status().silence_ms < stillness_ms;
}

std::optional<Edit> Player::catch_up(const Scene& scene) {
  const pipeline::ImdSource* job = scene.followed_job();
  if (job == nullptr || !scene.timeline().toggle("playing")) return std::nullopt;
  return Edit::set("timeline.frame", static_cast<int64_t>(job->frame_count()) - 1);
}

std::optional<Edit> Player::step(const Scene& scene, double now_ms) {
  const double interval = 1000 / scene.timeline().number("speed");
  due_ms_ = std::min(due_ms_, now_ms + interval);  // the speed may just have been raised
  if (!is_playing(scene) || now_ms < due_ms_) return std::nullopt;
  // A little lateness is made up, to hold the rate. A long stall is not.
  due_ms_ = (now_ms - due_ms_ < interval ? due_ms_ : now_ms) + interval;

  const auto last = static_cast<int64_t>(scene.frame_count()) - 1;
  const auto frame = static_cast<int64_t>(scene.current_frame());
  if (const pipeline::ImdSource* job = scene.followed_job()) {
    // Once the link has ended, the frames that are kept play once, from wherever the user goes.
    const bool was_live = std::exchange(is_live_, job->is_counting());
    if (is_live_ || was_live || frame == last) return catch_up(scene);
    return Edit::set("timeline.frame", std::min(frame + stride(scene), last));
  }
  const std::string& repeat = scene.timeline().word("repeat");
  if (repeat == "bounce") {
    backward_ = frame == last || (backward_ && frame > 0);
  } else if (frame == last) {
    const auto is_counting = [](const SourceItem& item) { return item.source->is_counting(); };
    if (std::ranges::any_of(scene.sources(), is_counting)) return std::nullopt;
    return repeat == "loop" ? Edit::set("timeline.frame", int64_t{0})
                            : Edit::set("timeline.playing", false);
  }
  return Edit::set("timeline.frame", std::clamp<int64_t>(frame + stride(scene), 0, last));
}

int64_t Player::stride(const Scene& scene) const {
  const bool backward = backward_ && scene.timeline().word("repeat") == "bounce";
  return scene.timeline().integer("stride") * (backward ? -1 : 1);
}

}  // namespace corpuscle::scene
