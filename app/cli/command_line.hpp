#pragma once

namespace corpuscle {

/// Gives the exit status: 0, 1 for bad input or a failed job, or 2 for bad usage.
int run_command_line(int argc, const char* const* argv);

}  // namespace corpuscle
