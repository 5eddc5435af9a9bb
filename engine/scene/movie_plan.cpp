#include "scene/movie_plan.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

#include "base/strings.hpp"
#include "io/formats.hpp"
#include "pipeline/sources/frame_range.hpp"
#include "pipeline/sources/imd/imd_source.hpp"

namespace corpuscle::scene {
namespace {

constexpr double usual_seconds = 6;

/// Interpolates two cameras, with easing at both ends. The distance changes geometrically.
Camera between(const Camera& from, const Camera& to, double fraction) {
  const double eased = fraction * fraction * (3 - 2 * fraction);
  glm::dquat turn = glm::quat_cast(to.orientation() * glm::transpose(from.orientation()));
  if (turn.w < 0) turn = -turn;
  Camera camera = from;
  camera.turn(glm::axis(turn) * glm::degrees(glm::angle(turn)) * eased);
  camera.target = glm::mix(from.target, to.target, eased);
  camera.distance *= std::pow(to.distance / from.distance, eased);
  return camera;
}

/// `model` gives the projection.
Camera camera_from_keyframe(const std::string& keyframe, Camera model) {
  std::vector<std::string_view> words;
  split_words(keyframe, words);
  const auto number = [&](size_t i) {
    const std::optional<double> found = words.size() == 7 ? parse_number(words[i]) : std::nullopt;
    if (!found || (i == 6 && *found <= 0))
      fail(
          "A keyframe is a target, a rotation and a positive distance, as seven numbers, and not "
          "{}.",
          excerpt(keyframe));
    return *found;
  };
  model.target = {number(0), number(1), number(2)};
  model.rotation = {number(3), number(4), number(5)};
  model.distance = number(6);
  return model;
}

}  // namespace

std::shared_ptr<void> hold_frames(const Scene& scene) {
  pipeline::ImdSource* job = scene.followed_job();
  return job != nullptr ? job->hold_frames() : nullptr;
}

std::vector<size_t> movie_frames(const Scene& scene, const Progress& progress) {
  const Settings& output = scene.output();
  const std::string words(trim(output.word("frames")));
  const double seconds = output.number("seconds");
  const auto timed = static_cast<int64_t>(std::max(
      std::round((seconds > 0 ? seconds : usual_seconds) * output.number("frame_rate")), 1.0));
  const auto now = scene.timeline().integer("frame");
  const std::optional<pipeline::FrameRange> range =
      words.empty() && scene.simulation()
          ? pipeline::FrameRange{now, now + timed}
          : pipeline::FrameRange::parse(words.empty() ? ":" : words);
  if (!range)
    fail("A movie's frames are A:B or A:B:STEP, such as 0:100:10, and not {}.", excerpt(words));
  size_t count = 1;
  for (const SourceItem& item : scene.sources())
    count = std::max(count, item.source->count_frames(
                                range->counts_from_end() ? SIZE_MAX : range->end, progress));
  const pipeline::ImdSource* job = scene.followed_job();
  const pipeline::FrameRange kept =
      range->from_start(count).without_those_before(job != nullptr ? job->oldest_kept() : 0);
  const size_t size = kept.size_among(count);
  if (size == 0)
    fail("The range {} selects none of the input's {} frames, which are counted from 0.", words,
         count);
  std::vector<size_t> frames(seconds > 0 || size == 1 ? timed : size);
  for (size_t i = 0; i < frames.size(); ++i) frames[i] = kept.at(i * size / frames.size());
  return frames;
}

Camera movie_camera(const Scene& scene, size_t picture, size_t pictures) {
  Camera camera = camera_of(scene.camera());
  const std::string& motion = scene.output().word("motion");
  // A turn stops one picture short, so that it loops.
  if (motion == "turntable")
    camera.turn({0, 360 * static_cast<double>(picture) / static_cast<double>(pictures), 0});
  if (motion != "keyframes") return camera;
  const std::vector<std::string>& keyframes = scene.output().words("keyframes");
  if (keyframes.size() < 2)
    fail(
        "A movie by keyframes needs two or more. In the window, press K to add the current view as "
        "a keyframe.");
  const double place = static_cast<double>(picture * (keyframes.size() - 1)) /
                       static_cast<double>(std::max<size_t>(pictures - 1, 1));
  const size_t before = std::min(static_cast<size_t>(place), keyframes.size() - 2);
  return between(camera_from_keyframe(keyframes[before], camera),
                 camera_from_keyframe(keyframes[before + 1], camera),
                 place - static_cast<double>(before));
}

std::string camera_to_keyframe(const Camera& camera) {
  return text("{} {} {} {} {} {} {}", camera.target.x, camera.target.y, camera.target.z,
              camera.rotation.x, camera.rotation.y, camera.rotation.z, camera.distance);
}

glm::ivec2 output_size(const Scene& scene) {
  return {scene.output().integer("width"), scene.output().integer("height")};
}

View output_view(const Scene& scene, const Camera& camera, glm::ivec2 size,
                 const std::string& path) {
  View view{camera, look_of(scene.view()), size};
  view.look.is_transparent =
      scene.output().toggle("transparent") && io::extension_of(path) != "mp4";
  return view;
}

}  // namespace corpuscle::scene
