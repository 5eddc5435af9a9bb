#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "support/fixtures.hpp"

namespace corpuscle::test {

/// The program under test, which is built beside the tests.
std::string program_path();
/// The words that start a program as so many ranks, which talk only by shared memory. It skips
/// the test in a build without MPI.
std::vector<std::string> launcher(int ranks);
bool is_installed(const std::string& program);

/// A running program, which is ended when this goes. `words` go to env(1), so they may start with
/// options and NAME=VALUE.
class Process {
 public:
  Process(const std::vector<std::string>& words, const std::string& folder);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Gives the exit status, or 128 and the number of the signal that ended it.
  int wait();
  bool has_ended() const;
  pid_t id() const { return id_; }
  /// The host memory that it holds.
  size_t resident_bytes() const;
  /// The same without pages of files, which the system drops and reads again as it likes.
  size_t anonymous_bytes() const;
  void signal(int number) const;
  std::string out() const { return streams_.read("out"); }
  std::string err() const { return streams_.read("err"); }

 private:
  Scratch streams_;
  pid_t id_ = 0;
};

}  // namespace corpuscle::test
