// How `run` tells its own files from another run's, and keeps those that it replaces.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/checkpoint.hpp"

namespace corpuscle::jobs {

/// A checksum of the last bytes that a file had at some time. Checkpoints hold these.
struct FileStamp {
  uint64_t size = 0;
  uint64_t length = 0;  ///< The number of bytes in the checksum, which end at `size`.
  uint64_t checksum = 0;

  /// The stamp of a file as it is now, over at most its last `most` bytes.
  static FileStamp of(const std::string& path, uint64_t most = UINT64_MAX);
  /// Whether a file had this stamp when it was that long.
  bool fits(const std::string& path) const;
};

/// A checkpoint's note of one value, if it has it.
template <class T>
std::optional<T> note_in(const io::Checkpoint& notes, const std::string& name) {
  return notes.arrays.contains(name) ? std::optional(notes.get<T>(name, 1)[0]) : std::nullopt;
}

/// Keeps files as backup-N.NAME, with one N for all those of a run.
class Backups {
 public:
  /// `paths` are all that the run might replace. A branch is a resumed run that does not save over
  /// its checkpoint, so what came after that may be wanted, and not just left by a kill.
  Backups(const std::vector<std::string>& paths, bool is_branch);

  /// Commits a file, and first keeps the one that it replaces.
  void replace_with(io::OutputFile& file);
  void move_aside(const std::string& path);
  void copy_aside(const std::string& path);
  bool is_branch() const { return is_branch_; }
  /// Says which files were kept since the last call, if any were.
  void report(const Warn& say);

 private:
  std::string backup_of(const std::string& path) const;

  bool is_branch_;
  int number_ = 1;
  std::vector<std::string> made_;
};

}  // namespace corpuscle::jobs
