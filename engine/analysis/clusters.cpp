#include "analysis/clusters.hpp"

#include "analysis/analysis.hpp"
#include "base/declare.hpp"
#include "compute/cpu_loops.hpp"

namespace corpuscle::analysis {
namespace {

class ClustersModifier final : public Analysis {
 public:
  ClustersModifier(const Settings& settings, Backend& backend)
      : Analysis(settings), finder_(backend.make<ClusterFinder>()) {}

 private:
  void analyse(Frame& frame, const Array<uint32_t>& chosen, Progress& /*progress*/) override {
    const bool by_bonds = settings().word("by") == "bonds";
    if (by_bonds && bonded_ != frame.topology) {
      bonds_ = Array(frame.topology->bonds());
      bonded_ = frame.topology;
    }
    finder_->find(frame, chosen, settings().as_float("cutoff"), by_bonds ? &bonds_ : nullptr);
  }

  std::unique_ptr<ClusterFinder> finder_;
  std::shared_ptr<const Topology> bonded_;
  Array<Bond> bonds_;
};

}  // namespace

const pipeline::ModifierKind& clusters_modifier_kind() {
  static const pipeline::Plottables plottables{
      {{"largest", "Largest cluster"}, {"clusters", "Clusters"}}};
  static const Parameters own{
      declare::choice("by", "distance", {"distance", "bonds"},
                      "What joins two particles: a distance up to the cutoff, or a bond."),
      declare::number("cutoff", 4.5, {1e-18, 1e18}, {1, 10},
                      "The longest distance that joins two particles, or their periodic images.",
                      {.dimension = Dimension::length, .only_when = {"by", "distance"}})};
  static const pipeline::ModifierKind kind{
      "clusters",
      "Clusters",
      "Finds the groups of joined particles, and numbers them in the column cluster, with 1 for "
      "the largest.",
      analysis_parameters(own, plottables),
      [](const Settings& settings, const pipeline::ModifierChain&,
         Backend& backend) -> std::unique_ptr<pipeline::Modifier> {
        return std::make_unique<ClustersModifier>(settings, backend);
      },
      plottables};
  return kind;
}

void provide_cpu_clusters(Backend& backend) {
  backend.provide<ClusterFinder, ClusterFinderOn<CpuLoops>>();
}

}  // namespace corpuscle::analysis
