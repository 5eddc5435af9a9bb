#include "scene/player.hpp"

#include <algorithm>

namespace corpuscle::scene {

std::optional<Edit> Player::step(const Scene& scene, double now_ms) {
  const double interval = 1000 / scene.timeline().number("speed");
  due_ms_ = std::min(due_ms_, now_ms + interval);  // the speed may just have been raised
  if (!is_playing(scene) || now_ms < due_ms_) return std::nullopt;
  // A little lateness is made up, to hold the rate. A long stall is not.
  due_ms_ = (now_ms - due_ms_ < interval ? due_ms_ : now_ms) + interval;

  const auto last = static_cast<int64_t>(scene.frame_count()) - 1;
  const auto frame = static_cast<int64_t>(scene.current_frame());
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
