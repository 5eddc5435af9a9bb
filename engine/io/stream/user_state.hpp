// What the program remembers between runs, none of which is the user's work.
#pragma once

#include <filesystem>
#include <string>

namespace corpuscle::io {

/// The folder of that state, or an empty path if the user has no home folder.
std::filesystem::path user_state_folder();
/// Replaces a file in the state folder, without waiting for the disk. A folder that cannot be
/// written is no error.
void keep_state(const std::filesystem::path& path, const std::string& content);

}  // namespace corpuscle::io
