#pragma once

#include <optional>
#include <span>
#include <vector>

#include "data/cell.hpp"
#include "data/topology.hpp"

namespace corpuscle::molecule {

/// Bonds between atoms that are nearer than their covalent radii and 0.45 Å, also across a periodic
/// cell. Free ions, noble gases, unknown elements and different alternate locations get none.
std::vector<Bond> bonds_by_distance(const Topology& topology, std::span<const vec3> positions,
                                    const std::optional<Cell>& cell);
/// The same, among some atoms.
std::vector<Bond> bonds_by_distance(const Topology& topology, std::span<const vec3> positions,
                                    const std::optional<Cell>& cell,
                                    std::span<const uint32_t> among);

}  // namespace corpuscle::molecule
