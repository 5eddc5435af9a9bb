#include <malloc.h>
#include <nlohmann/json.hpp>

#include <filesystem>

#include "app/cli/scene_options.hpp"
#include "app/cli/terminal.hpp"
#include "app/stop_signals.hpp"
#include "app/window/viewer.hpp"
#include "base/declare.hpp"
#include "io/stream/output_file.hpp"
#include "scene/movie_plan.hpp"
#include "scene/opening/lost_files.hpp"
#include "scene/scene_file.hpp"

namespace corpuscle::app {
namespace {

Json run_window(const Invocation& given) {
  // Tasks come and go on new threads. With a heap for each, what they freed would pile up in all.
  mallopt(M_ARENA_MAX, 1);
  Invocation invocation = given;
  if (invocation.inputs.empty()) invocation.inputs.push_back({std::string(scene::default_demo)});
  const auto size = invocation.word("size");
  ViewerOptions options{size ? parse_size(*size) : glm::ivec2(1360, 860),
                        invocation.word("report").value_or("")};

  const auto backend = invocation.leading_backend();
  Notices notices;
  scene::Scene scene(*backend, [&](const std::string& warning) {
    say(warning);
    notices.post(Notice::Kind::warning, warning);
  });
  for (const scene::Input& input : given.inputs) options.paths.push_back(input.path);
  const scene::Input& first = invocation.inputs[0];
  options.has_lost_files = given.inputs.size() == 1 && first.is_scene() &&
                           std::filesystem::exists(first.path) &&
                           scene::first_lost_file(scene::read_scene(first.path, Progress()));
  if (!options.has_lost_files) open_scene(scene, invocation, Defaults::modifiers_and_layers);
  try {
    Viewer viewer(scene, notices, options);
    const StopSignals signals([&] { viewer.interrupt(); });
    while (viewer.tick()) {
    }
    return {{"frames_drawn", viewer.frames_drawn()}};
  } catch (const NoDisplay& reason) {
    if (options.has_lost_files)
      open_scene(scene, invocation, Defaults::modifiers_and_layers);  // which names the file
    const std::string path = std::filesystem::absolute(io::unused_path("corpuscle", ".png"));
    render_images(scene, {{chosen_frame(invocation, scene, all_sources(scene)), path}},
                  size ? options.size : scene::output_size(scene));
    say(text("{}, so the scene was drawn to {}", reason.what(), path));
    return {{"files", Json::array({path})}};
  }
}

}  // namespace

Command window_command() {
  return {.help =
              "Corpuscle: a viewer for particle systems, computed live on the GPU.\n"
              "Without a command it opens a window on the inputs, or on the protein demo.",
          .arguments = Command::Arguments::optional_inputs,
          .edits_scene = true,
          .flags = {declare::text("size", "1360x860", "The window's width and height."),
                    declare::text("report", "",
                                  "For tests: a JSON file that is kept up to date with the "
                                  "window's state and the places of its controls.")},
          .run = run_window,
          .describe = [](const Json&) { return std::string(); }};
}

}  // namespace corpuscle::app
