#pragma once

#include <map>
#include <memory>

#include "app/cli/run/files.hpp"
#include "pipeline/simulation/simulation.hpp"

namespace corpuscle::app {

/// The states that `run --every` saves: one trajectory, or a series of snapshots.
class RunStates {
 public:
  virtual ~RunStates() = default;

  /// The files that the run would replace or continue.
  virtual std::vector<std::string> earlier_files() const = 0;
  virtual void open(Backups& backups) = 0;
  /// Unless it has saved this step. Gives the file's path. If it throws, the files are as they
  /// were.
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

}  // namespace corpuscle::app
