#include "core/calls.hpp"

#include <unistd.h>

#include <shared_mutex>

#include "app/backends.hpp"
#include "pipeline/simulation/simulation.hpp"

namespace corpuscle::python {
namespace {

/// It is never destroyed, since threads may outlast the interpreter.
struct Process {
  std::atomic<pid_t> id = 0;  ///< Of the process in which the engine first ran.
  std::atomic<bool> is_ending = false;
  std::thread::id ending_thread;
  std::shared_mutex using_python;  ///< Shared by each UsingPython.

  std::mutex starting;  // for the next one
  std::map<std::string, std::unique_ptr<Backend>> backends;

  std::mutex mutex;  // for the next four
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  std::unique_ptr<app::WindowThread> windows;
  std::vector<std::function<void()>> at_ending;

  nb::object reporter;  ///< The module corpuscle._reporting.
};

Process& process() {
  static auto* const all = new Process();
  return *all;
}

thread_local bool is_within_call = false;

/// While it lives, Python's end waits for this thread.
class UsingPython {
 public:
  UsingPython() { ++depth; }
  UsingPython(const UsingPython&) = delete;
  UsingPython& operator=(const UsingPython&) = delete;
  ~UsingPython() { --depth; }

  static bool on_this_thread() { return depth > 0; }

 private:
  static inline thread_local int depth = 0;
  std::shared_lock<std::shared_mutex> lock_{process().using_python};
};

bool is_stranded_by_fork() {
  return process().id != 0 && process().id != getpid();
}

/// As nanobind's gil_scoped_release. A daemon thread that took the GIL back while Python ends
/// would be unwound by force, which aborts the program, so it stays here instead, unless
/// Python's end is waiting for it.
class WithoutGil {
 public:
  WithoutGil() {
    if (is_stranded_by_fork()) {
      throw std::runtime_error(
          "Corpuscle's threads do not survive a fork. Start processes with the method 'spawn'.");
    }
    process().id = getpid();
    state_ = PyEval_SaveThread();
  }
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() {
    while (process().is_ending && process().ending_thread != std::this_thread::get_id() &&
           !UsingPython::on_this_thread())
      pause();
    PyEval_RestoreThread(state_);
  }

 private:
  PyThreadState* state_;
};

/// Now and then, on the thread that called, lets Python handle signals and show the progress.
class Watcher {
 public:
  explicit Watcher(const char* label) : label_(label) {}

  Progress& progress() { return progress_; }

  /// With the GIL. Throws what a signal's handler raised.
  void finish() {
    if (is_shown_) process().reporter.attr("end_progress")();
    if (raised_) std::rethrow_exception(raised_);
  }

 private:
  bool should_stop() {
    constexpr double interval_ms = 50;
    constexpr double worth_showing_ms = 1000;
    if (process().is_ending) return true;
    if (is_stopped_ || std::this_thread::get_id() != thread_ || since_asking_.ms() < interval_ms)
      return is_stopped_;
    const nb::gil_scoped_acquire gil;
    try {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      is_shown_ = since_start_.ms() > worth_showing_ms;
      if (is_shown_)
        process().reporter.attr("show_progress")(label_, progress_.fraction(),
                                                 since_start_.ms() / 1000);
    } catch (const nb::python_error&) {
      raised_ = std::current_exception();
      is_stopped_ = true;
    }
    since_asking_.lap_ms();
    return is_stopped_;
  }

  const char* label_;
  std::thread::id thread_ = std::this_thread::get_id();
  Stopwatch since_start_;
  Stopwatch since_asking_;
  bool is_shown_ = false;
  std::atomic<bool> is_stopped_ = false;
  std::exception_ptr raised_;
  Progress progress_{[this] { return should_stop(); }};
};

void pass_on_warnings() {
  std::unique_lock lock(process().mutex);
  const std::vector notes = std::exchange(process().notes, {});
  const std::vector warnings = std::exchange(process().warnings, {});
  lock.unlock();
  for (const std::string& each : notes) process().reporter.attr("note")(to_python(each));
  for (const std::string& each : warnings) process().reporter.attr("warn")(to_python(each));
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  const auto raise = [](PyObject* type, const std::exception& cause) {
    PyErr_SetObject(type, to_python(cause.what()).ptr());
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const FileError& cause) {
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(cause.code(), to_python(cause.what())).ptr());
  } catch (const OutOfMemory& cause) {
    raise(PyExc_MemoryError, cause);
  } catch (const pipeline::BlowUp& cause) {
    raise(PyExc_RuntimeError, cause);
  } catch (const Error& cause) {
    raise(PyExc_ValueError, cause);
  }
}

void end_all() {
  if (is_stranded_by_fork()) return;
  Process& all = process();
  const WithoutGil released;
  all.ending_thread = std::this_thread::get_id();
  all.is_ending = true;
  all.using_python.lock();  // which waits for any frame that Python is reading
  all.using_python.unlock();
  std::unique_lock lock(all.mutex);
  std::unique_ptr<app::WindowThread> windows = std::move(all.windows);
  const std::vector last_work = std::exchange(all.at_ending, {});
  lock.unlock();
  windows.reset();
  for (const auto& work : last_work) work();
}

}  // namespace

void run_watched(const char* label, const std::function<void(Progress&)>& work) {
  if (is_within_call) {
    throw std::runtime_error(
        "Corpuscle cannot be called while it is already working in this thread, as from a signal "
        "handler or a trajectory reader.");
  }
  Watcher watcher(label);
  std::exception_ptr failure;
  {
    const WithoutGil released;
    is_within_call = true;
    try {
      work(watcher.progress());
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    is_within_call = false;
  }
  watcher.finish();
  pass_on_warnings();
  if (failure) std::rethrow_exception(failure);
}

void run_briefly(const std::function<void()>& work) {
  const WithoutGil released;
  work();
}

void with_python(const std::function<void()>& work) {
  const UsingPython in_use;
  if (process().is_ending) throw Cancelled();
  const nb::gil_scoped_acquire gil;
  try {
    work();
  } catch (const nb::python_error& raised) {
    // The call that is waiting for this frame takes the interrupt, when it next looks for signals.
    if (raised.matches(PyExc_KeyboardInterrupt)) PyErr_SetInterrupt();
    fail("{}: {}", nb::type_name(raised.type()).c_str(), nb::str(raised.value()).c_str());
  }
}

std::shared_ptr<nb::object> shared_object(nb::object object) {
  return {new nb::object(std::move(object)), [](nb::object* held) {
            const UsingPython in_use;
            if (process().is_ending) return;
            const nb::gil_scoped_acquire gil;
            delete held;
          }};
}

void warn_python(const std::string& warning) {
  constexpr size_t most_waiting = 100;
  const std::scoped_lock lock(process().mutex);
  if (process().warnings.size() < most_waiting) process().warnings.push_back(warning);
}

Backend& backend_named(const std::string& name) {
  if (name != "auto" && name != "cuda" && name != "cpu")
    fail("backend must be auto, cuda or cpu, not '{}'.", name);
  const std::scoped_lock lock(process().starting);
  auto& backends = process().backends;
  std::string wanted = name;
  if (name == "auto")
    wanted = backends.contains("cuda") ? "cuda" : backends.contains("no GPU") ? "cpu" : name;
  if (const auto* found = find_in(backends, wanted)) return **found;
  std::unique_ptr<Backend> opened = app::open_backend(wanted, [&](const std::string& reason) {
    backends["no GPU"];
    const std::scoped_lock noting(process().mutex);
    process().notes.push_back(reason);
  });
  const std::string own_name = opened->name();
  return *backends.try_emplace(own_name, std::move(opened)).first->second;
}

app::WindowThread& window_thread() {
  const std::scoped_lock lock(process().mutex);
  if (process().is_ending) fail("Python is ending.");
  if (!process().windows) process().windows = std::make_unique<app::WindowThread>();
  return *process().windows;
}

void dispose(std::shared_ptr<void> held) noexcept {
  auto* const kept = new (std::nothrow) std::shared_ptr<void>(std::move(held));
  try {
    if (!is_stranded_by_fork()) window_thread().post([kept] { delete kept; });
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it is left to the system
  }
}

void at_ending(std::function<void()> work) {
  const std::scoped_lock lock(process().mutex);
  process().at_ending.push_back(std::move(work));
}

void bind_calls(nb::module_& module) {
  process().reporter = nb::module_::import_("corpuscle._reporting");
  nb::register_exception_translator(translate);
  module.def("end_all", end_all);
}

}  // namespace corpuscle::python
