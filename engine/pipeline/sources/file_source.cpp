#include "pipeline/sources/file_source.hpp"

#include <algorithm>
#include <atomic>
#include <optional>

#include "base/declare.hpp"
#include "base/strings.hpp"
#include "base/task.hpp"
#include "io/formats.hpp"
#include "pipeline/modifiers/source_keys.hpp"
#include "pipeline/sources/frame_cache.hpp"
#include "pipeline/sources/frame_range.hpp"
#include "pipeline/sources/joined_files.hpp"
#include "pipeline/sources/matter.hpp"
#include "pipeline/sources/pinned_pool.hpp"

namespace corpuscle::pipeline {
namespace {

class FileSource final : public Source {
 public:
  FileSource(const Settings& settings, Backend& backend, const Warn& warn, Progress& progress)
      : files_(settings, warn, progress), pool_(backend, settings.integer("cache") << 20) {
    if (!files_.has_frames()) {
      first_ = std::make_shared<const Frame>(files_.without_frames());
      return;
    }
    known_ = 1;
    cache_.emplace([this](size_t index) { return read(index); }, settings.integer("cache") << 20);
    first_ = frame(0, {});
    units_ = units_of(*first_, files_.has_only_types());
    counter_.emplace("Counting frames", [this, follows = settings.toggle("follow")](Progress& own) {
      count_frames(SIZE_MAX, own);
      while (follows && !own.cancelled()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
        if (files_.look_again()) count_frames(SIZE_MAX, own);
      }
    });
  }

  size_t frame_count() const override { return known_; }
  bool is_counting() const override { return counter_ && !counter_->done(); }

  size_t count_frames(size_t wanted, const Progress& progress) override {
    for (size_t known = known_; known < wanted && files_.has_frame(known); known = known_) {
      progress.check();
      known_.compare_exchange_strong(known, known + 1);
    }
    return known_;
  }

  FramePointer frame(size_t index, const Cursor& cursor) override {
    return cache_->get(index, cursor, known_);
  }

 private:
  /// Locking memory is slow, and pays only if more frames follow the first.
  Frame read(size_t index) {
    if (index == 0) return files_.read(index);
    std::shared_ptr<vec3> pinned;
    Frame frame = files_.read(index, [&](size_t count) {
      pinned = pool_.lend(count);
      return pinned ? pinned : io::allocate_positions(count);
    });
    const std::span<const vec3> positions = frame.positions.host();
    if (pinned.get() == positions.data()) return frame;
    pinned = pool_.lend(positions.size());
    if (!pinned) return frame;
    std::ranges::copy(positions, pinned.get());
    frame.positions = Array<vec3>(pinned, positions.size());
    return frame;
  }

  JoinedFiles files_;
  PinnedPool pool_;
  std::atomic<size_t> known_ = 0;
  // These have threads that use the members above, and so come last.
  std::optional<FrameCache> cache_;
  std::optional<Task> counter_;
};

Parameters file_parameters() {
  const Parameters files{
      declare::paths("files", {},
                     "The files to open: a topology or a structure first, and then its "
                     "trajectories, which play one after another.",
                     {.effect = Effect::restart}),
      declare::words("formats", {},
                     "The format of each file. With auto, it is chosen by the file's extension.",
                     {.effect = Effect::restart})};
  const Parameters frames{
      declare::text("range", "",
                    "The frames to keep, as A:B:STEP, from A up to but not including B. Frames are "
                    "counted from 0 across all the files, and each part may be left out."),
      declare::toggle("follow", false,
                      "Keep looking for new frames in the last file, while a simulation writes it.",
                      {.keeps_frames = true}),
      declare::text("assembly", "",
                    "What to build from the deposited atoms: the number of a biological assembly "
                    "in an mmCIF file (usually 1), cell for the crystal's unit cell, or mates for "
                    "the symmetry mates that touch them."),
      declare::toggle("every_digit", false,
                      "Keep the file's values in full precision, beside the 32-bit copies. The "
                      "convert command sets this when it writes extended XYZ or CSV.",
                      {.keeps_frames = true}),
      declare::automatic(declare::integer(
          "cache", 0, {0, 1e6}, {0, 8192},
          "The maximum memory for frames read from disk. With 0, it is 512 MiB, or more if that "
          "holds too few frames for reading ahead.",
          {.dimension = Dimension::memory, .effect = Effect::restart, .keeps_frames = true}))};
  const Parameters cell{declare::needing(
      Needs::cell,
      declare::choice("periodic", "auto", {"auto", "on", "off"},
                      "Whether the cell has periodic boundary conditions. With auto, files from "
                      "simulations are periodic, and crystal structures are not."))};
  return with_modifier_parameters(files) + declare::group("Periodic cell and smoothing", cell) +
         declare::group("Frames and assembly", frames, Effect::restart);
}

std::shared_ptr<Source> open_files(const Settings& settings, Backend& backend, const Warn& warn,
                                   Progress& progress) {
  const auto& files = settings.words("files");
  const auto& formats = settings.words("formats");
  if (files.empty()) fail("A source needs at least one file.");
  const io::Format& format = io::choose_format(files[0], formats.empty() ? "auto" : formats[0]);
  const std::string assembly = lower_case(trim(settings.word("assembly")));
  if (!assembly.empty() && format.name != "mmcif" &&
      (format.role != io::Role::structure || !is_one_of(assembly, io::CrystalMates::kinds)))
    fail(
        "{}: biological assemblies are built from mmCIF files only. For a crystal structure, give "
        "cell or mates.",
        files[0]);
  if (settings.toggle("follow") && format.role == io::Role::snapshot)
    fail(
        "{}: a series of snapshots cannot be followed. The parameter follow works only for a "
        "trajectory.",
        files[0]);
  return within_range(format.role == io::Role::snapshot
                          ? open_snapshots(settings, backend, warn, progress)
                          : std::make_shared<FileSource>(settings, backend, warn, progress),
                      settings.word("range"), progress);
}

}  // namespace

const SourceKind& file_source_kind() {
  static const SourceKind kind{
      .name = "files", .parameters = file_parameters(), .open = open_files, .reads_files = true};
  return kind;
}

}  // namespace corpuscle::pipeline
