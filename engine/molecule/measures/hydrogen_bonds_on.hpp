// Hydrogen bonds on both back ends: each donor looks at the acceptors near it.
#pragma once

#include <glm/trigonometric.hpp>

#include <algorithm>

#include "compute/collector.hpp"
#include "molecule/measures/hydrogen_bonds.hpp"
#include "neighbours/neighbour_finder.hpp"

namespace corpuscle::molecule {

struct HydrogenBondSearch {
  /// By atom, bit 0 for the first selection and bit 1 for the second.
  const uint8_t* sides;
  const vec3* positions;
  const PolarAtom* atoms;
  const uint32_t* residues;
  const Bond* donors;
  neighbours::NeighbourSearch acceptors;
  glm::mat3 edges;
  glm::mat3 to_fractions;
  float distance;
  /// The largest cosines of the angle at a hydrogen that the structure has, and at a placed one.
  float known_cosine;
  float placed_cosine;

  template <class Add>
  CORPUSCLE_HD void operator()(size_t i, Add add) const {
    constexpr float most_cells = 2;
    constexpr int most_neighbours = 1000;  // more are piled up, and searching on would be quadratic
    const uint32_t donor = donors[i].first;
    const uint32_t hydrogen = donors[i].second;
    const vec3 place = acceptors.wrapped(positions[donor]);
    int seen = 0;
    acceptors.any_near(
        place, distance * distance, most_cells, [&](const neighbours::Neighbour& near) {
          const uint32_t acceptor = near.index;
          if (acceptor == donor) return false;
          if ((sides[donor] | sides[acceptor]) != 3) return ++seen > most_neighbours;
          const vec3 span = acceptors.points[near.slot].position - place + edges * vec3(near.image);
          if (hydrogen != donor) {
            const vec3 bond = way(donor, hydrogen);
            if (is_straight(bond, span, known_cosine))
              add(HydrogenBond{donor, hydrogen, acceptor, span - bond});
          } else if (bonds_by_placing(donor, acceptor, span)) {
            // Two hydroxyls could each be the donor, and then the first is.
            if (donor < acceptor || !atoms[acceptor].lacks_hydrogen || !atoms[donor].accepts ||
                !bonds_by_placing(acceptor, donor, -span))
              add(HydrogenBond{donor, donor, acceptor, span});
          }
          return ++seen > most_neighbours;
        });
  }

 private:
  /// For atoms that are nearer than half of the cell's width.
  CORPUSCLE_HD vec3 way(uint32_t from, uint32_t to) const {
    const vec3 stored = positions[to] - positions[from];
    return stored - edges * glm::floor(to_fractions * stored + 0.5F);
  }

  CORPUSCLE_HD static bool is_straight(vec3 to_hydrogen, vec3 to_acceptor, float cosine) {
    return glm::dot(glm::normalize(-to_hydrogen), glm::normalize(to_acceptor - to_hydrogen)) <=
           cosine;
  }

  /// With the missing hydrogen where it would be. Between two bonds it lies in their plane. After
  /// one it turns toward the acceptor, and without any it points there.
  CORPUSCLE_HD bool bonds_by_placing(uint32_t donor, uint32_t acceptor, vec3 span) const {
    constexpr float least_distance = 2.5F;  // nearer atoms share a neighbour
    constexpr float longest_double_bond = 1.3F;
    constexpr float off_axis = 1.134464F;  // 65°
    if (residues[donor] == residues[acceptor] || glm::length(span) < least_distance) return false;
    // The donor must lie on the side of the acceptor that its bonds leave free.
    const PolarAtom& taker = atoms[acceptor];
    for (uint32_t k = 0; k < taker.heavy_count; ++k) {
      if (!(glm::dot(way(acceptor, taker.heavy[k]), span) >= 0)) return false;
    }
    const PolarAtom& own = atoms[donor];
    if (own.heavy_count == 0) return is_straight(glm::normalize(span), span, placed_cosine);
    const vec3 bond = way(own.heavy[0], donor);
    const vec3 axis = glm::normalize(bond);
    if (own.heavy_count == 2) {
      return is_straight(glm::normalize(axis + glm::normalize(way(own.heavy[1], donor))), span,
                         placed_cosine);
    }
    if (own.is_oxygen && glm::length(bond) < longest_double_bond) return false;
    const vec3 across = span - axis * glm::dot(axis, span);
    return is_straight(
        cosf(off_axis) * axis + sinf(off_axis) / fmaxf(glm::length(across), 1e-6F) * across, span,
        placed_cosine);
  }
};

struct ChosenDonors {
  const Bond* donors;
  const uint8_t* sides;

  template <class Add>
  CORPUSCLE_HD void operator()(size_t i, Add add) const {
    if (sides[donors[i].first] != 0) add(donors[i]);
  }
};

struct ChosenAcceptors {
  const uint8_t* sides;
  const PolarAtom* atoms;

  template <class Add>
  CORPUSCLE_HD void operator()(size_t atom, Add add) const {
    if (sides[atom] != 0 && atoms[atom].accepts) add(static_cast<uint32_t>(atom));
  }
};

template <class Loops>
class HydrogenBondFinderOn final : public HydrogenBondFinder {
 public:
  explicit HydrogenBondFinderOn(Device& device) : device_(device) {}

  bool choose(const Frame& frame, const Array<uint32_t>& chosen,
              const std::optional<Array<uint32_t>>& others) override {
    if (topology_ != frame.topology) {
      topology_.reset();
      const PolarSites sites(*frame.topology);
      atoms_.upload(sites.atoms);
      all_donors_.upload(sites.donors);
      residues_.upload(frame.topology->residue);
      topology_ = frame.topology;
    }
    uint8_t* sides = sides_.resize(frame.count());
    loops_.for_each(frame.count(), [=] CORPUSCLE_HD(size_t i) { sides[i] = 0; });
    for (const uint8_t side : {1, 2}) {
      const std::span<const uint32_t> atoms = (side == 2 && others ? *others : chosen).on(device_);
      const uint32_t* indices = atoms.data();
      loops_.for_each(atoms.size(), [=] CORPUSCLE_HD(size_t k) { sides[indices[k]] |= side; });
    }
    donor_collector_.collect(loops_, all_donors_.size(), ChosenDonors{all_donors_.data(), sides},
                             donors_);
    Buffer<uint32_t> acceptors(device_);
    acceptor_collector_.collect(loops_, frame.count(), ChosenAcceptors{sides, atoms_.data()},
                                acceptors);
    acceptors_ = Array(std::move(acceptors));
    const Bond* donors = donors_.data();
    return loops_.reduce(
               donors_.size(), uint32_t{0},
               [=] CORPUSCLE_HD(size_t i) { return donors[i].first == donors[i].second ? 1U : 0U; },
               std::plus<>()) > 0;
  }

  std::span<const HydrogenBond> find(const Frame& frame, float distance, float degrees) override {
    constexpr float placing_allowance =
        20;  // a placed hydrogen is only about where the real one is
    bonds_.resize(0);
    if (acceptors_.empty() || donors_.size() == 0) return {};
    const auto cosine = [](float angle) { return std::cos(glm::radians(std::max(angle, 0.0F))); };
    const Cell cell = Cell::or_open(frame.cell);
    const vec3* positions = frame.positions.on(device_).data();
    positions_ = frame.positions;
    cell_ = cell;
    bond_collector_.collect(
        loops_, donors_.size(),
        HydrogenBondSearch{sides_.data(), positions, atoms_.data(), residues_.data(),
                           donors_.data(), finder_.build(frame, acceptors_), cell.edges,
                           cell.to_periodic_fractions(), distance, cosine(degrees),
                           cosine(degrees - placing_allowance)},
        bonds_);
    return bonds_.span();
  }

  void draw(float radius, Rgba colour, Ball* balls, Bond* sticks) override {
    const vec3* positions = positions_.on(device_).data();
    const HydrogenBond* bonds = bonds_.data();
    const uint8_t* sides = sides_.data();
    const glm::mat3 edges = cell_.edges;
    const glm::mat3 to_fractions = cell_.to_periodic_fractions();
    loops_.for_each(bonds_.size(), [=] CORPUSCLE_HD(uint32_t i) {
      const HydrogenBond bond = bonds[i];
      const uint32_t start = sides[bond.hydrogen] != 0 ? bond.hydrogen : bond.donor;
      vec3 to_hydrogen = positions[bond.hydrogen] - positions[start];
      to_hydrogen -= edges * glm::floor(to_fractions * to_hydrogen + 0.5F);
      balls[2 * i] = {positions[start], radius, colour, start};
      balls[2 * i + 1] = {positions[start] + to_hydrogen + bond.span, radius, colour,
                          bond.acceptor};
      sticks[i] = {2 * i, 2 * i + 1};
    });
    loops_.finish("drawing hydrogen bonds");
  }

 private:
  Device& device_;
  Loops loops_{device_};
  neighbours::NeighbourFinder<Loops> finder_{device_};
  Collector<Bond, 1> donor_collector_{device_};
  Collector<uint32_t, 1> acceptor_collector_{device_};
  Collector<HydrogenBond, 2> bond_collector_{device_};

  std::shared_ptr<const Topology> topology_;
  Buffer<PolarAtom> atoms_{device_};
  Buffer<Bond> all_donors_{device_};
  Buffer<uint32_t> residues_{device_};

  // Of the selection
  Buffer<uint8_t> sides_{device_};
  Buffer<Bond> donors_{device_};
  Array<uint32_t> acceptors_;

  // Of the latest frame
  Array<vec3> positions_;
  Cell cell_;
  Buffer<HydrogenBond> bonds_{device_};
};

}  // namespace corpuscle::molecule
