#include "molecule/hydrogen_bonds.hpp"

#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

#include "core/strings.hpp"
#include "molecule/point_tree.hpp"
#include "molecule/residues.hpp"

namespace corpuscle {
namespace {

constexpr uint8_t nitrogen = 7;
constexpr uint8_t oxygen = 8;

/// Whether a polar atom would carry a hydrogen, and whether it has a lone pair.
std::pair<bool, bool> roles_by_name(const Topology& topology, uint32_t atom) {
  const std::string& name = topology.labels("name")[atom];
  const std::string& residue = topology.labels("resname")[atom];
  const bool is_oxygen = topology.atomic_number[atom] == oxygen;
  switch (residue_kind(residue)) {
    case ResidueKind::protein:
      if (is_oxygen) return {is_one_of(name, "OG OG1 OH"), true};
      return {standard_amino_acid(residue) != "PRO",
              standard_amino_acid(residue) == "HIS" && name != "N"};
    case ResidueKind::nucleic:
      return {!is_oxygen || name == "O2'", is_oxygen || is_one_of(name, "N1 N3 N7")};
    default:
      return {true, true};
  }
}

}  // namespace

HydrogenBondFinder::HydrogenBondFinder(const Topology& topology, std::span<const uint32_t> chosen)
    : is_donor_(topology.count), is_acceptor_(topology.count) {
  const std::vector<uint8_t>& elements = topology.atomic_number;
  std::vector<bool> is_polar(topology.count);
  for (const uint32_t i : chosen) is_polar[i] = elements[i] == nitrogen || elements[i] == oxygen;
  std::vector<uint32_t> neighbours(topology.count);
  for (const Bond& bond : topology.bonds()) {
    for (const Bond way : {bond, Bond{bond.second, bond.first}}) {
      ++neighbours[way.first];
      if (is_polar[way.first] && elements[way.second] == 1) donors_.push_back(way);
    }
  }
  has_hydrogens_ = !donors_.empty();
  for (const uint32_t i : chosen) {
    if (!is_polar[i]) continue;
    const auto [gives, takes] = has_hydrogens_
                                    ? std::pair(false, elements[i] == oxygen || neighbours[i] < 3)
                                    : roles_by_name(topology, i);
    is_donor_[i] = gives;
    is_acceptor_[i] = takes;
    if (gives) donors_.push_back({i, i});
    if (takes) acceptors_.push_back(i);
  }
}

std::vector<HydrogenBond> HydrogenBondFinder::find(const Frame& frame, float distance,
                                                   float degrees) const {
  // Nearer atoms share a neighbour.
  constexpr float least_without_hydrogens = 2.5F;
  const std::span<const vec3> positions = frame.positions.host();
  const std::vector<uint32_t>& residues = frame.topology->residue;
  std::vector<PointTree::Point> points;
  points.reserve(acceptors_.size());
  for (const uint32_t i : acceptors_) points.push_back({positions[i], i});
  const PointTree tree(std::move(points), distance, std::nullopt);
  const float most_cosine = std::cos(glm::radians(degrees));
  std::vector<HydrogenBond> bonds;
  for (const auto& [donor, hydrogen] : donors_) {
    const vec3 middle = positions[hydrogen];
    tree.any_near(positions[donor], [&](uint32_t acceptor, float squared) {
      const bool holds =
          has_hydrogens_ ? acceptor != donor &&
                               glm::dot(glm::normalize(positions[donor] - middle),
                                        glm::normalize(positions[acceptor] - middle)) <= most_cosine
                         : residues[donor] != residues[acceptor] &&
                               std::sqrt(squared) >= least_without_hydrogens &&
                               (donor < acceptor || !is_donor_[acceptor] || !is_acceptor_[donor]);
      if (holds) bonds.push_back({donor, hydrogen, acceptor});
      return false;
    });
  }
  return bonds;
}

}  // namespace corpuscle
