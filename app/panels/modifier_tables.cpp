#include "app/panels/modifier_tables.hpp"

#include "base/strings.hpp"
#include "io/export/data_table_writer.hpp"

namespace corpuscle::app {

std::vector<ShownTable> shown_tables(const PanelContext& context) {
  std::vector<ShownTable> tables;
  for (const scene::Scene::ModifierItem& item : context.scene.modifiers()) {
    const scene::SourceStatus* status =
        context.evaluator.source_status(context.scene.sources()[item.source()].id);
    if (status == nullptr || !status->results.contains(item.id)) continue;
    const auto& made = status->results.at(item.id)->tables;
    if (const auto found = made.find(item.kind->name); found != made.end())
      tables.push_back({item.kind, &found->second, status->chain->source().units().length});
  }
  return tables;
}

void draw_table(PanelContext& context, Layout& layout, const ShownTable& shown,
                const std::string& name) {
  const DataTable& table = *shown.table;
  if (ImGui::SmallButton("CSV")) {
    layout.file_dialog.show_export(shown.kind->name, "csv", [table](io::OutputFile& file) {
      io::write_data_table(file, table);
    });
  }
  name_control(context, name + ".save", "Save this table, as it is now.");
  ImGui::SameLine();
  const std::string title = text("{}, {}", shown.kind->title, counted(table.rows(), "row"));
  ImGui::TextUnformatted(title.c_str());
  name_control(context, name, title);
  if (!ImGui::BeginTable("rows", static_cast<int>(table.columns.size()),
                         ImGuiTableFlags_ScrollX | ImGuiTableFlags_ScrollY | ImGuiTableFlags_RowBg |
                             ImGuiTableFlags_SizingFixedFit))
    return;
  ImGui::TableSetupScrollFreeze(1, 1);
  for (const DataTable::Column& column : table.columns) {
    const std::string unit = unit_of(column.dimension, shown.length_unit);
    ImGui::TableNextColumn();
    ImGui::TextDisabled("%s  ",
                        (unit.empty() ? column.name : text("{} ({})", column.name, unit)).c_str());
  }
  ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg0, ImGui::GetColorU32(ImGuiCol_FrameBg));
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(table.rows())); clipper.Step();) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      for (const DataTable::Column& column : table.columns) {
        const double value = column.values.host()[row];
        if (ImGui::TableNextColumn())
          ImGui::Text(value == std::round(value) ? "%.0f  " : "%.5g  ", value);
      }
    }
  }
  ImGui::EndTable();
}

}  // namespace corpuscle::app
