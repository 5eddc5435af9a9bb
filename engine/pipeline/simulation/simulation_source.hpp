#pragma once

#include <condition_variable>
#include <filesystem>
#include <future>
#include <mutex>
#include <optional>
#include <thread>

#include "base/stopwatch.hpp"
#include "pipeline/simulation/simulation_log.hpp"

namespace corpuscle::pipeline {

/// A checkpoint that a simulation sets aside, and which is removed with this object.
struct KeptRun {
  std::filesystem::path path;
  size_t frame = 0;  ///< of the timeline
  /// The live values that the run last accepted, which open it if its settings do not.
  std::vector<Assignment> accepted;
  std::promise<void> writing;
  /// Ready once the file is whole, or has failed.
  std::shared_future<void> written = writing.get_future();

  KeptRun(std::filesystem::path file, size_t at, std::vector<Assignment> values)
      : path(std::move(file)), frame(at), accepted(std::move(values)) {}
  KeptRun(const KeptRun&) = delete;
  KeptRun& operator=(const KeptRun&) = delete;
  ~KeptRun() {
    std::error_code absent;
    std::filesystem::remove(path, absent);
  }
};

/// A simulation as a source. It runs on a thread of its own to the frame that the timeline asks
/// for, from its start if that frame is past. It keeps only the first frame and the latest.
///
/// Frames have the timeline's numbers. One that joins a running scene starts at a later number.
class SimulationSource final : public Source {
 public:
  /// The notes of the checkpoint that it last went on from, and the frame at which it did.
  struct Origin {
    io::Checkpoint notes;
    size_t frame = 0;
  };

  struct Status {
    size_t reached;  ///< The latest frame that it has made.
    size_t wanted;
    bool is_unused;   ///< Whether no timeline has followed it yet.
    bool has_begun;   ///< Whether it has left its start, or is about to.
    bool is_unsaved;  ///< Whether its state is in no file of the user's, and is not just a start.
    uint64_t state_number;  ///< Changes whenever its state does.
    /// It is a new object after each return to the start, and each go_on_from().
    std::shared_ptr<const Origin> origin;
  };

  /// Opens the simulation. The back end must outlive it.
  SimulationSource(const SourceKind& kind, const Settings& settings, Backend& backend, Warn warn,
                   Progress& progress);
  ~SimulationSource() override;

  Access access() const override { return Access::replayable; }
  /// The frames reached so far, and one more, since a simulation can always go on.
  size_t frame_count() const override;
  size_t count_frames(size_t wanted, const Progress& progress) override;
  FramePointer frame(size_t index, const Cursor& cursor) override;
  void seek(size_t index) override;
  void wait(Progress& progress) override;
  uint64_t revision() const override;
  /// Whether any orders wait to be carried out.
  bool is_changing() const override;
  bool can_pull() const override { return kind_.simulation->can_pull; }
  void pull(const Pull& pull) override;

  /// What the simulation chose for the parameters that were left to it.
  const std::vector<Assignment>& choices() const { return choices_; }
  const Settings& first_settings() const { return first_settings_; }
  /// The parameters take effect from the next frame on.
  void set_parameters(const Settings& settings);
  /// The live values that it could last run with. It is empty if it never could.
  std::vector<Assignment> accepted_values() const;
  /// `settings` as they are, or with accepted_values() while it refuses its own. A run that is
  /// saved with the result can be opened again.
  Settings usable(const Settings& settings) const;

  // These are orders, which it carries out in turn before its next step. Each changes revision().
  void use(const Stroke& stroke);
  /// Undoes the strokes that were made at frame 0. Later ones are undone by going back to it.
  void forget_strokes();
  /// Its present state becomes this frame of the timeline.
  void renumber(size_t index);
  void set_aside(std::shared_ptr<KeptRun> kept, io::Checkpoint notes);
  /// Goes on from one that was set aside, at its present frame. Its start stays what it was.
  void go_on_from(std::shared_ptr<const KeptRun> kept);
  /// Waits until the orders that were given so far are carried out.
  void await_orders();

  Status status() const;
  void note_saved(uint64_t state_number);
  /// Marks a run whose start is a temporary checkpoint, as after a recovery.
  void note_start_unsaved();

  SimulationLog log() const;

  /// Writes a checkpoint with its plots, and gives the number of the state in it.
  uint64_t save(io::OutputFile& file, io::Checkpoint notes = {});
  /// Lends the simulation between two frames, or within one that is long.
  void with_simulation(const std::function<void(Simulation&)>& work);

 private:
  void order(std::function<void()> work);
  void run(const std::stop_token& stop);
  void carry_out_orders();
  /// Whether anything needs the simulation before it has taken so many steps of the frame.
  bool is_awaited_before(int64_t steps) const;
  /// These need the simulation's lock. The first takes the steps of a frame, and gives their
  /// number.
  int64_t advance(std::unique_lock<std::mutex>& busy);
  void take_parameters();
  void note_acceptance();
  void return_to_start(size_t index);
  void write_checkpoint(io::OutputFile& file, io::Checkpoint notes);
  /// With an origin, the log starts anew.
  void record(std::shared_ptr<const Origin> origin, double step_ms);

  const SourceKind& kind_;
  Backend& backend_;
  Warn warn_;
  const Settings first_settings_;

  std::mutex simulation_mutex_;
  std::unique_ptr<Simulation> simulation_;
  Settings settings_;         ///< The settings that the simulation runs with.
  bool is_replaced_ = false;  ///< Whether it was resumed, and so cannot reset itself.
  io::Checkpoint first_notes_;
  std::vector<Assignment> choices_;
  std::optional<Stopwatch> since_audit_;
  Progress stopping_;

  mutable std::mutex mutex_;  // for all below
  std::condition_variable_any changed_;
  std::optional<Settings> next_settings_;
  std::optional<Pull> next_pull_;
  std::vector<Assignment> accepted_;
  bool is_refusing_ = false;  ///< Whether it cannot run with `settings_`.
  int64_t steps_per_frame_;
  int borrowers_ = 0;  ///< The threads that wait in with_simulation().
  size_t start_ = 0;   ///< The timeline's frame of the simulation's step 0.
  size_t wanted_ = 0;
  size_t reached_ = 0;
  size_t promised_ = 0;
  size_t renumbered_ = 0;  ///< The value of `reached_` after a pending renumber().
  bool is_unused_ = true;
  bool has_begun_ = false;
  bool is_start_unsaved_ = false;
  uint64_t state_number_ = 0;
  std::optional<uint64_t> saved_state_;
  FramePointer latest_;
  std::vector<std::function<void()>> orders_;
  uint64_t orders_given_ = 0;
  uint64_t orders_done_ = 0;
  std::exception_ptr failure_;
  std::shared_ptr<const Origin> origin_;
  SimulationLog log_;
  std::jthread thread_;  // last, so that it ends before the members that it uses
};

}  // namespace corpuscle::pipeline
