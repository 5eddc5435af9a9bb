#include <nlohmann/json.hpp>

#include "app/cli/scene_options.hpp"
#include "app/cli/terminal.hpp"
#include "base/strings.hpp"
#include "io/export/mesh_files.hpp"
#include "io/formats.hpp"
#include "jobs/jobs.hpp"
#include "scene/registry.hpp"

namespace corpuscle::app {
namespace {

Json run_surface(const Invocation& invocation) {
  io::expect_extension(invocation.output, text("{} csv", io::mesh_extensions));
  const bool is_table = io::extension_of(invocation.output) == "csv";
  if (!is_table && invocation.flag("frames") != nullptr) {
    throw UsageError(
        "A mesh file holds one frame. Use --frame, or write the areas and volumes of many frames "
        "to a .csv file.");
  }
  const auto backend = invocation.agreed_backend();
  scene::Scene scene(*backend, say);
  open_scene(scene, invocation, Defaults::modifiers);
  const scene::LayerItem& layer = layer_with_flags(scene, "surface", invocation);
  const std::vector sources{scene.sources()[layer.source()].source.get()};
  const bool is_one_frame =
      invocation.flag("frames") == nullptr && (!is_table || invocation.flag("frame") != nullptr);
  const pipeline::FrameList frames =
      is_one_frame ? pipeline::FrameList(std::vector{chosen_frame(invocation, scene, sources)})
                   : frame_or_frames(invocation, scene, *sources[0]);

  jobs::SurfaceSummary made;
  run_over_frames("Building", frames, [&](Progress& progress) {
    const jobs::Job job{frames, progress, say, *invocation.ranks};
    io::OutputFile file(invocation.output, job.ranks.is_first());
    made = (is_table ? jobs::save_surface_table : jobs::save_surface)(job, scene, layer, file);
    file.commit();
  });
  Json result;
  if (is_table) result["frames"] = frames.size();
  result["triangles"] = made.triangles;
  if (!is_table) result["vertices"] = made.vertices;
  result["area"] = made.area;
  result["volume"] = made.volume;
  result["length_unit"] = sources[0]->units().length;
  result["file"] = invocation.output;
  result["backend"] = backend->name();
  return result;
}

std::string describe_surface(const Json& result) {
  const std::string over = result.contains("frames") ? text(", as means over the frames ({})",
                                                            result["frames"].get<size_t>())
                                                     : "";
  const auto length = result["length_unit"].get<std::string>();
  const auto unit = [&](const char* power) { return length.empty() ? "" : " " + length + power; };
  return text("{}: {} triangles, area {:.6g}{}, volume {:.6g}{}{}\n",
              result["file"].get<std::string>(), with_commas(result["triangles"]),
              result["area"].get<double>(), unit("²"), result["volume"].get<double>(), unit("³"),
              over);
}

}  // namespace

Command surface_command() {
  Parameters flags{frame_flag(), frames_flag(), select_flag()};
  for (const Parameter& each : scene::layer_kind("surface").parameters) {
    if (!is_one_of(each.name, "source visible selection opacity clipped plot name"))
      flags.push_back(each);
  }
  flags = with_source_flags(flags);
  return {.name = "surface",
          .help =
              "Save a QuickSurf, solvent-excluded or solvent-accessible surface, or a table of its "
              "area and volume in each frame.",
          .example = "surface protein.pdb --colour-by chain -o mesh.glb",
          .arguments = Command::Arguments::inputs,
          .output = "A mesh (.obj, .ply, .stl or .glb) or a table (.csv).",
          .takes_modifiers = true,
          .flags = flags,
          .run = run_surface,
          .describe = describe_surface,
          .splits_frames = true};
}

}  // namespace corpuscle::app
