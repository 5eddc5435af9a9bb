#include "analysis/clusters.hpp"

#include <glm/matrix.hpp>

#include "analysis/analysis.hpp"
#include "base/declare.hpp"
#include "compute/cpu_loops.hpp"
#include "molecule/attributes.hpp"

namespace corpuscle::analysis {
namespace {

class ClustersModifier final : public Analysis {
 public:
  using Analysis::Analysis;

 private:
  void analyse(Frame& frame, const Array<uint32_t>& chosen, Progress& progress) override {
    const bool by_bonds = settings.word("by") == "bonds";
    if (by_bonds && bonded_ != frame.topology) {
      bonds_ = Array(frame.topology->bonds());
      bonded_ = frame.topology;
    }
    const neighbours::NeighbourSearch search = neighbourhood_.build(frame, chosen);
    float reach = 0;
    frame.scalars.erase("cutoff");
    if (!by_bonds) {
      reach = static_cast<float>(frame.scalars["cutoff"] = cutoff(frame, chosen.size(), progress));
      neighbourhood_.expect_few_within(reach, settings.number("linking") > 0
                                                  ? "Give a smaller linking."
                                                  : "Give a shorter cutoff.");
    }
    finder_->find(frame, search, reach, by_bonds ? &bonds_ : nullptr,
                  static_cast<uint32_t>(settings.integer("min_size")), progress);
    frame.result_column = "cluster";
  }

  /// The edge of the cube, or in a plane of the square, that each chosen particle has to itself.
  /// They share the cell along the axes that repeat, and their own extent along the others.
  double mean_spacing(const Frame& frame, size_t chosen) const {
    if (chosen == 0) return 0;
    const neighbours::BoundingBox& bounds = neighbourhood_.bounds();
    glm::dmat3 edges(0);
    for (int axis = 0; axis < 3; ++axis) {
      edges[axis][axis] = bounds.high[axis] - bounds.low[axis];
      if (frame.cell && frame.cell->periodic[axis]) edges[axis] = frame.cell->edges[axis];
    }
    if (neighbourhood_.is_flat()) edges[2] = {0, 0, 1};
    const double share = std::abs(glm::determinant(edges)) / static_cast<double>(chosen);
    if (share == 0 && chosen > 1)
      fail("The particles fill no volume, so they have no mean spacing. Give a cutoff instead.");
    return neighbourhood_.is_flat() ? std::sqrt(share) : std::cbrt(share);
  }

  /// The first shell of a molecule's atoms is that of their bonds, and molecules touch farther out.
  double cutoff(const Frame& frame, size_t chosen, Progress& progress) {
    constexpr double longest_bond = 2.2;
    constexpr double contact = 4.5;
    if (const double linking = settings.number("linking"); linking > 0) {
      if (settings.number("cutoff") > 0)
        fail("linking and cutoff both set the distance that joins particles. Give only one.");
      return linking * mean_spacing(frame, chosen);
    }
    if (settings.number("cutoff") > 0) return settings.number("cutoff");
    const double shell = first_shell(0, progress);
    const bool is_molecular = input.source().units().length == "Å" &&
                              frame.topology->residue_count() > 1 &&
                              frame.topology->residue_count() < frame.count();
    return is_molecular && (shell < longest_bond || shell > contact) &&
                   molecule::has_elements(*frame.topology)
               ? contact
               : shell;
  }

  Neighbourhood neighbourhood_{workspace};
  std::unique_ptr<ClusterFinder> finder_ = workspace.backend().make<ClusterFinder>();
  std::shared_ptr<const Topology> bonded_;
  Array<Bond> bonds_;
};

}  // namespace

const pipeline::ModifierKind& clusters_modifier_kind() {
  static const pipeline::Plottables plottables{{{"largest", "Largest cluster"},
                                                {"clusters", "Clusters"},
                                                {"cutoff", "Cutoff", Dimension::length, false}}};
  static const Parameters own{
      declare::choice(
          "by", "distance", {"distance", "bonds"},
          "What puts two particles in the same cluster: a distance within the cutoff, or a bond."),
      optional_length(
          "cutoff", {0, 10},
          "The largest distance at which two particles, or their periodic images, are in the same "
          "cluster. With 0, it is the first minimum of g(r), or usually 4.5 Å for molecules.",
          {.only_when = {"by", "distance"}}),
      declare::number(
          "linking", 0, {0, 100}, {0, 1},
          "The friends-of-friends linking length, as a fraction of the mean particle spacing, "
          "where 0.2 gives the usual halos. With 0, the cutoff is used instead.",
          {.only_when = {"by", "distance"}}),
      declare::integer("min_size", 1, {1, max_particles}, {1, 100},
                       "The smallest number of particles in a cluster. Particles in smaller groups "
                       "get the cluster number 0.")};
  static const pipeline::ModifierKind kind{
      "clusters",
      "Clusters",
      "Finds clusters of connected particles, and numbers them by size in the column cluster, with "
      "1 for the largest.",
      analysis_parameters(own, plottables),
      make_analysis<ClustersModifier>,
      plottables};
  return kind;
}

void provide_cpu_clusters(Backend& backend) {
  provide_clusters<CpuLoops>(backend);
}

}  // namespace corpuscle::analysis
