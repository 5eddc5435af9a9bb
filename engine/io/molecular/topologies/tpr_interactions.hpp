// The kinds of interaction in a GROMACS run input, in their order there. A file holds no sizes for
// their parameters, so all must be known to get past them.
#pragma once

namespace corpuscle::io {

struct TprInteraction {
  /// Springs that make no exclusions, such as those of elastic networks, are not bonds.
  enum class Joins { nothing, pair, water };
  struct Size {
    int reals = 0;
    int integers = 0;
  };

  Size size;
  Joins joins = Joins::nothing;
  int since = 0;       ///< the version of the file that brought it
  int resized_in = 0;  ///< before this version, it had `old_size`
  Size old_size;
};

constexpr auto tpr_bond = TprInteraction::Joins::pair;

// clang-format off
constexpr TprInteraction tpr_interactions[] = {
    // Bonds: plain, G96, Morse, cubic, connection, harmonic, FENE, two tabulated, restraint
    {{4}, tpr_bond}, {{4}, tpr_bond}, {{6}, tpr_bond, 0, 79, {3}}, {{3}, tpr_bond}, {{}, tpr_bond},
    {{4}}, {{2}, tpr_bond}, {{2, 1}, tpr_bond}, {{2, 1}}, {{8}, {}, 70},
    // Angles: plain, G96, restricted, linear, two cross terms, Urey-Bradley, quartic, tabulated
    {{4}}, {{4}}, {{4}, {}, 98, 134, {2}}, {{4}, {}, 76}, {{3}}, {{4}}, {{8}, {}, 0, 79, {4}},
    {{6}}, {{2, 1}},
    // Dihedrals: proper, RB, restricted, CBT, Fourier, two improper, tabulated, CMAP
    {{4, 1}}, {{12}}, {{4}, {}, 98, 134, {2}}, {{12}, {}, 98, 134, {6}}, {{12}}, {{4}}, {{4, 1}},
    {{2, 1}}, {{0, 2}, {}, 65},
    // Generalised Born
    {{5}, {}, 60, 68, {9}}, {{5}, {}, 61, 68, {9}}, {{5}, {}, 61, 68, {9}}, {{}, {}, 72},
    {{}, {}, 72},
    // Four of pairs, Lennard-Jones, Buckingham, and nine terms of the energy
    {{4}}, {}, {{5}}, {{4}}, {{2}}, {{3}}, {}, {}, {}, {}, {}, {}, {}, {{}, {}, 93}, {},
    // Polarisation: plain, of water, Thole's, anharmonic
    {{1}}, {{6}}, {{3}, {}, 0, 127, {4}}, {{3}, {}, 76},
    // Restraints, two each of positions, distances, orientations, angles and dihedrals
    {{12}}, {{5, 1}, {}, 90}, {{4, 2}}, {}, {{3, 3}}, {}, {{4, 1}}, {{4, 1}},
    {{6}, {}, 0, 82, {3, 2}}, {},
    // Constraints: with and without a connection, and SETTLE
    {{2}, tpr_bond}, {{2}}, {{2}, TprInteraction::Joins::water},
    // Virtual sites
    {{}, {}, 121}, {{1}}, {{1}, {}, 118}, {{2}}, {{2}}, {{2}}, {{3}}, {{3}}, {{3}}, {{1, 1}},
    // Pulling, density fitting, QM, neural networks, and totals
    {}, {{}, {}, 117}, {}, {{}, {}, 137}, {}, {}, {}, {}, {}, {{}, {}, 69}, {{}, {}, 66}, {},
    // Derivatives of the free energy
    {}, {}, {}, {{}, {}, 79}, {{}, {}, 79}, {{}, {}, 79}, {{}, {}, 79}, {{}, {}, 79}};
// clang-format on

}  // namespace corpuscle::io
