#include "app/panels/simulation_panel.hpp"

#include <implot.h>

#include <algorithm>

#include "app/panels/parameter_editor.hpp"
#include "app/panels/theme.hpp"
#include "app/panels/timeline.hpp"
#include "core/strings.hpp"
#include "scene/live_source.hpp"

namespace corpuscle {
namespace {

void draw_buttons(PanelContext& context) {
  const auto button = [&](Icon icon, const char* name, const char* help) {
    const bool pressed = icon_button(context, icon, text("simulation.{}", name), help);
    ImGui::SameLine(0, em(0.25F));
    return pressed;
  };
  if (button(Icon::first, "reset", "Start again, with the present parameters (Home)."))
    stop_at_frame(context, 0);
  if (button(context.scene.timeline().toggle("playing") ? Icon::pause : Icon::play, "play",
             "Run or pause (Space)."))
    toggle_playing(context);
  if (button(Icon::next, "step", "Take the steps of one frame (Right).")) {
    stop_at_frame(context, static_cast<int64_t>(context.scene.current_frame()) + 1);
  }
}

void draw_saving(PanelContext& context, Layout& layout, const Scene::SourceItem& item,
                 const LiveSource::Log& log) {
  if (ImGui::Button("Save...", {em(4.5F), 0})) ImGui::OpenPopup("saves");
  name_control(context, "simulation.save", "Save a checkpoint, the present state, or the plots.");
  if (!ImGui::BeginPopup("saves")) return;
  const auto offer = [&](const char* name, const std::string& extensions, const char* help,
                         FileWriter write) {
    if (ImGui::MenuItem(Parameter{name}.label().c_str())) {
      context.set("timeline.playing", false);
      layout.file_dialog.show_export(name, extensions, std::move(write));
    }
    name_control(context, text("simulation.save.{}", name), help);
  };
  offer("checkpoint", std::string(checkpoint_extension),
        "All that is needed to go on, here or with 'corpuscle run'.", [item](OutputFile& file) {
          live(*item.source)->with_simulation([&](Simulation& simulation) {
            save_checkpoint(file, simulation, *item.kind, item.settings);
          });
        });
  const SimulationKind& kind = *item.kind->simulation;
  offer("state", kind.snapshot_extensions + " " + kind.trajectory_extensions,
        "The particles, for other programs.", [item](OutputFile& file) {
          live(*item.source)->with_simulation([&](Simulation& simulation) {
            simulation.write(file);
          });
        });
  offer("log", "csv", "The values in the plots.", [log](OutputFile& file) {
    for (size_t row = 0; row <= log.history[0].size(); ++row) {
      std::vector<std::string> cells;
      cells.reserve(log.history.size());
      for (size_t i = 0; i < log.history.size(); ++i)
        cells.push_back(row == 0 ? log.latest[i].name : text("{:.12g}", log.history[i][row - 1]));
      file.write(join(cells, ",") + "\n");
    }
  });
  ImGui::EndPopup();
}

void draw_figures(PanelContext& context, const Scene::SourceItem& item,
                  const LiveSource::Log& log) {
  std::string words =
      text("Step {}    Time {}", with_commas(static_cast<uint64_t>(log.latest[0].value)),
           trim(text("{:.4g} {}", log.latest[1].value, item.source->units().time)));
  for (const Readings* readings : {&log.latest, &log.audit}) {
    for (const Reading& each : *readings) {
      if (each.plot.empty() && !each.label.empty())
        words += text("    {} {:.1e}", each.label, each.value);
    }
  }
  ImGui::SameLine(0, em(1));
  ImGui::BeginChild("figures", {-em(14.2F), ImGui::GetFrameHeight()}, 0,
                    ImGuiWindowFlags_NoScrollbar);
  ImGui::AlignTextToFramePadding();
  ImGui::TextDisabled("%s", words.c_str());
  name_control(context, "simulation.figures",
               words +
                   "\n\nErrors are relative. That of the energy is since the laws last changed. "
                   "That of the forces is sampled each second against a direct sum.");
  ImGui::EndChild();
}

void draw_plot(PanelContext& context, const LiveSource::Log& log, const std::string& title,
               float width) {
  constexpr ImU32 colours[] = {tint::accent, tint::warning, tint::good, tint::error};
  ImGui::BeginGroup();
  ImGui::TextDisabled("%s", title.c_str());
  std::vector<size_t> shown;
  std::string help = title + " against time";
  for (size_t i = 0; i < log.latest.size(); ++i) {
    if (log.latest[i].plot != title) continue;
    ImGui::SameLine(0, em(0.4F));
    ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(colours[shown.size() % std::size(colours)]),
                       "%s", log.latest[i].label.c_str());
    help += text("\n{} = {:.6g}", log.latest[i].name, log.latest[i].value);
    shown.push_back(i);
  }
  if (ImPlot::BeginPlot(title.c_str(), {width, -1},
                        ImPlotFlags_CanvasOnly | ImPlotFlags_NoFrame | ImPlotFlags_NoInputs)) {
    ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_AutoFit, ImPlotAxisFlags_AutoFit);
    ImPlot::SetupAxisFormat(ImAxis_Y1, "%.4g");
    for (size_t k = 0; k < shown.size(); ++k) {
      const std::vector<double>& values = log.history[shown[k]];
      ImPlot::SetNextLineStyle(ImGui::ColorConvertU32ToFloat4(colours[k % std::size(colours)]),
                               em(0.12F));
      ImPlot::PlotLine(log.latest[shown[k]].name.c_str(), log.history[1].data(), values.data(),
                       static_cast<int>(values.size()));
    }
    ImPlot::EndPlot();
  }
  ImGui::EndGroup();
  name_control(context, "simulation.plots." + title, help);
}

}  // namespace

float simulation_panel_height(const Layout& layout) {
  return ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y +
         (layout.shows_sites ? em(9) : 0);
}

void draw_simulation_panel(PanelContext& context, Layout& layout, size_t source, const Box& box) {
  const Scene::SourceItem& item = context.scene.sources()[source];
  const LiveSource::Log log = live(*item.source)->log();
  begin_panel("simulation", box, ImGuiWindowFlags_NoScrollbar);
  draw_buttons(context);
  draw_figures(context, item, log);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(em(8.5F));
  ParameterEditor().draw_control(context, {"timeline", context.scene.timeline()},
                                 context.scene.timeline().parameter("speed"));
  ImGui::SameLine();
  draw_saving(context, layout, item, log);

  std::vector<std::string> titles;
  for (const Reading& each : log.latest) {
    if (layout.shows_sites && !each.plot.empty() && std::ranges::count(titles, each.plot) == 0)
      titles.push_back(each.plot);
  }
  const float spacing = ImGui::GetStyle().ItemSpacing.x;
  const float width = ImGui::GetContentRegionAvail().x + spacing;
  ImGui::PushFont(nullptr, 0.8F * ImGui::GetStyle().FontSizeBase);
  for (const std::string& title : titles) {
    draw_plot(context, log, title, width / static_cast<float>(titles.size()) - spacing);
    ImGui::SameLine();
  }
  ImGui::PopFont();
  ImGui::End();
}

}  // namespace corpuscle
