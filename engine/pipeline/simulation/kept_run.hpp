#pragma once

#include <filesystem>
#include <future>

namespace corpuscle::pipeline {

/// A checkpoint that a simulation sets aside, and which is removed with this object.
struct KeptRun {
  std::filesystem::path path;
  size_t frame = 0;  ///< of the timeline
  std::promise<void> writing;
  /// Ready once the file is whole, or has failed.
  std::shared_future<void> written = writing.get_future();

  KeptRun(std::filesystem::path file, size_t at) : path(std::move(file)), frame(at) {}
  KeptRun(const KeptRun&) = delete;
  KeptRun& operator=(const KeptRun&) = delete;
  ~KeptRun() {
    std::error_code absent;
    std::filesystem::remove(path, absent);
  }
};

}  // namespace corpuscle::pipeline
