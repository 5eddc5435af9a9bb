#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>

#include "base/stopwatch.hpp"
#include "jobs/run/files.hpp"
#include "pipeline/simulation/simulation.hpp"
#include "pipeline/simulation/simulation_log.hpp"

namespace corpuscle::jobs {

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
  /// Adds a row for the present step, unless the log has one.
  void add_row();
  void add_row(const pipeline::Observables& observables);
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

/// The states that `run --every` saves: one trajectory, or a series of snapshots.
class RunStates {
 public:
  virtual ~RunStates() = default;

  /// The files that the run would replace or continue.
  virtual std::vector<std::string> earlier_files() const = 0;
  virtual void open(Backups& backups) = 0;
  /// Saves the present step, unless that is saved, and gives the file's path. If it throws, the
  /// files are as they were.
  virtual std::string add_state() = 0;
  /// Puts all on the disk.
  virtual void flush() {}
  /// Notes the last state, from which a resumed run goes on.
  virtual void add_note(io::Checkpoint& notes) const = 0;
};

/// These change no file. `resumed` is null for a new run, and else has its checkpoint's notes. They
/// throw if the files are another run's, and this one would continue them.
std::unique_ptr<RunStates> run_trajectory(const std::string& path, pipeline::Simulation& simulation,
                                          const io::Checkpoint* resumed);
std::unique_ptr<RunStates> run_series(const std::string& path, pipeline::Simulation& simulation,
                                      const io::Checkpoint* resumed);

/// For snap.hdf5, the files that have names like snap_000100.hdf5, by their steps.
std::map<int64_t, std::string> snapshots_of(const std::string& path);

/// The files that a run is to write, each of which may be empty, and the steps between writes.
struct RunPlan {
  std::string output;
  std::string log;
  std::string checkpoint;
  std::map<std::string, std::string> tables;  ///< The paths of gathered tables, by their names.
  int64_t every = 0;                          ///< With 0, only the last state is saved.
  int64_t log_every = 1;
  int64_t checkpoint_every = 0;
};

/// The states, the log and the checkpoints of `run`. Each is due at the multiples of its interval.
class RunOutputs {
 public:
  /// Throws if a file could not be written, or is what the run starts from.
  static void check(const RunPlan& plan, const pipeline::SourceKind& kind,
                    const Settings& settings);

  /// `stated` are the settings before the simulation made its choices.
  RunOutputs(RunPlan plan, pipeline::Simulation& simulation, const pipeline::SourceKind& kind,
             const Settings& settings, const Settings& stated, Warn say);

  /// The steps until a state or a checkpoint is due.
  int64_t steps_to_next() const;
  /// The steps between rows of the log, or 0 if there is none.
  int64_t log_interval() const { return log_ ? plan_.log_every : 0; }
  /// These two save all that they can, and then throw if any file failed. `passed` are the log's
  /// rows since the last call, before that of the present step.
  void write_due(std::span<const pipeline::Observables> passed = {});
  void finish();
  /// Keeps all so far and saves a checkpoint. It says what failed, and how to go on.
  std::string finish_early();
  const std::vector<std::string>& files() const { return files_; }

 private:
  bool is_due(int64_t interval) const { return interval > 0 && simulation_.step() % interval == 0; }
  /// Notes a failure for later, and gives whether there was none.
  bool attempt(const std::function<void()>& work);
  void throw_failures();
  void list(const std::string& path);
  void save(const std::string& path, const io::FileWriter& write);
  void save_progress();
  bool save_checkpoint_as(const std::string& path);

  pipeline::Simulation& simulation_;
  const pipeline::SourceKind& kind_;
  const Settings& settings_;
  RunPlan plan_;
  Warn say_;
  int64_t first_step_;
  std::optional<int64_t> checkpoint_step_;  ///< The step of the latest checkpoint.
  io::Checkpoint notes_;                    ///< on this run's files, for its checkpoints
  std::optional<RunLog> log_;
  std::unique_ptr<RunStates> states_;
  std::optional<Backups> backups_;
  std::set<std::string> own_files_;  ///< which are replaced without a backup
  std::vector<std::string> files_;
  std::set<std::string> listed_;    ///< The files that were reported, as a set.
  std::set<std::string> failures_;  ///< not yet reported
  std::set<std::string> known_failures_;
  bool is_finished_ = false;
};

/// Some of a run's files could not be written.
class WriteFailure : public Error {
 public:
  using Error::Error;
};

/// Steps a simulation and writes its outputs. If `rescues`, a run that is stopped or blows up is
/// kept as a checkpoint, and its error says how to go on.
void run_to_step(int64_t last, pipeline::Simulation& simulation, RunOutputs& outputs, bool rescues,
                 Progress& progress);

}  // namespace corpuscle::jobs
