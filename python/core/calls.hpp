// How Python calls the engine. No thread that holds the GIL waits for the engine, since the
// engine's threads take the GIL to read frames.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "app/window/window_thread.hpp"
#include "core/binding.hpp"

namespace corpuscle::python {

/// Runs work on this thread without the GIL. Long work shows its progress under `label`, and is
/// cancelled by Ctrl-C. Warnings that have gathered are then passed to Python.
void run_watched(const char* label, const std::function<void(Progress&)>& work);

/// As run_watched(), for work that has a result.
template <class Work>
auto watched(const char* label, const Work& work) {
  std::optional<std::invoke_result_t<Work, Progress&>> result;
  run_watched(label, [&](Progress& progress) { result.emplace(work(progress)); });
  return std::move(*result);
}

/// Runs short work without the GIL. It may be called from within with_python().
void run_briefly(const std::function<void()>& work);

/// Lets any thread run Python code. What that raises is thrown as an Error.
void with_python(const std::function<void()>& work);
/// A Python object that any thread may copy and let go of.
std::shared_ptr<nb::object> shared_object(nb::object object);

/// Queues a warning, which run_watched() passes to Python. Any thread may call it.
void warn_python(const std::string& warning);

/// `name` is "auto", "cuda" or "cpu". A back end starts when it is first asked for, and lasts as
/// long as the process. Call it without the GIL.
Backend& backend_named(const std::string& name);

/// The thread that ticks all windows. It starts when it is first asked for. Throws once Python is
/// ending.
app::WindowThread& window_thread();
/// For the destructors of Python's objects: lets go, on the windows' thread, of what may wait for
/// threads of its own.
void dispose(std::shared_ptr<void> held) noexcept;
/// Work to do, without the GIL, when Python ends.
void at_ending(std::function<void()> work);

}  // namespace corpuscle::python
