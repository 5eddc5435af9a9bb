#include <algorithm>
#include <cmath>

#include "app/panels/editors/parameter_editor.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/theme.hpp"
#include "base/strings.hpp"
#include "pipeline/sources/imd/imd_source.hpp"

namespace corpuscle::app {
namespace {

int64_t last_frame(const scene::Scene& scene) {
  return std::max<int64_t>(static_cast<int64_t>(scene.frame_count()) - 1, 0);
}

/// The track of a running job starts at the oldest frame that is kept.
int64_t first_on_track(const scene::Scene& scene) {
  const pipeline::ImdSource* job = scene.followed_job();
  return job != nullptr ? static_cast<int64_t>(job->oldest_kept()) : 0;
}

void draw_track(PanelContext& context) {
  const int64_t first = first_on_track(context.scene);
  const auto length = static_cast<double>(std::max<int64_t>(last_frame(context.scene) - first, 1));
  const float radius = em(0.42F);
  ImGui::InvisibleButton("track",
                         {std::max(ImGui::GetContentRegionAvail().x, 4 * radius), em(1.1F)});
  const float left = ImGui::GetItemRectMin().x + radius;
  const float right = ImGui::GetItemRectMax().x - radius;
  const float y = (ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2;
  auto frame = static_cast<int64_t>(context.scene.current_frame());
  if (ImGui::IsItemActive()) {
    frame =
        first + std::llround(length * std::clamp((ImGui::GetMousePos().x - left) / (right - left),
                                                 0.0F, 1.0F));
    context.set("timeline.frame", frame);
    // Pause, or the timeline would jump to the job's newest frame when the button is released.
    if (context.scene.followed_job() != nullptr) context.set("timeline.playing", false);
    context.requests.scrubbing = true;
  }
  name_control(context, "timeline.track", "Click or drag to go to a frame.");
  const auto x = static_cast<float>(
      left + (right - left) * std::clamp(static_cast<double>(frame - first) / length, 0.0, 1.0));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({left, y - radius / 3}, {right, y + radius / 3},
                     ImGui::GetColorU32(ImGuiCol_Border), radius);
  list.AddRectFilled({left, y - radius / 3}, {x, y + radius / 3}, tint::accent, radius);
  list.AddCircleFilled({x, y}, radius, ImGui::GetColorU32(ImGuiCol_Text));
}

void draw_buttons(PanelContext& context) {
  const auto frame = static_cast<int64_t>(context.scene.current_frame());
  const bool playing = context.scene.timeline().toggle("playing");
  const auto button = [&](Icon icon, const char* name, const char* help) {
    const bool pressed = icon_button(context, icon, std::string("timeline.") + name, help);
    ImGui::SameLine(0, em(0.25F));
    return pressed;
  };
  if (button(Icon::first, "first", "Go to the first frame (Home).")) stop_at_frame(context, 0);
  if (button(Icon::previous, "previous", "Step back a frame (Left).")) {
    stop_at_frame(context, frame - 1);
  }
  if (button(
          playing ? Icon::pause : Icon::play, "play",
          context.scene.followed_job() != nullptr
              ? "Follow the job's newest frame, or hold the picture while the job goes on (Space)."
              : "Play or pause (Space).")) {
    toggle_playing(context);
  }
  if (button(Icon::next, "next", "Step forward a frame (Right)."))
    stop_at_frame(context, frame + 1);
  if (button(Icon::last, "last", "Go to the last frame (End).")) stop_at_frame(context, INT64_MAX);
}

void draw_position(PanelContext& context) {
  const scene::Scene& scene = context.scene;
  auto frame = static_cast<int64_t>(scene.current_frame());
  ImGui::SameLine(0, em(1));
  ImGui::SetNextItemWidth(ImGui::CalcTextSize(std::to_string(last_frame(scene)).c_str()).x +
                          em(1.6F));
  if (ImGui::InputScalar("##frame", ImGuiDataType_S64, &frame)) stop_at_frame(context, frame);
  name_control(context, "timeline.frame",
               "The frame that is shown, counted from 0. Type one to go there.");
  std::string words = text("/ {}", last_frame(scene));
  for (const scene::SourceItem& item : scene.sources()) {
    const scene::SourceStatus* shown = context.evaluator.source_status(item.id);
    if (shown == nullptr || item.source->frame_count() < scene.frame_count()) continue;
    const Frame& present = *shown->frame;
    if (present.time) words += "     " + time_in_words(*present.time, item.source->units().time);
    if (present.step >= 0 && item.counts_steps(present))
      words += "     step " + with_commas(present.step);
    break;
  }
  ImGui::SameLine();
  ImGui::TextDisabled("%s", words.c_str());
  name_control(context, "timeline.position", words);
}

}  // namespace

float timeline_height() {
  const ImGuiStyle& style = ImGui::GetStyle();
  return 2 * style.WindowPadding.y + em(1.1F) + style.ItemSpacing.y + ImGui::GetFrameHeight() + 1;
}

void draw_timeline(PanelContext& context, const Box& box) {
  begin_panel("timeline", box, ImGuiWindowFlags_NoScrollbar);
  draw_track(context);
  draw_buttons(context);
  draw_position(context);

  const Settings& timeline = context.scene.timeline();
  std::vector<std::pair<const char*, float>> controls{
      {"speed", em(8.5F)}, {"stride", em(4.5F)}, {"repeat", em(6)}};
  if (context.scene.followed_job() != nullptr) controls.resize(1);
  const bool has_labels = box.width() > em(56);
  float width = 0;
  for (const auto& [name, own] : controls) {
    width += own + ImGui::GetStyle().ItemSpacing.x + (has_labels ? em(3.8F) : 0);
  }
  align_right(width - ImGui::GetStyle().ItemSpacing.x);
  for (const auto& [name, own] : controls) {
    const Parameter& parameter = timeline.parameter(name);
    if (has_labels) {
      ImGui::SetCursorPosX(ImGui::GetCursorPosX() + em(3.4F) -
                           ImGui::CalcTextSize(parameter.label().c_str()).x);
      ImGui::TextDisabled("%s", parameter.label().c_str());
      ImGui::SameLine(0, em(0.4F));
    }
    ImGui::SetNextItemWidth(own);
    ParameterEditor().draw_control(context, {"timeline", timeline}, parameter);
    ImGui::SameLine();
  }
  ImGui::End();
}

void toggle_playing(PanelContext& context) {
  const scene::Scene& scene = context.scene;
  const bool playing = scene.timeline().toggle("playing");
  const pipeline::ImdSource* job = scene.followed_job();
  const bool stops_at_end =
      job != nullptr ? !job->is_counting() : scene.timeline().word("repeat") == "once";
  if (!playing && stops_at_end && scene.current_frame() + 1 == scene.frame_count())
    context.set("timeline.frame", first_on_track(scene));
  context.set("timeline.playing", !playing);
}

void stop_at_frame(PanelContext& context, int64_t frame) {
  context.set("timeline.playing", false);
  // A simulation could go back only by running again from its start.
  if (context.scene.simulation() && frame > 0 &&
      std::cmp_less(frame, context.scene.current_frame()))
    return;
  context.set("timeline.frame", std::clamp<int64_t>(frame, 0, last_frame(context.scene)));
}

}  // namespace corpuscle::app
