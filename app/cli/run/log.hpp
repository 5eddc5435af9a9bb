#pragma once

#include "app/cli/run/files.hpp"
#include "base/stopwatch.hpp"
#include "pipeline/simulation/simulation_log.hpp"

namespace corpuscle::app {

/// The table of observables that `run` appends to. It holds only its latest rows in memory, and the
/// file ends with a whole row.
class RunLog {
 public:
  /// Changes no file. `resumed` is null for a new run, and else has its checkpoint's notes. Throws
  /// if the file is another run's, and this one would continue it.
  RunLog(std::string path, pipeline::Simulation& simulation, const Settings& settings,
         const io::Checkpoint* resumed);

  /// `changes` are the settings that differ from the checkpoint's.
  void open(Backups& backups, const std::vector<pipeline::SettingChange>& changes);
  const std::string& path() const { return path_; }
  /// Unless it has one for this step.
  void add_row();
  /// Puts all rows on the disk.
  void flush();
  /// Notes the last row that is in the file, from which a resumed run goes on.
  void add_note(io::Checkpoint& notes) const;

 private:
  void find_own_rows(const io::Checkpoint& resumed);
  bool is_of_present_state(const std::string& row, const pipeline::Observables& observables) const;
  void add_columns(const std::vector<pipeline::SettingChange>& changes);
  void publish();

  std::string path_;
  pipeline::Simulation& simulation_;
  const Settings& settings_;
  std::vector<std::string> columns_;
  std::optional<io::OutputFile> file_;
  uint64_t whole_bytes_ = 0;  ///< The bytes of the log that are kept, or 0 if it starts anew.
  std::string last_row_;      ///< The last row within those bytes.
  int64_t last_step_ = -1;
  bool has_later_rows_ = false;  ///< Whether the log went on past the checkpoint.
  std::string waiting_rows_;
  Stopwatch since_publishing_;
};

}  // namespace corpuscle::app
