#include "analysis/rmsf.hpp"

#include "analysis/analysis.hpp"
#include "analysis/travel.hpp"
#include "base/declare.hpp"
#include "compute/cpu_loops.hpp"

namespace corpuscle::analysis {
namespace {

class RmsfSum final : public pipeline::FrameSum {
 public:
  explicit RmsfSum(const pipeline::SumStart& start)
      : workspace_(start.backend),
        chosen_(Chooser(start.settings, start.backend).choose(start.first)),
        travel_(start.input, workspace_, start.first) {
    workspace_.zeros(sums_, chosen_.size());
    residues_.take(start.first->topology);
  }

  void add(const FramePointer& frame, Progress& progress) override {
    const Array<Whereabouts> now = travel_.in(*frame, progress);
    workspace_.run(chosen_.size(),
                   AddOffsets{workspace_.on_device(chosen_), workspace_.on_device(travel_.start()),
                              workspace_.on_device(now), sums_.data()});
  }

  void join(Communicator& ranks) override {
    if (ranks.is_alone()) return;
    std::vector<double> numbers(sums_.span().size_bytes() / sizeof(double));
    workspace_.device().copy(numbers.data(), sums_.data(), sums_.span().size_bytes());
    pipeline::add_on_first(ranks, numbers);
    workspace_.device().copy(sums_.data(), numbers.data(), sums_.span().size_bytes());
  }

  void write(Frame& frame, Progress& /*progress*/) override {
    NewColumn made(workspace_, frame, chosen_);
    workspace_.run(chosen_.size(),
                   FindFluctuations{workspace_.on_device(chosen_), sums_.data(), made.rows()});
    const std::span<const float> values =
        (frame.columns["rmsf"] = made.measures(Dimension::length)).values.host();
    frame.result_column = "rmsf";
    add_mean(workspace_, frame, chosen_, "rmsf");
    std::vector<double> squares(residues_.count());
    for (const uint32_t i : chosen_.host())
      squares[frame.topology->residue[i]] += values[i] * values[i];
    frame.tables["rmsf"] = residues_.table(
        chosen_, "rmsf", Dimension::length,
        [&](uint32_t residue, uint32_t atoms) { return std::sqrt(squares[residue] / atoms); });
  }

 private:
  Workspace workspace_;
  Array<uint32_t> chosen_;
  Travel travel_;
  Buffer<OffsetSums> sums_{workspace_.device()};
  Residues residues_;
};

}  // namespace

const pipeline::ModifierKind& rmsf_modifier_kind() {
  static const pipeline::Plottables plottables{
      {{"mean_rmsf", "Mean RMSF", Dimension::length, false}}};
  static const pipeline::ModifierKind kind{
      "rmsf",
      "RMSF",
      "Computes each particle's root-mean-square fluctuation about its mean position over the "
      "frames, in the column rmsf.",
      analysis_parameters({summed_frames_parameter()}, plottables),
      nullptr,
      plottables,
      start_sum<RmsfSum>,
      {"protein or nucleic", true}};
  return kind;
}

void provide_cpu_rmsf(Backend& backend) {
  provide_rmsf<CpuLoops>(backend);
}

}  // namespace corpuscle::analysis
