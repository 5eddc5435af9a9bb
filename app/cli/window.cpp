#include <nlohmann/json.hpp>

#include <filesystem>

#include "app/cli/scene_options.hpp"
#include "app/cli/terminal.hpp"
#include "app/cli/viewing.hpp"
#include "app/window/desktop_window.hpp"
#include "base/declare.hpp"
#include "io/stream/output_file.hpp"
#include "scene/movie_plan.hpp"

namespace corpuscle::app {
namespace {

Json run_window(const Invocation& invocation) {
  const auto given_size = invocation.word("size");
  const glm::ivec2 size = given_size ? parse_size(*given_size) : glm::ivec2(1360, 860);
  Viewing viewing(invocation);
  try {
    DesktopWindow window(size);
    return viewing.show_in(window);
  } catch (const NoDisplay& reason) {
    scene::Scene& scene = viewing.whole_scene();
    const std::string path = std::filesystem::absolute(io::unused_path("corpuscle", ".png"));
    render_images(scene, {{chosen_frame(invocation, scene, all_sources(scene)), path}},
                  given_size ? size : scene::output_size(scene));
    say(text("{}, so the scene was drawn to {}", reason.what(), path));
    say("To use the window from a browser, give the same inputs to 'corpuscle serve'.");
    return {{"files", Json::array({path})}};
  }
}

}  // namespace

Command window_command() {
  return {
      .help =
          "Corpuscle: a viewer for particle systems, computed live on the GPU.\n"
          "Without a command it opens a window on the inputs, or on the protein demo.",
      .example = "system.psf run.dcd --layer surface:protein",
      .arguments = Command::Arguments::optional_inputs,
      .edits_scene = true,
      .flags = {declare::text("size", "1360x860", "The window's width and height."), report_flag()},
      .run = run_window,
      .describe = [](const Json&) { return std::string(); }};
}

}  // namespace corpuscle::app
