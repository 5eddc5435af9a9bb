// The centres of cells as rows of text.
#include <numbers>

#include "core/strings.hpp"
#include "io/cell_files.hpp"
#include "io/number_table.hpp"

namespace corpuscle {

Sheet read_table_cells(const InputFile& file, const Warn& warn) {
  constexpr std::string_view column_names[] = {"x posx positionx centroidx centrex centerx",
                                               "y posy positiony centroidy centrey centery",
                                               "z posz positionz",
                                               "id ids",
                                               "type celltype",
                                               "area0 a0",
                                               "perimeter0",
                                               "v0",
                                               "heading",
                                               "pinned"};
  constexpr size_t z_column = 2;
  constexpr size_t first_property = 4;
  NumberTable table = read_number_table(file, column_names, 2, warn);
  if (table.values.empty())
    fail("{}: it has no rows of cells, under names such as: x y type.", file.name());
  if (table.places.empty()) {
    if (table.width != 2)
      fail(
          "{}: it does not show what its {} columns are. Put their names above them, such as: x y "
          "type.",
          file.name(), table.width);
    table.places = {0, 1};
    table.places.resize(std::size(column_names));
  }

  Sheet sheet{.ids = std::move(table.ids)};
  const size_t count = table.values.size() / table.width;
  for (size_t i = 0; i < count; ++i) {
    if (table.at(i, z_column) != table.at(0, z_column))
      fail("{}: a tissue is flat, but cells 0 and {} differ in z.", file.name(), i);
    sheet.positions.emplace_back(table.at(i, 0), table.at(i, 1));
  }
  for (size_t column = first_property; column < std::size(column_names); ++column) {
    if (!table.places[column]) continue;
    const std::string name = split(column_names[column], ' ')[0];
    const std::string title = lower_case(table.names[*table.places[column]]);
    const bool in_degrees = name == "heading" && (title.find("deg") != std::string::npos ||
                                                  title.find("°") != std::string::npos);
    for (size_t i = 0; i < count; ++i)
      sheet.columns[name].push_back(table.at(i, column) *
                                    (in_degrees ? std::numbers::pi / 180 : 1));
  }
  return sheet;
}

}  // namespace corpuscle
