#include "app/panels/interface.hpp"

#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <implot.h>

#include "app/panels/actions.hpp"
#include "app/panels/controls.hpp"
#include "app/panels/legend.hpp"
#include "app/panels/map_panel.hpp"
#include "app/panels/navigation.hpp"
#include "app/panels/overlays.hpp"
#include "app/panels/sidebar.hpp"
#include "app/panels/simulation_panel.hpp"
#include "app/panels/theme.hpp"
#include "app/panels/timeline.hpp"

namespace corpuscle {

struct Interface::Panels {
  Layout layout;
  Sidebar sidebar;
};

Interface::Interface(GLFWwindow* window) : panels_(std::make_unique<Panels>()) {
  ImGui::CreateContext();
  ImPlot::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplGlfw_InitForOpenGL(window, true);
  apply_theme(ImGui_ImplGlfw_GetContentScaleForWindow(window));
  ImGui_ImplOpenGL3_Init("#version 450 core");
}

Interface::~Interface() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImPlot::DestroyContext();
  ImGui::DestroyContext();
}

Region Interface::lay_out(PanelContext& context) {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  Layout& layout = panels_->layout;
  const ImGuiIO& io = ImGui::GetIO();

  take_shortcuts(context, layout);
  Box view{{0, draw_menus(context, layout)}, io.DisplaySize};
  if (layout.shows_panels) {
    view.low.x = std::floor(em(22.5F));
    panels_->sidebar.draw(context, layout, {{0, view.low.y}, {view.low.x, view.high.y}});
    if (const auto source = context.scene.simulation()) {
      view = draw_simulation_panel(context, layout, *source, view);
      draw_brush_tools(context, layout.brush, view);
    } else if (context.scene.frame_count() > 1) {
      view.high.y -= std::floor(timeline_height());
      draw_timeline(context, {{view.low.x, view.high.y}, io.DisplaySize});
    }
    if (const auto map = shown_map(context, panels_->sidebar.chosen_layer())) {
      if (layout.shows_plots && !map->report->unit.name.empty()) {
        const float bottom =
            std::exchange(view.high.y, view.high.y - std::floor(map_panel_height()));
        draw_map_panel(context, layout, *map, {{view.low.x, view.high.y}, {view.high.x, bottom}});
      }
      draw_map_overlay(context, *map, view);
    } else {
      draw_column_legend(context, panels_->sidebar.chosen_layer(), view);
    }
  }
  navigate(context, layout.brush, view);
  draw_overlays(context, layout, view);
  layout.file_dialog.draw(context);
  ImGui::Render();

  const glm::vec2 scale(io.DisplayFramebufferScale.x, io.DisplayFramebufferScale.y);
  return {glm::ivec2(scale * glm::vec2(view.low.x, io.DisplaySize.y - view.high.y)),
          glm::max(glm::ivec2(scale * glm::vec2(view.width(), view.height())), 1)};
}

void Interface::draw() {
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool Interface::has_queued_input() const {
  return !ImGui::GetCurrentContext()->InputEventsQueue.empty();
}

std::string window_title(const Scene& scene) {
  return scene.sources().empty() ? "Corpuscle" : source_title(scene.sources()[0]) + " - Corpuscle";
}

}  // namespace corpuscle
