#include "scene/view_settings.hpp"

namespace corpuscle {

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

const Parameters& view_parameters() {
  static const Parameters parameters{{.name = "background",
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
                                      .usual = {0, 1}}};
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
  return {view.colour("background"), static_cast<float>(view.number("depth_cue")),
          static_cast<float>(view.number("occlusion"))};
}

}  // namespace corpuscle
