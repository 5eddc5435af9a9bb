// Everything about a particle that has a name, for selecting and colouring by it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/frame.hpp"

namespace corpuscle::molecule {

/// The column that an attribute reads: "velo" for "speed", and otherwise the one of its own name.
std::string_view column_meant(const Frame& frame, std::string_view name);

/// A column of vectors such as velo gives velo_x, velo_y and velo_z, and its length as velo.
/// One of another width gives name_0, name_1 and so on.
std::vector<std::string> number_attributes(const Frame& frame);
std::vector<std::string> text_attributes(const Frame& frame);

/// Null if the frame has no text of that name.
const TextColumn* find_text(const Frame& frame, std::string_view name);
/// As find_text(), but also the names of types that are numbered, and text that is worked out.
std::shared_ptr<const TextColumn> find_labels(const Frame& frame, std::string_view name);
/// A value for each particle. Throws if the frame has no such numbers.
std::vector<double> find_numbers(const Frame& frame, std::string_view name);
/// Whether the attribute may differ between two frames of one topology.
bool varies_by_frame(const Frame& frame, std::string_view name);

/// Throws if the frame is a topology alone.
std::span<const vec3> need_positions(const Frame& frame);
/// Whether any particle is an atom of a known element.
bool has_elements(const Topology& topology);

// VMD's keywords whose values are worked out from a frame, and are no columns of its file.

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
