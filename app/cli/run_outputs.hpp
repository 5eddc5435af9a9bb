#pragma once

#include <optional>

#include "app/cli/command.hpp"
#include "scene/simulation.hpp"

namespace corpuscle {

/// The states, the log and the checkpoints of `run`. Each is due at the multiples of its interval.
class RunOutputs {
 public:
  static constexpr std::string_view flag_names =
      "every log log_every checkpoint checkpoint_every rdf";
  static Parameters flags();
  /// Throws if the flags disagree, or a file could not be written.
  static void check(const Invocation& invocation, const SourceKind& kind, const Settings& settings);

  RunOutputs(const Invocation& invocation, Simulation& simulation, const SourceKind& kind,
             const Settings& settings);

  int64_t steps_to_next() const;
  void write_due();
  void finish();
  /// Keeps all so far and saves a checkpoint, and says how to go on from it.
  std::string finish_early();
  const std::vector<std::string>& files() const { return files_; }

 private:
  bool is_due(int64_t interval) const { return interval > 0 && simulation_.step() % interval == 0; }
  void save(const std::string& path, const FileWriter& write);
  void start_log();
  void add_row();
  void write_state();
  void save_progress();

  Simulation& simulation_;
  const SourceKind& kind_;
  const Settings& settings_;
  std::string output_;
  std::string log_path_;
  std::string checkpoint_path_;
  std::string curve_path_;
  int64_t every_;
  int64_t log_every_;
  int64_t checkpoint_every_;
  int64_t first_step_;
  std::optional<OutputFile> trajectory_;
  std::string log_;
  std::vector<std::string> files_;
};

}  // namespace corpuscle
