#include <nlohmann/json.hpp>

#include "app/cli/scene_options.hpp"
#include "app/cli/terminal.hpp"
#include "base/declare.hpp"
#include "base/ranges.hpp"
#include "base/strings.hpp"
#include "io/export/array_files.hpp"
#include "io/export/pictures.hpp"
#include "io/formats.hpp"
#include "scene/movie_plan.hpp"

namespace corpuscle::app {
namespace {

constexpr int64_t longest_side = 16384;

Json run_movie(scene::Scene& scene, const Invocation& invocation, glm::ivec2 size) {
  if (invocation.flag("frames") != nullptr) {
    chosen_frames(invocation, all_sources(scene));  // which refuses a wrong range
  } else if (invocation.flag("frame") != nullptr) {
    const size_t frame = chosen_frame(invocation, scene, all_sources(scene));
    scene.apply(Edit::set("output.frames", text("{}:{}", frame, frame + 1)));
  }
  size_t pictures = 0;
  run_watched("Rendering", [&](Progress& progress) {
    pictures = render::save_movie(scene, invocation.output, size, say, *invocation.ranks, progress);
  });
  return {{"files", Json::array({invocation.output})},
          {"width", size.x},
          {"height", size.y},
          {"backend", scene.backend().name()},
          {"pictures", pictures}};
}

Json run_render(const Invocation& invocation) {
  io::expect_extension(invocation.output,
                       text("png {} {}", io::movie_extensions, io::array_extensions));
  const auto size_flag = invocation.word("size");
  const auto given_size = size_flag ? std::optional(parse_size(*size_flag)) : std::nullopt;
  const auto backend = invocation.agreed_backend();
  scene::Scene scene(*backend, say);
  open_scene(scene, invocation, Defaults::modifiers_and_layers);
  for (const Assignment& flag : invocation.given) {
    if (scene.output().has(flag.name)) scene.apply(Edit::set("output." + flag.name, flag.value));
  }
  const glm::ivec2 size = given_size.value_or(scene::output_size(scene));
  if (is_one_of(io::extension_of(invocation.output), io::movie_extensions))
    return run_movie(scene, invocation, size);

  std::vector<render::ImageRequest> requests;
  if (invocation.flag("frames") == nullptr) {
    requests.push_back({chosen_frame(invocation, scene, all_sources(scene)), invocation.output});
  } else {
    const size_t dot = invocation.output.rfind('.');
    for (const size_t frame : chosen_frames(invocation, all_sources(scene))) {
      requests.push_back({frame, text("{}.{:05}{}", invocation.output.substr(0, dot), frame,
                                      invocation.output.substr(dot))});
    }
  }
  render_images(scene, requests, size, *invocation.ranks);
  const Json files = mapped(requests, &render::ImageRequest::path);
  Json result{
      {"files", files}, {"width", size.x}, {"height", size.y}, {"backend", backend->name()}};
  if (io::names_an_array(invocation.output))
    result["pixel_size"] = 2 * scene::camera_of(scene.camera()).half_height() / size.y;
  return result;
}

std::string describe_render(const Json& result) {
  const Json& files = result["files"];
  return text("{}{}: {} x {}{}\n", files.front().get<std::string>(),
              files.size() > 1 ? " to " + files.back().get<std::string>() : "",
              result["width"].get<int>(), result["height"].get<int>(),
              result.contains("pixel_size")
                  ? text(", with pixels {:.7g} wide", result["pixel_size"].get<double>())
                  : "");
}

}  // namespace

void render_images(scene::Scene& scene, const std::vector<render::ImageRequest>& requests,
                   glm::ivec2 size, Communicator& ranks) {
  run_watched("Rendering", [&](Progress& progress) {
    render::save_images(scene, requests, size, say, ranks, progress);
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

std::vector<pipeline::Source*> all_sources(const scene::Scene& scene) {
  return mapped(scene.sources(), [](const scene::SourceItem& item) { return item.source.get(); });
}

Command render_command() {
  Parameter frames = frames_flag();
  frames.help += " For images, each frame is saved under its number, as in NAME.00000.png.";
  Parameters flags{
      declare::text(
          "size", "1920x1080",
          "The width and height in pixels. Without this flag, the scene's own size is used."),
      frame_flag(), frames};
  std::ranges::copy_if(scene::output_parameters(), std::back_inserter(flags),
                       [](const Parameter& each) {
                         return is_one_of(each.name, "transparent frame_rate seconds motion");
                       });
  return {.name = "render",
          .help = "Draw a scene to an image or a movie, without a window.",
          .example = "render protein.pdb --size 800x600 -o figure.png",
          .arguments = Command::Arguments::inputs,
          .output =
              "An image (.png), a movie (.mp4, .webm or .gif), or the pixel values of a projection "
              "layer (.npy or .csv).",
          .edits_scene = true,
          .flags = flags,
          .run = run_render,
          .describe = describe_render,
          .splits_frames = true};
}

}  // namespace corpuscle::app
