// The private half of the package. python/corpuscle is the interface, and the only caller.
#include "app/cli/command_line.hpp"
#include "base/assets.hpp"
#include "base/error.hpp"
#include "compute/distributed/communicator.hpp"
#include "core/binding.hpp"
#include "io/stream/input_file.hpp"

namespace corpuscle::python {
namespace {

int run_command(const std::vector<std::string>& arguments) {
  if (is_launched()) {
    fail(
        "The command of the Python package cannot run as several ranks. Use the program of the "
        "conda package, or of a build from source.");
  }
  std::vector<const char*> words = mapped(arguments, &std::string::c_str);
  return app::run_command_line(static_cast<int>(words.size()), words.data());
}

}  // namespace
}  // namespace corpuscle::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares it
NB_MODULE(_core, module) {
  using namespace corpuscle::python;
  // What Python still holds when it ends is left to the system, since threads may be using it.
  nb::set_leak_warnings(false);
  for (const auto bind : {bind_calls, bind_declarations, bind_frames, bind_scenes, bind_steering,
                          bind_jobs, bind_windows, bind_simulations, bind_forces, bind_surfaces})
    bind(module);
  module.def("run_command", [](const std::vector<nb::bytes>& arguments) {
    return run_command(corpuscle::mapped(
        arguments, [](const nb::bytes& each) { return std::string(each.c_str()); }));
  });
  module.def("asset", [](const std::string& name) { return to_python(corpuscle::asset(name)); });
  module.attr("built_in_prefix") = std::string(corpuscle::io::built_in_prefix);
  module.attr("version") = CORPUSCLE_VERSION;
}
