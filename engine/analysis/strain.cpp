#include "analysis/strain.hpp"

#include "analysis/analysis.hpp"
#include "analysis/travel.hpp"
#include "base/declare.hpp"
#include "compute/cpu_loops.hpp"

namespace corpuscle::analysis {
namespace {

class StrainModifier final : public Analysis {
 public:
  using Analysis::Analysis;

 private:
  void analyse(Frame& frame, const Array<uint32_t>& chosen, Progress& progress) override {
    constexpr double fewest_neighbours = 3.5;
    const double given = settings.number("cutoff");
    const auto cutoff = static_cast<float>(
        frame.scalars["cutoff"] = given > 0 ? given : first_shell(fewest_neighbours, progress));
    if (!travel_) travel_.emplace(input, workspace, reference(progress));
    const Array<Whereabouts> now = travel_->in(frame, progress);
    const Array<uint32_t> origins = rows_in_reference(frame, chosen);
    const neighbours::NeighbourSearch search = neighbourhood_.build(travel_->reference(), origins);
    neighbourhood_.expect_few_within(cutoff);

    NewColumn shears(workspace, frame, origins);
    NewColumn volumetrics(workspace, frame, origins);
    NewColumn d2mins(workspace, frame, origins);
    NewColumn displacements(workspace, frame, origins, 3);
    workspace.run(search.count,
                  GatherMoved{search.points, workspace.on_device(travel_->start()),
                              workspace.on_device(now), workspace.on_device(frame.positions),
                              moved_.resize(search.count), displacements.rows<vec3>()});
    const Cell cell = Cell::or_open(frame.cell);
    workspace.run(search.count,
                  FitDeformation{search, moved_.data(), cutoff * cutoff, cell.edges,
                                 cell.to_periodic_fractions(), neighbourhood_.is_flat(),
                                 shears.rows(), volumetrics.rows(), d2mins.rows()},
                  progress);
    frame.columns["shear_strain"] = shears.measures();
    frame.columns["volumetric_strain"] = volumetrics.measures();
    frame.columns["d2min"] = d2mins.measures(Dimension::area);
    // A simulation's own displacement has followed every step, while this one has seen only some
    // frames.
    if (input.is_stored() || !frame.columns.contains("displacement"))
      frame.columns["displacement"] = displacements.measures(Dimension::length);
    for (const char* each : {"volumetric_strain", "d2min"})
      add_mean(workspace, frame, chosen, each);
    frame.tables["strain"] = distribution(workspace, frame, chosen, "shear_strain");
  }

  FramePointer reference(Progress& progress) const {
    const auto index = static_cast<size_t>(settings.integer("reference_frame"));
    if (index > 0 && !input.is_stored())
      fail("The reference of a simulation is its frame 0. Set reference_frame to 0.");
    if (const size_t count = input.source().count_frames(index + 1, progress); index >= count)
      fail("There is no frame {} to refer to. The source has {}, counted from 0.", index, count);
    return input_frame(index, progress);
  }

  /// The rows of the chosen particles in the reference frame, without those that it lacks.
  Array<uint32_t> rows_in_reference(const Frame& frame, const Array<uint32_t>& chosen) const {
    const std::vector<uint32_t> rows = matching_rows(frame, travel_->reference());
    if (rows.empty()) return chosen;
    std::vector<uint32_t> found = take_rows<uint32_t>(rows, chosen.host());
    std::erase(found, no_row);
    return Array(std::move(found));
  }

  std::optional<Travel> travel_;
  Neighbourhood neighbourhood_{workspace};
  Buffer<neighbours::SearchPoint> moved_{workspace.device()};
};

}  // namespace

const pipeline::ModifierKind& strain_modifier_kind() {
  static const pipeline::Plottables plottables{
      {{"mean_shear_strain", "Mean shear strain"},
       {"mean_volumetric_strain", "Mean volumetric strain"},
       {"mean_d2min", "Mean D²min", Dimension::area},
       {"cutoff", "Cutoff", Dimension::length, false}}};
  static const Parameters own{
      optional_length("cutoff", {0, 10},
                      "The cutoff distance for a particle's neighbours in the reference frame. "
                      "With 0, it is the first minimum of g(r)."),
      declare::integer("reference_frame", 0, {.low = 0}, {},
                       "The undeformed frame against which strain and displacement are measured, "
                       "counted from 0.")};
  static const pipeline::ModifierKind kind{
      "strain",
      "Strain and displacement",
      "Compares each particle's surroundings with those in a reference frame, in the columns "
      "shear_strain, volumetric_strain, d2min and displacement.",
      analysis_parameters(own, plottables),
      make_analysis<StrainModifier>,
      plottables};
  return kind;
}

void provide_cpu_strain(Backend& backend) {
  provide_strain<CpuLoops>(backend);
}

}  // namespace corpuscle::analysis
