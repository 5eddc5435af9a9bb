#include "app/cli/render.hpp"

#include <nlohmann/json.hpp>

#include "app/cli/scene_options.hpp"
#include "app/cli/terminal.hpp"
#include "core/strings.hpp"
#include "io/png.hpp"
#include "render/gl_context.hpp"
#include "render/renderer.hpp"
#include "scene/pipeline.hpp"

namespace corpuscle {
namespace {

constexpr int64_t longest_side = 16384;

void report_failures(const Scene& scene, const Pipeline& pipeline) {
  for (const Scene::SourceItem& item : scene.sources()) {
    if (const std::string& error = pipeline.feed(item.id)->error; !error.empty()) fail("{}", error);
  }
  for (size_t i = 0; i < scene.layers().size(); ++i) {
    const Stage::Status* status = pipeline.stage().status(scene.layers()[i].id);
    if (status != nullptr && !status->error.empty()) {
      fail("Layer {} ({}): {}", i, scene.layers()[i].kind->name, status->error);
    }
  }
}

void pass_on_remarks(const Scene& scene, const Pipeline& pipeline) {
  for (size_t i = 0; i < scene.layers().size(); ++i) {
    const Stage::Status* status = pipeline.stage().status(scene.layers()[i].id);
    if (status != nullptr && status->report) {
      const LayerReport& report = *status->report;
      std::ranges::for_each(report.notes, say);
      std::ranges::for_each(report.warnings, say);
    } else if (status != nullptr && status->geometry.points == 0) {
      say(text("Layer {} ({}) has nothing to draw.", i, scene.layers()[i].kind->name));
    }
  }
}

/// Whether what is drawn of a frame depends on which were shown before it.
bool has_memory(const Scene& scene) {
  return std::ranges::any_of(scene.layers(), [](const Scene::LayerItem& layer) {
    return layer.kind->accumulates && layer.settings.word("average") != "frame";
  });
}

Json run(const Invocation& invocation) {
  invocation.expect_extension("png");
  const auto given_size = invocation.word("size");
  const glm::ivec2 size = given_size ? parse_size(*given_size) : default_image_size;
  const auto backend = invocation.agreed_backend();
  Scene scene(*backend, say);
  open_scene(scene, invocation, true);

  std::vector<Shot> shots;
  if (invocation.flag("frames") == nullptr) {
    shots.push_back({chosen_frame(invocation, scene, all_sources(scene)), invocation.output});
  } else {
    const size_t dot = invocation.output.rfind('.');
    for (const size_t frame : chosen_frames(invocation, all_sources(scene))) {
      shots.push_back({frame, text("{}.{:05}{}", invocation.output.substr(0, dot), frame,
                                   invocation.output.substr(dot))});
    }
  }
  render_shots(scene, shots, size, *invocation.ranks);
  Json files = Json::array();
  for (const Shot& shot : shots) files.push_back(shot.path);
  return {{"files", files}, {"width", size.x}, {"height", size.y}, {"backend", backend->name()}};
}

std::string describe(const Json& result) {
  const Json& files = result["files"];
  return text("{}{}: {} x {}\n", files.front().get<std::string>(),
              files.size() > 1 ? " to " + files.back().get<std::string>() : "",
              result["width"].get<int>(), result["height"].get<int>());
}

}  // namespace

void render_shots(Scene& scene, const std::vector<Shot>& shots, glm::ivec2 size, Ranks& ranks) {
  const HeadlessContext context;
  Pipeline pipeline(scene.backend());
  Renderer renderer(scene.backend().device());
  const bool needs_all = has_memory(scene);
  const auto stride = static_cast<int64_t>(shots.size() > 1 ? shots[1].frame - shots[0].frame : 0) *
                      (needs_all ? 1 : ranks.size());
  const auto show = [&](size_t shot, Progress& progress) {
    scene.apply(Edit::set("timeline.frame", static_cast<int64_t>(shots[shot].frame)));
    Progress within(&progress);
    pipeline.update(scene, stride, true, shots.size() == 1 ? &progress : &within);
    progress.check();
    report_failures(scene, pipeline);
    if (shot == 0) pass_on_remarks(scene, pipeline);
    if (scene.camera().number("distance") == 0) {
      const auto fitted = pipeline.fitted_camera(scene, static_cast<double>(size.x) / size.y);
      if (!fitted) fail("There is nothing to draw.");
      scene.apply(move_camera(*fitted));
    }
  };
  run_watched("Rendering", [&](Progress& progress) {
    size_t passed = 0;
    ranks.deal(shots.size(), progress, [&](size_t shot) {
      OutputFile file(shots[shot].path);
      // Every rank sees the first, to which the camera is fitted.
      for (; passed <= shot; ++passed) {
        if (passed == 0 || passed == shot || needs_all) show(passed, progress);
      }
      const View view{camera_of(scene.camera()), look_of(scene.view()), size};
      write_png(file, render_image(renderer, pipeline.stage().drawables(), view));
      progress.check();
      file.commit();
    });
  });
}

glm::ivec2 parse_size(const std::string& size) {
  const std::vector<std::string> sides = split(lower_case(size), 'x');
  const auto side = [&](size_t i) {
    return sides.size() == 2 ? parse_integer(sides[i]).value_or(0) : 0;
  };
  if (std::min(side(0), side(1)) < 1 || std::max(side(0), side(1)) > longest_side) {
    throw UsageError(
        text("--size {}: write it like 1920x1080, with sides from 1 to {}.", size, longest_side));
  }
  return {side(0), side(1)};
}

std::vector<Source*> all_sources(const Scene& scene) {
  std::vector<Source*> sources;
  for (const Scene::SourceItem& item : scene.sources()) sources.push_back(item.source.get());
  return sources;
}

Command render_command() {
  Parameter frames = frames_flag();
  frames.help += " Each is saved as NAME.00000.png, with its number.";
  return {.name = "render",
          .help = "Draw a scene to an image, without a window.",
          .arguments = Command::Arguments::inputs,
          .output = "The image (.png).",
          .edits_scene = true,
          .flags = {{.name = "size",
                     .control = Control::text,
                     .initial = "1920x1080",
                     .help = "The image's width and height in pixels."},
                    frame_flag(),
                    frames},
          .run = run,
          .describe = describe,
          .splits_frames = true};
}

}  // namespace corpuscle
