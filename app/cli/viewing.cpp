#include "app/cli/viewing.hpp"

#include <malloc.h>
#include <nlohmann/json.hpp>

#include <filesystem>

#include "app/cli/scene_options.hpp"
#include "app/cli/terminal.hpp"
#include "app/stop_signals.hpp"
#include "base/declare.hpp"
#include "scene/opening/lost_files.hpp"
#include "scene/scene_file.hpp"

namespace corpuscle::app {

Parameter report_flag() {
  return declare::text("report", "",
                       "For tests: a JSON file that is kept up to date with the window's state and "
                       "the places of its controls.");
}

Viewing::Viewing(const Invocation& invocation)
    : invocation_(invocation),
      options_{invocation.word("report").value_or(""),
               mapped(invocation.inputs, &scene::Input::path)} {
  // Tasks come and go on new threads. With a heap for each, what they freed would pile up in all.
  mallopt(M_ARENA_MAX, 1);
  if (invocation_.inputs.empty()) invocation_.inputs.push_back({std::string(scene::default_demo)});
  backend_ = invocation.leading_backend();
  scene_.emplace(*backend_, [this](const std::string& warning) {
    say(warning);
    notices_.post(Notice::Kind::warning, warning);
  });
  const scene::Input& first = invocation_.inputs[0];
  options_.has_lost_files = invocation.inputs.size() == 1 && first.is_scene() &&
                            std::filesystem::exists(first.path) &&
                            scene::first_lost_file(scene::read_scene(first.path, Progress()));
  if (!options_.has_lost_files)
    open_scene(*scene_, invocation_, Defaults::modifiers_and_layers, true);
}

Json Viewing::show_in(Window& window, const std::function<void()>& on_ready) {
  Viewer viewer(window, *scene_, notices_, options_);
  const StopSignals signals([&] { viewer.interrupt(); });
  on_ready();
  while (viewer.tick()) {
  }
  return {{"frames_drawn", viewer.frames_drawn()}};
}

scene::Scene& Viewing::whole_scene() {
  if (options_.has_lost_files)
    open_scene(*scene_, invocation_, Defaults::modifiers_and_layers, true);
  return *scene_;
}

}  // namespace corpuscle::app
