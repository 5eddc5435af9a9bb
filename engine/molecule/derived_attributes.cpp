#include <glm/gtc/constants.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

#include "molecule/attributes.hpp"
#include "molecule/chemistry/bonds.hpp"
#include "molecule/chemistry/residues.hpp"
#include "molecule/measures/secondary_structure.hpp"

namespace corpuscle::molecule {
namespace {

/// From one atom to the nearest image of another.
dvec3 way(const Frame& frame, std::span<const vec3> positions, uint32_t from, uint32_t to) {
  const dvec3 vector = dvec3(positions[to]) - dvec3(positions[from]);
  return frame.is_periodic() ? frame.cell->nearest_image(vector) : vector;
}

/// As in VMD, an angle that a residue lacks is 0.
std::vector<double> backbone_angles(const Frame& frame, bool is_phi) {
  constexpr double longest_peptide_bond = 2;
  const std::span<const vec3> positions = need_positions(frame);
  const std::vector<Monomer> monomers = find_monomers(*frame.topology);
  std::vector<double> angles(monomers.size());
  for (size_t i = 1; i < monomers.size(); ++i) {
    const Monomer& before = monomers[i - 1];
    const Monomer& after = monomers[i];
    const auto atoms = is_phi ? std::array{before.c, after.n, after.trace, after.c}
                              : std::array{before.n, before.trace, before.c, after.n};
    if (after.starts_chain || contains(atoms, Monomer::absent) ||
        glm::length(way(frame, positions, before.c, after.n)) > longest_peptide_bond)
      continue;
    const auto step = [&](size_t k) { return way(frame, positions, atoms[k], atoms[k + 1]); };
    const dvec3 last = glm::cross(step(1), step(2));
    angles[is_phi ? i : i - 1] =
        glm::degrees(std::atan2(glm::length(step(1)) * glm::dot(step(0), last),
                                glm::dot(glm::cross(step(0), step(1)), last)));
  }
  return by_atom<double>(*frame.topology, monomers, angles, 0);
}

/// The unbroken pieces of proteins or of nucleic acids, counted from 0. Other atoms have -1.
std::vector<double> polymer_fragments(const Topology& topology, bool of_nucleic_acids) {
  const std::vector<Monomer> monomers = find_monomers(topology);
  const BondGraph graph(topology);
  std::vector<bool> bonds_back(topology.residue_count());
  for (const Bond& bond : topology.bonds()) {
    const uint32_t later = topology.residue[bond.second];
    if (later == topology.residue[bond.first] + 1) bonds_back[later] = true;
  }
  std::vector<double> numbers(monomers.size(), -1);
  double latest = -1;
  for (size_t i = 0; i < monomers.size(); ++i) {
    if (monomers[i].is_nucleic != of_nucleic_acids) continue;
    const bool has_bonds = !graph.neighbours(monomers[i].trace).empty();
    if (monomers[i].starts_chain || (has_bonds && !bonds_back[topology.residue[monomers[i].trace]]))
      ++latest;
    numbers[i] = latest;
  }
  return by_atom<double>(topology, monomers, numbers, -1);
}

/// Cremer and Pople's (1975) total puckering amplitude in Å, for the atoms of rings of 5 and 6.
std::vector<double> puckers(const Frame& frame) {
  const std::span<const vec3> positions = need_positions(frame);
  std::vector<double> amplitudes(frame.count());
  BondGraph(*frame.topology).for_each_ring(6, [&](std::span<const uint32_t> ring) {
    if (ring.size() < 5) return;
    const auto count = static_cast<double>(ring.size());
    dvec3 centre(0);
    dvec3 sines(0);
    dvec3 cosines(0);
    for (size_t k = 0; k < ring.size(); ++k) {
      const dvec3 place = way(frame, positions, ring[0], ring[k]);
      const double angle = glm::two_pi<double>() * static_cast<double>(k) / count;
      centre += place / count;
      sines += place * std::sin(angle);
      cosines += place * std::cos(angle);
    }
    const dvec3 normal = glm::normalize(glm::cross(sines, cosines));
    double squares = 0;
    for (const uint32_t i : ring)
      squares += std::pow(glm::dot(way(frame, positions, ring[0], i) - centre, normal), 2);
    for (const uint32_t i : ring) amplitudes[i] = std::fmax(amplitudes[i], std::sqrt(squares));
  });
  return amplitudes;
}

std::vector<char> structure_letters(const Frame& frame) {
  const std::vector<Monomer> monomers = find_monomers(*frame.topology);
  return by_atom<char>(*frame.topology, monomers, dssp_letters(frame), 'C');
}

}  // namespace

std::vector<double> derive_numbers(const Frame& frame, std::string_view name) {
  const Topology& topology = *frame.topology;
  if (name == "atomicnumber") return {topology.atomic_number.begin(), topology.atomic_number.end()};
  if (name == "phi" || name == "psi") return backbone_angles(frame, name == "phi");
  if (name == "pfrag" || name == "nfrag") return polymer_fragments(topology, name == "nfrag");
  if (name == "pucker") return puckers(frame);
  if (name == "structure")
    return mapped(structure_letters(frame),
                  [](char letter) -> double { return static_cast<int>(structure_of(letter)); });
  std::vector<double> values(topology.count);
  for (const Bond& bond : topology.bonds()) {
    ++values[bond.first];
    ++values[bond.second];
  }
  return values;
}

TextColumn derive_text(const Frame& frame, std::string_view name) {
  TextColumn labels;
  if (name == "structure") {
    for (const char letter : structure_letters(frame)) labels.push_back({&letter, 1});
    return labels;
  }
  const Topology& topology = *frame.topology;
  const TextColumn& names = topology.labels("name");
  const std::vector<ResidueKind> kinds = kinds_of_atoms(topology);
  for (size_t i = 0; i < kinds.size(); ++i) {
    const bool is_protein = kinds[i] == ResidueKind::protein;
    if (name == "residuetype") {
      labels.push_back(is_protein                         ? "protein"
                       : kinds[i] == ResidueKind::nucleic ? "nucleic"
                       : kinds[i] == ResidueKind::water   ? "waters"
                                                          : "nothing");
    } else if (is_backbone_atom(kinds[i], names[i])) {
      labels.push_back(is_protein ? "proteinback" : "nucleicback");
    } else {
      labels.push_back(topology.atomic_number[i] == 1 ? "hydrogen" : "normal");
    }
  }
  return labels;
}

}  // namespace corpuscle::molecule
