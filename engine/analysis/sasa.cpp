#include "analysis/sasa.hpp"

#include <glm/gtc/quaternion.hpp>

#include <numbers>

#include "analysis/analysis.hpp"
#include "base/declare.hpp"
#include "compute/cpu_loops.hpp"

namespace corpuscle::analysis {
namespace {

void lay_out_rings(AccessibleArea& area) {
  // Askew, since a cap about the rings' own axis takes whole rings at a time, and bonds often lie
  // along x, y or z, or their diagonals.
  area.to_ring_axes = glm::mat3_cast(glm::quat(vec3(0.47F, 0.21F, 0.0F)));
  for (int ring = 0; ring < AccessibleArea::rings; ++ring) {
    const double z = (2 * ring + 1.0) / AccessibleArea::rings - 1;
    area.cosecants[ring] = static_cast<float>(1 / std::sqrt(1 - z * z));
    area.cotangents[ring] = static_cast<float>(z) * area.cosecants[ring];
    area.phases[ring] = static_cast<float>(std::fmod(ring * std::numbers::phi, 1.0));
  }
}

class SasaModifier final : public Analysis {
 public:
  using Analysis::Analysis;

 private:
  void analyse(Frame& frame, const Array<uint32_t>& chosen, Progress& progress) override {
    const float probe = settings.as_float("probe");
    const ValueSummary radii = summarise(workspace, frame, chosen, "radius");
    if (radii.low < 0)
      fail(
          "A radius is below 0. Correct the column radius, or leave such particles out of the "
          "selection.");
    NewColumn areas(workspace, frame, chosen);
    AccessibleArea area{.search = neighbourhood_.build(frame, chosen),
                        .radii = workspace.on_device(frame.column("radius")->values),
                        .probe = probe,
                        .largest_radius = radii.high,
                        .areas = areas.rows()};
    lay_out_rings(area);
    neighbourhood_.expect_few_within(2 * (radii.high + probe),
                                     "Give a smaller probe, or leave out the largest particles.");
    workspace.run(chosen.size(), area, progress);
    const NumberColumn& column = frame.columns["sasa"] = areas.measures(Dimension::area);
    frame.result_column = "sasa";
    const double total = frame.scalars["area"] = summarise(workspace, frame, chosen, "sasa").sum;

    residues_.take(frame.topology);
    const double scale = total > 0 ? 0x1p60 / total : 1;
    workspace.run(chosen.size(),
                  SumByGroup{{workspace.on_device(column.values), workspace.on_device(chosen)},
                             workspace.on_device(residues_.of_particles()),
                             scale,
                             workspace.zeros(sums_, residues_.count())});
    const std::vector<int64_t> sums = sums_.download();
    frame.tables["sasa"] = residues_.table(
        chosen, "sasa", Dimension::area,
        [&](uint32_t residue, uint32_t) { return static_cast<double>(sums[residue]) / scale; });
  }

  Neighbourhood neighbourhood_{workspace};
  Residues residues_;
  Buffer<int64_t> sums_{workspace.device()};
};

}  // namespace

const pipeline::ModifierKind& sasa_modifier_kind() {
  static const pipeline::Plottables plottables{{{"area", "Accessible area", Dimension::area}}};
  static const Parameters own{
      declare::number("probe", 1.4, {0, 1e18}, {0, 5},
                      "The radius of the probe sphere, which stands for a solvent molecule.",
                      {.dimension = Dimension::length})};
  static const pipeline::ModifierKind kind{"sasa",
                                           "Accessible area",
                                           "Finds the solvent-accessible surface area of each "
                                           "atom, in the column sasa, and of each residue.",
                                           analysis_parameters(own, plottables),
                                           make_analysis<SasaModifier>,
                                           plottables,
                                           nullptr,
                                           {"not (water or ions)"}};
  return kind;
}

void provide_cpu_sasa(Backend& backend) {
  provide_sasa<CpuLoops>(backend);
}

}  // namespace corpuscle::analysis
