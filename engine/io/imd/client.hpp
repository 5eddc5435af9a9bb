#pragma once

#include <filesystem>

#include "base/stopwatch.hpp"
#include "io/imd/connection.hpp"
#include "io/imd/protocol.hpp"

namespace corpuscle::io::imd {

/// One visit to an engine, which it leaves running, unpaused and unpulled. One thread takes frames,
/// and any may give commands. The messages of its errors are clauses.
class Client {
 public:
  struct Options {
    Address address;
    size_t atoms = 0;
    double timeout = 0;  ///< The seconds for which a greeting, or the rest of a frame, may be late.
    Warn warn = ignore_warning;
  };

  /// Connects, and waits for the greeting. `progress` also cancels every later wait.
  Client(Options options, const Progress& progress);

  const Session& session() const { return session_; }
  /// Waits for a frame. Nothing if the engine has closed the connection.
  std::optional<Snapshot> next(const Scales& scales);

  void set_paused(bool is_paused);
  bool is_paused() const;
  /// Asks for a frame at every multiple of so many steps.
  void set_rate(int32_t steps);
  /// The steps between frames, as set or as the frames show. It is 0 if it is not known.
  int32_t rate() const;
  /// Replaces all earlier forces, which are in the engine's unit. Throws unless the atoms rise and
  /// are among those that are sent, since engines do not check.
  void apply_forces(std::span<const uint32_t> atoms, std::span<const vec3> forces);
  /// Asks the engine to end its job, which it may refuse.
  void kill();

 private:
  size_t read(std::span<char> bytes, bool is_due);
  void note_silence(double seconds);
  void note_frame(const Snapshot::Head& head);
  /// LAMMPS, which is the engine that sends no energies, crashes when a frame is due and no client
  /// is there: in version 2, only in the step at which the client leaves. So it is left with a rate
  /// that never comes due. The real one is kept in a file, since no message can ask for it.
  bool must_be_silenced() const;
  /// These three need the lock.
  void send(std::string_view bytes);
  void keep_rate(int32_t steps);
  std::string zero_forces() const;

  Options options_;
  const Progress& progress_;
  std::filesystem::path rate_file_;
  Connection connection_;
  Session session_;

  // These are for the thread that takes frames.
  bool has_noted_silence_ = false;
  bool has_noted_slow_link_ = false;
  Stopwatch since_link_check_;
  double receiving_ms_ = 0;  ///< Since then, the time that frames took from start to end.

  mutable std::mutex mutex_;  // for all below
  size_t frames_ = 0;
  std::optional<int64_t> latest_step_;
  int32_t rate_ = 0;
  bool is_rate_set_ = false;
  bool is_paused_ = false;
  bool sends_energies_ = false;
  bool has_ended_ = false;
  bool has_pulled_ = false;
  std::vector<uint32_t> pulled_;
};

}  // namespace corpuscle::io::imd
