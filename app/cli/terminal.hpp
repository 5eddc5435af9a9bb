#pragma once

#include <functional>
#include <string>

#include "base/progress.hpp"

namespace corpuscle::app {

/// Writes to standard output at once. Throws if that fails.
void print(const std::string& result);
/// A line on standard error.
void say(const std::string& message);
/// From now on this process shows no message and no bar, since another speaks for it.
void fall_silent();

/// Runs work on this thread, with a progress bar and the time left if it takes a while and standard
/// error is a terminal. Ctrl-C and SIGTERM cancel it, so that it unwinds and leaves no partial
/// file.
void run_watched(const std::string& label, const std::function<void(Progress&)>& work);

}  // namespace corpuscle::app
