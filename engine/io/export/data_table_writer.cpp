#include "io/export/data_table_writer.hpp"

#include "base/error.hpp"
#include "base/strings.hpp"

namespace corpuscle::io {

void write_data_table(OutputFile& file, const DataTable& table, std::optional<size_t> frame,
                      bool with_headings) {
  std::vector<std::string> cells;
  const auto end_row = [&](const std::string& first) {
    file.write(text("{}{}\n", frame ? first + "," : "", join(std::exchange(cells, {}), ",")));
  };
  if (with_headings) {
    for (const DataTable::Column& column : table.columns) cells.push_back(csv_cell(column.name));
    end_row("frame");
  }
  for (size_t row = 0; row < table.rows(); ++row) {
    for (const DataTable::Column& column : table.columns)
      cells.push_back(text("{:.9g}", column.values.host()[row]));
    end_row(std::to_string(frame.value_or(0)));
  }
}

}  // namespace corpuscle::io
