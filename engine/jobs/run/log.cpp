#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "base/strings.hpp"
#include "jobs/run/outputs.hpp"

namespace corpuscle::jobs {
namespace {

const std::string& row_note() {
  static const std::string name = text("{}log_row", io::note_prefix);
  return name;
}

std::optional<int64_t> step_of(std::string_view row) {
  return parse_integer(row.substr(0, row.find(',')));
}

/// Writes 12 significant digits. It parses no format, since a log can get a row every few
/// microseconds.
void append_number(std::string& row, double value) {
  std::array<char, 24> digits{};
  row.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value,
                                          std::chars_format::general, 12)
                                .ptr);
}

}  // namespace

RunLog::RunLog(std::string path, pipeline::Simulation& simulation, const Settings& settings,
               const io::Checkpoint* resumed)
    : path_(std::move(path)), simulation_(simulation), settings_(settings) {
  for (const pipeline::Observable& each : simulation.observe()) columns_.push_back(each.name);
  if (!std::filesystem::exists(path_)) return;
  file_.emplace(path_, io::OutputFile::Appended());
  if (resumed != nullptr && file_->size() > 0) find_own_rows(*resumed);
}

bool RunLog::is_of_present_state(const std::string& row,
                                 const pipeline::Observables& observables) const {
  // A flag that changes the parameters changes some of these at once, but never all.
  const std::vector<std::string> cells = split(row, ',');
  return std::ranges::any_of(observables, [&](const pipeline::Observable& each) {
    const auto place =
        static_cast<size_t>(std::ranges::find(columns_, each.name) - columns_.begin());
    return is_one_of(each.name, "potential_energy kinetic_energy shape_index") &&
           place < cells.size() &&
           std::abs(parse_number(cells[place]).value_or(0) - each.value) <
               1e-6 * std::abs(each.value);
  });
}

void RunLog::find_own_rows(const io::Checkpoint& resumed) {
  const auto refuse = [&] {
    fail("{}: it is not the log of the run in {}, and is left as it is. Give --log another name.",
         path_, resumed.path);
  };
  std::ifstream lines(path_, std::ios::binary);
  std::string row;
  std::getline(lines, row);
  const std::vector<std::string> known = std::exchange(columns_, split(row, ','));
  const auto is_known = [&](const std::string& name) {
    return contains(known, name) || (name.starts_with(pipeline::setting_prefix) &&
                                     settings_.has(name.substr(pipeline::setting_prefix.size())));
  };
  if (!row.starts_with("step,time,") || !std::ranges::all_of(columns_, is_known)) refuse();
  whole_bytes_ = row.size() + 1;

  const auto* found = find_in(resumed.arrays, row_note());
  const std::string noted = found == nullptr ? "" : *found + ",";
  const int64_t present = simulation_.step();
  int64_t interval = 0;
  bool has_noted_row = false;
  while (std::getline(lines, row) && !lines.eof()) {
    const std::optional<int64_t> step = step_of(row);
    if (!step && !has_noted_row) refuse();
    has_later_rows_ = step > present;
    if (has_later_rows_) break;
    if (has_noted_row) continue;
    interval = *step - std::max<int64_t>(last_step_, 0);
    last_step_ = *step;
    last_row_ = row;
    whole_bytes_ += row.size() + 1;
    has_noted_row = !noted.empty() && (row + ",").starts_with(noted);
  }
  if (has_noted_row) return;
  // A checkpoint from the window, or of a run that had no log yet, notes no row.
  if (last_step_ == present && is_of_present_state(last_row_, simulation_.observe())) return;
  const bool ends_just_before =
      resumed.arrays.empty() && last_step_ < present && present - last_step_ < interval;
  if (has_later_rows_ || (last_step_ >= 0 && !ends_just_before)) refuse();
}

void RunLog::open(Backups& backups, const std::vector<pipeline::SettingChange>& changes) {
  if (whole_bytes_ == 0) {
    io::OutputFile fresh(path_);
    fresh.write(join(columns_, ",") + "\n");
    whole_bytes_ = fresh.size();
    backups.replace_with(fresh);
    file_.emplace(path_, io::OutputFile::Appended());
    return;
  }
  if (has_later_rows_ && backups.is_branch()) backups.copy_aside(path_);
  file_->truncate(whole_bytes_);
  add_columns(changes);
}

void RunLog::add_columns(const std::vector<pipeline::SettingChange>& changes) {
  std::string earlier;  // the cells that rows so far get
  for (const pipeline::SettingChange& change : changes) {
    const std::string name = text("{}{}", pipeline::setting_prefix, change.name);
    if (contains(columns_, name)) continue;
    columns_.push_back(name);
    earlier += "," + csv_cell(change.before);
  }
  if (earlier.empty()) return;
  io::OutputFile wider(path_);
  std::ifstream lines(path_, std::ios::binary);
  std::string row;
  std::getline(lines, row);
  wider.write(join(columns_, ",") + "\n");
  while (std::getline(lines, row)) wider.write(text("{}{}\n", row, earlier));
  if (!lines.eof()) fail("{}: cannot be read.", path_);
  whole_bytes_ = wider.size();
  wider.commit();
  file_.emplace(path_, io::OutputFile::Appended());
}

void RunLog::add_row() {
  if (last_step_ != simulation_.step()) add_row(simulation_.observe());
}

void RunLog::add_row(const pipeline::Observables& observables) {
  constexpr size_t most_waiting_bytes = 1 << 16;
  constexpr double longest_wait_ms = 1000;
  last_step_ = static_cast<int64_t>(observables[0].value);
  waiting_rows_ += std::to_string(last_step_);
  for (size_t column = 1; column < columns_.size(); ++column) {
    const std::string& name = columns_[column];
    // Only a log that an earlier run began can have its columns in another order.
    const auto* reading = column < observables.size() && observables[column].name == name
                              ? &observables[column]
                              : find_by(observables, &pipeline::Observable::name, name);
    waiting_rows_ += ',';
    if (reading != nullptr) {
      append_number(waiting_rows_, reading->value);
    } else {
      waiting_rows_ += csv_cell(to_text(settings_[name.substr(pipeline::setting_prefix.size())]));
    }
  }
  waiting_rows_ += '\n';
  if (waiting_rows_.size() > most_waiting_bytes || since_publishing_.ms() > longest_wait_ms)
    publish();
}

void RunLog::publish() {
  if (waiting_rows_.empty()) return;
  try {
    file_->write(waiting_rows_);
    file_->publish();
  } catch (const Error&) {
    file_->truncate(whole_bytes_);
    throw;
  }
  whole_bytes_ += waiting_rows_.size();
  waiting_rows_.pop_back();
  last_row_ = waiting_rows_.substr(waiting_rows_.rfind('\n') + 1);
  waiting_rows_.clear();
  since_publishing_.lap_ms();
}

void RunLog::flush() {
  publish();
  file_->flush();
}

void RunLog::add_note(io::Checkpoint& notes) const {
  if (!last_row_.empty()) notes.arrays[row_note()] = last_row_;
}

}  // namespace corpuscle::jobs
