#include <nlohmann/json.hpp>

#include "app/backends.hpp"
#include "app/cli/command.hpp"
#include "app/cli/terminal.hpp"
#include "render/gl/bridge.hpp"
#include "render/gl/context.hpp"

namespace corpuscle::app {
namespace {

Json run_devices(const Invocation& invocation) {
  const auto backend = open_backend(invocation.backend, say);
  const render::HeadlessContext context;
  return {{"backend", backend->name()},
          {"device", backend->device().name()},
          {"opengl", render::opengl_renderer()},
          {"route", backend->make<render::GlBridge>()->route()}};
}

std::string describe_devices(const Json& result) {
  const auto word = [&](const char* key) { return result[key].get<std::string>(); };
  return text("computes  {} ({})\ndraws     {}\nresults   reach OpenGL by {}\n", word("device"),
              word("backend"), word("opengl"), word("route"));
}

}  // namespace

Command devices_command() {
  return {.name = "devices",
          .help =
              "Show which devices are used for computing and for drawing. It fails if OpenGL is "
              "not available.",
          .example = "devices",
          .run = run_devices,
          .describe = describe_devices};
}

}  // namespace corpuscle::app
