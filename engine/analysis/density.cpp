#include "analysis/density.hpp"

#include <glm/mat4x3.hpp>

#include "analysis/analysis.hpp"
#include "base/declare.hpp"
#include "base/strings.hpp"
#include "compute/cpu_loops.hpp"
#include "data/bounds.hpp"
#include "io/volume/map_files.hpp"

namespace corpuscle::analysis {
namespace {

/// In a cell that repeats along all its edges, voxels are fractions of each frame's own cell.
/// Otherwise they are cubes that are anchored to the world, and the map grows to hold every
/// particle.
class DensitySum final : public pipeline::FrameSum {
 public:
  explicit DensitySum(const pipeline::SumStart& start)
      : workspace_(start.backend),
        chooser_(start.settings, start.backend),
        spacing_(start.settings.number("spacing")),
        fills_cell_(start.first->cell && start.first->cell->periodic == glm::bvec3(true) &&
                    start.input.alignment() == nullptr) {
    const Frame& first = *start.first;
    const neighbours::BoundingBox box =
        workspace_.bounds(first, Array(indices_below(first.count())));
    const glm::dmat3 edges = Cell::or_open(first.cell).edges;
    const dvec3 sides =
        fills_cell_ ? dvec3(glm::length(edges[0]), glm::length(edges[1]), glm::length(edges[2]))
                    : dvec3(box.high - box.low);
    constexpr double usual_voxels = 160;
    if (spacing_ == 0)
      spacing_ =
          parse_number(text("{:.2g}", std::max({start.input.source().units().typical_spacing,
                                                sides.x / usual_voxels, sides.y / usual_voxels,
                                                sides.z / usual_voxels})))
              .value();
    if (fills_cell_) take_counts(glm::max(glm::round(sides / spacing_), 1.0), ivec3(0));
  }

  void add(const FramePointer& frame, Progress& /*progress*/) override {
    const Array<uint32_t>& chosen = chooser_.choose(frame);
    if (fills_cell_ && !frame->cell)
      fail(
          "Frame {} has no cell, although the first frame is periodic. Choose frames that all have "
          "a cell.",
          frame->index);
    if (fills_cell_) {
      const Cell& cell = *frame->cell;
      cell_sum_ += glm::dmat4x3(cell.edges[0], cell.edges[1], cell.edges[2], cell.corner);
    } else if (!chosen.empty()) {
      const neighbours::BoundingBox box = workspace_.bounds(*frame, chosen);
      grow_to({glm::floor((frame->origin + dvec3(box.low)) / spacing_),
               glm::floor((frame->origin + dvec3(box.high)) / spacing_)});
    }
    const glm::dmat3 steps = fills_cell_ ? voxel_edges(frame->cell->edges) : glm::dmat3(spacing_);
    workspace_.run(
        chosen.size(),
        CountInVoxels{workspace_.on_device(frame->positions), workspace_.on_device(chosen),
                      lattice_, glm::inverse(steps),
                      (fills_cell_ ? frame->cell->corner : spacing_ * held_.low) - frame->origin,
                      fills_cell_, counts_.data()});
    ++frames_;
  }

  void join(Communicator& ranks) override {
    if (ranks.is_alone()) return;
    frames_ = ranks.sum(frames_);
    cell_sum_ = ranks.sum(cell_sum_);
    for (const Bounds& each : ranks.gather(held_)) {
      if (each.low.x <= each.high.x) grow_to(each);
    }
    std::vector<int64_t> counts = counts_.download();
    pipeline::add_on_first(ranks, counts);
    counts_.upload(counts);
  }

  void write(Frame& frame, Progress& /*progress*/) override {
    frame.scalars["spacing"] = spacing_;
    if (lattice_.size() == 0) return;
    Lattice lattice = lattice_;
    lattice.steps =
        fills_cell_ ? voxel_edges(glm::dmat3(cell_sum_) / frames_) : glm::dmat3(spacing_);
    lattice.origin =
        (fills_cell_ ? cell_sum_[3] / frames_ : spacing_ * held_.low) + lattice.steps * dvec3(0.5);
    Buffer<float> values(workspace_.device());
    workspace_.run(lattice.size(),
                   ScaleCounts{counts_.data(), 1 / (frames_ * std::abs(lattice.voxel_volume())),
                               values.resize(lattice.size())});
    frame.grid = {lattice, Array(std::move(values))};
  }

 private:
  glm::dmat3 voxel_edges(glm::dmat3 edges) const {
    for (int axis = 0; axis < 3; ++axis) edges[axis] /= lattice_.counts[axis];
    return edges;
  }

  /// The map ends at whole blocks of voxels, so that it seldom grows.
  void grow_to(const Bounds& voxels) {
    constexpr double block = 4;
    Bounds wanted = held_;
    const bool holds_all = glm::min(held_.low, voxels.low) == held_.low &&
                           glm::max(held_.high, voxels.high) == held_.high;
    if (holds_all) return;
    wanted.add(block * glm::floor(voxels.low / block));
    wanted.add(block * glm::floor(voxels.high / block) + block - 1.0);
    take_counts(wanted.high - wanted.low + 1.0,
                lattice_.size() > 0 ? ivec3(held_.low - wanted.low) : ivec3(0));
    held_ = wanted;
  }

  /// Moves the counts to a lattice of `counts` voxels, in which the present one starts at `shift`.
  void take_counts(dvec3 counts, ivec3 shift) {
    if (counts.x * counts.y * counts.z > max_voxels ||
        std::max({counts.x, counts.y, counts.z}) > max_voxels_a_side)
      fail(
          "A map of {:.0f} × {:.0f} × {:.0f} voxels is too large. Give a larger spacing than {:g}, "
          "or "
          "select fewer particles.",
          counts.x, counts.y, counts.z, spacing_);
    const Lattice larger{ivec3(counts)};
    Buffer<int64_t> moved(workspace_.device());
    workspace_.run(lattice_.size(), MoveCounts{lattice_, larger, shift, counts_.data(),
                                               workspace_.zeros(moved, larger.size())});
    counts_ = std::move(moved);
    lattice_ = larger;
  }

  Workspace workspace_;
  Chooser chooser_;
  double spacing_;
  bool fills_cell_;
  Lattice lattice_;
  Bounds held_;               ///< The first and last voxels of the world that the map holds.
  glm::dmat4x3 cell_sum_{0};  ///< of the edges and the corner
  double frames_ = 0;
  Buffer<int64_t> counts_{workspace_.device()};
};

}  // namespace

const pipeline::ModifierKind& density_modifier_kind() {
  static const pipeline::Plottables plottables{{{"spacing", "Spacing", Dimension::length, false}}};
  static const Parameters own{
      optional_length("spacing", {0, 5},
                      "The edge length of a voxel. With 0, it is the source's typical spacing (1 Å "
                      "for atoms), or 1/160 of the system's longest side if that is larger."),
      summed_frames_parameter()};
  static const pipeline::ModifierKind kind{
      "density",
      "Density map",
      "Computes a map of the number density of the particles, averaged over the frames.",
      analysis_parameters(own, plottables),
      nullptr,
      plottables,
      start_sum<DensitySum>,
      {"", true},
      std::string(io::map_extensions)};
  return kind;
}

void provide_cpu_density(Backend& backend) {
  provide_density<CpuLoops>(backend);
}

}  // namespace corpuscle::analysis
