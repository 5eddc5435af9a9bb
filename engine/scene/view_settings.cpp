#include "scene/view_settings.hpp"

namespace corpuscle::scene {

const Parameters& camera_parameters() {
  static const Parameters parameters{
      {.name = "projection",
       .control = Control::choice,
       .initial = "perspective",
       .help = "In perspective, nearer things are larger. Orthographic keeps sizes and parallels. "
               "2d does too, and always looks along z.",
       .choices = {"perspective", "orthographic", "2d"}},
      {.name = "field_of_view",
       .control = Control::number,
       .initial = 30.0,
       .help = "The angle from the bottom of the view to its top.",
       .dimension = Dimension::angle,
       .allowed = {1, 150},
       .usual = {10, 90},
       .only_when = {"projection", "perspective"}},
      {.name = "rotation",
       .control = Control::vector,
       .initial = to_value(dvec3(0)),
       .help =
           "How the scene is turned, as an axis times an angle: 0,90,0 is a quarter turn about y.",
       .dimension = Dimension::angle,
       .allowed = {-1e6, 1e6}},
      {.name = "target",
       .control = Control::vector,
       .initial = to_value(dvec3(0)),
       .help = "The point in the middle of the view, about which the scene turns.",
       .dimension = Dimension::length},
      {.name = "distance",
       .control = Control::number,
       .initial = 0.0,
       .help = "From the eye to the target. With 0, both are chosen to fit what is shown.",
       .dimension = Dimension::length,
       .allowed = {0, 1e15}}};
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
  static const Parameters parameters{
      {.name = "look",
       .control = Control::choice,
       .initial = "plain",
       .help = "Sets the next five together. Plain is the quickest, studio adds shadows, and paper "
               "and outlined are on white.",
       .choices = {"plain", "studio", "paper", "outlined"},
       .implies = with_look},
      {.name = "background",
       .control = Control::colour,
       .initial = "#15191f",
       .help = "The colour behind everything."},
      {.name = "occlusion",
       .control = Control::number,
       .initial = 0.7,
       .help = "How much pockets and clefts are darkened.",
       .allowed = {0, 1},
       .usual = {0, 1}},
      {.name = "depth_cue",
       .control = Control::number,
       .initial = 0.4,
       .help = "How much distant things fade into the background.",
       .allowed = {0, 1},
       .usual = {0, 1}},
      {.name = "shadows",
       .control = Control::number,
       .initial = 0.0,
       .help = "How dark soft shadows are. They take a second pass over the geometry.",
       .allowed = {0, 1},
       .usual = {0, 1}},
      {.name = "outlines",
       .control = Control::number,
       .initial = 0.0,
       .help = "The width of lines around shapes, in thousandths of the picture's height.",
       .allowed = {0, 10},
       .usual = {0, 4}},
      {.name = "clip",
       .control = Control::choice,
       .initial = "off",
       .help = "Cuts away what lies beyond a plane: toward the eye, or along an axis.",
       .choices = {"off", "view", "x", "y", "z", "-x", "-y", "-z"},
       .group = "Clipping"},
      {.name = "clip_position",
       .control = Control::number,
       .initial = 0.0,
       .help = "How far that plane is from the camera's target.",
       .dimension = Dimension::length,
       .allowed = {-1e15, 1e15},
       .usual = {-50, 50},
       .only_when = {"clip", "view x y z -x -y -z"},
       .group = "Clipping"},
      {.name = "clip_thickness",
       .control = Control::number,
       .initial = 0.0,
       .help = "If it is not 0, a second plane leaves a slab so thick.",
       .dimension = Dimension::length,
       .allowed = {0, 1e15},
       .usual = {0, 50},
       .only_when = {"clip", "view x y z -x -y -z"},
       .group = "Clipping"},
      {.name = "legends",
       .control = Control::choice,
       .initial = "scales",
       .help =
           "Which colours are explained: those of scales, also those of chains and types, or none.",
       .choices = {"scales", "all", "none"},
       .group = "Legends and captions"},
      {.name = "scale_bar",
       .control = Control::toggle,
       .initial = false,
       .help = "Show a round length, as it is at the depth of the camera's target.",
       .group = "Legends and captions"},
      {.name = "time_stamp",
       .control = Control::toggle,
       .initial = false,
       .help = "Show the frame's time, or else its number.",
       .group = "Legends and captions"},
      {.name = "text_size",
       .control = Control::number,
       .initial = 28.0,
       .help = "The height of all words, in thousandths of the picture's.",
       .allowed = {5, 200},
       .usual = {12, 60},
       .group = "Legends and captions"}};
  return parameters;
}

const Parameters& output_parameters() {
  static const Parameters parameters{
      {.name = "width",
       .control = Control::integer,
       .initial = int64_t{1920},
       .help = "Of images and movies, in pixels.",
       .allowed = {1, 16384}},
      {.name = "height",
       .control = Control::integer,
       .initial = int64_t{1080},
       .help = "Of images and movies, in pixels.",
       .allowed = {1, 16384}},
      {.name = "transparent",
       .control = Control::toggle,
       .initial = false,
       .help = "Leave out the background, in PNG, WebM and GIF."},
      {.name = "frames",
       .control = Control::text,
       .initial = "",
       .help = "A movie's frames, as A:B:STEP. Empty is all, or for a simulation those from the "
               "present one on."},
      {.name = "frame_rate",
       .control = Control::number,
       .initial = 25.0,
       .help = "Of a movie.",
       .dimension = Dimension::frame_rate,
       .allowed = {1, 240},
       .usual = {5, 60}},
      {.name = "seconds",
       .control = Control::number,
       .initial = 0.0,
       .help = "A movie's length, over which its frames are spread. With 0 each is shown once, or "
               "else it lasts 6 seconds.",
       .allowed = {0, 3600}},
      {.name = "motion",
       .control = Control::choice,
       .initial = "still",
       .help = "What the camera does in a movie: nothing, one turn about the picture's upright, or "
               "a passage through the keyframes.",
       .choices = {"still", "turntable", "keyframes"}},
      {.name = "keyframes",
       .control = Control::words,
       .initial = std::vector<std::string>(),
       .help = "Cameras at even times. Each is seven numbers with spaces between: its target, "
               "rotation and distance.",
       .only_when = {"motion", "keyframes"}}};
  return parameters;
}

const Parameters& timeline_parameters() {
  static const Parameters parameters{
      {.name = "frame",
       .control = Control::integer,
       .initial = int64_t{0},
       .help = "The frame that is shown, counted from 0. -1 is the last."},
      {.name = "playing",
       .control = Control::toggle,
       .initial = true,
       .help = "Whether the window plays."},
      {.name = "speed",
       .control = Control::number,
       .initial = 20.0,
       .help = "The fastest that frames follow each other. None is left out to keep up.",
       .dimension = Dimension::frame_rate,
       .allowed = {0.01, 10000},
       .usual = {1, 240}},
      {.name = "stride",
       .control = Control::integer,
       .initial = int64_t{1},
       .help = "How many frames each step of playback moves on.",
       .allowed = {1, 1e9},
       .usual = {1, 100}},
      {.name = "repeat",
       .control = Control::choice,
       .initial = "loop",
       .help = "At the last frame: loop starts again, bounce plays backward, and once stops.",
       .choices = {"loop", "bounce", "once"}}};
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
           {"distance", camera.distance}}};
}

Look look_of(const Settings& view) {
  const auto number = [&](std::string_view name) { return static_cast<float>(view.number(name)); };
  Look look{view.colour("background"), number("depth_cue"), number("occlusion"), number("shadows"),
            number("outlines")};
  const std::string& clip = view.word("clip");
  if (clip == "off") return look;
  look.clip = {dvec3(0), view.number("clip_position"), view.number("clip_thickness")};
  if (clip != "view") look.clip->normal[clip.back() - 'x'] = clip.starts_with('-') ? -1 : 1;
  return look;
}

}  // namespace corpuscle::scene
