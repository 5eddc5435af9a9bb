#include "molecule/measures/hydrogen_bonds.hpp"

#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/ranges.hpp"
#include "base/strings.hpp"
#include "molecule/chemistry/residues.hpp"
#include "neighbours/point_tree.hpp"

namespace corpuscle::molecule {
namespace {

constexpr uint8_t hydrogen = 1;
constexpr uint8_t nitrogen = 7;
constexpr uint8_t oxygen = 8;

struct Roles {
  bool gives = false;
  bool takes = false;
};

Roles roles_in_base(const std::string& residue, const std::string& name) {
  const size_t letter = residue.find_first_of("ACGTUI");
  const char base = letter == std::string::npos ? 'U' : residue[letter];
  const bool has_free_n1 = base == 'A';
  const bool has_free_n3 = base != 'T' && base != 'U';
  if (name == "N1") return {!has_free_n1, has_free_n1};
  if (name == "N3") return {!has_free_n3, has_free_n3};
  return {name != "N7", name == "N7"};
}

/// Whether a polar atom would carry a hydrogen, and whether it has a lone pair, if its bonds leave
/// room for either.
Roles roles_by_name(const Topology& topology, uint32_t atom, ResidueKind kind) {
  const std::string& name = topology.labels("name")[atom];
  const std::string& residue = topology.labels("resname")[atom];
  const bool is_oxygen = topology.atomic_number[atom] == oxygen;
  if (kind == ResidueKind::protein) {
    if (is_oxygen) return {is_one_of(name, "OG OG1 OH"), true};
    return {true, standard_amino_acid(residue) == "HIS" && name != "N"};
  }
  if (kind != ResidueKind::nucleic) return {true, true};
  return is_oxygen ? Roles{is_one_of(name, "O2' O2*"), true} : roles_in_base(residue, name);
}

/// Crystal waters often lack the hydrogens that were added to the protein. A ligand may have none
/// at all, so it lacks them only if everything does.
std::set<ResidueKind> kinds_with_hydrogens(const Topology& topology,
                                           const std::vector<ResidueKind>& kinds) {
  const std::vector<uint32_t>& codes = topology.labels("resname").codes();
  std::set<ResidueKind> found;
  for (size_t i = 0; i < topology.count; ++i) {
    if (topology.atomic_number[i] == hydrogen) found.insert(kinds[codes[i]]);
  }
  if (found.contains(ResidueKind::protein) || found.contains(ResidueKind::nucleic) ||
      found.contains(ResidueKind::water))
    found.insert({ResidueKind::other, ResidueKind::ion, ResidueKind::lipid});
  return found;
}

}  // namespace

/// The tests of angles in one frame.
class HydrogenBondFinder::Geometry {
 public:
  Geometry(const Frame& frame, const std::vector<Neighbours>& neighbours)
      : positions_(frame.positions.host()),
        elements_(frame.topology->atomic_number),
        neighbours_(neighbours),
        edges_(frame.cell ? frame.cell->edges : glm::dmat3(0)),
        to_fractions_(frame.cell ? frame.cell->to_periodic_fractions() : glm::dmat3(0)) {}

  /// For atoms that are nearer than half of the cell's width.
  vec3 way(uint32_t from, uint32_t to) const {
    const vec3 stored = positions_[to] - positions_[from];
    return stored - edges_ * glm::floor(to_fractions_ * stored + 0.5F);
  }

  /// From a donor to where its missing hydrogen would be. Between two bonds it lies in their plane.
  /// After one it turns toward the acceptor, and without any it points there.
  std::optional<vec3> placed_hydrogen(uint32_t donor, vec3 to_acceptor) const {
    constexpr float longest_double_bond = 1.3F;
    const float off_axis = glm::radians(65.0F);
    const Neighbours& own = neighbours_[donor];
    if (own.heavy_count == 0) return glm::normalize(to_acceptor);
    const vec3 bond = way(own.heavy[0], donor);
    const vec3 axis = glm::normalize(bond);
    if (own.heavy_count == 2)
      return glm::normalize(axis + glm::normalize(way(own.heavy[1], donor)));
    if (elements_[donor] == oxygen && glm::length(bond) < longest_double_bond) return std::nullopt;
    const vec3 across = to_acceptor - axis * glm::dot(axis, to_acceptor);
    return std::cos(off_axis) * axis +
           std::sin(off_axis) / std::max(glm::length(across), 1e-6F) * across;
  }

  /// Whether a donor lies on the side of the acceptor that its bonds leave free.
  bool is_open(uint32_t acceptor, vec3 from_donor) const {
    const Neighbours& own = neighbours_[acceptor];
    return std::ranges::all_of(
        std::span(own.heavy).first(std::min(own.heavy_count, 2U)),
        [&](uint32_t i) { return glm::dot(way(acceptor, i), from_donor) >= 0; });
  }

 private:
  std::span<const vec3> positions_;
  const std::vector<uint8_t>& elements_;
  const std::vector<Neighbours>& neighbours_;
  glm::mat3 edges_;
  glm::mat3 to_fractions_;
};

HydrogenBondFinder::HydrogenBondFinder(const Topology& topology, std::span<const uint32_t> chosen)
    : neighbours_(topology.count) {
  const std::vector<uint8_t>& elements = topology.atomic_number;
  const TextColumn& residues = topology.labels("resname");
  const std::vector<ResidueKind> kinds = residue_kinds(residues.labels());
  const std::set<ResidueKind> complete = kinds_with_hydrogens(topology, kinds);
  std::vector<bool> is_polar(topology.count);
  for (const uint32_t i : chosen) is_polar[i] = elements[i] == nitrogen || elements[i] == oxygen;
  for (const Bond& bond : topology.bonds()) {
    for (const Bond way : {bond, Bond{bond.second, bond.first}}) {
      Neighbours& own = neighbours_[way.first];
      if (elements[way.second] == hydrogen) {
        ++own.hydrogen_count;
        if (is_polar[way.first]) donors_.push_back(way);
      } else if (own.heavy_count++ < own.heavy.size()) {
        own.heavy[own.heavy_count - 1] = way.second;
      }
    }
  }
  for (const uint32_t i : chosen) {
    if (!is_polar[i]) continue;
    const ResidueKind kind = kinds[residues.codes()[i]];
    const Roles roles =
        complete.contains(kind) ? Roles{false, true} : roles_by_name(topology, i, kind);
    const uint32_t bonds = neighbours_[i].heavy_count + neighbours_[i].hydrogen_count;
    if (roles.takes && (elements[i] == oxygen || bonds < 3)) acceptors_.push_back(i);
    if (!roles.gives || bonds >= (elements[i] == oxygen ? 2U : 3U)) continue;
    donors_.push_back({i, i});
    places_hydrogens_ = true;
  }
}

std::vector<HydrogenBond> HydrogenBondFinder::find(const Frame& frame, float distance,
                                                   float degrees) const {
  // Nearer atoms share a neighbour.
  constexpr float least_distance = 2.5F;
  // A placed hydrogen is only about where the real one is.
  constexpr float placing_allowance = 20;
  const std::span<const vec3> positions = frame.positions.host();
  const std::vector<uint32_t>& residues = frame.topology->residue;
  const auto point_of = [&](uint32_t i) { return neighbours::SearchPoint{positions[i], i}; };
  const neighbours::PointTree tree(mapped(acceptors_, point_of), distance, frame.cell);
  const Geometry geometry(frame, neighbours_);
  const auto is_straight = [](vec3 to_hydrogen, vec3 to_acceptor, float least_degrees) {
    return glm::dot(glm::normalize(-to_hydrogen), glm::normalize(to_acceptor - to_hydrogen)) <=
           std::cos(glm::radians(std::max(least_degrees, 0.0F)));
  };
  std::vector<HydrogenBond> bonds;
  std::set<std::pair<uint32_t, uint32_t>> placed_pairs;  // two hydroxyls could each be the donor
  for (const Bond& each : donors_) {
    const uint32_t donor = each.first;
    tree.any_near(positions[donor], [&](uint32_t acceptor, float squared) {
      if (acceptor == donor) return false;
      const vec3 span = geometry.way(donor, acceptor);
      if (each.second != donor) {
        const vec3 bond = geometry.way(donor, each.second);
        if (is_straight(bond, span, degrees))
          bonds.push_back({donor, each.second, acceptor, span - bond});
      } else if (residues[donor] != residues[acceptor] && std::sqrt(squared) >= least_distance &&
                 geometry.is_open(acceptor, span)) {
        const std::optional<vec3> bond = geometry.placed_hydrogen(donor, span);
        if (bond && is_straight(*bond, span, degrees - placing_allowance) &&
            placed_pairs.insert(std::minmax(donor, acceptor)).second)
          bonds.push_back({donor, donor, acceptor, span});
      }
      return false;
    });
  }
  return bonds;
}

}  // namespace corpuscle::molecule
