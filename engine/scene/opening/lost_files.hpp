// Mends the edits of a scene whose files have moved.
#pragma once

#include <optional>

#include "base/edit.hpp"

namespace corpuscle::scene {

/// The first file that the edits name and that does not exist.
std::optional<std::string> first_lost_file(Edits edits);
/// Names `found` in place of `lost`. Other lost files are looked for as if they had moved with it.
void relocate(Edits& edits, const std::string& lost, const std::string& found);
/// Leaves out the source that is made of a lost file, with its layers, or else the setting that
/// names it.
void do_without(Edits& edits, const std::string& lost);

}  // namespace corpuscle::scene
