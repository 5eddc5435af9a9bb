// What parameter files say about Lennard-Jones values.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace corpuscle::molecule {

struct LennardJones {
  float epsilon = 0;    ///< kcal/mol, and not negative
  float rmin_half = 0;  ///< Å

  /// Beyond these, twelfth powers leave a float's range.
  static constexpr float most_epsilon = 1e6F;
  static constexpr float most_rmin_half = 100;
  bool is_usable() const {
    return epsilon >= 0 && epsilon <= most_epsilon && rmin_half >= 0 && rmin_half <= most_rmin_half;
  }
  bool operator==(const LennardJones&) const = default;
};

/// An atom's values, and the name of the type that has them, if that is known.
struct TypedValues {
  LennardJones values;
  std::string_view type;
};

struct TypedAtom {
  std::string residue;
  std::string name;
  std::string type;
};

struct ForceField {
  struct Molecules {
    std::vector<TypedAtom> atoms;
    size_t copies = 0;
  };

  std::map<std::string, LennardJones, std::less<>> types;
  /// The type of each atom name in each residue, with both names in capitals. It is empty where the
  /// files give a name types of different values.
  std::map<std::string, std::map<std::string, std::string>, std::less<>> residues;
  /// The atoms of a whole system in order, if a GROMACS topology lists them.
  std::vector<Molecules> system;
  /// Values that replace the mixing rule between two types: CHARMM's NBFIX, and GROMACS's
  /// nonbond_params. Each pair is listed in both orders.
  std::map<std::pair<std::string, std::string>, LennardJones> pairs;

  std::optional<TypedValues> of_type(std::string_view type) const {
    const auto found = types.find(type);
    return found == types.end() ? std::nullopt
                                : std::optional(TypedValues{found->second, found->first});
  }

  void fix_pair(std::string_view first, std::string_view second, LennardJones values) {
    pairs[{std::string(first), std::string(second)}] = values;
    pairs[{std::string(second), std::string(first)}] = values;
  }
};

}  // namespace corpuscle::molecule
