#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace corpuscle::molecule {

struct Element {
  std::string_view symbol;
  float mass;             ///< daltons
  float radius;           ///< van der Waals, in Å
  float covalent_radius;  ///< Å
};

/// Atomic number 0 is "X", the unknown element.
const Element& element(uint8_t atomic_number);
/// The symbol may be in any letter case. Deuterium is hydrogen. Gives 0 if there is no such
/// element.
uint8_t atomic_number_of(std::string_view symbol);

/// The atomic number of the element of this mass, or 0 if none is within the tolerance.
uint8_t element_by_mass(float mass, float tolerance);

/// What a file without an element column says about an atom.
struct AtomClues {
  std::string_view name;
  std::string_view residue_name;
  bool alone_in_residue = false;
  std::optional<float> mass;
};

/// Guesses an atomic number from the mass, and failing that from the name within its residue.
uint8_t guess_element(const AtomClues& atom);
/// A point that is no atom, such as the fourth site of TIP4P water, a lone pair or a Drude charge.
bool is_virtual_site(const AtomClues& atom);

/// Half of Martini's σ, which is smaller for a lighter bead or one of a ring.
float bead_radius(const AtomClues& bead);
/// Whether marks_beads() can hold for this name.
bool is_bead_name(std::string_view name);
/// Whether only a coarse-grained residue has such a particle.
bool marks_beads(std::string_view name, std::string_view residue_name);

}  // namespace corpuscle::molecule
