#include "pipeline/simulation/simulation_log.hpp"

#include <algorithm>
#include <map>

#include "base/strings.hpp"
#include "pipeline/modifiers/source_keys.hpp"

namespace corpuscle::pipeline {
namespace {

std::string plot_note(std::string_view name) {
  return text("{}plot_{}", io::note_prefix, name);
}

}  // namespace

std::vector<SettingChange> setting_changes(const Settings& before, const Settings& after,
                                           int64_t step) {
  std::vector<SettingChange> changes;
  for (const Parameter& each : after.parameters()) {
    if (each.effect == Effect::live && !each.keeps_frames && !is_modifier(each) &&
        before[each.name] != after[each.name])
      changes.push_back({step, each.name, to_text(before[each.name]), to_text(after[each.name])});
  }
  return changes;
}

bool is_plot_note(std::string_view name) {
  return name.starts_with(plot_note(""));
}

void SimulationLog::start(Observables observables, const io::Checkpoint& notes) {
  *this = {.latest = std::move(observables)};
  history.resize(latest.size());
  const auto rows_of = [&](const Observable& each) { return plot_note("of_" + each.name); };
  if (notes.arrays.contains(rows_of(latest[0]))) {
    const size_t rows = notes.get<double>(rows_of(latest[0])).size();
    for (size_t i = 0; i < latest.size(); ++i) {
      history[i] = notes.arrays.contains(rows_of(latest[i]))
                       ? notes.get<double>(rows_of(latest[i]), rows)
                       : std::vector(rows, latest[i].value);
    }
    frames_a_row = std::max<uint64_t>(notes.get<uint64_t>(plot_note("frames_a_row"), 1)[0], 1);
  }
  if (const auto* saved = find_in(notes.arrays, plot_note("changes"))) {
    for (const std::string& line : split(*saved, '\n')) {
      if (const std::vector<std::string> parts = split(line, '|'); parts.size() == 4)
        changes.push_back({parse_integer(parts[0]).value_or(0), parts[1], parts[2], parts[3]});
    }
  }
  if (!history[0].empty() && history[0].back() == latest[0].value) return;
  for (size_t i = 0; i < latest.size(); ++i) history[i].push_back(latest[i].value);
}

void SimulationLog::add(Observables observables) {
  constexpr size_t most_rows = 1024;
  latest = std::move(observables);
  if (++frames % frames_a_row != 0) return;
  for (size_t i = 0; i < latest.size(); ++i) history[i].push_back(latest[i].value);
  if (history[0].size() <= most_rows) return;
  for (std::vector<double>& column : history) {
    for (size_t row = 0; row <= most_rows / 2; ++row) column[row] = column[2 * row];
    column.resize(most_rows / 2 + 1);
  }
  frames_a_row *= 2;
}

void SimulationLog::add(const SettingChange& change) {
  // Of a slider's many values between two rows, only the last can show.
  const auto same = std::ranges::find_if(changes, [&](const SettingChange& each) {
    return each.name == change.name && static_cast<double>(each.step) >= history[0].back();
  });
  if (same == changes.end()) return changes.push_back(change);
  same->after = change.after;
}

void SimulationLog::add_notes(io::Checkpoint& notes) const {
  for (size_t i = 0; i < latest.size(); ++i)
    notes.put(plot_note("of_" + latest[i].name), history[i]);
  notes.put(plot_note("frames_a_row"), std::vector{frames_a_row});
  for (const auto& [step, name, before, after] : changes)
    notes.arrays[plot_note("changes")] += text("{}|{}|{}|{}\n", step, name, before, after);
}

void SimulationLog::write_csv(io::OutputFile& file) const {
  std::map<std::string, std::string> values;
  for (const SettingChange& change : changes) values.emplace(change.name, change.before);
  std::vector<std::string> cells = mapped(latest, &Observable::name);
  for (const auto& [name, value] : values) cells.push_back(text("{}{}", setting_prefix, name));
  file.write(join(cells, ",") + "\n");
  auto change = changes.begin();
  for (size_t row = 0; row < history[0].size(); ++row) {
    for (; change != changes.end() && static_cast<double>(change->step) < history[0][row]; ++change)
      values[change->name] = change->after;
    cells.clear();
    for (const std::vector<double>& column : history) cells.push_back(text("{:.12g}", column[row]));
    for (const auto& [name, value] : values) cells.push_back(csv_cell(value));
    file.write(join(cells, ",") + "\n");
  }
}

}  // namespace corpuscle::pipeline
