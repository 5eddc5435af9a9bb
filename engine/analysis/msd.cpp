#include "analysis/msd.hpp"

#include <bit>
#include <numbers>

#include "analysis/analysis.hpp"
#include "analysis/travel.hpp"
#include "base/declare.hpp"
#include "base/strings.hpp"
#include "compute/cpu_loops.hpp"

namespace corpuscle::analysis {
namespace {

/// Adds the table and the diffusion coefficient.
void write_msd(Frame& frame, std::vector<double> lags, std::vector<double> times,
               std::vector<double> msd, bool has_times, bool is_flat) {
  std::vector<dvec2> fitted;
  dvec2 sum(0);
  for (size_t k = 0; k < lags.size(); ++k) {
    if (10 * lags[k] >= lags.back() && 2 * lags[k] <= lags.back())
      sum += fitted.emplace_back(times[k], msd[k]);
  }
  dvec2 moments(0);
  for (const dvec2 point : fitted) {
    const dvec2 offset = point - sum / static_cast<double>(fitted.size());
    moments += offset.x * offset;
  }
  frame.scalars["diffusion"] = moments.y / moments.x / (is_flat ? 4 : 6);
  DataTable& table = frame.tables["msd"] = {.chart = {DataTable::Chart::Shape::line, 1, 2}};
  table.add("lag", std::move(lags));
  table.add("time", std::move(times), has_times ? Dimension::time : Dimension::none);
  table.add("msd", std::move(msd), Dimension::area);
}

/// The displacements of the chosen particles from the first frame.
class Tracks {
 public:
  Tracks(const pipeline::SumStart& start, Workspace& workspace)
      : workspace_(workspace),
        chosen_(Chooser(start.settings, start.backend).choose(start.first)),
        travel_(start.input, workspace, start.first) {
    if (chosen_.empty()) fail("The selection has no particles in the first frame.");
    if (start.input.alignment() != nullptr && hides_crossings(*start.first))
      fail(
          "Particles cannot be followed across the faces of a periodic cell that turns with a fit. "
          "Clear the source's parameter align.");
  }

  size_t size() const { return chosen_.size(); }
  /// Whether all have kept to a plane of z.
  bool is_flat() const { return is_flat_; }
  bool has_times() const { return travel_.reference().time.has_value(); }
  /// Frames without a time count by their numbers.
  double time_to(const Frame& frame) const {
    const Frame& first = travel_.reference();
    return first.time && frame.time ? *frame.time - *first.time
                                    : static_cast<double>(frame.index - first.index);
  }

  void record(const Frame& frame, IndexRange some, vec3* row, uint32_t* is_lost,
              Progress& progress) {
    const Array<Whereabouts> now = travel_.in(frame, progress);
    workspace_.run(some.size(), RecordTracks{workspace_.on_device(chosen_) + some.begin,
                                             workspace_.on_device(travel_.start()),
                                             workspace_.on_device(now), row, is_lost});
    is_flat_ = is_flat_ && is_planar(workspace_.bounds(frame, Array(indices_below(frame.count()))));
  }

 private:
  Workspace& workspace_;
  Array<uint32_t> chosen_;
  Travel travel_;
  bool is_flat_ = true;
};

/// The MSD of a running simulation, from a single time origin.
class RunningMsd final : public pipeline::FrameSum {
 public:
  explicit RunningMsd(const pipeline::SumStart& start)
      : workspace_(start.backend), tracks_(start, workspace_), first_index_(start.first->index) {
    workspace_.zeros(is_lost_, tracks_.size());
  }

  void add(const FramePointer& frame, Progress& progress) override {
    tracks_.record(*frame, {0, tracks_.size()}, row_.resize(tracks_.size()), is_lost_.data(),
                   progress);
    const dvec2 sums = workspace_.run(tracks_.size(), SumTravel{row_.data(), is_lost_.data()});
    if (sums.x == 0) return;
    lags_.push_back(static_cast<double>(frame->index - first_index_));
    times_.push_back(tracks_.time_to(*frame));
    msd_.push_back(sums.y / sums.x);
  }
  void join(Communicator& /*ranks*/) override {}
  void write(Frame& frame, Progress& /*progress*/) override {
    write_msd(frame, lags_, times_, msd_, tracks_.has_times(), tracks_.is_flat());
  }

 private:
  Workspace workspace_;
  Tracks tracks_;
  size_t first_index_;
  Buffer<vec3> row_{workspace_.device()};
  Buffer<uint32_t> is_lost_{workspace_.device()};
  std::vector<double> lags_;
  std::vector<double> times_;
  std::vector<double> msd_;
};

/// The MSD over all time origins. It takes the particles in blocks whose tracks fit in memory, with
/// a pass over the frames for each.
class AllOriginsMsd final : public pipeline::FrameSum {
 public:
  explicit AllOriginsMsd(const pipeline::SumStart& start)
      : workspace_(start.backend),
        tracks_(start, workspace_),
        frames_(start.frames),
        rows_(std::bit_ceil(2 * frames_)),
        left_(start.part.of(tracks_.size())),
        sums_(2 * rows_ + 1) {
    const size_t bytes = std::min<size_t>(workspace_.device().available() / 4, size_t{2} << 30);
    // A simulation cannot give its frames twice.
    most_at_once_ = start.input.is_stored() || start.input.is_streamed()
                        ? std::max<size_t>(bytes / sizeof(vec3) / frames_, 1)
                        : SIZE_MAX;
    roots_ = Array(mapped(indices_below(rows_ / 2), [&](uint32_t k) {
      const double angle = -2 * std::numbers::pi * k / static_cast<double>(rows_);
      return dvec2(std::cos(angle), std::sin(angle));
    }));
  }

  bool needs_every_frame() const override { return true; }

  void add(const FramePointer& frame, Progress& progress) override {
    if (times_.size() < frames_) add_time(*frame);
    const IndexRange some = block();
    if (recorded_ == 0) {
      places_.resize(frames_ * some.size());
      workspace_.zeros(is_lost_, some.size());
    }
    tracks_.record(*frame, some, places_.data() + recorded_++ * some.size(), is_lost_.data(),
                   progress);
  }

  bool end_pass(Progress& progress) override {
    const size_t count = block().size();
    // The host's batches fit its cache.
    const size_t batch_bytes = std::min<size_t>(workspace_.device().is_host() ? 2 << 20 : 64 << 20,
                                                workspace_.device().available() / 4);
    const size_t batch = std::max<size_t>(batch_bytes / (2 * sizeof(dvec2)) / rows_, 1);
    const auto parts = static_cast<uint32_t>(
        workspace_.device().is_host() ? 1 : std::clamp<size_t>(65536 / rows_, 1, batch));
    Buffer<double> partial(workspace_.device());
    double* squares = workspace_.zeros(partial, 2 * rows_ * parts);
    for (const IndexRange some : IndexRange{0, count}.pieces(batch)) {
      const auto particles = static_cast<uint32_t>(some.size());
      dvec2* series = series_.resize(2 * rows_ * particles);
      workspace_.run(rows_ * particles,
                     LoadSeries{places_.data() + some.begin, is_lost_.data() + some.begin, count,
                                static_cast<uint32_t>(frames_), particles, series},
                     progress);
      workspace_.run(frames_ * parts, AddSquares{series, 2 * particles, parts, squares});
      transform(series, 2 * particles);
      workspace_.run(rows_ * parts,
                     AddSquares{series, 2 * particles, parts, squares + rows_ * parts});
    }
    const std::vector<double> found = partial.download();
    for (size_t k = 0; k < found.size(); ++k) sums_[k / parts] += found[k];
    sums_.back() += workspace_.run(count, SumTravel{places_.data(), is_lost_.data()}).x;
    left_.begin += count;
    recorded_ = 0;
    return left_.size() > 0;
  }

  void join(Communicator& ranks) override {
    pipeline::add_on_first(ranks, sums_);
    is_done_ = true;
  }

  void write(Frame& frame, Progress& /*progress*/) override {
    if (!is_done_) return;
    const double particles = sums_.back();
    if (particles == 0) fail("None of the selected particles is in every frame.");
    const auto reversed = [&](size_t row) {
      size_t result = 0;
      for (size_t bit = 1; bit < rows_; bit *= 2) result = 2 * result + ((row & bit) != 0 ? 1 : 0);
      return result;
    };
    series_.upload(mapped(indices_below(rows_),
                          [&](uint32_t k) { return dvec2(sums_[rows_ + reversed(k)], 0); }));
    transform(series_.data(), 1);
    const std::vector<dvec2> products = series_.download();
    std::vector<double> msd(frames_);
    double squares = 2 * std::accumulate(sums_.begin(), sums_.begin() + frames_, 0.0);
    for (size_t lag = 1; lag < frames_; ++lag) {
      squares -= sums_[lag - 1] + sums_[frames_ - lag];
      msd[lag] =
          std::max(squares - 2 * products[reversed(lag)].x / static_cast<double>(rows_), 0.0) /
          (particles * static_cast<double>(frames_ - lag));
    }
    const std::vector<uint32_t> lags = indices_below(frames_);
    write_msd(frame, {lags.begin(), lags.end()}, times_, msd, tracks_.has_times(),
              tracks_.is_flat());
  }

 private:
  IndexRange block() const {
    return {left_.begin, left_.begin + std::min<uint64_t>(left_.size(), most_at_once_)};
  }

  void add_time(const Frame& frame) {
    times_.push_back(tracks_.time_to(frame));
    clock_.push_back(frame.time.value_or(static_cast<double>(frame.step)));
    if (clock_.size() < 3) return;
    const double first = clock_[1] - clock_[0];
    const double latest = clock_.back() - clock_[clock_.size() - 2];
    // A file may keep its times as floats.
    if (std::abs(latest - first) <= 0.01 * std::abs(first) + 3e-7 * std::abs(clock_.back())) return;
    fail(
        "Time origins need evenly spaced frames. The first two are {:g} apart, but frame {} is "
        "{:g} "
        "after the one before. Choose frames that are evenly spaced.",
        first, frame.index, latest);
  }

  void transform(dvec2* series, uint32_t width) {
    for (auto half = static_cast<uint32_t>(rows_ / 2); half > 0; half /= 2)
      workspace_.run(rows_ / 2 * width,
                     Butterflies{series, width, half, workspace_.on_device(roots_),
                                 static_cast<uint32_t>(rows_ / 2 / half)});
  }

  Workspace workspace_;
  Tracks tracks_;
  size_t frames_;
  size_t rows_;      ///< of a transform
  IndexRange left_;  ///< This rank's chosen particles that are still to come.
  size_t most_at_once_ = 0;
  size_t recorded_ = 0;  ///< frames, in this pass
  bool is_done_ = false;
  std::vector<double> times_;
  std::vector<double> clock_;  ///< the times or steps, as the frames have them
  /// By row, the squared displacements and then the power. The last is the number of particles.
  std::vector<double> sums_;
  Array<dvec2> roots_;
  Buffer<vec3> places_{workspace_.device()};
  Buffer<uint32_t> is_lost_{workspace_.device()};
  Buffer<dvec2> series_{workspace_.device()};
};

std::unique_ptr<pipeline::FrameSum> start_msd(const pipeline::SumStart& start) {
  return start.frames == 0 ? start_sum<RunningMsd>(start) : start_sum<AllOriginsMsd>(start);
}

}  // namespace

const pipeline::ModifierKind& msd_modifier_kind() {
  static const pipeline::Plottables plottables{
      {{"diffusion", "Diffusion coefficient", Dimension::diffusion, false}}};
  static const pipeline::ModifierKind kind{
      "msd",
      "Mean squared displacement",
      "Finds the mean squared displacement over all time origins, and the diffusion coefficient.",
      analysis_parameters({summed_frames_parameter()}, plottables),
      nullptr,
      plottables,
      start_msd,
      {},
      "csv",
      true};
  return kind;
}

void provide_cpu_msd(Backend& backend) {
  provide_msd<CpuLoops>(backend);
}

}  // namespace corpuscle::analysis
