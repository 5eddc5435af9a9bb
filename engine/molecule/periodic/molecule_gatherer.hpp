// The two ways to gather molecules. A CPU visits only those that a selection touches, and a GPU
// visits all atoms at once.
#pragma once

#include <glm/gtc/constants.hpp>

#include <functional>

#include "compute/atomics.hpp"
#include "molecule/periodic/circular_mean.hpp"
#include "molecule/periodic/molecule_unwrapper.hpp"
#include "molecule/periodic/periodic_molecules.hpp"

namespace corpuscle::molecule {

class HostGatherer final : public MoleculeGatherer {
 public:
  explicit HostGatherer(Device& /*device*/) {}

  const vec3* gathered(const Frame& frame, const Array<uint32_t>& atoms) override {
    positions_ = molecules_.with_gathered(frame, atoms.host());
    return positions_.host().data();
  }

 private:
  PeriodicMolecules molecules_;
  Array<vec3> positions_;
};

/// Sums over the chosen atoms of one molecule. They are integers, so their order does not matter.
struct MoleculeSums {
  using Fixed = glm::vec<3, int64_t>;
  static constexpr double fixed_one = 1 << 20;

  int64_t count;
  Fixed cells;      ///< by which the atoms move to join their root
  Fixed fractions;  ///< of the cell, as the atoms are stored

  /// The image that has most of these atoms, in cells from the root's.
  CORPUSCLE_HD dvec3 usual_cell() const {
    return glm::floor(dvec3(cells) / static_cast<double>(count) + 0.5);
  }
  /// The centre of the whole molecule in its usual cell, in fractions of the edges.
  CORPUSCLE_HD dvec3 centre_fractions() const {
    return (dvec3(fractions) / double{fixed_one} + dvec3(cells)) / static_cast<double>(count) -
           usual_cell();
  }
};

/// Sums over molecules, each weighted by its chosen atoms.
struct SpreadSums {
  double molecules = 0;
  CentreSums centre;
  double squares = 0;
  dvec3 cells{0};

  CORPUSCLE_HD SpreadSums operator+(const SpreadSums& other) const {
    return {molecules + other.molecules, centre + other.centre, squares + other.squares,
            cells + other.cells};
  }
  /// The mean squared distance from the mean.
  double spread(double atoms) const {
    return squares / atoms - glm::dot(centre.positions, centre.positions) / (atoms * atoms);
  }
};

/// Which image each molecule takes.
struct Gathering {
  glm::dmat3 edges;
  glm::dmat3 to_fractions;
  dvec3 origin;    ///< of the positions, in fractions
  dvec3 mean{0};   ///< the circular mean, in fractions
  dvec3 moves{0};  ///< 1 or 0 for each axis
  bool to_nearest = false;

  CORPUSCLE_HD dvec3 cells_for(dvec3 fractions) const {
    const dvec3 way = origin + fractions - mean;
    if (!to_nearest) return moves * glm::round(-way);
    return glm::round(to_fractions * shortest_image(edges * way, edges, to_fractions, dvec3(1)) -
                      way);
  }
};

/// Its functions are public because CUDA compiles a loop's body only in a public function.
template <class Loops>
class MoleculeGathererOn final : public MoleculeGatherer {
 public:
  explicit MoleculeGathererOn(Device& device) : device_(device) {}

  const vec3* gathered(const Frame& frame, const Array<uint32_t>& atoms) override {
    if (topology_ != frame.topology) find_molecules(frame);
    const Cell& cell = *frame.cell;
    const vec3* stored = frame.positions.on(device_).data();
    const uint32_t* chosen = atoms.on(device_).data();
    const ForestNode* nodes = nodes_.data();
    const ivec3* paths =
        follow_bonds({frame.count(), nodes, cell.edges, cell.to_periodic_fractions()}, stored);
    const glm::dmat3 to_fractions = glm::inverse(cell.edges);
    sum_molecules(stored, chosen, atoms.size(), to_fractions);

    const auto count = static_cast<double>(atoms.size());
    const Gathering staying{cell.edges, to_fractions, to_fractions * frame.origin};
    Gathering rule = staying;
    dvec3 usual_move(0);
    if (const SpreadSums before = frame.is_unwrapped ? SpreadSums{} : spread_after(staying);
        before.molecules > 1) {
      const CircularMean mean(before.centre.cosines / count, before.centre.sines / count);
      rule.mean = mean.fractions;
      rule.moves = mean.exists * dvec3(cell.periodic);
      rule.to_nearest = rule.moves == dvec3(1);
      const SpreadSums after = spread_after(rule);
      // The circular mean of a hollow shell that nearly fills a skewed cell can lie outside it.
      const bool is_tighter = after.spread(count) < before.spread(count);
      usual_move = is_tighter ? glm::floor(after.cells / count + 0.5) : dvec3(0);
      if (!is_tighter) rule = staying;
    }

    const MoleculeSums* sums = sums_.data();
    vec3* moves = moves_.resize(sums_.size());
    loops_.for_each(sums_.size(), [=] CORPUSCLE_HD(size_t m) {
      if (sums[m].count > 0)
        moves[m] = rule.cells_for(sums[m].centre_fractions()) - usual_move - sums[m].usual_cell();
    });
    const uint32_t* molecules = molecule_of_.data();
    vec3* whole = whole_.resize(frame.count());
    loops_.for_each(atoms.size(), [=] CORPUSCLE_HD(size_t k) {
      const uint32_t i = chosen[k];
      whole[i] =
          dvec3(stored[i]) + rule.edges * dvec3(vec3(paths[nodes[i].enter]) + moves[molecules[i]]);
    });
    loops_.finish("gathering molecules");
    return whole;
  }

  /// Where the tour enters each atom, the cells by which that must move to join its root.
  const ivec3* follow_bonds(const PeriodicAtoms& atoms, const vec3* stored) {
    ivec3* paths = paths_.resize(2 * atoms.count);
    loops_.for_each(atoms.count, [=] CORPUSCLE_HD(size_t i) {
      const ForestNode node = atoms.nodes[i];
      const ivec3 cells = atoms.cells_in(stored[node.parent] - stored[i]);
      paths[node.enter] = cells;
      paths[node.leave] = -cells;
    });
    loops_.running_sum(paths, 2 * atoms.count);
    return paths;
  }

  void sum_molecules(const vec3* stored, const uint32_t* chosen, size_t count,
                     const glm::dmat3& to_fractions) {
    using Fixed = MoleculeSums::Fixed;
    // Atoms in a row are mostly of one molecule, so a thread adds up several before it shares them.
    constexpr size_t in_a_row = 8;
    MoleculeSums* sums = sums_.data();
    const uint32_t* molecules = molecule_of_.data();
    const ForestNode* nodes = nodes_.data();
    const ivec3* paths = paths_.data();
    loops_.for_each(sums_.size(),
                    [=] CORPUSCLE_HD(size_t m) { sums[m] = {0, Fixed(0), Fixed(0)}; });
    loops_.for_each((count + in_a_row - 1) / in_a_row, [=] CORPUSCLE_HD(size_t row) {
      const size_t end = glm::min((row + 1) * in_a_row, count);
      MoleculeSums own{0, Fixed(0), Fixed(0)};
      for (size_t k = row * in_a_row; k < end; ++k) {
        const uint32_t i = chosen[k];
        const dvec3 fractions = glm::clamp(to_fractions * dvec3(stored[i]), -1e4, 1e4);
        own = {
            own.count + 1, own.cells + Fixed(paths[nodes[i].enter]),
            own.fractions + Fixed(glm::floor(fractions * double{MoleculeSums::fixed_one} + 0.5))};
        if (k + 1 < end && molecules[chosen[k + 1]] == molecules[i]) continue;
        MoleculeSums& all = sums[molecules[i]];
        add_atomically(all.count, own.count);
        for (int axis = 0; axis < 3; ++axis) {
          if (own.cells[axis] != 0) add_atomically(all.cells[axis], own.cells[axis]);
          add_atomically(all.fractions[axis], own.fractions[axis]);
        }
        own = {0, Fixed(0), Fixed(0)};
      }
    });
  }

  SpreadSums spread_after(const Gathering& rule) {
    const MoleculeSums* sums = sums_.data();
    return loops_.reduce(
        sums_.size(), SpreadSums{},
        [=] CORPUSCLE_HD(size_t m) {
          if (sums[m].count == 0) return SpreadSums{};
          const auto weight = static_cast<double>(sums[m].count);
          const dvec3 fractions = sums[m].centre_fractions();
          const dvec3 cells = rule.cells_for(fractions);
          const dvec3 place = rule.edges * (fractions + cells);
          const vec3 angles = glm::fract(rule.origin + fractions) * glm::two_pi<double>();
          return SpreadSums{
              1,
              {weight * place, weight * dvec3(glm::cos(angles)), weight * dvec3(glm::sin(angles))},
              weight * glm::dot(place, place),
              weight * cells};
        },
        std::plus<>());
  }

 private:
  void find_molecules(const Frame& frame) {
    topology_.reset();
    const std::vector<ForestNode> nodes = molecule_forest(frame);
    // A root comes before the other atoms of its molecule.
    std::vector<uint32_t> molecules(nodes.size());
    uint32_t count = 0;
    for (size_t i = 0; i < nodes.size(); ++i)
      molecules[i] = nodes[i].root == i ? count++ : molecules[nodes[i].root];
    nodes_.upload(nodes);
    molecule_of_.upload(molecules);
    sums_.resize(count);
    topology_ = frame.topology;
  }

  Device& device_;
  Loops loops_{device_};
  std::shared_ptr<const Topology> topology_;
  Buffer<ForestNode> nodes_{device_};
  Buffer<uint32_t> molecule_of_{device_};
  Buffer<ivec3> paths_{device_};
  Buffer<MoleculeSums> sums_{device_};
  Buffer<vec3> moves_{device_};
  Buffer<vec3> whole_{device_};
};

}  // namespace corpuscle::molecule
