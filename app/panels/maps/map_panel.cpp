#include "app/panels/maps/map_panel.hpp"

#include "app/panels/theme.hpp"
#include "base/strings.hpp"
#include "pipeline/maps/map_report.hpp"

namespace corpuscle::app {
namespace {

void draw_averaging(PanelContext& context, const ShownMap& map) {
  const std::string path = map.target + ".average";
  if (const auto progress = map.report->progress;
      progress && map.settings->word("average") == "all") {
    ImGui::ProgressBar(static_cast<float>(*progress), {em(8), 0}, "");
    ImGui::SameLine();
    if (ImGui::Button("Cancel", {em(6.5F), 0})) context.set(path, "running");
    name_control(context, "map.cancel", "Stop averaging. The average so far is kept.");
    return;
  }
  ImGui::Dummy({em(8), 0});
  ImGui::SameLine();
  ImGui::BeginDisabled(map.settings->word("average") == "all" ||
                       !context.scene.has_several_frames());
  if (ImGui::Button("Average all", {em(6.5F), 0})) context.set(path, "all");
  ImGui::EndDisabled();
  name_control(context, "map.average_all",
               "Average over all frames in the background. You can keep using the window.");
}

void draw_saving(PanelContext& context, Layout& layout, const ShownMap& map) {
  if (ImGui::Button("Save...", {em(4.5F), 0})) ImGui::OpenPopup("exports");
  name_control(context, "map.save", "Save the current map, or one of its tables.");
  if (!ImGui::BeginPopup("exports")) return;
  for (const pipeline::MapExport& kind : pipeline::map_exports()) {
    const std::string name(kind.name);
    const std::string obstacle = kind.obstacle(*map.report);
    if (ImGui::MenuItem(Parameter{name}.label().c_str(), nullptr, false, obstacle.empty())) {
      layout.file_dialog.show_export(
          name, kind.extensions,
          [&kind, report = map.report](io::OutputFile& file) { kind.write(file, *report); });
    }
    name_control(context, "map.save." + name, obstacle.empty() ? std::string(kind.help) : obstacle);
  }
  ImGui::EndPopup();
}

void draw_header(PanelContext& context, Layout& layout, const ShownMap& map) {
  const pipeline::MapReport& report = *map.report;
  heading(report.subject.empty() ? "Map" : report.subject);
  const ivec3 counts = report.map.energies.lattice.counts;
  std::string words = text("{} x {} x {} voxels", counts.x, counts.y, counts.z);
  if (report.map.frames > 0) {
    words = text("{}, {}", counted(report.map.frames, "frame"), words);
  }
  if (report.excess_chemical_potential) {
    words = text("μ excess {:.3f} {}, {}", *report.excess_chemical_potential * report.unit.per_kt,
                 report.unit.name, words);
  }
  ImGui::SameLine(0, em(1));
  ImGui::TextDisabled("%s", words.c_str());
  name_control(context, "map.figures", words);
  const bool averages = map.settings->has("average");
  align_right(em(4.5F) + (averages ? em(14.5F) + 2 * ImGui::GetStyle().ItemSpacing.x : 0));
  if (averages) {
    draw_averaging(context, map);
    ImGui::SameLine();
  }
  draw_saving(context, layout, map);
}

void draw_site(PanelContext& context, Layout& layout, const ShownMap& map, size_t place) {
  const pipeline::MapSite& site = map.report->sites[place];
  const double scale = map.report->unit.per_kt;
  const std::string name = text("map.sites.{}", place + 1);
  // Sites change places as the average grows, so a path keeps to their positions.
  const std::string position =
      text("{:.8g},{:.8g},{:.8g}", site.position.x, site.position.y, site.position.z);
  const auto cell = [](const std::string& words) {
    ImGui::TableNextColumn();
    ImGui::TextUnformatted(words.c_str());
  };
  const auto set_path = [&](const char* end, const std::string& value) {
    context.set(text("{}.{}", map.target, end), value);
    layout.wants_profile = true;
  };
  ImGui::PushID(name.c_str());
  ImGui::TableNextRow();
  ImGui::TableNextColumn();
  if (ImGui::Selectable(std::to_string(place + 1).c_str(), false,
                        ImGuiSelectableFlags_SpanAllColumns | ImGuiSelectableFlags_AllowOverlap)) {
    const auto source = static_cast<size_t>(map.settings->integer("source"));
    context.requests.fly_to = {site.position,
                               context.scene.sources()[source].source->units().typical_spacing};
  }
  name_control(context, name, text("{}\nClick to fly there.", join(site.lining, " ")));
  cell(text("{:.1f}{}", site.energy * scale,
            site.error ? text(" ± {:.1f}", *site.error * scale) : ""));
  cell(text("{:.1f}", site.volume));
  cell(!site.is_buried ? "" : *site.is_buried ? "buried" : "surface");
  cell(text("{:.1f}  {:.1f}  {:.1f}", site.position.x, site.position.y, site.position.z));
  ImGui::TableNextColumn();
  if (ImGui::SmallButton("out")) {
    set_path("path_from", position);
    set_path("path_to", "solvent");
  }
  name_control(context, name + ".out",
               "Find the lowest-barrier path from this site to the solvent.");
  ImGui::SameLine(0, em(0.2F));
  if (ImGui::SmallButton("to")) {
    if (map.settings->word("path_from").empty()) set_path("path_from", "1");
    set_path("path_to", position);
  }
  name_control(
      context, name + ".to",
      "End the path at this site. It keeps its current start, or starts at site 1 if it has none.");
  cell(join(site.lining, " "));
  ImGui::PopID();
}

void draw_sites(PanelContext& context, Layout& layout, const ShownMap& map, float width) {
  const pipeline::MapReport& report = *map.report;
  if (report.sites.empty()) {
    ImGui::BeginChild("no sites", {width, 0});
    paragraph(map.settings->integer("most_sites") == 0
                  ? "The search for sites is off, since most_sites is 0."
                  : "No voxel lies below the site level.",
              tint::muted);
    ImGui::EndChild();
    return;
  }
  if (!ImGui::BeginTable(
          "sites", 7, ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX,
          {width, 0}))
    return;
  const std::pair<std::string, float> columns[] = {
      {"Site", 1.8F},  {report.unit.name, 4.6F}, {report.length_unit + "³", 2.6F},
      {"Place", 3.4F}, {"Position", 7.8F},       {"Path", 4.8F}};
  for (const auto& [title, size] : columns)
    ImGui::TableSetupColumn(title.c_str(), ImGuiTableColumnFlags_WidthFixed, em(size));
  ImGui::TableSetupColumn("Lining", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupScrollFreeze(0, 1);
  ImGui::TableHeadersRow();
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(report.sites.size())); clipper.Step();) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i)
      draw_site(context, layout, map, i);
  }
  ImGui::EndTable();
}

}  // namespace

std::optional<ShownMap> shown_map(const PanelContext& context, uint64_t preferred_layer) {
  std::optional<ShownMap> found;
  for (size_t i = 0; i < context.scene.layers().size(); ++i) {
    const scene::LayerItem& layer = context.scene.layers()[i];
    const pipeline::LayerStatus* status = context.evaluator.layers().status(layer.id);
    auto report = status == nullptr
                      ? nullptr
                      : std::dynamic_pointer_cast<const pipeline::MapReport>(status->report);
    if (report && (!found || layer.id == preferred_layer))
      found = {text("layers.{}", i), &layer.settings, std::move(report)};
  }
  return found;
}

float map_panel_height() {
  return em(14.5F);
}

void draw_map_panel(PanelContext& context, Layout& layout, const ShownMap& map, const Box& box) {
  begin_panel("map", box, ImGuiWindowFlags_NoScrollbar);
  draw_header(context, layout, map);
  draw_sites(context, layout, map, 0.62F * ImGui::GetContentRegionAvail().x);
  ImGui::SameLine();
  ImGui::BeginChild("plots");
  draw_map_plots(context, layout, map);
  ImGui::EndChild();
  ImGui::End();
}

}  // namespace corpuscle::app
