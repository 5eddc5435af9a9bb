#include "scene/file_source.hpp"

#include <atomic>
#include <optional>

#include "core/task.hpp"
#include "io/formats.hpp"
#include "molecule/atom_table.hpp"
#include "molecule/attributes.hpp"
#include "scene/flat_frame.hpp"
#include "scene/fluid_units.hpp"
#include "scene/frame_cache.hpp"
#include "scene/series.hpp"
#include "scene/simulations/body_topology.hpp"
#include "scene/snapshot_source.hpp"

namespace corpuscle {
namespace {

class FileSource final : public Source {
 public:
  FileSource(const Settings& settings, const Warn& warn, Progress& progress) {
    const auto& files = settings.words("files");
    const auto& formats = settings.words("formats");
    if (files.empty()) fail("A source needs at least one file.");
    for (size_t i = 0; i < files.size(); ++i) {
      const Format& format = choose_format(files[i], i < formats.size() ? formats[i] : "auto");
      if (format.role == Role::snapshot)
        fail("{}: a snapshot of bodies cannot follow a file of atoms.", files[i]);
      if (format.role == Role::map) {
        if (files.size() > 1)
          fail("{}: a map is a source of its own, and takes no other file.", files[i]);
        first_ = std::make_shared<const Frame>(Frame{
            .topology = make_topology({}), .grid = format.read_map(InputFile(files[i], progress))});
        return;
      }
      add(format, std::make_shared<const InputFile>(files[i], progress), warn);
    }
    if (parts_.empty()) {
      first_ = std::make_shared<const Frame>(Frame{topology_});
      return;
    }
    cache_.emplace([this](size_t index) { return read(index); }, settings.integer("cache") << 20);
    first_ = frame(0, 0, true);
    if (find_text(*first_, "component") != nullptr) {  // bodies, as a run of gravity writes them
      Bodies bodies;
      bodies.append(first_->count(), Component::stars);
      std::ranges::copy(first_->positions.host(), bodies.positions.begin());
      units_ = body_units(bodies.half_mass_radius());
    } else if (const std::optional<Units> reduced = saved_fluid_units(*first_)) {
      units_ = *reduced;
    } else if (is_sheet(*first_)) {
      units_ = sheet_units(*first_);
    }
    counter_.emplace("Counting frames",
                     [this](Progress& counting) { count_frames(SIZE_MAX, counting); });
  }

  Units units() const override { return units_; }
  FramePointer first() const override { return first_; }
  size_t frame_count() const override { return known_; }
  bool is_counting() const override { return counter_ && !counter_->done(); }

  size_t count_frames(size_t wanted, const Progress& progress) override {
    size_t total = 0;
    for (const auto& part : parts_) {
      for (size_t found = 0; total < wanted && part->find_frames(found + 1) > found; ++found) {
        progress.check();
        ++total;
        size_t known = known_;
        while (known < total && !known_.compare_exchange_weak(known, total)) {
        }
      }
    }
    return known_;
  }

  FramePointer frame(size_t index, int64_t stride, bool wait) override {
    return cache_->get(index, stride, known_, wait);
  }

 private:
  void add(const Format& format, const InputPointer& file, const Warn& warn) {
    if (format.role == Role::topology) {
      if (topology_) {
        fail("{}: a topology must come first, before the files that it describes.", file->name());
      }
      topology_ = format.read_topology(*file);
      topology_name_ = file->name();
      return;
    }
    if (format.role == Role::trajectory && !topology_) {
      fail(
          "{}: a trajectory does not say what its atoms are. Name a topology or a structure (PSF, "
          "prmtop, PDB, GRO or extended XYZ) before it.",
          file->name());
    }
    std::unique_ptr<Trajectory> part = format.open(file, warn);
    part->find_frames(2);  // a wrong count of atoms shows only in what follows the first frame
    if (!topology_) {
      topology_ = part->read(0).topology;
      topology_name_ = file->name();
      frames_name_their_atoms_ = true;
    } else {
      check_count(*part, part->read(0), 0);
      // A trajectory replaces the coordinates of the structure that named its atoms.
      if (format.role == Role::trajectory && !has_trajectory_) parts_.clear();
      has_trajectory_ = has_trajectory_ || format.role == Role::trajectory;
      frames_name_their_atoms_ = false;
    }
    parts_.push_back(std::move(part));
    known_ = 1;
  }

  void check_count(const Trajectory& part, const Frame& frame, size_t index) const {
    if (frame.positions.size() == topology_->count) return;
    fail("{}: frame {} has {} atoms, but {} has {}. Use the topology that it was written with.",
         part.name(), index, frame.positions.size(), topology_name_, topology_->count);
  }

  Frame read(size_t index) const {
    for (const auto& part : parts_) {
      const size_t found = part->find_frames(index + 1);
      if (index >= found) {
        index -= found;
        continue;
      }
      Frame frame = part->read(index);
      if (frames_name_their_atoms_) return frame;
      check_count(*part, frame, index);
      frame.topology = topology_;
      return frame;
    }
    fail("{}: there is no such frame.", parts_.back()->name());
  }

  std::shared_ptr<const Topology> topology_;
  std::string topology_name_;
  bool frames_name_their_atoms_ = false;
  bool has_trajectory_ = false;
  std::vector<std::unique_ptr<Trajectory>> parts_;
  std::atomic<size_t> known_ = 0;
  FramePointer first_;
  Units units_;
  // These have threads that use the members above, and so come last.
  std::optional<FrameCache> cache_;
  std::optional<Task> counter_;
};

}  // namespace

const SourceKind& file_source_kind() {
  static const SourceKind kind{
      "files",
      with_modifier_parameters(
          {{.name = "files",
            .control = Control::paths,
            .initial = std::vector<std::string>(),
            .help =
                "A topology or a structure, then its trajectories, which play one after another.",
            .effect = Effect::restart},
           {.name = "formats",
            .control = Control::words,
            .initial = std::vector<std::string>(),
            .help = "The format of each file, or auto to go by its extension.",
            .effect = Effect::restart},
           {.name = "periodic",
            .control = Control::choice,
            .initial = "auto",
            .help =
                "Whether the cell repeats. With auto it does in a simulation's files, and does not "
                "in a crystal structure.",
            .choices = {"auto", "on", "off"}},
           {.name = "cache",
            .control = Control::integer,
            .initial = int64_t{512},
            .help = "The most memory that frames read from disk may take.",
            .dimension = Dimension::memory,
            .allowed = {1, 1e6},
            .usual = {64, 8192},
            .effect = Effect::restart}}),
      [](const Settings& settings, Backend& backend, const Warn& warn,
         Progress& progress) -> std::shared_ptr<Source> {
        const auto& files = settings.words("files");
        const auto& formats = settings.words("formats");
        if (!files.empty() &&
            choose_format(files[0], formats.empty() ? "auto" : formats[0]).role == Role::snapshot) {
          return open_snapshots(settings, backend, warn, progress);
        }
        return std::make_shared<FileSource>(settings, warn, progress);
      }};
  return kind;
}

}  // namespace corpuscle
