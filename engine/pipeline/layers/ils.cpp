#include <algorithm>
#include <map>

#include "base/declare.hpp"
#include "base/task.hpp"
#include "pipeline/chain_cursor.hpp"
#include "pipeline/layers/kinds.hpp"
#include "pipeline/maps/enclosure.hpp"
#include "pipeline/maps/frame_sampler.hpp"
#include "pipeline/maps/map_display.hpp"
#include "pipeline/maps/map_report.hpp"

namespace corpuscle::pipeline {
namespace {

/// The first frame of the window that ends at a frame.
size_t window_start(const Frame& frame, const Settings& settings) {
  const size_t length = settings.word("average") == "window" ? settings.integer("window") : 1;
  return frame.index + 1 - std::min(length, frame.index + 1);
}

bool shows_window(const Settings& settings) {
  return settings.word("average") == "frame" || settings.word("average") == "window";
}

class IlsLayer final : public Layer {
 public:
  explicit IlsLayer(Backend& backend) : backend_(backend) {}

  Geometry compute(const LayerInput& input, Progress& progress) override {
    const Settings& settings = input.settings;
    const auto frame = std::make_shared<const Frame>(input.frame);
    if (settings.word("average") != "all") stop_averaging();
    follow_plan(input, frame, progress);

    std::optional<double> share_done;
    if (shows_window(settings)) {
      fill_window(frame, chain_ ? window_start(*frame, settings) : frame->index, progress);
    } else {
      recent_.clear();
      if (!running_.has(frame->index)) {
        sample(frame, energies_, progress);
        running_.add(frame->index, energies_, sampler_.account());
      }
      if (settings.word("average") == "all" && chain_ && chain_->is_stored())
        share_done = average_all(input.waits, progress);
    }

    // An average is described by one frame's atoms, so that its linings and path hold still.
    const bool holds_still = !shows_window(settings) && first_->topology == frame->topology;
    MapReport report =
        (shows_window(settings) ? window_ : running_)
            .report({holds_still ? *first_ : *frame, input.particles, settings, chain_}, progress);
    report.progress = share_done;
    report.shows_errors = settings.toggle("show_errors") && !report.map.errors.empty();
    if (!averaging_failure_.empty()) report.warnings.push_back(averaging_failure_);
    const Array<float> none;
    const Array<float>& hidden = settings.toggle("show_outside") || input.is_measured
                                     ? none
                                     : openness(input, report.map.energies.lattice);
    if (!hidden.empty())
      report.notes.emplace_back("There is no water, so the map is not drawn outside the solute.");
    return display_.describe(new_report(std::move(report)), settings, hidden);
  }

  void write(GeometryMemory memory) override { display_.write(memory); }

  bool is_routine(const Frame& frame, const Settings& settings) const override {
    if (!plan_ || !plan_->serves(settings)) return false;
    size_t missing = 0;
    for (size_t i = window_start(frame, settings); i < frame.index; ++i)
      missing += recent_.contains(i) ? 0 : 1;
    const bool samples =
        shows_window(settings) ? !recent_.contains(frame.index) : !running_.has(frame.index);
    return missing == 0 && (!samples || sampling_ms_ < quick_ms);
  }

 private:
  /// Sampling that is quicker than this counts as routine. The duration of the last compute() is no
  /// guide, since most calls reuse a map.
  static constexpr double quick_ms = 20;

  /// In a vacuum, all the outside of a macromolecule attracts the probe, and would hide the sites.
  /// This mask hides it. The mask is empty for any other system, and is found once for each plan.
  const Array<float>& openness(const LayerInput& input, const Lattice& lattice) {
    if (openness_) return *openness_;
    const Frame& frame = first_->topology == input.frame.topology ? *first_ : input.frame;
    const std::span<const uint32_t> atoms = input.particles.indices.host();
    const std::vector<neighbours::SearchPoint> solute = solute_of(frame, atoms);
    const std::optional<Enclosure> enclosure =
        is_solvated(frame, atoms, solute.size()) ? std::nullopt : Enclosure::of(frame, solute);
    return openness_.emplace(enclosure ? enclosure->openness(lattice) : std::vector<float>());
  }

  void follow_plan(const LayerInput& input, const FramePointer& frame, const Progress& progress) {
    // The cell of a trajectory or a stream may breathe, and its average goes on.
    const bool is_live = input.chain && !input.chain->is_stored() && !input.chain->is_streamed();
    if (plan_ && chain_ && input.chain && chain_->revision() == input.chain->revision() &&
        plan_->serves(input.settings) &&
        (!is_live || plan_->options_for(*frame) == plan_->options)) {
      if (chain_ == input.chain) return;
      stop_averaging();  // which goes on from where it is, with the source that is open now
      chain_ = input.chain;
      return;
    }
    const FramePointer first = input.chain ? input.chain->frame(0) : frame;
    auto plan = std::make_unique<const IlsPlan>(
        input.settings, first, input.chain ? input.chain->source().units() : Units(), plan_.get(),
        progress, is_live ? frame.get() : nullptr);
    stop_averaging();
    plan_ = std::move(plan);
    chain_ = input.chain;
    first_ = first;
    openness_.reset();
    running_.reset(*plan_);
    recent_.clear();
  }

  void sample(const FramePointer& frame, Buffer<float>& energies, Progress& progress) {
    const Stopwatch watch;
    sampler_.sample(*plan_, frame, energies, progress);
    sampling_ms_ = watch.ms();
  }

  void fill_window(const FramePointer& last, size_t start, Progress& progress) {
    for (auto each = recent_.begin(); each != recent_.end();) {
      const bool stays = each->first >= start && each->first <= last->index;
      if (!stays) each->second.recycle();
      each = stays ? std::next(each) : recent_.erase(each);
    }
    window_.reset(*plan_);
    ChainCursor cursor(1);
    for (size_t i = start; i <= last->index; ++i) {
      if (!recent_.contains(i)) {
        if (i < last->index && !chain_->is_stored()) continue;
        Progress within(&progress);
        Buffer<float> energies(backend_.device());
        sample(i == last->index ? last : cursor.frame(*chain_, i, within), energies,
               start == last->index ? progress : within);
        recent_.emplace(i, std::move(energies));
      }
      window_.add(i - start, recent_.at(i), sampler_.account());
      progress.report(i + 1 - start, last->index + 1 - start);
    }
  }

  void add_every_frame(Progress& progress) {
    FrameSampler sampler(backend_);
    Buffer<float> energies(backend_.device());
    Source& source = chain_->source();
    ChainCursor cursor(1);
    for (size_t i = 0; i < source.frame_count() || i < source.count_frames(i + 1, progress); ++i) {
      progress.report(i, source.frame_count());
      if (running_.has(i)) continue;
      Progress within(&progress);
      const FramePointer frame = cursor.frame(*chain_, i, within);
      sampler.sample(*plan_, frame, energies, within);
      running_.add(i, energies, sampler.account());
    }
  }

  /// Gives the share of the frames that are done, or nothing once the work has ended.
  std::optional<double> average_all(bool waits, Progress& progress) {
    if (waits) {
      stop_averaging();
      add_every_frame(progress);
      return std::nullopt;
    }
    if (!averaging_)
      averaging_.emplace("Averaging", [this](Progress& own) { add_every_frame(own); });
    if (!averaging_->done()) {
      return static_cast<double>(running_.frames()) /
             static_cast<double>(chain_->source().frame_count());
    }
    try {
      averaging_->finish();
    } catch (const std::exception& failure) {
      averaging_failure_ = text("Averaging stopped early. {}", failure.what());
    }
    return std::nullopt;
  }

  void stop_averaging() {
    averaging_.reset();
    averaging_failure_.clear();
  }

  Backend& backend_;
  std::shared_ptr<const ModifierChain> chain_;
  FramePointer first_;
  std::unique_ptr<const IlsPlan> plan_;
  FrameSampler sampler_{backend_};
  double sampling_ms_ = 0;
  Buffer<float> energies_{backend_.device()};
  std::map<size_t, Buffer<float>> recent_;
  IlsAverage window_{backend_};
  IlsAverage running_{backend_};
  std::optional<Array<float>> openness_;
  MapDisplay display_{backend_};
  std::string averaging_failure_;
  std::optional<Task> averaging_;  // last, so that it ends before the members that it uses
};

Parameters ils_parameters() {
  const Parameters own{
      declare::selection("selection", "all",
                         "The atoms that interact with the probe. Include the water. Molecules of "
                         "the probe's own gas are left out, unless feel_gas is set."),
      probe_parameter(),
      declare::needing(Needs::frames,
                       declare::choice("average", "running", {"frame", "running", "window", "all"},
                                       "The frames that are averaged: the current frame alone, "
                                       "those shown so far (running), a window that ends at the "
                                       "current frame, or all. No frame counts twice.")),
      declare::integer(
          "window", 20, {1, 1e5}, {2, 200},
          "The number of frames in the averaging window. The map of each is kept in memory.",
          {.only_when = {"average", "window"}})};
  const Parameters errors{
      declare::toggle("show_errors", false,
                      "Colour the map by its standard error, once enough frames have been averaged "
                      "to estimate it."),
      declare::toggle("show_outside", false,
                      "Also draw the map outside the macromolecule. In a system without water, "
                      "that part is normally hidden, because it would cover the buried sites.")};
  return layer_parameters(own) + map_display_parameters() + errors + sampling_parameters() +
         declare::group("Sampling", {altlocs_parameter()}) + site_parameters();
}

}  // namespace

const LayerKind& ils_layer_kind() {
  static const LayerKind kind{
      .name = "ils",
      .title = "ILS",
      .help =
          "Implicit ligand sampling: a free-energy map that shows where a gas can bind and travel.",
      .parameters = ils_parameters(),
      .make = make_layer<IlsLayer>,
      .accumulates = true};
  return kind;
}

}  // namespace corpuscle::pipeline
