// VMD's keywords whose values are worked out from a frame, and are no columns of its file.
#pragma once

#include <string_view>
#include <vector>

#include "data/frame.hpp"

namespace corpuscle::molecule {

/// `structure` is both: DSSP's letter, and 0 for coil, 1 for helix and 2 for strand.
constexpr std::string_view derived_numbers =
    "atomicnumber numbonds phi psi pfrag nfrag pucker structure";
constexpr std::string_view derived_texts = "structure residuetype backbonetype";
/// The derived attributes that change with the positions.
constexpr std::string_view derived_from_positions = "phi psi pucker structure";

/// A value for each particle, for one of the names above.
std::vector<double> derive_numbers(const Frame& frame, std::string_view name);
TextColumn derive_text(const Frame& frame, std::string_view name);

}  // namespace corpuscle::molecule
