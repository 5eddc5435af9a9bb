#pragma once

#include <list>

#include "base/task.hpp"
#include "io/imd/client.hpp"
#include "pipeline/simulation/simulation_log.hpp"
#include "pipeline/sources/imd/engine_units.hpp"
#include "pipeline/sources/imd/recorder.hpp"
#include "pipeline/sources/imd/spring.hpp"

namespace corpuscle::pipeline {

/// The frames of a job that another program runs, as Interactive MD sends them. A thread of its own
/// takes each as it comes, so the job never waits for what is done with them.
///
/// One whose setting `connect` is off has no frames, and shows its topology's structure.
class ImdSource final : public Source {
 public:
  enum class Link { unconnected, connecting, attached, ended };

  struct Status {
    Link link = Link::unconnected;
    /// Why the link ended, as a sentence.
    std::string ending;
    bool is_broken = false;  ///< Whether that was a fault.
    bool is_paused = false;
    int version = 0;
    int64_t rate = 0;       ///< The steps between frames, or 0 if that is not known.
    double silence_ms = 0;  ///< since the latest frame
    std::string recording;  ///< The file that is being written, if any.
    size_t recorded = 0;
    std::string energy_unit;
  };

  /// If it connects, it waits for the first frame, and throws if none can come.
  ImdSource(const Settings& settings, Backend& backend, Warn warn, Progress& progress);
  ~ImdSource() override;

  Access access() const override { return Access::recent; }
  size_t frame_count() const override { return store_.count(); }
  bool is_counting() const override;
  /// Asked for all frames, it waits for them only if is_read_through(), and else gives those so
  /// far.
  size_t count_frames(size_t wanted, const Progress& progress) override;
  /// For a frame that has been dropped, a cursor that does not wait gets null.
  FramePointer frame(size_t index, const Cursor& cursor) override;
  /// Keeps that frame, however old it grows.
  void seek(size_t index) override;
  bool can_pull() const override;
  void pull(const Pull& pull) override;

  /// All frames from this one on are kept.
  size_t oldest_kept() const { return store_.oldest(); }
  /// The frame itself if it is kept, and else the next that is.
  size_t nearest_kept(size_t index) const;
  /// Keeps all that are kept now, and all later ones, while the result lives.
  std::shared_ptr<void> hold_frames() { return store_.hold(0); }
  /// Whether its setting `keep` says that one reader takes each frame in turn.
  bool is_read_through() const;
  /// Lets the frames before `index` be dropped. The reader calls it when it is done with them.
  void forget_before(size_t index);

  const io::imd::Address& address() const { return address_; }
  Status status() const;
  /// Its energies, if it sends any. The second column is the time, or without times the step.
  SimulationLog energies() const;

  /// Takes the parameters whose effect is live.
  void set_parameters(const Settings& settings);
  // These act only while the link is attached, and do not wait.
  void set_paused(bool is_paused);
  void end_job();
  void detach();
  /// After the link has ended. Frames go on from the number that they had reached.
  void connect_again();

 private:
  void start_receiving();
  void receive(const Progress& progress);
  void take(io::imd::Client& client, io::imd::Snapshot arrived);
  /// Says once what the first frame leaves unknown.
  void warn_of_gaps(const io::imd::Snapshot& first) const;
  void log_energies(const io::imd::Snapshot::Head& head);
  /// Waits until the link has ended, since an engine serves one client at a time.
  void make_way_for(const ImdSource& other);
  void record_to(const std::string& path);
  FramePointer kept_frame(size_t index) const;

  Warn warn_;
  io::imd::Address address_;
  StreamedAtoms atoms_;
  SnapshotStore store_;

  std::mutex control_;        ///< Held while a thread or a recorder is started or ended.
  mutable std::mutex mutex_;  // for all below
  Settings settings_;
  Link link_ = Link::unconnected;
  std::string ending_;
  bool is_broken_ = false;
  bool is_opened_ = false;
  io::imd::Client* client_ = nullptr;  ///< The receiver's, while the link is attached.
  EngineUnits engine_units_;
  Stopwatch since_frame_;
  SimulationLog energies_;
  std::optional<Spring> spring_;
  SnapshotStore::Hold own_hold_;
  FramePointer arrived_first_;
  FramePointer sought_;
  std::list<Recorder> recorders_;  ///< All but the last are only finishing.
  std::optional<Task> receiver_;
};

const SourceKind& imd_source_kind();

}  // namespace corpuscle::pipeline
