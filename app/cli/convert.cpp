#include <nlohmann/json.hpp>

#include "app/backends.hpp"
#include "app/cli/scene_options.hpp"
#include "app/cli/terminal.hpp"
#include "base/strings.hpp"
#include "io/export/frame_files.hpp"
#include "jobs/jobs.hpp"

namespace corpuscle::app {
namespace {

Json run_convert(const Invocation& invocation) {
  io::expect_extension(invocation.output, io::frame_extensions);
  // Frames start and end on the host, so "auto" does not wait for a GPU.
  const auto backend =
      start_backend(invocation.backend == "auto" ? "cpu" : invocation.backend, say);
  scene::Scene scene(*backend, say);
  open_scene(scene, invocation, Defaults::none);
  const scene::SourceItem& item = source_with_flags(scene, invocation);
  if (item.run) fail("A simulation is saved by 'corpuscle run', with -o.");
  jobs::prepare_to_convert(scene, invocation.output, say);
  const pipeline::FrameList frames = frame_or_frames(invocation, scene, *item.source);
  size_t most_atoms = 0;
  run_over_frames("Converting", frames, [&](Progress& progress) {
    io::OutputFile file(invocation.output);
    most_atoms = jobs::convert_frames({frames, progress, say}, *item.chain,
                                      invocation.word("select").value_or("all"), file);
    file.commit();
  });
  return {{"file", invocation.output}, {"frames", frames.size()}, {"atoms", most_atoms}};
}

std::string describe_convert(const Json& result) {
  return text("{}: {}, {}\n", result["file"].get<std::string>(), counted(result["atoms"], "atom"),
              counted(result["frames"], "frame"));
}

}  // namespace

Command convert_command() {
  Parameters flags{frame_flag(), frames_flag(), select_flag()};
  flags[0].help = "Save only this frame, counted from 0. -1 is the last.";
  return {.name = "convert",
          .help =
              "Convert an input, or a selection of its atoms, to another format. Frames can be "
              "aligned or made whole on the way.",
          .example = "convert system.gro run.xtc --select protein -o out.dcd",
          .arguments = Command::Arguments::inputs,
          .output =
              "A structure (.pdb, .gro or .extxyz), a trajectory (.xtc or .dcd) or a table (.csv).",
          .takes_modifiers = true,
          .flags = with_source_flags(flags),
          .run = run_convert,
          .describe = describe_convert};
}

}  // namespace corpuscle::app
