#include "app/panels/interface.hpp"

#include <dlfcn.h>
#include <imgui.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <implot.h>

#include <algorithm>

#include "app/panels/actions.hpp"
#include "app/panels/controls.hpp"
#include "app/panels/maps/map_panel.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/particle_table.hpp"
#include "app/panels/sequence_strip.hpp"
#include "app/panels/sidebar.hpp"
#include "app/panels/theme.hpp"

namespace corpuscle::app {
namespace {

bool is_modifier(const ImGuiInputEvent& event) {
  return event.Type == ImGuiInputEventType_Key && (event.Key.Key & ImGuiMod_Mask_) != 0;
}

bool is_deed(const ImGuiInputEvent& event) {
  return event.Type == ImGuiInputEventType_MouseWheel ||
         (event.Type == ImGuiInputEventType_MouseButton && event.MouseButton.Down) ||
         (event.Type == ImGuiInputEventType_Key && event.Key.Down && !is_modifier(event));
}

bool is_move(const ImGuiInputEvent& event) {
  return event.Type == ImGuiInputEventType_MousePos;
}

bool is_release(const ImGuiInputEvent& event) {
  return event.Type == ImGuiInputEventType_MouseButton && !event.MouseButton.Down;
}

/// ImGui reads Ctrl, Shift and the buttons as they are at the end of a frame's input, and a slow
/// frame or link gives it much at once. So a modifier that changes after a key, a click or the
/// wheel waits for the next frame, or Ctrl+S would be taken for S. So does a release after a move,
/// or the end of a drag would be lost.
void begin_frame() {
  ImVector<ImGuiInputEvent>& queue = ImGui::GetCurrentContext()->InputEventsQueue;
  ImGuiInputEvent* change =
      std::min(std::find_if(std::ranges::find_if(queue, is_deed), queue.end(), is_modifier),
               std::find_if(std::ranges::find_if(queue, is_move), queue.end(), is_release));
  const std::vector<ImGuiInputEvent> waiting(change, queue.end());
  queue.shrink(static_cast<int>(change - queue.begin()));
  ImGui::NewFrame();
  for (const ImGuiInputEvent& event : waiting) queue.push_back(event);
}

/// Escape closes any menu or list that is open, and then does nothing else.
bool take_escape() {
  if (!ImGui::IsKeyPressed(ImGuiKey_Escape, false)) return false;
  if (!ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return true;
  ImGui::ClosePopupsExceptModals();
  return false;
}

}  // namespace

struct Interface::Panels {
  /// Draws the panels around the picture. Gives what they leave of the view.
  Box draw_frame(PanelContext& context, Box view);
  Box draw_dock(PanelContext& context, const scene::LayerItem& chosen, Box view);

  ImGuiContext* imgui = ImGui::CreateContext();
  ImPlotContext* implot = ImPlot::CreateContext();
  float scale = 0;
  Layout layout;
  Sidebar sidebar;
  SequenceStrip sequence;
  ParticleTable table;
};

Box Interface::Panels::draw_dock(PanelContext& context, const scene::LayerItem& chosen, Box view) {
  float& height = context.preferences.dock_height;
  height = std::max(std::min(height, 0.7F * view.height() / em(1)), 6.0F);
  const ImVec2 high = view.high;
  view.high.y -= std::floor(em(height));
  begin_panel("dock", {{view.low.x, view.high.y}, high}, ImGuiWindowFlags_NoScrollbar);
  layout.shows_table ? table.draw(context, layout.picks, chosen)
                     : draw_time_series_plots(context, layout);
  ImGui::End();
  splitter(context, "dock.edge", {{view.low.x, view.high.y}, view.high}, {0, -1}, height);
  return view;
}

Box Interface::Panels::draw_frame(PanelContext& context, Box view) {
  const scene::Scene& scene = context.scene;
  float& width = context.preferences.sidebar_width;
  width = std::max(std::min(width, 0.5F * view.width() / em(1)), 17.0F);
  view.low.x = std::floor(em(width));
  sidebar.draw(context, layout,
               draw_notices(context, {{0, view.low.y}, {view.low.x, view.high.y}}));
  splitter(context, "sidebar.edge", {view.low, {view.low.x, view.high.y}}, {1, 0}, width);
  for (size_t place = scene.sources().size(); place-- > 0;) {
    if (scene.sources()[place].imd() != nullptr)
      view = draw_job_panel(context, layout, place, view);
  }
  if (const auto source = scene.simulation()) {
    view = draw_simulation_panel(context, layout, *source, view);
  } else if (scene.frame_count() > 1) {
    const ImVec2 high = view.high;
    view.high.y -= std::floor(timeline_height());
    draw_timeline(context, {{view.low.x, view.high.y}, high});
  }
  if (scene.layers().empty()) return view;
  const auto* found = find_by(scene.layers(), &scene::LayerItem::id, layout.chosen_layer);
  const scene::LayerItem& chosen = found != nullptr ? *found : scene.layers()[0];
  if (context.preferences.shows_sequence) view = sequence.draw(context, layout.picks, chosen, view);

  // The table, the plots and a map's panel share one place.
  const auto map = shown_map(context, chosen.id);
  const bool has_sites = map && !map->report->unit.name.empty();
  const bool has_plots = ((!context.plots.all().empty() && scene.has_several_frames()) ||
                          !shown_tables(context).empty()) &&
                         (!has_sites || map->settings != &chosen.settings);
  if (layout.shows_table || (layout.shows_plots && has_plots)) {
    view = draw_dock(context, chosen, view);
  } else if (layout.shows_plots && has_sites) {
    const float bottom = std::exchange(view.high.y, view.high.y - std::floor(map_panel_height()));
    draw_map_panel(context, layout, *map, {{view.low.x, view.high.y}, {view.high.x, bottom}});
  }
  return view;
}

Interface::Interface(Window& window) : window_(window), panels_(std::make_unique<Panels>()) {
  make_current();
  ImGui::GetIO().IniFilename = nullptr;
  window.attach_imgui();
  ImGui_ImplOpenGL3_Init("#version 450 core");
  // ImGui closes this library when any window closes, but keeps its pointers into it for all other
  // and later windows. So it must never be unloaded.
  dlopen("libOpenGL.so.0", RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

void Interface::make_current() {
  ImGui::SetCurrentContext(panels_->imgui);
  ImPlot::SetCurrentContext(panels_->implot);
}

Interface::~Interface() {
  make_current();
  ImGui_ImplOpenGL3_Shutdown();
  window_.detach_imgui();
  ImPlot::DestroyContext();
  ImGui::DestroyContext();
}

scene::Region Interface::lay_out(PanelContext& context) {
  // The window may have moved to a screen of another density.
  const float wanted = context.preferences.text_scale * window_.content_scale();
  if (std::exchange(panels_->scale, wanted) != wanted) apply_theme(wanted);
  ImGui_ImplOpenGL3_NewFrame();
  window_.prepare_imgui();
  begin_frame();
  Layout& layout = panels_->layout;
  const ImGuiIO& io = ImGui::GetIO();

  layout.has_escaped = take_escape();
  take_shortcuts(context, layout);
  Box view{{0, draw_menus(context, layout)}, io.DisplaySize};
  view = layout.shows_panels ? panels_->draw_frame(context, view) : draw_notices(context, view);
  view = draw_tool_bar(context, layout, view);
  navigate(context, layout, view);
  ring_picks(context, layout.picks, view);
  draw_overlays(context, layout, view);
  layout.file_dialog.draw(context, view.width() / std::max(view.height(), 1.0F));
  context.requests.is_mid_gesture = ImGui::IsAnyMouseDown() || io.WantTextInput;
  ImGui::Render();

  const glm::vec2 scale(io.DisplayFramebufferScale.x, io.DisplayFramebufferScale.y);
  for (const render::Overlay& each : context.overlays) {
    const vec2 low = vec2(view.low.x, view.low.y) + vec2(each.corner) / scale;
    const vec2 high = low + vec2(each.image.width, each.image.height) / scale;
    context.controls[each.name.empty() ? "label." + each.words : each.name] = {
        {low.x, low.y, high.x, high.y}, each.words};
  }
  return {glm::ivec2(scale * glm::vec2(view.low.x, io.DisplaySize.y - view.high.y)),
          glm::max(glm::ivec2(scale * glm::vec2(view.width(), view.height())), 1)};
}

void Interface::draw() {
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool Interface::has_queued_input() const {
  return !ImGui::GetCurrentContext()->InputEventsQueue.empty();
}

std::string window_title(const scene::Scene& scene) {
  return scene.sources().empty() ? "Corpuscle" : source_title(scene.sources()[0]) + " - Corpuscle";
}

}  // namespace corpuscle::app
