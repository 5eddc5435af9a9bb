#include "scene/view_settings.hpp"

#include "base/declare.hpp"
#include "base/strings.hpp"

namespace corpuscle::scene {

const Parameters& camera_parameters() {
  static const Parameters parameters{
      declare::choice("projection", "perspective", {"perspective", "orthographic", "2d"},
                      "In perspective, nearer things are larger. Orthographic keeps sizes and "
                      "parallels. 2d does too, and always looks along z."),
      declare::number("field_of_view", 30, {1, 150}, {10, 90},
                      "The angle from the bottom of the view to its top.",
                      {.dimension = Dimension::angle, .only_when = {"projection", "perspective"}}),
      declare::vector(
          "rotation", {0, 0, 0}, {-1e6, 1e6}, {},
          "How the scene is turned, as an axis times an angle: 0,90,0 is a quarter turn about y.",
          {.dimension = Dimension::angle}),
      declare::vector("target", {0, 0, 0},
                      "The point in the middle of the view, about which the scene turns.",
                      {.dimension = Dimension::length}),
      declare::number("distance", 0, {0, 1e15}, {},
                      "From the eye to the target. With 0, both are chosen to fit what is shown.",
                      {.dimension = Dimension::length}),
      declare::selection("zoom_to", "",
                         "Fits the view to these particles, in place of all that is shown. It is "
                         "emptied once the camera has moved there.",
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
      declare::choice("look", "plain", {"plain", "studio", "paper", "outlined"},
                      "Sets the next five together. Plain is the quickest, studio adds shadows, "
                      "and paper and outlined are on white.",
                      {.implies = with_look}),
      declare::colour("background", "#15191f", "The colour behind everything."),
      declare::fraction("occlusion", 0.7, "How much pockets and clefts are darkened."),
      declare::fraction("depth_cue", 0.4, "How much distant things fade into the background."),
      declare::fraction("shadows", 0,
                        "How dark soft shadows are. They take a second pass over the geometry."),
      declare::number("outlines", 0, {0, 10}, {0, 4},
                      "The width of lines around shapes, in thousandths of the picture's height.")};
  static const Parameters clipping{
      declare::choice("clip", "off", {"off", "view", "x", "y", "z", "-x", "-y", "-z"},
                      "Cuts away what lies beyond a plane: toward the eye, or along an axis."),
      declare::number("clip_position", 0, {-1e15, 1e15}, {-50, 50},
                      "How far that plane is from the camera's target.",
                      {.dimension = Dimension::length, .only_when = clips}),
      declare::number("clip_thickness", 0, {0, 1e15}, {0, 50},
                      "If it is not 0, a second plane leaves a slab so thick.",
                      {.dimension = Dimension::length, .only_when = clips})};
  static const Parameters captions{
      declare::choice("legends", "scales", {"scales", "all", "none"},
                      "Which colours are explained: those of scales and of a modifier's "
                      "categories, also those of chains and types, or none."),
      declare::toggle("scale_bar", false,
                      "Show a round length, as it is at the depth of the camera's target."),
      declare::toggle("time_stamp", false, "Show the frame's time, or else its number."),
      declare::number("text_size", 28, {5, 200}, {12, 60},
                      "The height of all words, in thousandths of the picture's.")};
  static const Parameters parameters = look + declare::group("Clipping", clipping) +
                                       declare::group("Legends and captions", captions);
  return parameters;
}

const Parameters& output_parameters() {
  static const Parameters parameters{
      declare::integer("width", 1920, {1, 16384}, {}, "Of images and movies, in pixels."),
      declare::integer("height", 1080, {1, 16384}, {}, "Of images and movies, in pixels."),
      declare::toggle("transparent", false, "Leave out the background, in PNG, WebM and GIF."),
      declare::text("frames", "",
                    "A movie's frames, as A:B:STEP. Empty is all, or for a simulation those from "
                    "the present one on."),
      declare::number("frame_rate", 25, {1, 240}, {5, 60}, "Of a movie.",
                      {.dimension = Dimension::frame_rate}),
      declare::automatic(declare::number(
          "seconds", 0, {0, 3600}, {},
          "A movie's length, over which its frames are spread. With 0 each is shown "
          "once, or else it lasts 6 seconds.")),
      declare::choice("motion", "still", {"still", "turntable", "keyframes"},
                      "What the camera does in a movie: nothing, one turn about the picture's "
                      "upright, or a passage through the keyframes."),
      declare::words("keyframes", {},
                     "Cameras at even times. Each is seven numbers with spaces between: its "
                     "target, rotation and distance.",
                     {.only_when = {"motion", "keyframes"}})};
  return parameters;
}

const Parameters& timeline_parameters() {
  static const Parameters parameters{
      declare::integer("frame", 0, "The frame that is shown, counted from 0. -1 is the last."),
      declare::toggle("playing", true, "Whether the window plays."),
      declare::number("speed", 20, {0.01, 10000}, {1, 240},
                      "The fastest that frames follow each other. None is left out to keep up.",
                      {.dimension = Dimension::frame_rate}),
      declare::integer("stride", 1, {1, 1e9}, {1, 100},
                       "How many frames each step of playback moves on."),
      declare::choice(
          "repeat", "loop", {"loop", "bounce", "once"},
          "At the last frame: loop starts again, bounce plays backward, and once stops.")};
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
