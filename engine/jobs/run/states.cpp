#include <filesystem>

#include "base/strings.hpp"
#include "io/export/frame_files.hpp"
#include "io/formats.hpp"
#include "jobs/run/outputs.hpp"

namespace corpuscle::jobs {
namespace {

namespace fs = std::filesystem;

std::string snapshot_path(const std::string& path, int64_t step) {
  const size_t dot = path.rfind('.');
  return text("{}_{:06}{}", path.substr(0, dot), step, path.substr(dot));
}

/// The last state that was saved. A checkpoint holds these bytes.
struct LastState {
  int64_t step = -1;
  FileStamp stamp;
  /// Of a trajectory: its frames, the time of the first, and the time from that to the second.
  uint64_t frames = 0;
  double first_time = 0;
  double interval = 0;
};

class GrowingTrajectory final : public RunStates {
 public:
  GrowingTrajectory(std::string path, pipeline::Simulation& simulation,
                    const io::Checkpoint* resumed)
      : path_(std::move(path)), simulation_(simulation) {
    if (!fs::exists(path_)) return;
    file_.emplace(path_, io::OutputFile::Appended());
    if (resumed == nullptr || file_->size() == 0) return;
    last_ = note_in<LastState>(*resumed, note_).value_or(LastState());
    if (!last_.stamp.fits(path_)) {
      fail(
          "{}: it is not recognised as the trajectory of the run in {}, and its frames would be "
          "lost. Give -o another name.",
          path_, resumed->path);
    }
  }

  std::vector<std::string> earlier_files() const override { return {path_}; }

  void open(Backups& backups) override {
    if (last_.frames > 0) {
      // One further frame may be the checkpoint's own.
      const uint64_t frame_bytes = last_.stamp.size / last_.frames;
      if (backups.is_branch() && file_->size() > last_.stamp.size + frame_bytes * 3 / 2)
        backups.copy_aside(path_);
      return cut_to_last();
    }
    io::OutputFile fresh(path_);
    backups.replace_with(fresh);
    file_.emplace(path_, io::OutputFile::Appended());
  }

  std::string add_state() override {
    if (last_.step == simulation_.step()) return path_;
    LastState next = last_;
    try {
      simulation_.write(*file_);
      if (is_dcd() && next.frames < 2) {
        const double time = simulation_.observe()[1].value;
        if (next.frames == 0) next.first_time = time;
        next.interval = time - next.first_time;
        // Of one frame, any interval gives the time.
        io::time_dcd(*file_, next.first_time,
                     next.frames > 0 ? next.interval
                     : time > 0      ? time
                                     : 1);
      }
      file_->publish();
    } catch (const Error&) {
      cut_to_last();
      throw;
    }
    next.step = simulation_.step();
    next.frames += 1;
    // The stamp covers only the last half of the new bytes, to leave out a header that may change.
    next.stamp = FileStamp::of(path_, (file_->size() - last_.stamp.size) / 2);
    last_ = next;
    return path_;
  }

  void flush() override { file_->flush(); }
  void add_note(io::Checkpoint& notes) const override { notes.put(note_, std::vector{last_}); }

 private:
  bool is_dcd() const { return io::extension_of(path_) == "dcd"; }

  void cut_to_last() {
    file_->truncate(last_.stamp.size);
    if (is_dcd() && last_.frames > 0) io::count_dcd_frames(*file_, last_.frames);
  }

  std::string note_ = text("{}trajectory", io::note_prefix);
  std::string path_;
  pipeline::Simulation& simulation_;
  std::optional<io::OutputFile> file_;
  LastState last_;
};

class SnapshotSeries final : public RunStates {
 public:
  SnapshotSeries(std::string path, pipeline::Simulation& simulation, const io::Checkpoint* resumed)
      : path_(std::move(path)), simulation_(simulation), replaced_(snapshots_of(path_)) {
    if (resumed != nullptr && !replaced_.empty()) find_own_snapshots(*resumed);
    for (const auto& [step, file] : replaced_) const io::OutputFile can_be_written(file);
  }

  std::vector<std::string> earlier_files() const override {
    return mapped(replaced_, [](const auto& entry) { return entry.second; });
  }

  void open(Backups& backups) override {
    if (last_.step >= 0 && !backups.is_branch()) return;
    for (const auto& [step, file] : replaced_) {
      permissions_ = fs::status(file).permissions();
      backups.move_aside(file);
    }
  }

  std::string add_state() override {
    std::string path = snapshot_path(path_, simulation_.step());
    if (last_.step == simulation_.step()) return path;
    io::OutputFile file(path);
    simulation_.write(file);
    file.commit();
    if (std::error_code unsupported; permissions_)
      fs::permissions(path, *permissions_, unsupported);
    last_ = {simulation_.step(), FileStamp::of(path)};
    return path;
  }

  void add_note(io::Checkpoint& notes) const override {
    if (last_.step >= 0) notes.put(note_, std::vector{last_});
  }

 private:
  /// Takes those that came before the checkpoint out of `replaced_`.
  void find_own_snapshots(const io::Checkpoint& resumed) {
    const std::optional<LastState> noted = note_in<LastState>(resumed, note_);
    const auto last = noted ? replaced_.find(noted->step) : replaced_.end();
    if (last != replaced_.end() && noted->stamp.fits(last->second)) {
      last_ = *noted;
      replaced_.erase(replaced_.begin(), replaced_.upper_bound(simulation_.step()));
      return;
    }
    // The window notes no files, and the noted snapshot may have been moved away.
    const bool is_unknown = resumed.arrays.empty() || (noted && last == replaced_.end() &&
                                                       replaced_.rbegin()->first < noted->step);
    if (!is_unknown) {
      fail("{}: it is not a snapshot of the run in {}, and is left as it is. Give -o another name.",
           replaced_.rbegin()->second, resumed.path);
    }
    replaced_.erase(replaced_.begin(), replaced_.lower_bound(simulation_.step()));
  }

  std::string note_ = text("{}series", io::note_prefix);
  std::string path_;
  pipeline::Simulation& simulation_;
  std::map<int64_t, std::string> replaced_;
  std::optional<fs::perms> permissions_;  ///< of those
  LastState last_;
};

}  // namespace

std::unique_ptr<RunStates> run_trajectory(const std::string& path, pipeline::Simulation& simulation,
                                          const io::Checkpoint* resumed) {
  return std::make_unique<GrowingTrajectory>(path, simulation, resumed);
}

std::unique_ptr<RunStates> run_series(const std::string& path, pipeline::Simulation& simulation,
                                      const io::Checkpoint* resumed) {
  return std::make_unique<SnapshotSeries>(path, simulation, resumed);
}

std::map<int64_t, std::string> snapshots_of(const std::string& path) {
  std::map<int64_t, std::string> found;
  std::error_code absent;
  for (const fs::directory_entry& each :
       fs::directory_iterator(fs::absolute(path).parent_path(), absent)) {
    const std::string stem = each.path().stem();
    const std::optional<int64_t> step = parse_integer(stem.substr(stem.rfind('_') + 1));
    if (step && each.path().filename() == fs::path(snapshot_path(path, *step)).filename() &&
        !each.is_directory(absent))
      found[*step] = snapshot_path(path, *step);
  }
  return found;
}

}  // namespace corpuscle::jobs
