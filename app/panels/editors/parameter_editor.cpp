#include "app/panels/editors/parameter_editor.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

#include "app/panels/controls.hpp"
#include "base/strings.hpp"
#include "molecule/attributes.hpp"
#include "molecule/chemistry/residues.hpp"
#include "pipeline/maps/map_report.hpp"

namespace corpuscle::app {
namespace {

bool is_slider(const Parameter& parameter) {
  return std::isfinite(parameter.usual.high) && parameter.effect == Effect::live;
}

/// How a number is shown, which for an energy is not how it is kept.
pipeline::EnergyUnit shown_unit(const Subject& subject, const Parameter& parameter) {
  if (parameter.dimension == Dimension::temperature && subject.length_unit == "σ") return {"ε/k"};
  return parameter.dimension == Dimension::energy
             ? pipeline::EnergyUnit::of(subject.settings)
             : pipeline::EnergyUnit{parameter.unit(subject.length_unit)};
}

std::string tooltip(const Subject& subject, const Parameter& parameter) {
  const std::string unit = shown_unit(subject, parameter).name;
  const bool is_number =
      parameter.control == Control::number || parameter.control == Control::integer;
  std::string words = parameter.help + "\n";
  if (is_number) words += unit.empty() ? "\nNo unit. " : text("\nIn {}. ", unit);
  if (is_slider(parameter)) words += "Ctrl+click to type any value. ";
  if (parameter.automatic)
    words +=
        is_slider(parameter) ? "Right-click for auto." : "Type auto to leave it to the program.";
  return words + text("\n{}.{}", subject.target, parameter.name);
}

std::optional<Value> edit_number(PanelContext& context, const Subject& subject,
                                 const Parameter& parameter) {
  const Value& value = subject.settings[parameter.name];
  const bool is_integer = parameter.control == Control::integer;
  double number =
      is_integer ? static_cast<double>(std::get<int64_t>(value)) : std::get<double>(value);
  const double* chosen = find_in(subject.chosen, parameter.name);
  const bool is_automatic = chosen != nullptr || number == parameter.automatic;
  const pipeline::EnergyUnit unit = shown_unit(subject, parameter);
  number = (chosen != nullptr ? *chosen : number) * unit.per_kt;
  const auto in_words = [&](const std::string& digits) {
    const std::string amount(trim(text("{} {}", digits, unit.name)));
    return chosen != nullptr ? text("auto ({})", amount) : is_automatic ? "auto" : amount;
  };
  std::string typed = in_words(readable(number, is_integer ? 15 : is_automatic ? 3 : 6));
  if (is_automatic)
    context.controls[text("{}.{}.auto", subject.target, parameter.name)].help = typed;
  if (!is_slider(parameter)) {
    ImGui::InputText("##value", &typed, ImGuiInputTextFlags_AutoSelectAll);
    // Typed digits count once they are all there. ImGui gives them again in the frame that ends the
    // edit.
    if (!ImGui::IsItemDeactivatedAfterEdit()) return std::nullopt;
    if (typed.ends_with(unit.name)) typed.resize(typed.size() - unit.name.size());
    const std::optional<double> parsed = parse_number(typed);
    return parsed ? Value(*parsed / unit.per_kt)
                  : Value(parameter.automatic && trim(typed).empty() ? "auto" : typed);
  }
  const std::string format = in_words(is_integer || std::abs(number) >= 999.5 ? "%.0f" : "%.3g");
  const double scale =
      parameter.dimension == Dimension::length ? subject.settings.typical_spacing() : unit.per_kt;
  Range ends{subject.usual(parameter).low * scale, subject.usual(parameter).high * scale};
  if (unit.name == "ε/k") ends = {0, 3};
  if (parameter.dimension == Dimension::energy && subject.densities) ends = *subject.densities;
  const bool has_moved = slider(number, ends, format);
  if (parameter.automatic && ImGui::IsItemClicked(ImGuiMouseButton_Right)) return "auto";
  if (!has_moved) return std::nullopt;
  number /= unit.per_kt;
  return std::clamp(is_integer ? std::round(number) : number, parameter.allowed.low,
                    parameter.allowed.high);
}

std::optional<Value> edit_choice(PanelContext& context, const Subject& subject,
                                 const Parameter& parameter) {
  const std::string& current = subject.settings.word(parameter.name);
  if (!ImGui::BeginCombo("##value", current.c_str(), ImGuiComboFlags_HeightLarge)) {
    return std::nullopt;
  }
  std::vector<std::string> choices = parameter.choices;
  if (parameter.control == Control::attribute && subject.frame != nullptr) {
    for (const auto& names :
         {molecule::number_attributes(*subject.frame), molecule::text_attributes(*subject.frame)}) {
      std::ranges::copy_if(names, std::back_inserter(choices),
                           [&](const auto& name) { return !contains(parameter.choices, name); });
    }
  }
  std::optional<Value> chosen;
  for (size_t i = 0; i < choices.size(); ++i) {
    if (i == parameter.choices.size()) ImGui::Separator();
    ImGui::PushID(static_cast<int>(i));
    if (list_row(choices[i], "", choices[i] == current)) chosen = choices[i];
    name_control(context, text("{}.{}.{}", subject.target, parameter.name, choices[i]), "");
    ImGui::PopID();
  }
  ImGui::EndCombo();
  return chosen;
}

std::optional<Value> edit_text(const Value& value, const char* hint) {
  std::string typed = to_text(value);
  ImGui::InputTextWithHint("##typed", hint, &typed);
  return ImGui::IsItemDeactivatedAfterEdit() ? std::optional<Value>(typed) : std::nullopt;
}

/// A list of the presets, and beside it a place to type a file's path.
std::optional<Value> edit_preset(PanelContext& context, const Subject& subject,
                                 const Parameter& parameter) {
  const std::string& current = subject.settings.word(parameter.name);
  const bool is_file = !contains(parameter.choices, current);
  const float left = ImGui::GetCursorPosX();
  const float middle = left + em(5);
  ImGui::SetCursorPosX(middle + ImGui::GetStyle().ItemInnerSpacing.x);
  const std::optional<Value> typed = edit_text(is_file ? current : "", "or a file");
  name_control(context, text("{}.{}.file", subject.target, parameter.name), parameter.help);
  ImGui::SameLine(left);
  ImGui::SetNextItemWidth(middle - left);
  const std::optional<Value> chosen = edit_choice(context, subject, parameter);
  return typed && typed != Value("") ? typed : chosen;
}

/// A switch between the automatic box and a fixed one, whose corners can then be dragged.
std::optional<Value> edit_box(PanelContext& context, const Subject& subject,
                              const Parameter& parameter) {
  auto corners = std::get<std::vector<double>>(subject.settings[parameter.name]);
  const std::string path = text("{}.{}", subject.target, parameter.name);
  bool is_automatic = corners.empty();
  ImGui::BeginGroup();
  bool changed = ImGui::Checkbox("automatic", &is_automatic);
  name_control(
      context, path + ".automatic",
      "Take the region from the atoms' bounding box. Switch this off to set its corners yourself.");
  if (changed) {
    const Lattice shown = subject.lattice.value_or(Lattice{ivec3(20), dvec3(-9.5)});
    const dvec3 low = shown.corner(dvec3(0));
    const dvec3 high = shown.corner(dvec3(1));
    corners = is_automatic ? std::vector<double>()
                           : std::vector{low.x, low.y, low.z, high.x, high.y, high.z};
  }
  for (size_t axis = 0; axis < corners.size() / 2; ++axis) {
    const char name = "xyz"[axis];
    double ends[] = {corners[axis], corners[axis + 3]};
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::DragScalarN(text("##{}", name).c_str(), ImGuiDataType_Double, ends, 2, 0.1F, nullptr,
                           nullptr, text("{}  %.1f", name).c_str()) &&
        ends[0] < ends[1]) {
      corners[axis] = ends[0];
      corners[axis + 3] = ends[1];
      changed = true;
    }
    name_control(context, text("{}.{}", path, name), "Drag either end, or Ctrl+click to type it.");
  }
  ImGui::EndGroup();
  return changed ? std::optional<Value>(corners) : std::nullopt;
}

std::optional<Value> edit_value(PanelContext& context, const Subject& subject,
                                const Parameter& parameter) {
  const Settings& settings = subject.settings;
  switch (parameter.control) {
    case Control::toggle: {
      bool on = settings.toggle(parameter.name);
      return ImGui::Checkbox("##value", &on) ? std::optional<Value>(on) : std::nullopt;
    }
    case Control::integer:
    case Control::number:
      return edit_number(context, subject, parameter);
    case Control::choice:
    case Control::attribute:
      return edit_choice(context, subject, parameter);
    case Control::colour: {
      vec3 colour = unpack_colour(settings.colour(parameter.name));
      if (!ImGui::ColorEdit3("##value", &colour.x,
                             ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoTooltip)) {
        return std::nullopt;
      }
      return colour_to_text(pack_colour(colour));
    }
    case Control::preset:
      return edit_preset(context, subject, parameter);
    case Control::box:
      return edit_box(context, subject, parameter);
    case Control::per_type:
      return edit_per_type(context, subject, parameter);
    case Control::matrix:
      return edit_matrix(context, subject, parameter);
    case Control::paths:
      if (button(context, "...", text("{}.{}.browse", subject.target, parameter.name),
                 "Choose a file."))
        context.requests.browse_for = text("{}.{}", subject.target, parameter.name);
      ImGui::SameLine(0, em(0.25F));
      ImGui::SetNextItemWidth(-FLT_MIN);
      [[fallthrough]];
    default:
      return edit_text(settings[parameter.name], parameter.name == "frames" ? "all" : "none");
  }
}

bool is_met(Needs needs, const scene::SourceItem& source, const Frame& frame) {
  const Frame& first = *source.source->first();
  const Topology& topology = *first.topology;
  switch (needs) {
    case Needs::cell:
      return first.cell || frame.cell;
    case Needs::periodic_cell:
      return first.is_periodic() || frame.is_periodic();
    case Needs::frames:
      return source.run || source.source->frame_count() > 1;
    case Needs::bases:
      return contains(molecule::residue_kinds(topology.labels("resname").labels()),
                      molecule::ResidueKind::nucleic);
    case Needs::altlocs:
      return topology.labels("altloc").labels().size() > 1;
    case Needs::bond_orders:
      return !topology.bond_orders.empty();
    case Needs::modifier:
      return !frame.result_column.empty();
    case Needs::nothing:
      break;
  }
  return true;
}

}  // namespace

bool Subject::shows(const Parameter& parameter) const {
  if (key != nullptr && frame != nullptr && !key->by.empty()) {
    const bool has_labels = molecule::find_text(*frame, key->by) != nullptr;
    if (has_labels && is_one_of(parameter.name, "colour_low colour_high colour_log")) return false;
    if (parameter.name == (key->ends ? "palette" : "scale_palette")) return false;
  }
  return applies(settings, parameter) &&
         (source == nullptr || settings[parameter.name] != parameter.initial ||
          is_met(parameter.needs, *source, frame != nullptr ? *frame : *source->source->first()));
}

Range Subject::usual(const Parameter& parameter) const {
  const double scale = std::pow(natural_length, parameter.length_power);
  return {parameter.usual.low * scale, parameter.usual.high * scale};
}

void ParameterEditor::draw_row(PanelContext& context, const Subject& subject,
                               const Parameter& parameter) {
  if (!subject.shows(parameter)) return;
  if (parameter.name != "selection") {  // which needs the whole width
    ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled("%s", parameter.label().c_str());
    ImGui::SameLine(em(8));
  }
  ImGui::SetNextItemWidth(-FLT_MIN);
  const std::string reason = subject.kind == nullptr
                                 ? ""
                                 : pipeline::why_fixed(*subject.kind, subject.settings, parameter);
  if (reason.empty()) return draw_control(context, subject, parameter);
  const std::string value = to_text(subject.settings[parameter.name]);
  ImGui::TextDisabled("%s", value.empty() ? "none" : value.c_str());
  name_control(context, text("{}.{}", subject.target, parameter.name), reason);
}

void ParameterEditor::draw_control(PanelContext& context, const Subject& subject,
                                   const Parameter& parameter) {
  const std::string path = text("{}.{}", subject.target, parameter.name);
  ImGui::PushID(path.c_str());
  if (parameter.control == Control::selection) {
    selections_.draw(context, subject, parameter, tooltip(subject, parameter));
  } else if (is_one_of(parameter.name, "colours radii") && subject.key != nullptr &&
             subject.frame != nullptr) {
    if (const auto list = parameter.name == "colours" ? edit_colours(context, subject)
                                                      : radii_.edit(context, subject))
      context.set(path, *list);
  } else {
    const std::optional<Value> value = edit_value(context, subject, parameter);
    const bool names_its_parts = parameter.control == Control::box ||
                                 parameter.control == Control::per_type ||
                                 parameter.control == Control::matrix;
    if (!names_its_parts) name_control(context, path, tooltip(subject, parameter));
    Edits& edits =
        parameter.effect == Effect::live ? context.requests.edits : context.requests.slow_edits;
    if (value) edits.push_back(Edit::set(path, *value));
    // A layer leaves both ends of a scale to the program or neither, so the other stays as it is.
    if (value && subject.target.starts_with("layers.") && subject.chosen.contains(parameter.name)) {
      for (const auto& [name, end] : subject.chosen) {
        if (name != parameter.name) edits.back().values.push_back({name, end});
      }
    }
  }
  ImGui::PopID();
}

}  // namespace corpuscle::app
