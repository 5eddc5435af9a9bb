#include "app/panels/actions.hpp"

#include <algorithm>

#include "app/panels/controls.hpp"
#include "app/panels/panels.hpp"
#include "scene/movie_plan.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/python_script.hpp"

namespace corpuscle::app {
namespace {

template <int Frames>
void step(PanelContext& context, Layout& /*layout*/) {
  stop_at_frame(context, static_cast<int64_t>(context.scene.current_frame()) + Frames);
}

template <int Percent>
void scale_speed(PanelContext& context, Layout& /*layout*/) {
  const Settings& timeline = context.scene.timeline();
  const Range ends = timeline.parameter("speed").usual;
  context.set("timeline.speed",
              std::clamp(timeline.number("speed") * Percent / 100, ends.low, ends.high));
}

template <FileDialog::Purpose Purpose>
void ask_for_file(PanelContext& /*context*/, Layout& layout) {
  layout.file_dialog.show(Purpose);
}

template <bool Layout::* Shown>
void toggle(PanelContext& /*context*/, Layout& layout) {
  layout.*Shown = !(layout.*Shown);
}

template <bool Preferences::* Shown>
void toggle(PanelContext& context, Layout& /*layout*/) {
  context.preferences.*Shown = !(context.preferences.*Shown);
}

template <int Percent>
void scale_text(PanelContext& context, Layout& /*layout*/) {
  float& scale = context.preferences.text_scale;
  scale = std::clamp(scale + Percent / 100.0F, 0.75F, 3.0F);
}

template <size_t Place>
void take_look(PanelContext& context, Layout& /*layout*/) {
  context.set("view.look", context.scene.view().parameter("look").choices[Place]);
}

template <int Way>
void travel(PanelContext& context, Layout& /*layout*/) {
  if (!ImGui::GetIO().WantTextInput) context.requests.travel = Way;  // a box of text has its own
}

void add_keyframe(PanelContext& context, Layout& /*layout*/) {
  const scene::Camera camera = scene::camera_of(context.scene.camera());
  if (camera.distance == 0) return;
  std::vector<std::string> keyframes = context.scene.output().words("keyframes");
  keyframes.push_back(scene::camera_to_keyframe(camera));
  context.requests.edits.push_back(
      {Edit::Action::set, "output", "", {{"keyframes", keyframes}, {"motion", "keyframes"}}});
  context.notices.post(Notice::Kind::done,
                       text("This view is keyframe {} of the movie.", keyframes.size()));
}

void copy_as_python(PanelContext& context, Layout& /*layout*/) {
  ImGui::SetClipboardText(scene::scene_to_python(context.scene).c_str());
  context.notices.post(Notice::Kind::done, "A script for this scene is on the clipboard.");
}

void zoom_to_selection(PanelContext& context, Layout& layout) {
  std::string selection = picked_selection(context, layout.picks);
  const auto* layer = find_by(context.scene.layers(), &scene::LayerItem::id, layout.chosen_layer);
  if (selection.empty() && layer != nullptr && layer->settings.has("selection"))
    selection = layer->settings.word("selection");
  if (!selection.empty()) context.set("camera.zoom_to", selection);
}

void take(const Action& action, PanelContext& context, Layout& layout) {
  if (action.run != nullptr) return action.run(context, layout);
  context.requests.open = {std::string(action.opens)};
}

bool is_available(const PanelContext& context, const Action& action) {
  const int way = action.run == travel<-1> ? -1 : action.run == travel<1> ? 1 : 0;
  return way == 0 || context.history.neighbour(way) != nullptr;
}

void draw_items(PanelContext& context, Layout& layout, const std::string& menu) {
  bool has_demos = false;
  for (const Action& action : actions()) {
    if (menu == "File" && std::string_view(action.menu) == "Demos" &&
        !std::exchange(has_demos, true)) {
      const bool is_open = ImGui::BeginMenu("Demos");
      if (is_open) {
        draw_items(context, layout, "Demos");
        ImGui::EndMenu();
      }
      name_control(context, "menu.File.Demos", is_open ? "" : "Examples that replace the scene.");
    }
    if (menu != action.menu) continue;
    if (ImGui::MenuItem(action.label, action.shortcut_name, false, is_available(context, action)))
      take(action, context, layout);
    name_control(context, text("menu.{}.{}", menu, action.label), action.help);
  }
}

}  // namespace

std::span<const Action> actions() {
  using Purpose = FileDialog::Purpose;
  static constexpr Action all[] = {
      {"File", "Open...", ImGuiMod_Ctrl | ImGuiKey_O, "Ctrl+O", "Open data files or a scene.",
       ask_for_file<Purpose::open>},
      {"File", "Connect to a job...", 0, "",
       "Watch a running job of LAMMPS, GROMACS or NAMD. Open its topology first.",
       [](PanelContext&, Layout& layout) { layout.file_dialog.show_address(); }},
      {"Demos", "Protein", 0, "", "Replace the scene with a trajectory of T4 lysozyme.", nullptr,
       scene::default_demo},
      {"Demos", "ILS", 0, "", "Replace the scene with xenon finding the cavity of T4 lysozyme.",
       nullptr, "demo:ils"},
      {"Demos", "Galaxies", 0, "", "Replace the scene with two galaxies that merge.", nullptr,
       "demo:galaxies"},
      {"Demos", "Cluster", 0, "",
       "Replace the scene with a cold sphere that collapses into a cluster.", nullptr,
       "demo:cluster"},
      {"Demos", "Blast", 0, "", "Replace the scene with a blast wave in a box of gas.", nullptr,
       "demo:blast"},
      {"Demos", "Cloud", 0, "",
       "Replace the scene with a rotating cloud of gas that collapses into two cores.", nullptr,
       "demo:cloud"},
      {"Demos", "Tissue", 0, "", "Replace the scene with a jammed tissue that melts.", nullptr,
       "demo:tissue"},
      {"Demos", "Sorting", 0, "",
       "Replace the scene with two types of cell that cluster under tension.", nullptr,
       "demo:sorting"},
      {"Demos", "Wound", 0, "", "Replace the scene with a hole in a tissue that closes.", nullptr,
       "demo:wound"},
      {"Demos", "Organoid", 0, "",
       "Replace the scene with two types of cell that sort in three dimensions.", nullptr,
       "demo:organoid"},
      {"Demos", "Droplet", 0, "", "Replace the scene with a vapour that condenses.", nullptr,
       "demo:droplet"},
      {"Demos", "Melt", 0, "", "Replace the scene with a crystal that melts.", nullptr,
       "demo:melt"},
      {"Demos", "Crystal", 0, "", "Replace the scene with a liquid that crystallises.", nullptr,
       "demo:crystal"},
      {"Demos", "Polymer", 0, "", "Replace the scene with a melt of bead-spring chains.", nullptr,
       "demo:polymer"},
      {"File", "Save scene...", ImGuiMod_Ctrl | ImGuiKey_S, "Ctrl+S",
       "Save the sources, layers and view as a TOML file.", ask_for_file<Purpose::save_scene>},
      {"File", "Save image...", ImGuiMod_Ctrl | ImGuiKey_E, "Ctrl+E",
       "Save a figure of any size as a PNG file, or the pixel values of a projection as .npy or "
       ".csv.",
       ask_for_file<Purpose::save_image>},
      {"File", "Save movie...", ImGuiMod_Ctrl | ImGuiKey_M, "Ctrl+M",
       "Save the frames, or a move of the camera, as MP4, WebM or GIF.",
       ask_for_file<Purpose::save_movie>},
      {"File", "Quick screenshot", ImGuiKey_F12, "F12",
       "Save the view under a new name in the working folder.",
       [](PanelContext& context, Layout&) { context.requests.save_image = ""; }},
      {"File", "Quit", ImGuiMod_Ctrl | ImGuiKey_Q, "Ctrl+Q", "Close the window.",
       [](PanelContext& context, Layout&) { context.requests.quit = true; }},
      {"Edit", "Undo", ImGuiMod_Ctrl | ImGuiKey_Z, "Ctrl+Z",
       "Take back the last change to the scene.", travel<-1>},
      {"Edit", "Redo", ImGuiMod_Ctrl | ImGuiKey_Y, "Ctrl+Y",
       "Repeat the change that was last undone.", travel<1>},
      {"Edit", "Copy as Python", 0, "", "Copy a Python script that recreates this scene.",
       copy_as_python},
      {"Edit", "Add keyframe", ImGuiKey_K, "K",
       "Add this view as a keyframe, which a movie's camera will pass through.", add_keyframe},
      {"View", "Fit", ImGuiKey_F, "F", "Bring everything that is drawn into view.",
       [](PanelContext& context, Layout&) { context.set("camera.distance", 0.0); }},
      {"View", "Zoom to the selection", ImGuiKey_Z, "Z",
       "Zoom to the picked particles, or to the chosen layer's selection if none are picked.",
       zoom_to_selection},
      {"View", "Show the binding site", ImGuiKey_B, "B",
       "Make a figure of the picked ligand in its pocket. If none is picked, the largest ligand is "
       "used.",
       [](PanelContext& context, Layout& layout) { show_binding_site(context, layout.picks); }},
      {"View", "Reset", ImGuiKey_R, "R",
       "Reset the camera to look along z, with everything in view.",
       [](PanelContext& context, Layout&) {
         context.requests.edits.push_back(scene::move_camera({.distance = 0}));
       }},
      {"View", "Switch projection", ImGuiKey_P, "P", "Change between perspective and orthographic.",
       [](PanelContext& context, Layout&) {
         context.set("camera.projection", scene::camera_of(context.scene.camera()).orthographic
                                              ? "perspective"
                                              : "orthographic");
       }},
      {"View", "Look: plain", ImGuiKey_1, "1",
       "A dark background without shadows, which is the quickest to draw.", take_look<0>},
      {"View", "Look: studio", ImGuiKey_2, "2", "A dark background, with soft shadows.",
       take_look<1>},
      {"View", "Look: paper", ImGuiKey_3, "3", "A white background, with soft shadows.",
       take_look<2>},
      {"View", "Look: outlined", ImGuiKey_4, "4",
       "A white background, with outlines around shapes.", take_look<3>},
      {"View", "Panels", ImGuiKey_H, "H", "Hide or show the sidebar and the timeline.",
       toggle<&Layout::shows_panels>},
      {"View", "Frame time", ImGuiKey_T, "T", "Hide or show the time that each stage takes.",
       toggle<&Preferences::shows_times>},
      {"View", "Sequence", ImGuiKey_Q, "Q", "Hide or show the residue sequence of the chains.",
       toggle<&Preferences::shows_sequence>},
      {"View", "Table of particles", ImGuiKey_L, "L",
       "Hide or show the chosen layer's particles, with a histogram.",
       toggle<&Layout::shows_table>},
      {"View", "Larger panels", ImGuiMod_Ctrl | ImGuiKey_Equal,
       "Ctrl+=", "Enlarge the text and the controls.", scale_text<25>},
      {"View", "Smaller panels", ImGuiMod_Ctrl | ImGuiKey_Minus, "Ctrl+-",
       "Shrink the text and the controls.", scale_text<-25>},
      {"View", "Sites and plots", ImGuiKey_S, "S",
       "Hide or show a map's table of sites, and all plots.", toggle<&Layout::shows_plots>},
      {"Playback", "Play or pause", ImGuiKey_Space, "Space", "Start or stop the timeline.",
       [](PanelContext& context, Layout&) { toggle_playing(context); }},
      {"Playback", "Previous frame", ImGuiKey_LeftArrow, "Left", "Pause, and go back one frame.",
       step<-1>},
      {"Playback", "Next frame", ImGuiKey_RightArrow, "Right", "Pause, and go forward one frame.",
       step<1>},
      {"Playback", "First frame", ImGuiKey_Home, "Home", "Pause at the start.",
       [](PanelContext& context, Layout&) { stop_at_frame(context, 0); }},
      {"Playback", "Last frame", ImGuiKey_End, "End", "Pause at the end.",
       [](PanelContext& context, Layout&) { stop_at_frame(context, INT64_MAX); }},
      {"Playback", "Faster", ImGuiKey_UpArrow, "Up", "Double the speed.", scale_speed<200>},
      {"Playback", "Slower", ImGuiKey_DownArrow, "Down", "Halve the speed.", scale_speed<50>},
      {"Help", "Mouse and keys", ImGuiKey_F1, "F1", "Show every gesture and shortcut.",
       toggle<&Layout::shows_help>},
  };
  return all;
}

void take_shortcuts(PanelContext& context, Layout& layout) {
  if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return;
  for (const Action& action : actions()) {
    const bool repeats =
        action.shortcut == ImGuiKey_LeftArrow || action.shortcut == ImGuiKey_RightArrow;
    const bool types = (action.shortcut & ImGuiMod_Ctrl) == 0 && action.shortcut != ImGuiKey_F1 &&
                       action.shortcut != ImGuiKey_F12;
    if (action.shortcut == 0 || (types && ImGui::GetIO().WantTextInput)) continue;
    if (ImGui::Shortcut(action.shortcut,
                        ImGuiInputFlags_RouteAlways | (repeats ? ImGuiInputFlags_Repeat : 0))) {
      take(action, context, layout);
    }
  }
}

float draw_menus(PanelContext& context, Layout& layout) {
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.6F), em(0.4F)});
  const bool shown = ImGui::BeginMainMenuBar();
  ImGui::PopStyleVar();
  if (!shown) return 0;
  for (const std::string menu : {"File", "Edit", "View", "Playback", "Help"}) {
    if (!ImGui::BeginMenu(menu.c_str())) {
      name_control(context, "menu." + menu, "");
      continue;
    }
    draw_items(context, layout, menu);
    ImGui::EndMenu();
  }
  const Backend& backend = context.scene.backend();
  const std::string device =
      text("{}: {}", backend.device().is_host() ? "CPU" : "CUDA", backend.device().name());
  align_right(ImGui::CalcTextSize(device.c_str()).x);
  ImGui::TextDisabled("%s", device.c_str());
  const bool copies = !backend.device().is_host() && context.sink.route() == "copy";
  name_control(
      context, "device",
      text("Computing on {}.\nDrawing on {}.{}", backend.device().name(), context.times.opengl,
           copies ? "\nThese differ, so results are copied through main memory." : ""));
  const float height = ImGui::GetWindowHeight();
  ImGui::EndMainMenuBar();
  return height;
}

}  // namespace corpuscle::app
