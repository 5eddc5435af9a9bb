#include "app/panels/editors/parameter_editor.hpp"
#include "app/panels/panels.hpp"
#include "base/strings.hpp"
#include "pipeline/simulation/simulation_source.hpp"

namespace corpuscle::app {
namespace {

void draw_buttons(PanelContext& context) {
  const auto button = [&](Icon icon, const char* name, const char* help) {
    const bool pressed = icon_button(context, icon, text("simulation.{}", name), help);
    ImGui::SameLine(0, em(0.25F));
    return pressed;
  };
  if (button(Icon::first, "reset",
             "Start again, with the present parameters (Home). Undo brings the run back."))
    stop_at_frame(context, 0);
  if (button(context.scene.timeline().toggle("playing") ? Icon::pause : Icon::play, "play",
             "Run or pause (Space)."))
    toggle_playing(context);
  if (button(Icon::next, "step", "Advance the simulation by one frame (Right).")) {
    stop_at_frame(context, static_cast<int64_t>(context.scene.current_frame()) + 1);
  }
}

void draw_saving(PanelContext& context, Layout& layout, const scene::SourceItem& item,
                 const pipeline::SimulationLog& log) {
  if (ImGui::Button("Save...", {em(4.5F), 0})) ImGui::OpenPopup("saves");
  name_control(context, "simulation.save", "Save a checkpoint, the present state, or the plots.");
  if (!ImGui::BeginPopup("saves")) return;
  const auto offer = [&](const char* name, const std::string& extensions, const char* help,
                         io::FileWriter write) {
    if (ImGui::MenuItem(Parameter{name}.label().c_str())) {
      context.set("timeline.playing", false);
      layout.file_dialog.show_export(name, extensions, std::move(write));
    }
    name_control(context, text("simulation.save.{}", name), help);
  };
  offer("checkpoint", std::string(io::checkpoint_extension),
        "Save everything needed to continue this run, in the window or with 'corpuscle run'.",
        [item](io::OutputFile& file) {
          pipeline::SimulationSource& run = *item.run;
          const uint64_t saved = run.save(file);
          file.flush();
          run.note_saved(saved);
        });
  const pipeline::SimulationKind& kind = *item.kind->simulation;
  offer("state", kind.snapshot_extensions + " " + kind.trajectory_extensions,
        "Save the current state of the particles, in a format that other programs read.",
        [item](io::OutputFile& file) {
          item.run->with_simulation(
              [&](pipeline::Simulation& simulation) { simulation.write(file); });
        });
  for (const pipeline::GatheredTable& table : kind.tables) {
    const std::string& needed = table.needs.name;
    if (!needed.empty() && item.settings[needed] == item.settings.parameter(needed).initial)
      continue;
    offer(table.name.c_str(), "csv", text("Save {}.", table.help).c_str(),
          [item, name = table.name](io::OutputFile& file) {
            item.run->with_simulation(
                [&](pipeline::Simulation& simulation) { simulation.write_table(name, file); });
          });
  }
  offer("log", "csv", "Save the plotted values, and any parameters that changed during the run.",
        [log](io::OutputFile& file) { log.write_csv(file); });
  ImGui::EndPopup();
}

void draw_figures(PanelContext& context, const scene::SourceItem& item,
                  const pipeline::SimulationLog& log) {
  std::string words =
      text("Step {}    Time {}", with_commas(static_cast<uint64_t>(log.latest[0].value)),
           trim(text("{} {}", readable(log.latest[1].value, 4), item.source->units().time)));
  for (const pipeline::Observables* observables : {&log.latest, &log.audit}) {
    for (const pipeline::Observable& each : *observables) {
      if (each.plot.empty() && !each.label.empty())
        words += text("    {} {}", each.label, readable(each.value, 2));
    }
  }
  ImGui::SameLine(0, em(1));
  ImGui::BeginChild("figures", {-em(14.2F), ImGui::GetFrameHeight()}, 0,
                    ImGuiWindowFlags_NoScrollbar);
  ImGui::AlignTextToFramePadding();
  ImGui::TextDisabled("%s", words.c_str());
  name_control(context, "simulation.figures",
               text("{}\n\n{} {}", words, item.kind->simulation->figures_help,
                    item.source->units().summary));
  ImGui::EndChild();
}

}  // namespace

Box draw_simulation_panel(PanelContext& context, Layout& layout, size_t source, Box view) {
  const scene::SourceItem& item = context.scene.sources()[source];
  const pipeline::SimulationLog log = item.run->log();
  const Box whole = view;
  // A flat scene is about square, and so leaves room at the side.
  const bool plots_beside = layout.shows_plots && context.scene.camera().word("projection") == "2d";
  const bool plots_below = layout.shows_plots && !plots_beside;
  view.high.y -= std::floor(ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y +
                            (plots_below ? em(10) : 0));
  begin_panel("simulation", {{view.low.x, view.high.y}, whole.high}, ImGuiWindowFlags_NoScrollbar);
  draw_buttons(context);
  draw_figures(context, item, log);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(em(8.5F));
  ParameterEditor().draw_control(context, {"timeline", context.scene.timeline()},
                                 context.scene.timeline().parameter("speed"));
  ImGui::SameLine();
  draw_saving(context, layout, item, log);
  if (plots_below) draw_plots(context, log, time_label(item.source->units()), false);
  ImGui::End();
  if (plots_beside) {
    view.high.x -= std::floor(em(16));
    begin_panel("plots", {{view.high.x, view.low.y}, {whole.high.x, view.high.y}},
                ImGuiWindowFlags_NoScrollbar);
    draw_plots(context, log, time_label(item.source->units()), true);
    ImGui::End();
  }
  return view;
}

}  // namespace corpuscle::app
