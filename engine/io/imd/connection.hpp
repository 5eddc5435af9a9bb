#pragma once

#include <functional>
#include <mutex>
#include <span>
#include <string>

#include "base/progress.hpp"
#include "io/imd/address.hpp"
#include "io/stream/descriptor.hpp"

namespace corpuscle::io::imd {

/// What an engine must be told when its client leaves. The default is nothing.
struct Farewell {
  std::string first;
  size_t awaited = 0;  ///< The bytes that must come from the engine after `first`.
  std::string last;
};

/// A socket that never closes without its farewell. LAMMPS spins without end on one that does, so
/// a guardian process holds the socket too, and speaks once this object is gone or this process
/// has died or been stopped. The messages of its errors are clauses.
class Connection {
 public:
  /// It tries for a few seconds, since a job may have only just been started.
  Connection(const Address& address, const Farewell& farewell, const Progress& progress);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// Fills `bytes`, and gives how many it could before the engine closed. While nothing comes, it
  /// calls `on_silence` several times a second with the silence so far, in seconds. One thread may
  /// read at a time.
  size_t read(std::span<char> bytes, const std::function<void(double)>& on_silence);
  /// Any thread may call this, and it never waits. The farewell replaces the one before.
  void send(std::string_view bytes, const Farewell& farewell);
  /// Whether the engine has yet to make room for some of what was sent.
  bool is_behind() const;

 private:
  void start_guardian();
  /// Throws if the guardian has taken over, and so may have taken some of the bytes.
  void expect_guardian_idle() const;
  /// These two need the lock.
  void flush();
  void store_farewell();

  Descriptor lifeline_;  ///< The socket whose closing wakes the guardian.
  Descriptor farewell_file_;
  Descriptor socket_;
  mutable std::mutex mutex_;
  std::string unsent_;
  Farewell farewell_;
};

}  // namespace corpuscle::io::imd
