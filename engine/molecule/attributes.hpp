// Everything about a particle that has a name, for selecting and colouring by it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/frame.hpp"

namespace corpuscle::molecule {

/// The name itself, but velo for speed.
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

}  // namespace corpuscle::molecule
