#include "analysis/cna.hpp"

#include "analysis/analysis.hpp"
#include "base/declare.hpp"
#include "compute/cpu_loops.hpp"

namespace corpuscle::analysis {
namespace {

class CnaModifier final : public Analysis {
 public:
  using Analysis::Analysis;

 private:
  void analyse(Frame& frame, const Array<uint32_t>& chosen, Progress& progress) override {
    NewColumn structures(workspace, frame, chosen);
    workspace.run(chosen.size(),
                  CommonNeighbours{neighbourhood_.build(frame, chosen), settings.as_float("cutoff"),
                                   structures.rows()},
                  progress);
    frame.columns["structure"] = structures.categories(std::span(crystal_categories).first(5));
    frame.tables["cna"] = census(workspace, frame, chosen, "structure");
  }

  Neighbourhood neighbourhood_{workspace};
};

}  // namespace

const pipeline::ModifierKind& cna_modifier_kind() {
  static const pipeline::Plottables plottables{
      {{"fcc", "fcc"}, {"hcp", "hcp"}, {"bcc", "bcc"}, {"ico", "ico"}, {"other", "other"}}};
  static const Parameters own{optional_length(
      "cutoff", {0, 6},
      "The cutoff distance for neighbours, as in conventional CNA. With 0, adaptive CNA finds a "
      "cutoff for each particle from its nearest neighbours.")};
  static const pipeline::ModifierKind kind{
      "cna",
      "Common neighbour analysis",
      "Identifies the local crystal structure of each particle, in the column structure: other, "
      "fcc, hcp, bcc or ico.",
      analysis_parameters(own, plottables),
      make_analysis<CnaModifier>,
      plottables};
  return kind;
}

void provide_cpu_cna(Backend& backend) {
  provide_cna<CpuLoops>(backend);
}

}  // namespace corpuscle::analysis
