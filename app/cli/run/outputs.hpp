#pragma once

#include <optional>
#include <set>

#include "app/cli/command.hpp"
#include "app/cli/run/log.hpp"
#include "app/cli/run/states.hpp"

namespace corpuscle::app {

/// The states, the log and the checkpoints of `run`. Each is due at the multiples of its interval.
class RunOutputs {
 public:
  static constexpr std::string_view flag_names =
      "every log log_every checkpoint checkpoint_every rdf";
  static Parameters flags();
  /// Throws if the flags disagree, or a file could not be written.
  static void check(const Invocation& invocation, const pipeline::SourceKind& kind,
                    const Settings& settings);

  /// `stated` are the settings before the simulation made its choices.
  RunOutputs(const Invocation& invocation, pipeline::Simulation& simulation,
             const pipeline::SourceKind& kind, const Settings& settings, const Settings& stated);

  int64_t steps_to_next() const;
  /// These two save all that they can, and then throw if any file failed.
  void write_due();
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
  std::string output_;
  std::string checkpoint_path_;
  std::string curve_path_;
  int64_t every_;
  int64_t log_every_;
  int64_t checkpoint_every_;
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

}  // namespace corpuscle::app
