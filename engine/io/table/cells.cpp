// The centres of a tissue's cells, from a table.
#include <algorithm>
#include <numbers>

#include "base/strings.hpp"
#include "io/table/table.hpp"
#include "io/tissue/cell_files.hpp"

namespace corpuscle::io {
namespace {

using table::Row;
using table::Table;

double value_of(const Row& row, const std::string& property, size_t column) {
  const std::string word = property == "pinned" ? lower_case(row.text(column)) : "";
  if (is_one_of(word, "true t yes false f no")) return is_one_of(word, "true t yes") ? 1 : 0;
  const table::Heading& heading = row.table.heading(column);
  const std::string title =
      is_one_of(property, "heading elevation") ? lower_case(heading.title + heading.unit) : "";
  const bool in_degrees =
      title.find("deg") != std::string::npos || title.find("°") != std::string::npos;
  return row.number(column) * (in_degrees ? std::numbers::pi / 180 : 1);
}

/// A word is one type in any letter case, and with a full stop. A short code, such as Aa, is exact.
std::string type_word(std::string_view cell) {
  if (cell.ends_with('.')) cell.remove_suffix(1);
  return cell.size() > 3 ? lower_case(cell) : std::string(cell);
}

/// Types in words are numbered as they first appear in the file, so that all its frames agree.
void report_types(const TextColumn& words, const std::string& path, const Warn& warn) {
  constexpr size_t most_named = 16;
  std::vector<std::string> pairs;
  for (size_t type = 0; type < std::min(words.labels().size(), most_named); ++type)
    pairs.push_back(text("{} is {}", excerpt(words.labels()[type]), type));
  warn(text("{}: its types are numbered as they first appear: {}.", path, join(pairs, ", ")));
}

bool has_repeats(std::vector<int64_t> ids) {
  std::ranges::sort(ids);
  return std::ranges::adjacent_find(ids) != ids.end();
}

}  // namespace

CellCentres read_table_cells(const InputFile& file, const Warn& warn) {
  Table table(file, warn);
  if (table.frame_sizes().empty())
    fail(
        "{}: it has no rows of cells. A table needs rows of numbers under headings such as: x y "
        "type.",
        file.name());
  if (!table.is_named() && table.width() != 2) {
    fail(
        "{}: no heading says what its {} columns are. Put their names above them, such as: x y "
        "type.",
        file.name(), table.width());
  }
  const table::Axes axes = table.is_named() ? table.take_positions() : table::Axes{0, 1};
  const auto id = table.take_ids();
  const auto time = table.take_time();
  std::map<std::string, size_t> properties;
  for (const char* keys : {"type celltype class classification phenotype", "area0 a0", "perimeter0",
                           "volume0", "surface0", "v0", "heading", "elevation", "pinned"}) {
    if (const auto column = table.take(keys)) properties[split(keys, ' ')[0]] = *column;
  }
  if (const auto column = table.take("cellradius")) properties["cell_radius"] = *column;
  std::optional<size_t> worded_type;
  if (properties.contains("type") && table.summary(properties["type"]).has_text)
    worded_type = properties.extract("type").mapped();

  CellCentres centres;
  TextColumn words;
  table.for_each_row([&](const Row& row) {
    if (worded_type) words.push_back(type_word(row.text(*worded_type)));
    if (row.frame + 1 != table.frame_sizes().size()) return;
    centres.positions.emplace_back(row.number_or_zero(axes[0]), row.number_or_zero(axes[1]),
                                   row.number_or_zero(axes[2]));
    centres.time = row.number_or_zero(time);
    if (id) centres.ids.push_back(row.integer(*id));
    if (worded_type) centres.columns["type"].push_back(words.codes().back());
    for (const auto& [name, column] : properties)
      centres.columns[name].push_back(value_of(row, name, column));
  });
  if (id && !is_one_of(table.heading(*id).key, "id ids") && has_repeats(centres.ids))
    centres.ids.clear();
  if (worded_type) report_types(words, file.name(), warn);
  table.warn_of_rest();
  return centres;
}

}  // namespace corpuscle::io
