#include "scene/view_settings.hpp"

#include "base/declare.hpp"
#include "base/strings.hpp"

namespace corpuscle::scene {

const Parameters& camera_parameters() {
  static const Parameters parameters{
      declare::choice(
          "projection", "perspective", {"perspective", "orthographic", "2d"},
          "The camera's projection. In perspective, nearer things look larger. In orthographic, "
          "size does not depend on depth. 2d is orthographic and always looks along z."),
      declare::number("field_of_view", 30, {1, 150}, {10, 90},
                      "The vertical field of view, from the bottom of the view to its top.",
                      {.dimension = Dimension::angle, .only_when = {"projection", "perspective"}}),
      declare::vector("rotation", {0, 0, 0}, {-1e6, 1e6}, {},
                      "The rotation of the scene, as a unit axis times an angle: 0,90,0 is a "
                      "quarter turn about y.",
                      {.dimension = Dimension::angle}),
      declare::vector("target", {0, 0, 0},
                      "The point in the middle of the view, about which the scene turns.",
                      {.dimension = Dimension::length}),
      declare::number(
          "distance", 0, {0, 1e15}, {},
          "The distance from the camera to its target. With 0, the distance and the "
          "target are chosen to fit what is shown. So set the target too if you set this.",
          {.dimension = Dimension::length}),
      declare::selection("zoom_to", "",
                         "Fits the view to these particles, instead of to everything that is "
                         "shown. It is cleared once the camera has moved there.",
                         {.implies = [](const Value& selection, double) {
                           return trim(to_text(selection)).empty()
                                      ? std::vector<Assignment>()
                                      : std::vector<Assignment>{{"distance", 0.0}};
                         }})};
  return parameters;
}

namespace {

std::vector<Assignment> with_look(const Value& value, double /*typical_spacing*/) {
  const auto look = [](const char* background, double occlusion, double depth_cue, double shadows,
                       double outlines) {
    return std::vector<Assignment>{{"background", background},
                                   {"occlusion", occlusion},
                                   {"depth_cue", depth_cue},
                                   {"shadows", shadows},
                                   {"outlines", outlines}};
  };
  const auto& name = std::get<std::string>(value);
  if (name == "studio") return look("#15191f", 0.7, 0.4, 0.75, 0);
  if (name == "paper") return look("#ffffff", 0.7, 0.25, 0.5, 0);
  if (name == "outlined") return look("#ffffff", 0.5, 0.25, 0, 1.3);
  return look("#15191f", 0.7, 0.4, 0, 0);
}

}  // namespace

const Parameters& view_parameters() {
  static const Assignment clips{"clip", "view x y z -x -y -z"};
  static const Parameters look{
      declare::choice(
          "look", "plain", {"plain", "studio", "paper", "outlined"},
          "A preset for background, occlusion, depth_cue, shadows and outlines. Plain is the "
          "quickest to draw, studio adds shadows, and paper and outlined have a white background.",
          {.implies = with_look}),
      declare::colour("background", "#15191f", "The colour behind everything."),
      declare::fraction("occlusion", 0.7,
                        "The strength of ambient occlusion, which darkens pockets and clefts."),
      declare::fraction("depth_cue", 0.4, "How much distant things fade into the background."),
      declare::fraction("shadows", 0,
                        "The strength of soft shadows. Above 0, they need a second pass over the "
                        "geometry, which is slower."),
      declare::number("outlines", 0, {0, 10}, {0, 4},
                      "The width of the outlines around shapes, in thousandths of the image's "
                      "height. With 0, there are none.")};
  static const Parameters clipping{
      declare::choice(
          "clip", "off", {"off", "view", "x", "y", "z", "-x", "-y", "-z"},
          "The direction of the clipping plane. With view, it cuts away what is on the camera's "
          "side. With an axis, it cuts away what lies beyond it in that direction."),
      declare::number("clip_position", 0, {-1e15, 1e15}, {-50, 50},
                      "The distance of the clipping plane from the camera's target.",
                      {.dimension = Dimension::length, .only_when = clips}),
      declare::number("clip_thickness", 0, {0, 1e15}, {0, 50},
                      "The thickness of the slab that is left between two clipping planes. With 0, "
                      "there is only one plane.",
                      {.dimension = Dimension::length, .only_when = clips})};
  static const Parameters captions{
      declare::choice(
          "legends", "scales", {"scales", "all", "none"},
          "Which colour legends are shown. With scales, they are colour bars and the categories "
          "that a modifier found. With all, chains and types get legends too."),
      declare::toggle(
          "scale_bar", false,
          "Show a scale bar. In perspective, it is exact at the depth of the camera's target."),
      declare::toggle("time_stamp", false,
                      "Show the frame's time, or its number if it has no time."),
      declare::number("text_size", 28, {5, 200}, {12, 60},
                      "The height of the text in labels, legends and captions, in thousandths of "
                      "the image's height.")};
  static const Parameters parameters = look + declare::group("Clipping", clipping) +
                                       declare::group("Legends and captions", captions);
  return parameters;
}

const Parameters& output_parameters() {
  static const Parameters parameters{
      declare::integer("width", 1920, {1, 16384}, {},
                       "The width of saved images and movies, in pixels."),
      declare::integer("height", 1080, {1, 16384}, {},
                       "The height of saved images and movies, in pixels."),
      declare::toggle("transparent", false,
                      "Make the background transparent in PNG, WebM and GIF files."),
      declare::text("frames", "",
                    "The frames of a movie, as A:B:STEP. If it is empty, all frames are used, and "
                    "a simulation runs on from its current frame."),
      declare::number("frame_rate", 25, {1, 240}, {5, 60}, "The frame rate of a saved movie.",
                      {.dimension = Dimension::frame_rate}),
      declare::automatic(declare::number(
          "seconds", 0, {0, 3600}, {},
          "The length of a movie in seconds, over which its frames are spread. With 0, each frame "
          "is shown once, and a movie of a single frame or of a simulation lasts 6 seconds.",
          {.dimension = Dimension::duration})),
      declare::choice("motion", "still", {"still", "turntable", "keyframes"},
                      "How the camera moves in a movie: not at all, in one full turn about the "
                      "vertical axis, or through the keyframes."),
      declare::words(
          "keyframes", {},
          "The views that a movie's camera passes through, at equal intervals. Each is seven "
          "numbers separated by spaces: the target, the rotation and the distance.",
          {.only_when = {"motion", "keyframes"}})};
  return parameters;
}

const Parameters& timeline_parameters() {
  static const Parameters parameters{
      declare::integer("frame", 0, "The frame that is shown, counted from 0. -1 is the last."),
      declare::toggle("playing", true, "Whether the frames are playing in the window."),
      declare::number("speed", 20, {0.01, 10000}, {1, 240},
                      "The maximum playback speed. If frames take longer to compute, playback "
                      "slows down and does not skip any.",
                      {.dimension = Dimension::frame_rate}),
      declare::integer("stride", 1, {1, 1e9}, {1, 100},
                       "The number of frames by which each step of playback advances."),
      declare::choice("repeat", "loop", {"loop", "bounce", "once"},
                      "What playback does at the last frame: loop starts again, bounce plays "
                      "backward, and once stops.")};
  return parameters;
}

Camera camera_of(const Settings& camera) {
  const std::string& projection = camera.word("projection");
  return {camera.vector("target"), projection == "2d" ? dvec3(0) : camera.vector("rotation"),
          camera.number("distance"), camera.number("field_of_view"), projection != "perspective"};
}

Edit move_camera(const Camera& camera) {
  return {Edit::Action::set,
          "camera",
          "",
          {{"target", to_value(camera.target)},
           {"rotation", to_value(camera.rotation)},
           {"distance", camera.distance},
           {"zoom_to", ""}}};
}

Look look_of(const Settings& view) {
  Look look{view.colour("background"), view.as_float("depth_cue"), view.as_float("occlusion"),
            view.as_float("shadows"), view.as_float("outlines")};
  const std::string& clip = view.word("clip");
  if (clip == "off") return look;
  look.clip = {dvec3(0), view.number("clip_position"), view.number("clip_thickness")};
  if (clip != "view") look.clip->normal[clip.back() - 'x'] = clip.starts_with('-') ? -1 : 1;
  return look;
}

}  // namespace corpuscle::scene
