#include "app/panels/picks.hpp"

#include <algorithm>

#include "app/panels/layout.hpp"
#include "app/panels/theme.hpp"
#include "base/strings.hpp"
#include "molecule/attributes.hpp"
#include "molecule/chemistry/residues.hpp"
#include "molecule/measures/geometry_measures.hpp"
#include "scene/opening/binding_site.hpp"

namespace corpuscle::app {
namespace {

/// Null unless the source's present frame has that particle.
const Frame* frame_with(const PanelContext& context, const render::Pick& pick) {
  const scene::SourceStatus* shown = context.evaluator.source_status(pick.source);
  return shown != nullptr && pick.particle < shown->frame->positions.size() ? shown->frame.get()
                                                                            : nullptr;
}

dvec3 position_of(const Frame& frame, uint32_t particle) {
  return frame.origin + dvec3(frame.positions.host()[particle]);
}

void draw_rings(const scene::Camera& camera, std::span<const dvec3> points, const Box& view) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  list.PushClipRect(view.low, view.high);
  for (const dvec3 point : points) {
    const std::optional<ImVec2> place = view.place_of(camera, point);
    if (!place) continue;
    const float radius = em(points.size() > 4 ? 0.25F : 0.55F);
    list.AddCircle(*place, radius, IM_COL32(0, 0, 0, 170), 0, em(0.28F));
    list.AddCircle(*place, radius, tint::warning, 0, em(0.14F));
  }
  list.PopClipRect();
}

void offer_measure(PanelContext& context, Picks& picks, const Frame& frame, int64_t source) {
  auto groups = mapped(picks.particles, [&](const uint32_t& particle) {
    return std::span<const uint32_t>(&particle, 1);
  });
  const std::vector<dvec3> points = molecule::joined_centres(frame, groups, picks.molecules);
  const std::string quantity = std::array{"distance", "angle", "dihedral"}[points.size() - 2];
  const std::string unit =
      points.size() > 2 ? "°" : " " + context.scene.sources()[source].source->units().length;
  const std::string label = text("{} {}{}###measure", Parameter{quantity}.label(),
                                 readable(molecule::measure_points(points), 4), unit);
  if (!button(context, label.c_str(), "picks.measure",
              "Add this measurement as a layer, and plot it over the frames."))
    return;
  Edit edit = Edit::add("layers", "measure", {{"source", source}, {"quantity", quantity}});
  for (size_t i = 0; i < points.size(); ++i)
    edit.values.push_back({pipeline::measured_selections[i], text("index {}", picks.particles[i])});
  context.requests.edits.push_back(edit);
}

std::string attribute_in_words(const Frame& frame, const std::string& name, uint32_t particle) {
  if (const TextColumn* column = molecule::find_text(frame, name)) return (*column)[particle];
  const NumberColumn* column = frame.column(name);
  const double value = molecule::find_numbers(frame, name)[particle];
  if (column != nullptr && value >= 0 && value < static_cast<double>(column->categories.size()))
    return std::string(column->categories[static_cast<size_t>(value)].name);
  return readable(value, value == std::round(value) ? 15 : 4);
}

/// The value that gives a particle its colour, unless its name says that already.
std::string colouring_value(const PanelContext& context, const render::Pick& pick,
                            Picks::Description& last) {
  const pipeline::LayerStatus* status = context.evaluator.layers().status(pick.layer);
  if (status == nullptr || !status->frame || pick.particle >= status->frame->count()) return "";
  const std::string& by = status->key.by;
  if (by.empty() || is_one_of(by, "single element residue chain molecule_kind type name index id"))
    return "";
  if (last.frame.lock() != status->frame || last.particle != pick.particle || last.column != by)
    last = {status->frame, pick.particle, by,
            attribute_in_words(*status->frame, by, pick.particle)};
  return text("{} = {}", by, last.value);
}

std::string identity_of(const Frame& frame, uint32_t particle) {
  std::vector<std::string> parts;
  if (!frame.ids.empty()) parts.push_back(text("id {}", frame.ids.host()[particle]));
  parts.push_back(text("index {}", particle));
  std::string type = frame.topology->labels("type")[particle];
  if (const NumberColumn* numbers = frame.column("type"); numbers != nullptr && type.empty())
    type = readable(numbers->values.host()[particle * numbers->width], 9);
  if (!type.empty()) parts.push_back("type " + type);
  return join(parts, ", ");
}

/// The place of the picks' source in the scene, or else the number of sources.
size_t source_of(const PanelContext& context, const Picks& picks) {
  const auto& sources = context.scene.sources();
  return std::ranges::find(sources, picks.source, &scene::SourceItem::id) - sources.begin();
}

/// Null unless there are picks, and the present frame has them all.
const Frame* frame_of(const PanelContext& context, const Picks& picks) {
  if (picks.particles.empty() || source_of(context, picks) == context.scene.sources().size())
    return nullptr;
  return frame_with(context, {picks.source, std::ranges::max(picks.particles)});
}

bool is_ligand(const Frame& frame, uint32_t particle) {
  const TextColumn& residues = frame.topology->labels("resname");
  const molecule::ResidueKind kind = molecule::residue_kind(residues[particle]);
  return !molecule::is_polymer(kind) && kind != molecule::ResidueKind::water &&
         std::ranges::any_of(molecule::residue_kinds(residues.labels()), molecule::is_polymer);
}

std::string names_of(const Frame& frame, const Picks& picks) {
  if (!picks.selection.empty()) return picks.title;
  if (picks.is_stretch) {
    return text("{} to {}", molecule::residue_label(*frame.topology, picks.particles.front()),
                molecule::residue_label(*frame.topology, picks.particles.back()));
  }
  return join(
      mapped(picks.particles, [&](uint32_t i) { return molecule::particle_label(frame, i); }),
      ", ");
}

}  // namespace

void Picks::toggle(const render::Pick& pick) {
  if (std::exchange(source, pick.source) != pick.source || is_stretch) particles.clear();
  is_stretch = false;
  selection.clear();
  if (std::erase(particles, pick.particle) > 0) return;
  if (particles.size() == pipeline::measured_selections.size()) particles.clear();
  particles.push_back(pick.particle);
}

void point_at_particles(PanelContext& context, Picks& picks, const Box& view) {
  const ImGuiIO& io = ImGui::GetIO();
  const bool is_dragging = io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] > em(0.3F) * em(0.3F);
  if (!ImGui::IsItemHovered() ||
      (ImGui::IsAnyMouseDown() && (is_dragging || !io.MouseDown[ImGuiMouseButton_Left])))
    return;
  context.requests.pointer = {(io.MousePos.x - view.low.x) * io.DisplayFramebufferScale.x,
                              (view.high.y - 1 - io.MousePos.y) * io.DisplayFramebufferScale.y};
  const Frame* frame = context.pointed ? frame_with(context, *context.pointed) : nullptr;
  if (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && !is_dragging)
    frame != nullptr ? picks.toggle(*context.pointed) : picks.particles.clear();
  if (frame == nullptr) return;
  const uint32_t particle = context.pointed->particle;
  const dvec3 position = position_of(*frame, particle);
  const std::string name = molecule::particle_label(*frame, particle);
  const std::string details(
      trim(text("{}\nat {}, {}, {}\n{}", identity_of(*frame, particle), readable(position.x, 4),
                readable(position.y, 4), readable(position.z, 4),
                colouring_value(context, *context.pointed, picks.described))));
  context.controls["pointed"].help = name;
  context.controls["pointed.details"].help = details;
  ImGui::BeginTooltip();
  ImGui::TextUnformatted(name.c_str());
  ImGui::TextDisabled("%s", details.c_str());
  ImGui::EndTooltip();
}

void ring_picks(const PanelContext& context, const Picks& picks, const Box& view) {
  const Frame* frame = frame_of(context, picks);
  if (frame == nullptr) return;
  draw_rings(scene::camera_of(context.scene.camera()),
             mapped(picks.particles, [&](uint32_t i) { return position_of(*frame, i); }), view);
}

std::string picked_selection(const PanelContext& context, const Picks& picks) {
  const Frame* frame = frame_of(context, picks);
  if (frame == nullptr) return "";
  if (!picks.selection.empty()) return picks.selection;
  if (frame->topology->residue_count() > 1)
    return molecule::residues_as_selection(*frame->topology, picks.particles);
  std::string selection = "index";
  for (const uint32_t i : picks.particles) selection += text(" {}", i);
  return selection;
}

void show_binding_site(PanelContext& context, Picks& picks) {
  const auto& sources = context.scene.sources();
  const std::string picked = picked_selection(context, picks);
  if (sources.empty()) return;
  size_t source = picked.empty() ? sources.size() - 1 : source_of(context, picks);
  while (source > 0 && sources[source].source->first()->count() == 0) --source;
  const scene::SourceStatus* shown = context.evaluator.source_status(sources[source].id);
  if (shown == nullptr) return;
  try {
    std::ranges::move(scene::show_binding_site(context.scene, source, *shown->frame,
                                               picked.empty() ? "auto" : picked),
                      std::back_inserter(context.requests.edits));
    picks.particles.clear();
  } catch (const Error& error) {
    context.notices.post(Notice::Kind::error, error.what());
  }
}

bool draw_pick_tools(PanelContext& context, Layout& layout) {
  Picks& picks = layout.picks;
  const Frame* frame = frame_of(context, picks);
  if (frame == nullptr) {
    picks.particles.clear();
    picks.molecules = {};
    return false;
  }
  const auto source = static_cast<int64_t>(source_of(context, picks));
  const std::string names = names_of(*frame, picks);
  const std::string selection = picked_selection(context, picks);
  const size_t edits = context.requests.edits.size();
  const bool is_forgotten =
      icon_button(context, Icon::remove, "picks.clear", "Clear the picked particles (Esc).");
  ImGui::SameLine();
  if (!picks.is_stretch && picks.particles.size() > 1) {
    offer_measure(context, picks, *frame, source);
    ImGui::SameLine();
  }
  if (button(context, "Centre", "picks.centre", "Centre the view on these particles, and zoom in."))
    context.requests.fly_to = {molecule::centre_of_mass(*frame, picks.particles),
                               context.scene.sources()[source].source->units().typical_spacing};
  for (const auto& [label, kind] :
       {std::pair("Show", "ball_and_stick"), std::pair("Label", "labels")}) {
    ImGui::SameLine();
    if (button(context, label, "picks." + lower_case(label),
               "Add a layer for this selection: " + selection))
      context.requests.edits.push_back(
          Edit::add("layers", kind, {{"source", source}, {"selection", selection}}));
  }
  ImGui::SameLine();
  if (is_ligand(*frame, picks.particles[0])) {
    if (button(context, "Show the binding site", "picks.binding_site",
               "Make a figure of this ligand in its pocket (B)."))
      show_binding_site(context, picks);
    ImGui::SameLine();
  }
  ImGui::TextUnformatted(names.c_str());
  name_control(context, "picks", names);
  if (is_forgotten || layout.has_escaped || context.requests.edits.size() > edits)
    picks.particles.clear();
  return true;
}

}  // namespace corpuscle::app
