#pragma once

#include "io/stream/output_file.hpp"
#include "pipeline/sources/imd/snapshot_store.hpp"
#include "pipeline/sources/imd/streamed_atoms.hpp"

namespace corpuscle::pipeline {

constexpr std::string_view recording_extensions = "xtc dcd extxyz";

/// Writes each frame that a store gets from now on, on a thread of its own. The file grows under
/// its own name, so that a crash loses only what is yet to be written.
class Recorder {
 public:
  /// It replaces no file: a name that is taken gets a number. Throws if it cannot be written.
  Recorder(const std::string& path, SnapshotStore& store, const StreamedAtoms& atoms,
           const Warn& warn);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  /// Waits until the frames that have come are written. A file without frames is removed.
  ~Recorder();

  const std::string& path() const { return file_.path(); }
  size_t written() const { return written_; }
  /// Takes no frame that comes later. It does not wait.
  void stop();
  bool is_done() const { return is_done_; }

 private:
  void write_all(SnapshotStore::Hold hold, const StreamedAtoms& atoms, const Warn& warn);

  SnapshotStore& store_;
  io::OutputFile file_;
  std::atomic<size_t> end_ = SIZE_MAX;
  std::atomic<size_t> written_ = 0;
  std::atomic<bool> is_done_ = false;
  std::thread thread_;
};

}  // namespace corpuscle::pipeline
