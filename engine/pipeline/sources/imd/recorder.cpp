#include "pipeline/sources/imd/recorder.hpp"

#include "base/strings.hpp"
#include "io/export/frame_files.hpp"

namespace corpuscle::pipeline {
namespace {

std::string free_name(const std::string& path, const Warn& warn) {
  io::expect_extension(path, recording_extensions);
  const size_t dot = path.rfind('.');
  const std::string name = io::unused_path(path.substr(0, dot), path.substr(dot));
  if (name != path) warn(text("{} exists, so the job is recorded to {}.", path, name));
  return std::filesystem::absolute(name);
}

}  // namespace

Recorder::Recorder(const std::string& path, SnapshotStore& store, const StreamedAtoms& atoms,
                   const Warn& warn)
    : store_(store), file_(free_name(path, warn), io::OutputFile::Appended()) {
  // The hold comes first, or a frame could be dropped before the start is known.
  SnapshotStore::Hold hold = store.hold(0);
  *hold = store.count();
  thread_ = std::thread([this, hold = std::move(hold), &atoms, warn]() mutable {
    write_all(std::move(hold), atoms, warn);
    is_done_ = true;
  });
}

Recorder::~Recorder() {
  stop();
  thread_.join();
  if (std::error_code absent; written_ == 0) std::filesystem::remove(path(), absent);
}

void Recorder::stop() {
  end_ = std::min(end_.load(), store_.count());
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the hold ends with this call
void Recorder::write_all(SnapshotStore::Hold hold, const StreamedAtoms& atoms, const Warn& warn) {
  const std::vector<uint32_t> all = indices_below(atoms.structure().count());
  io::FrameWriter writer(file_, SIZE_MAX, warn);
  size_t whole_bytes = 0;
  try {
    for (std::atomic<size_t>& next = *hold; next < end_;) {
      if (!store_.await_count(next + 1) || next >= end_) continue;
      writer.add(atoms.frame_of(store_.get(next), next), all);
      file_.publish();
      whole_bytes = file_.size();
      ++written_;
      ++next;
    }
    if (written_ > 0) writer.finish();
    file_.flush();
  } catch (const std::exception& failure) {
    warn(
        text("The recording has stopped after {}. {}", counted(written_, "frame"), failure.what()));
    try {
      file_.truncate(whole_bytes);
    } catch (const Error& further) {
      warn(further.what());
    }
  }
}

}  // namespace corpuscle::pipeline
