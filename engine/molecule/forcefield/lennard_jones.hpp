#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "data/frame.hpp"
#include "data/topology.hpp"
#include "molecule/forcefield/force_field.hpp"

namespace corpuscle::molecule {

/// The Lennard-Jones values of every atom of a frame, and where each came from.
class AtomValues {
 public:
  /// Where an atom's Lennard-Jones values come from, in the order in which they are tried.
  enum class Origin : uint8_t {
    files,
    input,
    charmm_type,
    charmm_name,
    virtual_site,
    element,
    none
  };

  struct Account {
    std::array<size_t, 7> atoms{};  ///< by origin
    std::string summary;
    std::vector<std::string> notes;
    std::vector<std::string> warnings;

    size_t from(Origin origin) const { return atoms[static_cast<size_t>(origin)]; }
  };

  AtomValues(const Frame& frame, const ForceField& files, const ForceField& built_in);

  /// Whether another frame would get the same values.
  bool suit(const Frame& frame) const;
  /// Throws if one of these atoms has no values.
  Account account_for(std::span<const uint32_t> chosen) const;

  const Array<float>& epsilons() const { return epsilons_; }
  const Array<float>& half_rmins() const { return half_rmins_; }
  /// The type of each atom, or an empty label. It has no entries unless the files fix any pair.
  const TextColumn& types() const { return types_; }

 private:
  std::shared_ptr<const Topology> topology_;
  std::array<Array<float>, 2> columns_;
  bool has_files_;
  std::string file_warning_;
  std::vector<Origin> origins_;
  TextColumn types_;
  Array<float> epsilons_;
  Array<float> half_rmins_;
};

/// The atoms of each molecule that has just these elements, such as bound xenon or O2. A molecule
/// of several atoms is a residue, so one that bonds to a heme counts. Where residues have no names,
/// it is what bonds join.
std::vector<std::vector<uint32_t>> molecules_of_formula(const Topology& topology,
                                                        std::vector<uint8_t> atomic_numbers);

/// For a fluid of several types, adds the columns self_epsilon and self_rmin: those of each atom's
/// pair with the first atom, which no mixing rule need give. Types count from 0, and `pairs` has
/// epsilon and sigma for each pair of `type_count`.
void add_self_pairs(NumberColumns& columns, std::span<const uint32_t> types, size_t type_count,
                    std::span<const dvec2> pairs);

}  // namespace corpuscle::molecule
