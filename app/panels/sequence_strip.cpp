#include "app/panels/sequence_strip.hpp"

#include <algorithm>
#include <cmath>

#include "app/panels/theme.hpp"
#include "molecule/chemistry/residues.hpp"

namespace corpuscle::app {
namespace {

float pitch() {
  return std::floor(em(0.8F));
}

/// The secondary structure from any layer of the same atoms that has it, or else empty.
std::span<const float> structures_of(const PanelContext& context, const Topology* topology) {
  for (const scene::LayerItem& layer : context.scene.layers()) {
    const pipeline::LayerStatus* status = context.evaluator.layers().status(layer.id);
    if (status == nullptr || !status->frame || status->frame->topology.get() != topology) continue;
    if (const NumberColumn* column = status->frame->column("structure"))
      return column->values.host();
  }
  return {};
}

}  // namespace

void SequenceStrip::read(const std::shared_ptr<const Topology>& topology) {
  if (topology_.lock() == topology) return;
  topology_ = topology;
  chosen_ = {};
  is_chosen_.clear();
  atoms_.clear();
  letters_.clear();
  const TextColumn& residues = topology->labels("resname");
  if (std::ranges::none_of(molecule::residue_kinds(residues.labels()), molecule::is_polymer))
    return;
  for (const molecule::Monomer& monomer : molecule::find_monomers(*topology)) {
    const std::string chain =
        monomer.starts_chain ? molecule::chain_label(*topology, monomer.trace) : "";
    if (monomer.starts_chain)
      letters_ += (letters_.empty() ? "" : "  ") + chain + (chain.empty() ? "" : ":");
    atoms_.resize(letters_.size(), molecule::Monomer::absent);
    letters_ += molecule::residue_letter(residues[monomer.trace]);
    atoms_.push_back(monomer.trace);
  }
}

void SequenceStrip::follow(const PanelContext& context, const scene::LayerItem& layer) {
  const std::shared_ptr<const Topology> topology = topology_.lock();
  const pipeline::LayerStatus* status = context.evaluator.layers().status(layer.id);
  if (status == nullptr || !status->frame || status->frame->topology != topology ||
      !layer.settings.has("selection")) {
    chosen_ = {};
    return is_chosen_.clear();
  }
  if (!is_chosen_.empty() && chosen_.host().data() == status->chosen.host().data()) return;
  chosen_ = status->chosen;
  is_chosen_.assign(topology->residue_count(), false);
  for (const uint32_t i : chosen_.host()) is_chosen_[topology->residue[i]] = true;
  const std::pair followed(layer.id, layer.settings.word("selection"));
  if (std::exchange(followed_, followed) == followed) return;
  const auto first = std::ranges::find_if(atoms_, [&](uint32_t atom) {
    return atom != molecule::Monomer::absent && is_chosen_[topology->residue[atom]];
  });
  if (first != atoms_.end())
    ImGui::SetScrollX(pitch() * std::max(static_cast<float>(first - atoms_.begin()) - 6, 0.0F));
}

void SequenceStrip::draw_letters(const Picks& picks, std::span<const float> structures) const {
  const std::shared_ptr<const Topology> topology = topology_.lock();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImVec2 corner = ImGui::GetItemRectMin();
  const auto first = static_cast<size_t>(ImGui::GetScrollX() / pitch());
  const size_t end =
      std::min(letters_.size(), first + 1 + static_cast<size_t>(ImGui::GetWindowWidth() / pitch()));
  for (size_t i = first; i < end; ++i) {
    const uint32_t atom = atoms_[i];
    const ImVec2 low(corner.x + static_cast<float>(i) * pitch(), corner.y + em(0.8F));
    ImU32 colour = tint::accent;
    if (atom != molecule::Monomer::absent) {
      const float structure = structures.empty() ? 0 : structures[atom];
      colour = structure == 1   ? tint::error
               : structure == 2 ? tint::warning
                                : ImGui::GetColorU32(ImGuiCol_Text);
      if (!is_chosen_.empty() && !is_chosen_[topology->residue[atom]])
        colour = ImGui::GetColorU32(colour, 0.3F);
      if (std::ranges::any_of(picks.particles, [&](uint32_t each) {
            return each < topology->count && topology->residue[each] == topology->residue[atom];
          }))
        list.AddRectFilled(low, {low.x + pitch(), low.y + em(1.1F)},
                           ImGui::GetColorU32(ImGuiCol_Header));
      if (topology->resid[atom] % 10 == 0)
        list.AddText(nullptr, em(0.7F), {low.x, corner.y}, tint::muted,
                     std::to_string(topology->resid[atom]).c_str());
    }
    const char* letter = &letters_[i];
    list.AddText(
        {low.x + std::floor((pitch() - ImGui::CalcTextSize(letter, letter + 1).x) / 2), low.y},
        colour, letter, letter + 1);
  }
}

void SequenceStrip::take_input(PanelContext& context, Picks& picks, uint64_t source,
                               const Frame& frame) {
  const size_t at =
      std::min(static_cast<size_t>(
                   std::max(ImGui::GetMousePos().x - ImGui::GetItemRectMin().x, 0.0F) / pitch()),
               letters_.size() - 1);
  const uint32_t atom = atoms_[at];
  if (ImGui::IsItemActivated()) anchor_ = at;
  if (ImGui::IsItemActivated() && atom != molecule::Monomer::absent) picks.toggle({source, atom});
  if (ImGui::IsItemActive() && at != anchor_) {
    picks = {source, {}, true};
    std::ranges::remove_copy(
        std::span(atoms_).subspan(std::min(at, anchor_),
                                  std::max(at, anchor_) - std::min(at, anchor_) + 1),
        std::back_inserter(picks.particles), molecule::Monomer::absent);
  }
  if (ImGui::IsItemHovered())
    ImGui::SetScrollX(ImGui::GetScrollX() - 10 * pitch() * ImGui::GetIO().MouseWheel);
  const std::string name = atom == molecule::Monomer::absent
                               ? ""
                               : molecule::residue_label(*frame.topology, atom) + "\n";
  name_control(context, "sequence", name + "Click a residue, or drag over several.");
}

Box SequenceStrip::draw(PanelContext& context, Picks& picks, const scene::LayerItem& layer,
                        Box view) {
  const scene::SourceItem& item = context.scene.sources()[layer.source()];
  const scene::SourceStatus* shown = context.evaluator.source_status(item.id);
  const FramePointer frame = shown != nullptr ? shown->frame : item.source->first();
  read(frame->topology);
  if (letters_.empty()) return view;
  const ImVec2 low = view.low;
  view.low.y += std::floor(em(3.1F));
  ImGui::PushStyleVarY(ImGuiStyleVar_WindowPadding, em(0.2F));
  begin_panel("sequence", {low, {view.high.x, view.low.y}},
              ImGuiWindowFlags_HorizontalScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleVar();
  ImGui::InvisibleButton("letters", {pitch() * static_cast<float>(letters_.size()), em(1.9F)});
  follow(context, layer);
  draw_letters(picks.source == item.id ? picks : Picks(),
               structures_of(context, frame->topology.get()));
  take_input(context, picks, item.id, *frame);
  ImGui::End();
  return view;
}

}  // namespace corpuscle::app
