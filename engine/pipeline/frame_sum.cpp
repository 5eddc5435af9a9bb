#include "pipeline/frame_sum.hpp"

#include <thread>

#include "base/strings.hpp"
#include "base/task.hpp"
#include "data/rows.hpp"
#include "pipeline/chain_cursor.hpp"
#include "pipeline/sources/frame_range.hpp"

namespace corpuscle::pipeline {
namespace {

std::unique_ptr<Modifier> make_for_one_frame(const ModifierSetup& setup) {
  return setup.kind->make != nullptr ? setup.kind->make(setup.settings, setup.input, *setup.backend)
                                     : nullptr;
}

/// A frame that has the particles of another, and nothing else.
Frame bare_copy(const Frame& frame) {
  return {.topology = frame.topology, .ids = frame.ids};
}

/// Copies a sum's results into a frame. A particle that the results lack gets 0.
void add_results(const Frame& results, Frame& frame) {
  const std::vector<uint32_t> rows =
      results.columns.empty() ? std::vector<uint32_t>() : matching_rows(frame, results);
  for (const auto& [name, column] : results.columns) {
    NumberColumn& own = frame.columns[name] = column;
    if (rows.empty() && frame.count() > 0) continue;
    const std::span<const float> values = column.values.host();
    own.values = Array(mapped(rows, [&](uint32_t row) { return row == no_row ? 0 : values[row]; }));
  }
  for (const auto& [name, value] : results.scalars) frame.scalars[name] = value;
  for (const auto& [name, table] : results.tables) frame.tables[name] = table;
  if (results.grid) frame.grid = results.grid;
  if (!results.result_column.empty()) frame.result_column = results.result_column;
}

class StoredSum final : public Modifier {
 public:
  explicit StoredSum(ModifierSetup setup)
      : setup_(std::move(setup)), own_(make_for_one_frame(setup_)) {
    const std::string& words = setup_.settings.word("frames");
    const std::optional<FrameRange> range = FrameRange::parse(trim(words).empty() ? ":" : words);
    if (!range) fail("Write the frames as A:B or A:B:STEP, and not as {}.", excerpt(words));
    range_ = *range;
  }

  void apply(std::span<const FramePointer> inputs, Frame& frame, Progress& progress) override {
    if (own_) own_->apply(inputs, frame, progress);
    start();
    const std::scoped_lock lock(mutex_);
    if (!failure_.empty()) fail("{}", failure_);
    if (results_) add_results(*results_, frame);
  }

  uint64_t revision() const override { return revision_; }

  std::optional<double> progress() const override {
    return is_working_ ? std::optional(task_->progress().fraction()) : std::nullopt;
  }

  void await_results(const Progress& progress) override {
    for (start(); this->progress(); std::this_thread::sleep_for(std::chrono::milliseconds(1)))
      progress.check();
  }

 private:
  /// Work starts when it is first needed, since a scene also makes steps that it never runs.
  void start() {
    const std::scoped_lock lock(mutex_);
    if (task_) return;
    task_ = std::make_unique<Task>("Summing frames", [this](Progress& progress) {
      std::string failure;
      try {
        sum(progress);
      } catch (const std::exception& cause) {
        failure = cause.what();
      }
      const std::scoped_lock ending(mutex_);
      failure_ = failure;
      ++revision_;
      is_working_ = false;
    });
    is_working_ = true;
  }

  void sum(Progress& progress) {
    const size_t count =
        std::max<size_t>(setup_.input.source().count_frames(SIZE_MAX, progress), 1);
    const std::vector<size_t> frames = range_.frames_among(count);
    if (frames.empty())
      fail("The parameter frames selects none of the source's {} frames, which are counted from 0.",
           count);

    std::optional<Frame> particles;
    double next_ms = 0;
    const Stopwatch watch;
    const auto publish = [&](FrameSum& so_far) {
      const double began_ms = watch.ms();
      auto results = std::make_unique<Frame>(*particles);
      so_far.write(*results, progress);
      next_ms = watch.ms() + std::max(400.0, 10 * (watch.ms() - began_ms));
      const std::scoped_lock lock(mutex_);
      results_ = std::move(results);
      ++revision_;
    };
    publish(*sum_frames(setup_, frames, true, alone(), progress,
                        [&](const Frame& frame, FrameSum& so_far) {
                          if (!particles) particles = bare_copy(frame);
                          if (watch.ms() >= next_ms) publish(so_far);
                        }));
  }

  ModifierSetup setup_;
  std::unique_ptr<Modifier> own_;
  FrameRange range_;
  std::mutex mutex_;  ///< for the results and the failure, and for starting
  std::unique_ptr<Frame> results_;
  std::string failure_;
  std::atomic<uint64_t> revision_ = 0;
  std::atomic<bool> is_working_ = false;
  std::unique_ptr<Task> task_;  // last, so that it ends before the members that it uses
};

class RunningSum final : public Modifier {
 public:
  explicit RunningSum(ModifierSetup setup)
      : setup_(std::move(setup)), own_(make_for_one_frame(setup_)) {}

  void apply(std::span<const FramePointer> inputs, Frame& frame, Progress& progress) override {
    if (own_) own_->apply(inputs, frame, progress);
    const auto analysed = std::make_shared<const Frame>(frame);
    // A sum that fails half way through a frame is dropped.
    std::unique_ptr<FrameSum> sum = std::move(sum_);
    // A simulation that goes back has started again, where a stream has only been scrubbed.
    const bool starts = !sum || (frame.index < latest_ && !setup_.input.is_streamed());
    if (starts) {
      sum = setup_.kind->start_sum(
          {setup_.settings, setup_.input, *setup_.backend, analysed, 0, {}, true});
      particles_ = bare_copy(frame);
    }
    if (starts || frame.index > latest_) {
      sum->add(analysed, progress);
      latest_ = frame.index;
    }
    sum_ = std::move(sum);
    Frame results = particles_;
    sum_->write(results, progress);
    add_results(results, frame);
  }

 private:
  ModifierSetup setup_;
  std::unique_ptr<Modifier> own_;
  std::unique_ptr<FrameSum> sum_;
  Frame particles_;
  size_t latest_ = 0;
};

}  // namespace

std::unique_ptr<FrameSum> sum_frames(const ModifierSetup& setup, const FrameList& frames,
                                     bool is_shown, Communicator& ranks, Progress& progress,
                                     const std::function<void(const Frame&, FrameSum&)>& watch) {
  const std::unique_ptr<Modifier> own = make_for_one_frame(setup);
  ChainCursor cursor;
  Progress within(&progress);
  const auto analysed = [&](size_t place) -> FramePointer {
    FramePointer input = cursor.frame(setup.input, frames[place], within);
    if (!own) return input;
    auto frame = std::make_shared<Frame>(*input);
    own->apply({&input, 1}, *frame, within);
    return frame;
  };
  FramePointer first;
  std::unique_ptr<FrameSum> sum;
  ranks.together(progress, [&] {
    if (setup.kind->counts_frames_first) frames.await_all(progress);
    first = analysed(0);
    sum = setup.kind->start_sum({setup.settings, setup.input, *setup.backend, first,
                                 frames.stream() != nullptr ? 0 : frames.size(), ranks.part(),
                                 is_shown});
  });
  bool is_first_pass = true;
  const auto add = [&](size_t place) {
    const FramePointer frame = place == 0 ? first : analysed(place);
    sum->add(frame, within);
    if (is_first_pass) watch(*frame, *sum);
  };
  cursor.cursor.stride = frames.stride() * (sum->needs_every_frame() ? 1 : ranks.size());
  if (sum->needs_every_frame()) {
    ranks.together(progress, [&] {
      for (bool goes_on = true; goes_on; is_first_pass = false) {
        frames.deal(alone(), progress, add);
        goes_on = sum->end_pass(within);
      }
    });
  } else {
    frames.deal(ranks, progress, add);
  }
  ranks.together(progress, [&] { sum->join(ranks); });
  return sum;
}

std::unique_ptr<Modifier> make_modifier(ModifierSetup setup) {
  const bool sums = setup.kind->start_sum != nullptr &&
                    (setup.kind->make == nullptr || setup.settings.toggle("over_frames"));
  if (!sums) return make_for_one_frame(setup);
  if (setup.input.is_stored()) return std::make_unique<StoredSum>(std::move(setup));
  return std::make_unique<RunningSum>(std::move(setup));
}

}  // namespace corpuscle::pipeline
