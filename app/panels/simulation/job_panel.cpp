// The panel of a job that another program runs.
#include "app/panels/editors/parameter_editor.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/theme.hpp"
#include "base/strings.hpp"
#include "pipeline/sources/imd/imd_source.hpp"

namespace corpuscle::app {
namespace {

using Link = pipeline::ImdSource::Link;

struct JobPanel {
  PanelContext& context;
  Layout& layout;
  const scene::SourceItem& item;
  std::string target;
  pipeline::ImdSource::Status status = item.imd()->status();

  bool offer(const char* label, const char* name, const std::string& help) const {
    const bool is_pressed = button(context, label, text("{}.{}", target, name), help);
    ImGui::SameLine(0, em(0.25F));
    return is_pressed;
  }

  void order(JobOrder what) const { context.requests.job_orders.emplace_back(item.id, what); }

  void draw_link_buttons() const {
    if (status.link == Link::unconnected) {
      if (offer("Connect", "connect", "Connect to this address, and show the job there."))
        context.requests.slow_edits.push_back(Edit::set(target + ".connect", true));
    } else if (status.link == Link::ended) {
      if (offer("Connect again", "connect_again",
                "Connect to the job again. New frames are added after those already received."))
        order(JobOrder::connect_again);
    } else {
      if (status.link == Link::attached &&
          offer(status.is_paused ? "Resume job###pause" : "Pause job###pause", "pause",
                "Pause or resume the job itself. A paused job resumes when this window closes."))
        order(status.is_paused ? JobOrder::resume : JobOrder::pause);
      if (offer("Detach", "detach",
                "Disconnect, and leave the job running. The frames received so far are kept."))
        order(JobOrder::detach);
      if (status.link == Link::attached &&
          offer("End job...", "end", "Tell the engine to end the job. You are asked first."))
        layout.job_to_end = item.id;
    }
  }

  void draw_recording() const {
    if (!status.recording.empty() && !item.settings.word("record").empty()) {
      if (offer("Stop recording", "stop_recording", "Finish " + status.recording))
        context.set(target + ".record", "");
    } else if (status.link == Link::attached &&
               offer("Record...", "record", "Save every frame from now on to a trajectory.")) {
      context.set(target + ".record", "");
      layout.file_dialog.show_recording(text("sources.#{}", item.id));
    }
  }

  void draw_rate() const {
    if (status.link != Link::attached) return;
    ImGui::SameLine(0, em(0.8F));
    ImGui::TextDisabled("Steps a frame");
    ImGui::SameLine(0, em(0.4F));
    ImGui::SetNextItemWidth(em(6.5F));
    Subject subject{target, item.settings};
    if (status.rate > 0 && item.settings.integer("rate") == 0)
      subject.chosen["rate"] = static_cast<double>(status.rate);
    ParameterEditor().draw_control(context, subject, item.settings.parameter("rate"));
    ImGui::SameLine();
  }

  std::string state_in_words() const {
    constexpr double long_silence_ms = 3000;
    const std::string address = item.imd()->address().name();
    if (status.link == Link::unconnected)
      return text("The scene names a job at {}. Nothing is connected until you agree.", address);
    if (status.link == Link::connecting) return text("Connecting to {}", address);
    std::string words = status.link == Link::ended ? status.ending
                        : status.is_paused         ? "Paused."
                        : status.silence_ms > long_silence_ms
                            ? text("No frame for {:.0f} s.", status.silence_ms / 1000)
                            : "Running.";
    if (!status.recording.empty())
      words += text(" {} recorded.", counted(status.recorded, "frame"));
    return words;
  }

  void draw_state(float spared_width) const {
    const std::string words = state_in_words();
    ImGui::SameLine(0, em(0.8F));
    ImGui::BeginChild("state", {-spared_width, ImGui::GetFrameHeight()}, 0,
                      ImGuiWindowFlags_NoScrollbar);
    ImGui::AlignTextToFramePadding();
    const ImU32 colour = status.link == Link::unconnected                 ? tint::warning
                         : status.link == Link::ended && status.is_broken ? tint::error
                                                                          : tint::muted;
    ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(colour), "%s", words.c_str());
    name_control(context, target + ".state",
                 status.version > 0 ? text("{}\nThe job uses version {} of the IMD protocol.",
                                           words, status.version)
                                    : words);
    ImGui::EndChild();
  }

  void draw_energies(pipeline::SimulationLog log) const {
    ImGui::SameLine();
    if (button(context, "CSV", target + ".energies", "Save the values in the plots.")) {
      layout.file_dialog.show_export("energies", "csv",
                                     [log](io::OutputFile& file) { log.write_csv(file); });
    }
    if (!layout.shows_plots) return;
    for (pipeline::Observable& each : log.latest) {
      if (!each.plot.empty() && !status.energy_unit.empty())
        each.plot += text(" ({})", each.name == "temperature" ? "K" : status.energy_unit);
    }
    draw_plots(context, log,
               log.latest[1].name == "time" ? time_label(item.source->units()) : "Step", false);
  }

  void ask_before_ending() const {
    if (layout.job_to_end == item.id) ImGui::OpenPopup("ending");
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({em(26), 0});
    if (!ImGui::BeginPopupModal("ending", nullptr, ImGuiWindowFlags_NoDecoration)) return;
    heading(text("End the job at {}?", item.imd()->address().name()));
    paragraph(
        "The simulation program stops permanently, and may not write a restart file. To leave it "
        "running, use Detach instead.",
        tint::muted);
    const bool ends = offer("End the job", "end.confirm", "This cannot be undone.");
    if (ends) order(JobOrder::end);
    if (offer("Cancel", "end.cancel", "Leave it running (Esc).") || ends ||
        ImGui::IsKeyPressed(ImGuiKey_Escape)) {
      layout.job_to_end = 0;
      ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
  }
};

}  // namespace

Box draw_job_panel(PanelContext& context, Layout& layout, size_t source, Box view) {
  const JobPanel panel{context, layout, context.scene.sources()[source],
                       text("sources.{}", source)};
  pipeline::SimulationLog log = panel.item.imd()->energies();
  const bool has_energies = !log.latest.empty();
  const ImVec2 high = view.high;
  view.high.y -= std::floor(ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y +
                            (has_energies && layout.shows_plots ? em(8.5F) : 0));
  begin_panel(panel.target.c_str(), {{view.low.x, view.high.y}, high},
              ImGuiWindowFlags_NoScrollbar);
  panel.draw_link_buttons();
  panel.draw_recording();
  panel.draw_rate();
  panel.draw_state(has_energies ? em(3.5F) : 0);
  if (has_energies) panel.draw_energies(std::move(log));
  panel.ask_before_ending();
  ImGui::End();
  return view;
}

}  // namespace corpuscle::app
