// The sidebar's list of modifiers.
#include "app/panels/sidebar.hpp"
#include "app/panels/theme.hpp"
#include "base/strings.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/registry.hpp"

namespace corpuscle::app {
namespace {

/// What a modifier found in the frame that is shown, or why it found nothing.
std::string modifier_status(const scene::ModifierItem& item, const scene::SourceStatus* status) {
  if (!item.settings.toggle("enabled")) return "Switched off.";
  if (status != nullptr && status->failed_modifier == item.id) return status->error;
  if (status == nullptr || !status->results.contains(item.id)) return "Waiting for its input.";
  std::vector<std::string> found;
  for (const pipeline::ScalarKind& each : item.kind->plottables.scalars) {
    const double* value = find_in(status->results.at(item.id)->scalars, each.name);
    if (value == nullptr || !std::isfinite(*value)) continue;
    found.emplace_back(
        trim(text("{}: {} {}", each.title, readable(*value, *value == std::round(*value) ? 9 : 5),
                  status->chain->source().units().name_of(each.dimension))));
  }
  return join(found, ", ");
}

/// Draws a progress bar and a Cancel button while a modifier sums many frames.
void draw_summing(PanelContext& context, const pipeline::ModifierChain& chain, uint64_t id,
                  const std::string& target) {
  for (const auto& step : chain.steps()) {
    const std::optional<double> done = step->modifier->progress();
    if (step->recipe.id != id || !done) continue;
    if (small_button(context, "Cancel", target + ".cancel",
                     "Stop summing the frames, and switch this modifier off."))
      context.set(target + ".enabled", false);
    ImGui::ProgressBar(static_cast<float>(*done), {-1, ImGui::GetTextLineHeight()});
  }
}

}  // namespace

void Sidebar::draw_modifiers(PanelContext& context) {
  const scene::Scene& scene = context.scene;
  if (list_heading(context, "modifiers",
                   "Add an analysis, whose results layers can select and colour by.")) {
    for (const pipeline::ModifierKind* kind : scene::modifier_kinds()) {
      if (!offer_to_add(context, "modifiers", *kind)) continue;
      for (const Edits& some :
           {scene::add_modifier(scene, *kind), scene::show_results(scene, *kind)})
        std::ranges::copy(some, std::back_inserter(context.requests.edits));
    }
    ImGui::EndPopup();
  }
  for (size_t place = 0; place < scene.modifiers().size(); ++place) draw_modifier(context, place);
}

void Sidebar::draw_modifier(PanelContext& context, size_t place) {
  const scene::ModifierItem& item = context.scene.modifiers()[place];
  const scene::SourceItem& source = context.scene.sources()[item.source()];
  const scene::SourceStatus* status = context.evaluator.source_status(source.id);
  Subject subject{text("modifiers.{}", place), item.settings,
                  status != nullptr ? status->frame.get() : nullptr, source.source->units().length};
  subject.source = &source;
  const FramePointer* result = status != nullptr ? find_in(status->results, item.id) : nullptr;
  for (const Parameter& each : item.kind->parameters) {
    const double* found = result != nullptr ? find_in((*result)->scalars, each.name) : nullptr;
    if (found != nullptr && each.automatic && item.settings[each.name] == Value(*each.automatic))
      subject.chosen[each.name] = *found;
  }
  const std::string& target = subject.target;
  if (item.id > newest_modifier_) open_modifier_ = newest_modifier_ = item.id;

  ImGui::PushID(target.c_str());
  editor_.draw_control(context, subject, item.settings.parameter("enabled"));
  ImGui::SameLine(0, em(0.8F));
  if (list_row(item.kind->title, "", item.id == open_modifier_, row_width(2)))
    open_modifier_ = item.id == open_modifier_ ? 0 : item.id;
  name_control(context, target, item.kind->help + " Click to show or hide its parameters.");
  if (place > 0) {
    align_right(2 * ImGui::GetFrameHeight() + ImGui::GetStyle().ItemSpacing.x);
    if (ImGui::ArrowButton("up", ImGuiDir_Up))
      context.requests.edits.push_back(Edit::move(target, place - 1));
    name_control(context, target + ".up", "Run this modifier before the one above it.");
  }
  remove_button(context, target, "Remove this modifier.");

  const std::string words = modifier_status(item, status);
  paragraph(words,
            status != nullptr && status->failed_modifier == item.id ? tint::error : tint::muted);
  name_control(context, target + ".status", words);
  draw_summing(context, *source.chain, item.id, target);
  if (item.id == open_modifier_) {
    draw_source_choice(context, subject);
    draw_parameters(context, subject, "source enabled");
  }
  ImGui::PopID();
}

}  // namespace corpuscle::app
