#include "app/panels/actions.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/theme.hpp"
#include "base/strings.hpp"
#include "scene/layer_choices.hpp"
#include "scene/player.hpp"

namespace corpuscle::app {
namespace {

void two_sided(const std::string& left, const std::string& right) {
  ImGui::BeginGroup();
  ImGui::TextDisabled("%s", left.c_str());
  align_right(ImGui::CalcTextSize(right.c_str()).x);
  ImGui::TextUnformatted(right.c_str());
  ImGui::EndGroup();
}

void draw_times(PanelContext& context, const Box& view) {
  const scene::Scene& scene = context.scene;
  const pipeline::LayerEvaluator& layers = context.evaluator.layers();
  const auto row = [&](const std::string& label, double ms, const char* help) {
    two_sided(label, text("{:.2f} ms", ms));
    name_control(context, "times." + label, help);
  };
  double waiting_ms = 0;
  double selecting_ms = 0;
  for (const auto& item : scene.sources()) {
    if (const auto* shown = context.evaluator.source_status(item.id)) {
      waiting_ms = std::max(waiting_ms, shown->waiting_ms);
    }
  }
  for (const auto& layer : scene.layers()) {
    if (const auto* status = layers.status(layer.id)) selecting_ms += status->selecting_ms;
  }

  begin_overlay("times", view, {1, 0}, em(11.5F), 0.8F);
  ImGui::PushFont(nullptr, 0.87F * ImGui::GetStyle().FontSizeBase);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, em(0.2F)});
  if (scene.simulation()) {
    row("Simulate", waiting_ms,
        "The time spent waiting for the simulation to compute this frame and its observables.");
  } else {
    row("Read", waiting_ms,
        "The time spent waiting for this frame to be read from disk. It is near 0 when reading "
        "keeps ahead of playback.");
  }
  row("Select", selecting_ms, "Choosing and colouring the particles of all layers.");
  for (const auto& layer : scene.layers()) {
    if (const auto* status = layers.status(layer.id)) {
      row(scene::title_of(layer), status->building_ms, "Computing this layer.");
    }
  }
  row(context.sink.route() == "interop" ? "Interop" : "Copy", layers.sharing_ms(),
      "Handing the results to OpenGL.");
  row("Geometry", context.times.drawing.geometry_ms,
      "Rasterising, over all the samples of a frame.");
  row("Shading", context.times.drawing.shading_ms, "Lighting, over all the samples of a frame.");
  row("Panels", context.times.panels_ms, "Laying out these panels.");
  ImGui::Separator();
  two_sided("Playback", scene::Player::is_playing(scene) && context.times.playback_ms > 0
                            ? text("{:.0f} frames/s", 1000 / context.times.playback_ms)
                            : "still");
  name_control(context, "times.Playback",
               "Frames rebuilt and drawn each second. The timeline's speed caps it.");
  two_sided("Memory", size_in_words(static_cast<double>(scene.backend().device().used())));
  name_control(context, "times.Memory",
               "The memory that the layers and the image use on the GPU, or in main memory when "
               "computing on the CPU.");
  ImGui::PopStyleVar();
  ImGui::PopFont();
  ImGui::End();
}

void draw_export(PanelContext& context) {
  if (context.export_fraction) ImGui::OpenPopup("export");
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  if (!ImGui::BeginPopupModal("export", nullptr,
                              ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize))
    return;
  heading("Saving");
  ImGui::ProgressBar(static_cast<float>(context.export_fraction.value_or(1)), {em(18), 0});
  ImGui::SameLine();
  context.requests.cancel_export =
      button(context, "Cancel", "export.cancel", "Stop, and leave no file (Esc).") ||
      ImGui::IsKeyPressed(ImGuiKey_Escape);
  if (!context.export_fraction) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void draw_recovery(PanelContext& context, const Box& view) {
  begin_overlay("recovery", view, {0.5F, 0.3F}, em(24), 0.98F);
  heading("A window did not close properly");
  paragraph("Its scene was kept, with a recent state of any run.", tint::muted);
  if (button(context, "Recover", "recovery.recover", "Open the scene that was kept."))
    context.requests.recover = true;
  ImGui::SameLine();
  if (button(context, "Discard", "recovery.discard", "Delete the scene that was kept."))
    context.requests.recover = false;
  ImGui::End();
}

void draw_quitting(PanelContext& context, Layout& layout, const Box& view) {
  begin_overlay("quitting", view, {0.5F, 0.5F}, em(24), 0.98F);
  heading("Save the run before closing?");
  paragraph("If you save the scene, the run can continue later from this step, with its plots.",
            tint::muted);
  if (button(context, "Save...", "quit.save", "Save the scene and its runs, and then close."))
    layout.file_dialog.show(FileDialog::Purpose::save_scene);
  ImGui::SameLine();
  if (button(context, "Discard", "quit.discard", "Close, and lose the run."))
    context.requests.discard_runs = true;
  ImGui::SameLine();
  if (button(context, "Cancel", "quit.cancel", "Keep the window open (Esc).") || layout.has_escaped)
    context.requests.discard_runs = false;
  ImGui::End();
}

void draw_help(PanelContext& context, Layout& layout, const Box& view) {
  constexpr std::pair<const char*, const char*> gestures[] = {{"Orbit", "Drag"},
                                                              {"Roll", "Ctrl+drag"},
                                                              {"Pan", "Right or Shift+drag"},
                                                              {"Zoom", "Wheel"},
                                                              {"Pick, to measure", "Click"},
                                                              {"Centre on a point", "Double-click"},
                                                              {"Size of a brush", "Ctrl+wheel"},
                                                              {"Type into a slider", "Ctrl+click"}};
  const auto list = [](const char* menu) {
    heading(menu);
    for (const Action& action : actions()) {
      if (std::string_view(menu) == action.menu && action.shortcut != 0) {
        two_sided(action.label, action.shortcut_name);
      }
    }
  };
  begin_overlay("help", view, {0.5F, 0.5F}, em(40), 0.98F);
  heading("Mouse and keys");
  align_right(ImGui::GetFrameHeight());
  if (icon_button(context, Icon::remove, "help.close", "Close this (F1 or Esc).") ||
      layout.has_escaped) {
    layout.shows_help = false;
  }
  ImGui::Separator();
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {em(1), 0});
  if (ImGui::BeginTable("columns", 2, ImGuiTableFlags_SizingStretchSame)) {
    ImGui::TableNextColumn();
    heading("Mouse");
    for (const auto& [what, how] : gestures) two_sided(what, how);
    if (!context.is_remote) two_sided("Open files", "Drop them");
    list("View");
    ImGui::TableNextColumn();
    list("Playback");
    list("File");
    list("Edit");
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
  ImGui::Separator();
  paragraph("Rest the pointer on any control to see what it does.", tint::muted);
  ImGui::End();
}

void draw_welcome(const PanelContext& context, const Box& view) {
  begin_overlay("welcome", view, {0.5F, 0.5F}, em(28));
  heading("Nothing is open");
  paragraph(
      context.is_remote
          ? "Press Ctrl+O to open a structure, or a topology with its trajectory."
          : "Drop a structure on this window, or a topology with its trajectory, or press Ctrl+O.",
      tint::muted);
  ImGui::End();
}

}  // namespace

void draw_overlays(PanelContext& context, Layout& layout, const Box& view) {
  if (context.preferences.shows_times && layout.shows_panels && !context.scene.layers().empty()) {
    draw_times(context, view);
  }
  if (context.scene.sources().empty() && !layout.shows_help) draw_welcome(context, view);
  if (context.can_recover) draw_recovery(context, view);
  if (context.is_quitting) draw_quitting(context, layout, view);
  draw_export(context);
  if (layout.shows_help) draw_help(context, layout, view);
}

}  // namespace corpuscle::app
