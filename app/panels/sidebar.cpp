#include "app/panels/sidebar.hpp"

#include <algorithm>

#include "app/panels/theme.hpp"
#include "base/strings.hpp"
#include "pipeline/sources/frame_range.hpp"
#include "scene/registry.hpp"

namespace corpuscle::app {
namespace {

/// Draws the header of a group of parameters. Gives whether the group is open.
bool draw_fold(PanelContext& context, const std::string& target, const std::string& group) {
  ImGui::PushStyleColor(ImGuiCol_Header, ImGui::GetColorU32(ImGuiCol_PopupBg));
  const bool is_open =
      ImGui::CollapsingHeader(text("{}##{}", group, target.substr(0, target.find('.'))).c_str());
  ImGui::PopStyleColor();
  name_control(context, text("{}.{}", target, group), "Show or hide these parameters.");
  return is_open;
}

/// What a simulation chose, of the numbers that are still as it chose them.
std::map<std::string, double, std::less<>> chosen_by(const scene::SourceItem& item) {
  std::map<std::string, double, std::less<>> chosen;
  if (!item.run) return chosen;
  const auto number = [](const Value& value) { return parse_number(to_text(value)); };
  for (const auto& [name, value] : item.run->choices()) {
    const Parameter& parameter = item.settings.parameter(name);
    if (parameter.automatic && item.settings[name] == value &&
        number(item.run->first_settings()[name]) == parameter.automatic)
      chosen[name] = number(value).value_or(0);
  }
  for (const char* name : {"bodies", "cells", "atoms"}) {
    if (item.settings.has(name) && item.settings.integer(name) == 0)
      chosen[name] = static_cast<double>(item.source->first()->count());
  }
  return chosen;
}

}  // namespace

void divider() {
  ImGui::Spacing();
  ImGui::Separator();
  ImGui::Spacing();
}

void Sidebar::draw(PanelContext& context, Layout& layout, const Box& box) {
  begin_panel("sidebar", box);
  draw_sources(context, layout);
  divider();
  draw_modifiers(context);
  if (!context.scene.modifiers().empty()) divider();
  draw_layers(context, layout);
  divider();
  draw_view(context);
  ImGui::End();
}

void Sidebar::draw_sources(PanelContext& context, Layout& layout) {
  heading("Sources");
  align_right(ImGui::GetFrameHeight());
  if (icon_button(context, Icon::add, "sources.add",
                  context.is_remote
                      ? "Open files (Ctrl+O)."
                      : "Open files (Ctrl+O). You can also drop them on the window.")) {
    layout.file_dialog.show(FileDialog::Purpose::open);
  }
  for (size_t place = 0; place < context.scene.sources().size(); ++place) {
    draw_source(context, place);
  }
}

void Sidebar::draw_source(PanelContext& context, size_t place) {
  const scene::SourceItem& item = context.scene.sources()[place];
  const scene::SourceStatus* shown = context.evaluator.source_status(item.id);
  const std::string target = text("sources.{}", place);
  ImGui::PushID(target.c_str());
  ImGui::AlignTextToFramePadding();
  if (list_row(source_title(item), "", item.id == open_source_, row_width())) {
    open_source_ = item.id == open_source_ ? 0 : item.id;
  }
  const std::string files =
      item.settings.has("files") ? join(item.settings.words("files"), "\n") + "\n\n" : "";
  name_control(context, target, files + "Click to show or hide this source's parameters.");
  remove_button(context, target, "Remove this source and its layers.");
  const size_t atoms = (shown != nullptr ? shown->frame : item.source->first())->count();
  const bool is_simulation = item.kind->simulation != nullptr;
  paragraph(counted(atoms, is_one_of(item.source->units().length, "Å σ") ? "atom" : "particle") +
                (is_simulation ? ""
                               : text(", {}{}", counted(item.source->frame_count(), "frame"),
                                      item.source->is_counting() ? " so far" : "")),
            tint::muted);
  if (shown != nullptr && !shown->error.empty() && shown->failed_modifier == 0)
    paragraph(shown->error, tint::error);
  if (item.id > newest_source_ && is_simulation) open_source_ = item.id;
  newest_source_ = std::max(newest_source_, item.id);
  if (const pipeline::SourceKind* model = scene::simulation_of(item.source->units().matter);
      item.kind->reads_files && shown != nullptr && model != nullptr) {
    const std::string& kind = model->name;
    if (ImGui::Button("Simulate")) {
      const std::vector<std::string>& paths = item.settings.words("files");
      context.requests.edits.push_back(Edit::remove(target));
      const auto range = pipeline::FrameRange::parse(item.settings.word("range"));
      const size_t index = shown->frame->index;
      const size_t file = range ? range->from_start(paths.size()).at(index) : index;
      context.requests.open = {kind, paths[std::min(file, paths.size() - 1)]};
    }
    name_control(context, target + ".simulate",
                 text("Replace this source with a run of {} that starts from its file.", kind));
  }
  if (shown != nullptr) draw_superposition(context, place, *shown);
  if (item.id == open_source_)
    draw_parameters(
        context,
        {.target = target,
         .settings = item.settings,
         .kind = item.kind,
         .natural_length = item.source->units().natural_length,
         .source = &item,
         .chosen = chosen_by(item)},
        item.imd() != nullptr ? "files formats connect rate record smooth" : "files formats");
  ImGui::PopID();
}

void Sidebar::draw_superposition(PanelContext& context, size_t place,
                                 const scene::SourceStatus& shown) {
  const scene::SourceItem& item = context.scene.sources()[place];
  const scene::SourceItem& first = context.scene.sources()[0];
  const std::string target = text("sources.{}", place);
  if (const pipeline::Alignment* alignment = shown.chain->alignment();
      alignment != nullptr && shown.error.empty()) {
    const molecule::Fit* fit = &alignment->fit;
    auto& [frame, deviation] = deviations_[item.id];
    if (frame.lock() != shown.frame) deviation = fit->deviation(*shown.frame);
    frame = shown.frame;
    const std::string words = text("RMSD {:.3f} {} over {}", deviation, item.source->units().length,
                                   counted(fit->fitted_count(), "atom"));
    paragraph(words, tint::muted);
    name_control(context, target + ".rmsd",
                 words + ", measured from the reference of the alignment.");
    return;
  }
  const auto has_name = [](const scene::SourceItem& each, const char* name) {
    return each.settings.has("files") &&
           contains(each.source->first()->topology->labels("name").labels(), name);
  };
  const bool are_proteins = has_name(first, "CA") && has_name(item, "CA");
  if (place == 0 || (!are_proteins && (!has_name(first, "P") || !has_name(item, "P")))) return;
  if (!button(context, "Superpose", target + ".superpose",
              "Superpose this structure on the first source, by the residues that match in a "
              "sequence alignment."))
    return;
  context.requests.slow_edits.push_back(
      {Edit::Action::set,
       target,
       "",
       {{"align", are_proteins ? "protein and name CA" : "nucleic and name P"},
        {"align_to", first.settings["files"]},
        {"align_by", "sequence"}}});
}

void Sidebar::draw_source_choice(PanelContext& context, const Subject& subject) {
  const scene::Scene& scene = context.scene;
  if (scene.sources().size() == 1) return;
  const scene::SourceItem& source = scene.sources()[subject.settings.integer("source")];

  ImGui::SetNextItemWidth(-FLT_MIN);
  if (ImGui::BeginCombo("##source", source_title(source).c_str())) {
    for (int64_t i = 0; i < std::ssize(scene.sources()); ++i) {
      ImGui::PushID(static_cast<int>(i));
      if (list_row(source_title(scene.sources()[i]), "", scene.sources()[i].id == source.id)) {
        context.set(subject.target + ".source", i);
      }
      ImGui::PopID();
    }
    ImGui::EndCombo();
  }
  name_control(context, subject.target + ".source", subject.settings.parameter("source").help);
}

void Sidebar::draw_parameters(PanelContext& context, const Subject& subject,
                              std::string_view except) {
  const auto is_shown = [&](const Parameter& parameter) {
    return !is_one_of(parameter.name, except) && subject.shows(parameter) &&
           (parameter.group != "Several ranks" || !context.scene.backend().ranks().is_alone());
  };
  // Declarations are joined from several lists, so a group's members need not be neighbours.
  std::vector<std::string> groups{""};
  for (const Parameter& parameter : subject.settings.parameters()) {
    if (is_shown(parameter) && !contains(groups, parameter.group))
      groups.push_back(parameter.group);
  }
  std::ranges::stable_partition(groups, [](const std::string& group) { return group != "More"; });
  for (const std::string& group : groups) {
    if (!group.empty() && !draw_fold(context, subject.target, group)) continue;
    for (const Parameter& parameter : subject.settings.parameters()) {
      if (parameter.group == group && is_shown(parameter))
        editor_.draw_row(context, subject, parameter);
    }
  }
}

void Sidebar::draw_view(PanelContext& context) {
  const Settings& camera = context.scene.camera();
  heading("View");
  align_right(ImGui::CalcTextSize("Fit").x + 2 * ImGui::GetStyle().FramePadding.x);
  if (ImGui::Button("Fit")) context.set("camera.distance", 0.0);
  name_control(context, "camera.fit", "Bring everything that is drawn into view (F).");
  for (const char* name : {"projection", "field_of_view"}) {
    editor_.draw_row(context, {"camera", camera}, camera.parameter(name));
  }
  const scene::SourceStatus* shown =
      context.scene.sources().empty()
          ? nullptr
          : context.evaluator.source_status(context.scene.sources()[0].id);
  if (shown != nullptr)
    editor_.draw_row(context, {"camera", camera, shown->frame.get()}, camera.parameter("zoom_to"));
  draw_parameters(
      context,
      {"view", context.scene.view(), nullptr,
       context.scene.sources().empty() ? "" : context.scene.sources()[0].source->units().length},
      "");
}

}  // namespace corpuscle::app
