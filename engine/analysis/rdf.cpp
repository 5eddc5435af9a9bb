#include "analysis/rdf.hpp"

#include <numbers>

#include "analysis/analysis.hpp"
#include "analysis/table_mean.hpp"
#include "base/declare.hpp"
#include "base/strings.hpp"
#include "compute/cpu_loops.hpp"

namespace corpuscle::analysis {
namespace {

/// The cell's volume, or without one that of the box about the particles. In a plane it is an area.
double space_of(const Frame& frame, const neighbours::BoundingBox& box, bool is_flat) {
  const dvec3 extent = box.high - box.low;
  const glm::dmat3 edges =
      frame.cell ? frame.cell->edges : glm::dmat3(extent.x, 0, 0, 0, extent.y, 0, 0, 0, extent.z);
  const dvec3 base = glm::cross(edges[0], edges[1]);
  return is_flat ? glm::length(base) : std::abs(glm::dot(base, edges[2]));
}

class RdfModifier final : public Analysis {
 public:
  using Analysis::Analysis;

 private:
  void analyse(Frame& frame, const Array<uint32_t>& chosen, Progress& progress) override {
    constexpr double shells_shown = 3;
    const double given = settings.number("cutoff");
    const double shell = frame.scalars["cutoff"] = given > 0 ? given : first_shell(0, progress);
    const double cutoff = given > 0 ? given : shells_shown * shell;
    const auto bins = static_cast<uint32_t>(settings.integer("bins"));
    const bool has_others = !trim(settings.word("with")).empty();
    const neighbours::NeighbourSearch centres = centres_.build(frame, chosen);
    const neighbours::NeighbourSearch others =
        has_others ? others_.build(frame, with_.choose(present())) : centres;
    Neighbourhood& searched = has_others ? others_ : centres_;
    searched.expect_few_within(static_cast<float>(cutoff));

    NewColumn coordinations(workspace, frame, chosen);
    workspace.run(centres.count,
                  CountPairs{centres.points, others, static_cast<float>(cutoff * cutoff),
                             static_cast<float>(shell * shell), static_cast<float>(bins / cutoff),
                             bins, workspace.zeros(totals_, bins), coordinations.rows()},
                  progress);
    frame.columns["coordination"] = coordinations.counts();
    frame.result_column = "coordination";
    add_mean(workspace, frame, chosen, "coordination");

    const neighbours::BoundingBox box = centres_.bounds().with(searched.bounds());
    const bool is_flat = searched.is_flat() && is_planar(box);
    const double pairs = static_cast<double>(centres.count) * others.count;
    const double space_per_pair = pairs > 0 ? space_of(frame, box, is_flat) / pairs : 0;
    const double width = cutoff / bins;
    const auto ball = [&](double radius) {
      return std::numbers::pi * radius * radius * (is_flat ? 1 : 4 * radius / 3);
    };
    const std::vector<int64_t> counts = totals_.download();
    DataTable& table = frame.tables["rdf"] = {.chart = {DataTable::Chart::Shape::line}};
    table.add("r", mapped(indices_below(bins), [&](uint32_t k) { return (k + 0.5) * width; }),
              Dimension::length);
    table.add("g", mapped(indices_below(bins), [&](uint32_t k) {
                return static_cast<double>(counts[k]) * space_per_pair /
                       (ball((k + 1) * width) - ball(k * width));
              }));
  }

  Chooser with_{settings, workspace.backend(), "with"};
  Neighbourhood centres_{workspace};
  Neighbourhood others_{workspace};
  Buffer<int64_t> totals_{workspace.device()};
};

}  // namespace

const pipeline::ModifierKind& rdf_modifier_kind() {
  static const pipeline::Plottables plottables{
      {{"mean_coordination", "Mean coordination"}, {"cutoff", "Cutoff", Dimension::length, false}}};
  static const Parameters own{
      declare::text(
          "with", "",
          "A second selection, for a partial g(r): its particles are counted around each particle "
          "of the first selection. If it is empty, the first selection is used for both."),
      optional_length("cutoff", {0, 15},
                      "The largest distance of g(r), within which neighbours count toward the "
                      "coordination number. With 0, they count up to the first minimum of g(r), "
                      "and g(r) goes three times as far."),
      declare::integer("bins", 200, {1, 8192}, {20, 500}, "The number of bins of g(r).")};
  static const pipeline::ModifierKind kind{
      "rdf",
      "g(r) and coordination",
      "Finds the radial distribution function, and counts each particle's neighbours in the column "
      "coordination.",
      analysis_parameters(
          own + over_frames_parameters(
                    false,
                    "Average g(r) over many frames, instead of showing that of the current frame."),
          plottables),
      make_analysis<RdfModifier>,
      plottables,
      [](const pipeline::SumStart& start) -> std::unique_ptr<pipeline::FrameSum> {
        return std::make_unique<TableMean>(start, "rdf");
      }};
  return kind;
}

void provide_cpu_rdf(Backend& backend) {
  provide_rdf<CpuLoops>(backend);
}

}  // namespace corpuscle::analysis
