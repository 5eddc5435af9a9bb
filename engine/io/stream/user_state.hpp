// What the program remembers between runs, none of which is the user's work.
#pragma once

#include <filesystem>
#include <string>

namespace corpuscle::io {

/// It is empty if the user has no home.
std::filesystem::path user_state_folder();
/// Replaces a file there, without waiting for the disk. A folder that cannot be written is no
/// error.
void keep_state(const std::filesystem::path& path, const std::string& content);

}  // namespace corpuscle::io
