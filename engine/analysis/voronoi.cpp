#include "analysis/voronoi.hpp"

#include "analysis/analysis.hpp"
#include "compute/cpu_loops.hpp"

namespace corpuscle::analysis {
namespace {

class VoronoiModifier final : public Analysis {
 public:
  using Analysis::Analysis;

 private:
  void analyse(Frame& frame, const Array<uint32_t>& chosen, Progress& progress) override {
    NewColumn volumes(workspace, frame, chosen);
    NewColumn faces(workspace, frame, chosen);
    const neighbours::NeighbourSearch search = neighbourhood_.build(frame, chosen);
    if (search.count > 0)
      cutter_->measure({voronoi_space(frame, search, neighbourhood_), volumes.rows(), faces.rows()},
                       progress);
    frame.columns["volume"] = volumes.measures(Dimension::volume);
    frame.columns["faces"] = faces.counts();
    add_mean(workspace, frame, chosen, "faces");
    frame.tables["voronoi"] = distribution(workspace, frame, chosen, "volume");
  }

  Neighbourhood neighbourhood_{workspace};
  std::unique_ptr<VoronoiCutter> cutter_ = workspace.backend().make<VoronoiCutter>();
};

}  // namespace

const pipeline::ModifierKind& voronoi_modifier_kind() {
  static const pipeline::Plottables plottables{
      {{"mean_faces", "Mean faces"}, {"mean_volume", "Mean volume", Dimension::volume}}};
  static const pipeline::ModifierKind kind{
      "voronoi",
      "Voronoi cells",
      "Computes the volume and the number of faces of each particle's Voronoi cell, in the columns "
      "volume and faces.",
      analysis_parameters({}, plottables),
      make_analysis<VoronoiModifier>,
      plottables};
  return kind;
}

void provide_cpu_voronoi(Backend& backend) {
  provide_voronoi<CpuLoops>(backend);
}

}  // namespace corpuscle::analysis
