#include "app/panels/panels.hpp"
#include "base/strings.hpp"
#include "io/export/frame_files.hpp"

namespace corpuscle::app {

std::vector<ShownTable> shown_tables(const PanelContext& context) {
  std::vector<ShownTable> tables;
  for (const scene::ModifierItem& item : context.scene.modifiers()) {
    const scene::SourceStatus* status =
        context.evaluator.source_status(context.scene.sources()[item.source()].id);
    if (status == nullptr || !status->results.contains(item.id)) continue;
    const auto& made = status->results.at(item.id)->tables;
    if (const auto* found = find_in(made, item.kind->name))
      tables.push_back({item.kind, found, status->chain->source().units().length});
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
  const auto heading_of = [&](const DataTable::Column& column) {
    return with_unit(column.name, column.dimension, shown.length_unit);
  };
  scrolling_table(mapped(table.columns, heading_of), table.rows(), 0, [&](int row) {
    for (const DataTable::Column& column : table.columns) {
      const double value = column.values.host()[row];
      if (ImGui::TableNextColumn())
        ImGui::Text(value == std::round(value) ? "%.0f  " : "%.5g  ", value);
    }
  });
}

}  // namespace corpuscle::app
