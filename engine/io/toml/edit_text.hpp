#pragma once

#include <string>
#include <string_view>

#include "base/edit.hpp"

namespace corpuscle::io {

/// One line, for logs of edits and for other processes.
std::string edit_to_text(const Edit& edit);
Edit edit_from_text(std::string_view line);

}  // namespace corpuscle::io
