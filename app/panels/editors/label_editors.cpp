#include <algorithm>

#include "app/panels/editors/parameter_editor.hpp"
#include "base/strings.hpp"
#include "pipeline/particle_chooser.hpp"

namespace corpuscle::app {
namespace {

std::optional<Value> offer_reset(PanelContext& context, const Subject& subject, const char* name) {
  if (subject.settings.words(name).empty() ||
      !button(context, "Reset", text("{}.{}.reset", subject.target, name),
              "Discard these changes, and return to the default values."))
    return std::nullopt;
  return std::vector<std::string>();
}

}  // namespace

std::optional<Value> edit_colours(PanelContext& context, const Subject& subject) {
  std::optional<Value> changed;
  ImGui::BeginGroup();
  int place = 0;
  for (const auto& [label, colour] : subject.key->entries) {
    vec3 shown = unpack_colour(colour);
    ImGui::PushID(place++);
    if (ImGui::ColorEdit3("##swatch", &shown.x,
                          ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoTooltip))
      changed = pipeline::with_labelled_value(subject.settings, "colours", label,
                                              colour_to_text(pack_colour(shown)));
    name_control(context, text("{}.colours.{}", subject.target, label),
                 "Click to choose its colour.");
    ImGui::PopID();
    ImGui::SameLine();
    ImGui::TextUnformatted(label.c_str());
  }
  if (place == 0) ImGui::TextDisabled("for chains and types");
  if (auto reset = offer_reset(context, subject, "colours")) changed = std::move(reset);
  ImGui::EndGroup();
  return changed;
}

std::optional<Value> RadiiEditor::edit(PanelContext& context, const Subject& subject) {
  const Frame& frame = *subject.frame;
  if (topology_.lock() != frame.topology) {
    topology_ = frame.topology;
    const TextColumn& elements = frame.topology->labels("element");
    const TextColumn labels =
        elements.labels().size() > 1 ? elements : pipeline::type_labels(frame);
    kinds_.clear();
    // Labels are coded in the order of their first use.
    for (size_t i = 0; i < labels.size() && kinds_.size() < molecule::ColourKey::most_entries;
         ++i) {
      if (labels.codes()[i] == kinds_.size())
        kinds_.emplace_back(labels[i], frame.column("radius")->values.host()[i]);
    }
  }
  std::optional<Value> changed;
  ImGui::BeginGroup();
  int place = 0;
  for (auto [label, radius] : kinds_) {
    for (const std::string& entry : subject.settings.words("radii")) {
      if (entry.starts_with(label + "="))
        radius = static_cast<float>(parse_number(entry.substr(label.size() + 1)).value_or(radius));
    }
    ImGui::PushID(place++);
    ImGui::SetNextItemWidth(em(4.5F));
    if (ImGui::DragFloat("##radius", &radius,
                         0.01F * static_cast<float>(subject.settings.typical_spacing()), 0, 1e9F,
                         "%.3g", ImGuiSliderFlags_AlwaysClamp))
      changed = pipeline::with_labelled_value(subject.settings, "radii", label, text("{}", radius));
    name_control(context, text("{}.radii.{}", subject.target, label),
                 "Drag, or Ctrl+click to type.");
    ImGui::PopID();
    ImGui::SameLine();
    ImGui::TextUnformatted(label.c_str());
  }
  if (auto reset = offer_reset(context, subject, "radii")) changed = std::move(reset);
  ImGui::EndGroup();
  return changed;
}

}  // namespace corpuscle::app
