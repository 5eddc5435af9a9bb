// The sidebar's list of layers, and the parameters of the chosen one.
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

#include "app/panels/sidebar.hpp"
#include "app/panels/theme.hpp"
#include "base/strings.hpp"
#include "data/projection.hpp"
#include "pipeline/maps/map_report.hpp"
#include "scene/opening/inputs.hpp"

namespace corpuscle::app {
namespace {

void draw_status(const pipeline::LayerStatus& status, bool has_selection) {
  const Geometry& geometry = status.geometry;
  if (!status.error.empty()) return paragraph(status.error, tint::error);
  if (status.report) {
    for (const std::string& warning : status.report->warnings) paragraph(warning, tint::warning);
    for (const std::string& note : status.report->notes) paragraph(note, tint::muted);
    return;
  }
  if (!has_selection) {
    if (geometry.points == 0) {
      paragraph("This frame has nothing for the layer to draw.", tint::warning);
    }
    return;
  }
  if (status.chosen.empty()) return paragraph("The selection chooses no atom.", tint::warning);
  const bool are_particles = geometry.shape == Shape::glow || geometry.shape == Shape::projection;
  std::string words = counted(status.chosen.size(), are_particles                       ? "particle"
                                                    : geometry.shape == Shape::polygons ? "cell"
                                                                                        : "atom");
  if (geometry.shape == Shape::mesh) words += ", " + counted(geometry.links, "triangle");
  if (geometry.shape == Shape::balls && geometry.links > 0) {
    words += ", " + counted(geometry.links, "bond");
  }
  paragraph(words, geometry.points == 0 ? tint::warning : tint::muted);
}

/// Fills the menu of layers to add. Those that suit the latest source come first.
void offer_layers(PanelContext& context) {
  std::vector<const scene::LayerChoice*> choices =
      scene::suitable_choices(*context.scene.sources().back().source);
  const size_t suitable = choices.size();
  for (const scene::LayerChoice& each : scene::layer_choices()) {
    if (!contains(choices, &each)) choices.push_back(&each);
  }
  for (size_t i = 0; i < choices.size(); ++i) {
    if (i == suitable) ImGui::Separator();
    if (offer_to_add(context, "layers", *choices[i]))
      std::ranges::move(scene::add_layer(context.scene, *choices[i]),
                        std::back_inserter(context.requests.edits));
  }
}

Edit duplicate(const scene::LayerItem& layer) {
  Edit edit = Edit::add("layers", layer.kind->name);
  for (const Parameter& each : layer.kind->parameters)
    edit.values.push_back({each.name, layer.settings[each.name]});
  return edit;
}

/// The latest control is the layer's row, which can be dragged onto another.
void drag_and_drop(PanelContext& context, const scene::LayerItem& layer, size_t place) {
  if (ImGui::BeginDragDropSource()) {
    ImGui::SetDragDropPayload("layer", &layer.id, sizeof layer.id);
    ImGui::TextUnformatted(scene::title_of(layer).c_str());
    ImGui::EndDragDropSource();
  }
  if (!ImGui::BeginDragDropTarget()) return;
  if (const ImGuiPayload* dropped = ImGui::AcceptDragDropPayload("layer")) {
    context.requests.edits.push_back(
        Edit::move(text("layers.#{}", *static_cast<const uint64_t*>(dropped->Data)), place));
  }
  ImGui::EndDragDropTarget();
}

/// Gives whether the layer is to be renamed.
bool draw_context_menu(PanelContext& context, size_t place) {
  if (!ImGui::BeginPopup("menu")) return false;
  const auto& layers = context.scene.layers();
  const scene::LayerItem& layer = layers[place];
  const std::string target = text("layers.{}", place);
  Edits& edits = context.requests.edits;
  const auto item = [&](const char* name, const char* help, bool is_enabled = true) {
    const bool is_chosen =
        ImGui::MenuItem(Parameter{name}.label().c_str(), nullptr, false, is_enabled);
    name_control(context, text("{}.menu.{}", target, name), help);
    return is_chosen;
  };
  const bool renames = item("rename", "Rename this layer. You can also double-click it.");
  if (item("duplicate", "Add a copy of this layer at the end of the list."))
    edits.push_back(duplicate(layer));
  if (item("zoom_to_it", "Zoom to this layer's selection (Z).", layer.settings.has("selection")))
    context.set("camera.zoom_to", layer.settings["selection"]);
  if (item("show_only_this", "Hide all the other layers.")) {
    for (size_t i = 0; i < layers.size(); ++i)
      context.set(text("layers.{}.visible", i), i == place);
  }
  if (item("move_up", "Move this layer in the list. You can also drag it.", place > 0))
    edits.push_back(Edit::move(target, place - 1));
  if (item("move_down", "Move this layer in the list. You can also drag it.",
           place + 1 < layers.size()))
    edits.push_back(Edit::move(target, place + 1));
  if (item("remove", "Remove this layer.")) edits.push_back(Edit::remove(target));
  ImGui::EndPopup();
  return renames;
}

/// The automatic ends of a layer's colour scale, or the automatic levels of its map.
std::map<std::string, double, std::less<>> chosen_ends(const Settings& settings,
                                                       const pipeline::LayerStatus* status) {
  if (status == nullptr) return {};
  if (const auto* map = dynamic_cast<const pipeline::MapReport*>(status->report.get());
      map != nullptr && map->densities && settings.word("style") != "slice" &&
      settings.number("level") == 0 && settings.number("deep_level") == 0)
    return {{"level", map->ramp.from}, {"deep_level", map->ramp.to}};
  if (const auto& projection = status->geometry.projection;
      projection && projection->drawn_ends && settings["colour_low"] == settings["colour_high"])
    return {{"colour_low", projection->drawn_ends->low},
            {"colour_high", projection->drawn_ends->high}};
  if (!status->key.ends) return {};
  const std::string stem = settings.has("map") && !settings.words("map").empty() ? "map" : "colour";
  if (!settings.has(stem + "_low") || settings[stem + "_low"] != settings[stem + "_high"] ||
      (stem == "colour" && status->key.by != settings.word("colour_by")))
    return {};
  const auto value = [&](double end) { return status->key.is_logarithmic ? std::exp(end) : end; };
  return {{stem + "_low", value(status->key.ends->low)},
          {stem + "_high", value(status->key.ends->high)}};
}

}  // namespace

void Sidebar::draw_layers(PanelContext& context, Layout& layout) {
  const auto& layers = context.scene.layers();
  if (list_heading(context, "layers", "Add a layer.")) {
    offer_layers(context);
    ImGui::EndPopup();
  }
  if (layers.empty()) return;

  // A layer that was just added is the one to work on. Of several, the first matters most.
  const auto added =
      std::ranges::find_if(layers, [&](const auto& layer) { return layer.id > newest_layer_; });
  if (added != layers.end()) layout.chosen_layer = added->id;
  newest_layer_ =
      std::max(newest_layer_, std::ranges::max_element(layers, {}, &scene::LayerItem::id)->id);
  if (!contains(layers, layout.chosen_layer, &scene::LayerItem::id))
    layout.chosen_layer = layers[0].id;
  const size_t chosen =
      std::ranges::find(layers, layout.chosen_layer, &scene::LayerItem::id) - layers.begin();
  for (size_t place = 0; place < layers.size(); ++place) draw_layer_row(context, layout, place);
  divider();
  draw_layer(context, chosen);
}

void Sidebar::draw_layer_row(PanelContext& context, Layout& layout, size_t place) {
  const scene::LayerItem& layer = context.scene.layers()[place];
  const pipeline::LayerStatus* status = context.evaluator.layers().status(layer.id);
  const std::string target = text("layers.{}", place);
  ImGui::PushID(target.c_str());
  editor_.draw_control(context, {target, layer.settings}, layer.settings.parameter("visible"));
  ImGui::SameLine(0, em(0.8F));
  if (layer.id == renamed_layer_) {
    draw_layer_name(context, place);
    return ImGui::PopID();
  }
  const bool failed = status != nullptr && !status->error.empty();
  ImGui::PushStyleColor(ImGuiCol_Text, failed ? tint::error : ImGui::GetColorU32(ImGuiCol_Text));
  const pipeline::ScalarKind* plotted = layer.kind->plottables.chosen(layer.settings);
  if (list_row(scene::title_of(layer),
               layer.settings.has("selection") ? layer.settings.word("selection")
               : plotted != nullptr            ? plotted->name
                                               : "",
               layer.id == layout.chosen_layer, row_width()))
    layout.chosen_layer = layer.id;
  ImGui::PopStyleColor();
  const bool is_double_clicked =
      ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  ImGui::OpenPopupOnItemClick("menu");
  drag_and_drop(context, layer, place);
  name_control(context, target,
               failed
                   ? status->error
                   : layer.kind->help + " Click to show its parameters, or right-click for more.");
  remove_button(context, target, "Remove this layer.");
  if (draw_context_menu(context, place) || is_double_clicked) {
    renamed_layer_ = layer.id;
    starts_renaming_ = true;
  }
  ImGui::PopID();
}

void Sidebar::draw_layer_name(PanelContext& context, size_t place) {
  std::string name = scene::title_of(context.scene.layers()[place]);
  if (std::exchange(starts_renaming_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-FLT_MIN);
  ImGui::InputText("##name", &name, ImGuiInputTextFlags_AutoSelectAll);
  if (ImGui::IsItemDeactivatedAfterEdit()) context.set(text("layers.{}.name", place), name);
  if (ImGui::IsItemDeactivated()) renamed_layer_ = 0;
  name_control(context, text("layers.{}.name", place),
               "Press Enter to accept the new name, or Esc to keep the old one.");
}

void Sidebar::draw_layer(PanelContext& context, size_t place) {
  const scene::Scene& scene = context.scene;
  const scene::LayerItem& layer = scene.layers()[place];
  const scene::SourceItem& source = scene.sources()[layer.source()];
  const scene::SourceStatus* shown = context.evaluator.source_status(source.id);
  const pipeline::LayerStatus* status = context.evaluator.layers().status(layer.id);
  const auto* map =
      status != nullptr ? dynamic_cast<const pipeline::MapReport*>(status->report.get()) : nullptr;
  Subject subject{text("layers.{}", place),
                  layer.settings,
                  status != nullptr && status->frame ? status->frame.get()
                  : shown != nullptr                 ? shown->frame.get()
                                                     : nullptr,
                  source.source->units().length,
                  status != nullptr ? status->geometry.lattice : std::nullopt,
                  map != nullptr ? map->densities : std::nullopt,
                  status != nullptr ? &status->key : nullptr};
  subject.source = &source;
  subject.chosen = chosen_ends(layer.settings, status);
  heading(scene::title_of(layer));
  draw_source_choice(context, subject);
  draw_parameters(context, subject, "source visible name");
  if (status != nullptr) draw_status(*status, layer.settings.has("selection"));
}

}  // namespace corpuscle::app
