#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "base/stopwatch.hpp"

namespace corpuscle::app {

struct Notice {
  enum class Kind { done, warning, error };

  uint64_t id;
  Kind kind;
  std::string message;
  Stopwatch age;
};

/// Messages for the user, from any thread. News of success goes by itself, and the rest stays until
/// it is dismissed or pushed out.
class Notices {
 public:
  void post(Notice::Kind kind, std::string message);
  /// Runs `work`, and posts what it throws as an error. Gives whether it succeeded.
  bool attempt(const std::function<void()>& work);
  void dismiss(uint64_t id);
  std::vector<Notice> current();

 private:
  std::mutex mutex_;
  std::vector<Notice> notices_;
  uint64_t next_id_ = 0;
};

}  // namespace corpuscle::app
