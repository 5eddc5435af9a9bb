#include "analysis/hexatic.hpp"

#include "analysis/analysis.hpp"
#include "base/declare.hpp"
#include "compute/cpu_loops.hpp"

namespace corpuscle::analysis {
namespace {

class HexaticModifier final : public Analysis {
 public:
  using Analysis::Analysis;

 private:
  void analyse(Frame& frame, const Array<uint32_t>& chosen, Progress& progress) override {
    // A layer's images above and below it are never its neighbours within the plane.
    Frame layer = frame;
    if (layer.cell && is_planar(workspace.bounds(frame, chosen))) layer.cell->periodic.z = false;
    NewColumn values(workspace, frame, chosen);
    workspace.run(chosen.size(),
                  HexaticOrder{neighbourhood_.build(layer, chosen),
                               static_cast<int>(settings.integer("neighbours")), values.rows()},
                  progress);
    frame.columns["psi6"] = values.measures();
    frame.tables["hexatic"] = distribution(workspace, frame, chosen, "psi6");
  }

  Neighbourhood neighbourhood_{workspace};
};

}  // namespace

const pipeline::ModifierKind& hexatic_modifier_kind() {
  static const pipeline::Plottables plottables{{{"mean_psi6", "Mean |ψ6|"}}};
  static const Parameters own{
      declare::integer("neighbours", 6, {1, HexaticOrder::most_neighbours}, {3, 12},
                       "The number of nearest neighbours from which ψ6 is computed.")};
  static const pipeline::ModifierKind kind{
      "hexatic",
      "Hexatic order",
      "Computes each particle's hexatic order parameter |ψ6| in the xy plane, in the column psi6.",
      analysis_parameters(own, plottables),
      make_analysis<HexaticModifier>,
      plottables};
  return kind;
}

void provide_cpu_hexatic(Backend& backend) {
  provide_hexatic<CpuLoops>(backend);
}

}  // namespace corpuscle::analysis
