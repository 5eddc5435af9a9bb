// The forms of the selection language that choose atoms by what is near them, in space or by bonds.
#pragma once

#include "molecule/selection.hpp"

namespace corpuscle::molecule::selection {

struct Nearness {
  double distance = 0;
  bool periodic = false;
  bool without_operand = false;
};
Condition within(Nearness nearness, Condition operand);
/// So many atoms, not of the operand, that are nearest to any of it. It ignores the cell.
Condition nearest(size_t count, Condition operand);
Condition within_bonds(size_t bonds, Condition operand);
/// The operand's atoms that are in a ring of so many.
Condition in_rings(size_t fewest, size_t most, Condition operand);

}  // namespace corpuscle::molecule::selection
