// The hidden files in which outputs are written until they are whole. A writer locks its own.
#pragma once

#include <filesystem>
#include <string>

namespace corpuscle::io {

std::string new_part_name();
/// Removes those whose writers have died. It searches each folder once in a process.
void clear_stale_parts(const std::filesystem::path& folder);

}  // namespace corpuscle::io
