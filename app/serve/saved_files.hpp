#pragma once

#include <sys/stat.h>

#include <mutex>

#include "app/serve/messages.hpp"

namespace corpuscle::app::serve {

/// The files that this run has saved, which are all that a page may download. A page names one by
/// its number, and never by a path. Any thread may use it.
class SavedFiles {
 public:
  struct Opened {
    int descriptor;  ///< The caller closes it.
    std::string name;
  };

  /// A file that is saved again gets a new number.
  void add(const std::string& path);
  /// The latest comes first.
  std::vector<Download> list() const;
  /// Empty if there is no such number, or if the file is no longer the one that was saved.
  std::optional<Opened> open(uint64_t number) const;

 private:
  struct Saved {
    std::string path;
    struct stat status;
    Download download;
  };

  mutable std::mutex mutex_;
  std::vector<Saved> files_;
  uint64_t count_ = 0;
};

/// The value of a Content-Disposition header, as RFC 8187 spells it, for a name of any bytes.
std::string attachment_header(std::string_view name);

}  // namespace corpuscle::app::serve
