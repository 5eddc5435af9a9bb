#include "analysis/centrosymmetry.hpp"

#include "analysis/analysis.hpp"
#include "base/declare.hpp"
#include "compute/cpu_loops.hpp"

namespace corpuscle::analysis {
namespace {

class CentrosymmetryModifier final : public Analysis {
 public:
  using Analysis::Analysis;

 private:
  void analyse(Frame& frame, const Array<uint32_t>& chosen, Progress& progress) override {
    const auto wanted = static_cast<int>(settings.integer("neighbours"));
    if (wanted % 2 != 0)
      fail("The parameter neighbours must be even, since neighbours are taken in opposite pairs.");
    const neighbours::NeighbourSearch search = neighbourhood_.build(frame, chosen);
    NewColumn values(workspace, frame, chosen);
    wanted <= 14
        ? workspace.run(search.count, Centrosymmetry<14>{search, wanted, values.rows()}, progress)
        : workspace.run(search.count, Centrosymmetry<32>{search, wanted, values.rows()}, progress);
    frame.columns["centrosymmetry"] = values.measures(Dimension::area);
    frame.tables["centrosymmetry"] = distribution(workspace, frame, chosen, "centrosymmetry");
  }

  Neighbourhood neighbourhood_{workspace};
};

}  // namespace

const pipeline::ModifierKind& centrosymmetry_modifier_kind() {
  static const pipeline::Plottables plottables{
      {{"mean_centrosymmetry", "Mean centrosymmetry", Dimension::area}}};
  static const Parameters own{declare::integer(
      "neighbours", 12, {2, 32}, {2, 18},
      "The number of nearest neighbours to use, which must be even: 12 for fcc, and 8 for bcc.")};
  static const pipeline::ModifierKind kind{
      "centrosymmetry",
      "Centrosymmetry",
      "Computes the centrosymmetry parameter, which shows a crystal's defects. It is 0 where a "
      "particle's neighbours lie in exactly opposite pairs.",
      analysis_parameters(own, plottables),
      make_analysis<CentrosymmetryModifier>,
      plottables};
  return kind;
}

void provide_cpu_centrosymmetry(Backend& backend) {
  provide_centrosymmetry<CpuLoops>(backend);
}

}  // namespace corpuscle::analysis
