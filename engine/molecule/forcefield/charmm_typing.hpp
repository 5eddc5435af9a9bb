#pragma once

#include <optional>
#include <vector>

#include "base/strings.hpp"
#include "data/topology.hpp"
#include "molecule/forcefield/force_field.hpp"

namespace corpuscle::molecule {

/// Finds the atoms of a topology in a table of CHARMM's, whoever named them.
class CharmmTyping {
 public:
  CharmmTyping(const Topology& topology, const ForceField& table);

  /// Nothing unless the topology's types are CHARMM's, since other force fields reuse the names.
  std::optional<TypedValues> by_type(size_t atom) const;
  /// For the standard residues, water and ions, as the wwPDB, CHARMM, Amber or GROMACS name them.
  std::optional<TypedValues> by_name(size_t atom);
  /// A guess from the element alone, for an atom that the other two do not find.
  std::optional<TypedValues> by_element(size_t atom);

 private:
  enum class Partner : uint8_t { none, polar, other };

  /// The kind of atom that a hydrogen is bonded to.
  Partner partner(size_t atom);
  std::optional<TypedValues> of_type(std::string_view type) const {
    return table_.of_type(upper_case(type));
  }

  const Topology& topology_;
  const ForceField& table_;
  bool has_charmm_types_ = false;
  std::vector<Partner> partners_;
};

/// Whether the types are a force field's, and not the copies of the names that stand in for them.
inline bool has_own_types(const Topology& topology) {
  return topology.labels("type") != topology.labels("name");
}

}  // namespace corpuscle::molecule
