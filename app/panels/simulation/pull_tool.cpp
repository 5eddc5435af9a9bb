#include "app/panels/simulation/pull_tool.hpp"

#include <imgui_stdlib.h>

#include "app/panels/theme.hpp"
#include "base/strings.hpp"
#include "molecule/measures/geometry_measures.hpp"
#include "molecule/selection.hpp"

namespace corpuscle::app {
namespace {

/// In typical spacings. It bounds the force, so that a slip of the hand cannot blow a job up.
constexpr double longest_stretch = 15;
constexpr Range strengths{0.02, 20};

bool is_molecular(const pipeline::Units& units) {
  return units.length == "Å";
}

/// A stretch of one typical spacing then stores about kT.
double usual_stiffness(const pipeline::Units& units) {
  return (is_molecular(units) ? 5 : 1) / (units.typical_spacing * units.typical_spacing);
}

std::string force_in_words(double force, const pipeline::Units& units) {
  constexpr double piconewtons = 16.6054;  // in a kJ/mol/Å
  return is_molecular(units)
             ? text("{} pN, or {} kJ/mol/Å", readable(piconewtons * force), readable(force))
             : text("{} ε/σ", readable(force));
}

void draw_force(ImVec2 from, ImVec2 to, const std::string& words) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const vec2 way(to.x - from.x, to.y - from.y);
  const float length = glm::length(way);
  const vec2 back = length > 0 ? std::min(em(0.9F) / length, 1.0F) * way : vec2(0);
  const ImVec2 neck(to.x - back.x, to.y - back.y);
  const ImVec2 head[] = {to,
                         {neck.x + 0.45F * back.y, neck.y - 0.45F * back.x},
                         {neck.x - 0.45F * back.y, neck.y + 0.45F * back.x}};
  constexpr ImU32 rim = IM_COL32(0, 0, 0, 190);
  list.AddLine(from, neck, rim, em(0.36F));
  list.AddTriangle(head[0], head[1], head[2], rim, em(0.16F));
  list.AddCircleFilled(from, em(0.34F), rim);
  list.AddLine(from, neck, tint::warning, em(0.2F));
  list.AddTriangleFilled(head[0], head[1], head[2], tint::warning);
  list.AddCircleFilled(from, em(0.26F), tint::warning);
  ImGui::BeginTooltip();
  ImGui::TextUnformatted(words.c_str());
  ImGui::EndTooltip();
}

}  // namespace

bool PullTool::draw_tools(PanelContext& context, bool has_escaped) {
  const auto& sources = context.scene.sources();
  const auto item =
      std::ranges::find_if(sources, [](const auto& each) { return each.source->can_pull(); });
  if (has_escaped) is_in_hand_ = false;
  if (item == sources.end()) return false;
  const auto offer = [&](const char* name, bool is_chosen, const char* help) {
    ImGui::PushStyleColor(ImGuiCol_Button, is_chosen ? ImGui::GetColorU32(ImGuiCol_Header) : 0);
    const bool is_pressed =
        button(context, Parameter{name}.label().c_str(), text("pull.{}", name), help);
    ImGui::PopStyleColor();
    ImGui::SameLine(0, em(0.15F));
    return is_pressed;
  };
  if (offer("look", !is_in_hand_, "Move the view, and click particles to measure them (Esc)."))
    is_in_hand_ = false;
  if (offer("pull", is_in_hand_,
            "Drag atoms to pull them with a spring. Dragging the background moves the view."))
    is_in_hand_ = true;
  if (!is_in_hand_) return true;

  ImGui::SameLine(0, em(1));
  constexpr std::pair<const char*, const char*> reaches[] = {
      {"atom", "Pull the atom under the pointer."},
      {"residue", "Pull the whole residue under the pointer."},
      {"molecule", "Pull the whole molecule under the pointer."},
      {"selection", "Pull a selection, whichever atom is dragged."}};
  for (size_t k = 0; k < std::size(reaches); ++k) {
    if (offer(reaches[k].first, reach_ == static_cast<Reach>(k), reaches[k].second))
      reach_ = static_cast<Reach>(k);
  }
  if (reach_ == Reach::selection) {
    ImGui::SetNextItemWidth(em(12));
    ImGui::InputTextWithHint("##pulled", "such as resname LIG", &selection_);
    name_control(
        context, "pull.atoms",
        "The atoms to pull. The force is shared among them in proportion to their masses.");
    ImGui::SameLine();
  }
  const pipeline::Units& units = item->source->units();
  const double usual = usual_stiffness(units);
  double stiffness = strength_ * usual;
  ImGui::SetNextItemWidth(em(9));
  if (slider(stiffness, {strengths.low * usual, strengths.high * usual},
             is_molecular(units) ? "%.3g kJ/mol/Å²" : "%.3g ε/σ²"))
    strength_ = std::clamp(stiffness / usual, strengths.low, strengths.high);
  name_control(context, "pull.stiffness",
               text("The spring constant. The force stops growing at an extension of {} {}.",
                    readable(longest_stretch * units.typical_spacing), units.length));
  return true;
}

std::vector<uint32_t> PullTool::atoms_with(const Frame& frame, uint32_t atom) const {
  if (reach_ == Reach::atom) return {atom};
  if (reach_ == Reach::selection && trim(selection_).empty())
    fail("Type the selection that is to be pulled.");
  const std::string chosen =
      reach_ == Reach::selection
          ? selection_
          : text("same {} as index {}", reach_ == Reach::residue ? "residue" : "fragment", atom);
  std::vector<uint32_t> atoms = molecule::select(chosen, frame);
  if (atoms.empty()) fail("The selection {} chooses no atom to pull.", excerpt(chosen));
  return atoms;
}

void PullTool::take_hold(PanelContext& context, const Box& view) {
  const render::Pick pick = context.pointed.value();
  const auto* item = find_by(context.scene.sources(), &scene::SourceItem::id, pick.source);
  const scene::SourceStatus* shown = context.evaluator.source_status(pick.source);
  if (item == nullptr || !item->source->can_pull() || shown == nullptr ||
      pick.particle >= shown->frame->positions.size())
    return;
  try {
    Grip grip{pick.source, atoms_with(*shown->frame, pick.particle)};
    const std::span<const uint32_t> group = grip.atoms;
    grip.centre = grip.first_centre =
        molecule::joined_centres(*shown->frame, {&group, 1}, grip.molecules)[0];
    grip.first_pointer = view.heights_from_middle(ImGui::GetMousePos());
    grip_ = std::move(grip);
    // A job's atoms have moved on from any earlier frame.
    if (item->imd() != nullptr) context.set("timeline.playing", true);
  } catch (const Error& error) {
    context.notices.post(Notice::Kind::error, error.what());
  }
}

void PullTool::stretch(PanelContext& context, const scene::SourceItem& item, const Frame& frame,
                       const Box& view) {
  Grip& grip = grip_.value();
  const std::span<const uint32_t> group = grip.atoms;
  const dvec3 shown = molecule::joined_centres(frame, {&group, 1}, grip.molecules)[0];
  grip.centre += Cell::or_open(frame.cell).nearest_image(shown - grip.centre);

  // The spring's end moves with the pointer, in the plane that faces the eye.
  const scene::Camera camera = scene::camera_of(context.scene.camera());
  const dvec2 heights = view.heights_from_middle(ImGui::GetMousePos()) - grip.first_pointer;
  const dvec3 end = grip.first_centre +
                    dvec3(heights * camera.height_at(grip.first_centre), 0) * camera.orientation();
  const pipeline::Units& units = item.source->units();
  const Pull pull{grip.atoms, frame.index, (end - grip.centre) * frame.turn,
                  strength_ * usual_stiffness(units), longest_stretch * units.typical_spacing};
  context.requests.pulls.emplace_back(item.id, pull);

  const std::string words = text("{} on {}", force_in_words(glm::length(pull.force()), units),
                                 counted(grip.atoms.size(), "atom"));
  context.controls["pull.force"].help = words;
  const std::optional<ImVec2> from = view.place_of(camera, shown);
  const std::optional<ImVec2> to = view.place_of(camera, shown + end - grip.centre);
  if (from && to) draw_force(*from, *to, words);
}

bool PullTool::use(PanelContext& context, const Box& view) {
  const ImGuiIO& io = ImGui::GetIO();
  if (is_in_hand_ && !grip_ && context.pointed && ImGui::IsItemClicked(ImGuiMouseButton_Left) &&
      !io.KeyShift && !io.KeyCtrl)
    take_hold(context, view);
  if (!grip_) return false;
  const auto* item = find_by(context.scene.sources(), &scene::SourceItem::id, grip_->source);
  const scene::SourceStatus* shown = context.evaluator.source_status(grip_->source);
  if (is_in_hand_ && ImGui::IsMouseDown(ImGuiMouseButton_Left) && item != nullptr &&
      item->source->can_pull() && shown != nullptr &&
      grip_->atoms.back() < shown->frame->positions.size()) {
    if (ImGui::IsMousePosValid()) stretch(context, *item, *shown->frame, view);
  } else {
    context.requests.pulls.emplace_back(grip_->source, Pull());
    grip_.reset();
  }
  return true;
}

}  // namespace corpuscle::app
