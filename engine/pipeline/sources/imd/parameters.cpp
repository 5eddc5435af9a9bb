#include "base/declare.hpp"
#include "pipeline/modifiers/source_keys.hpp"
#include "pipeline/sources/file_source.hpp"
#include "pipeline/sources/imd/imd_source.hpp"

namespace corpuscle::pipeline {
namespace {

Parameters imd_parameters() {
  const Settings of_files(file_source_kind().parameters);
  const Parameters own{
      declare::paths("files", {},
                     "The topology or structure file that describes the atoms of the running job.",
                     {.effect = Effect::restart}),
      of_files.parameter("formats"),
      declare::toggle("connect", false,
                      "Connect to the running job. Giving its address as an input switches this "
                      "on. A scene file never does.",
                      {.effect = Effect::restart, .is_transient = true}),
      declare::automatic(declare::integer("rate", 0, {0, 1e9}, {0, 1000},
                                          "The number of time steps between the frames that the "
                                          "job sends. With 0, the job's own rate is kept.",
                                          {.keeps_frames = true})),
      declare::text(
          "record", "",
          "A trajectory file (.xtc, .dcd or .extxyz) that records every frame from now on. If the "
          "file exists, a number is added to the name. A scene file never sets this.",
          {.keeps_frames = true, .is_transient = true})};
  const Parameters job{
      declare::text(
          "address", "imd://localhost:8888",
          "The address at which the job accepts Interactive MD connections, as imd://HOST:PORT."),
      declare::text("atoms", "all",
                    "The atoms of the topology that the job sends, as a selection. Set it if the "
                    "job sends only some of them."),
      declare::choice(
          "units", "auto", EngineUnits::choices(),
          "The units that the job sends: those of GROMACS or NAMD, or a LAMMPS unit style. With "
          "auto, they are inferred from the topology file and the data received.")};
  const Parameters frames{
      declare::number("timeout", 20, {0.1, 1e6}, {1, 120},
                      "How many seconds to wait for the job to answer, or for the rest of a frame "
                      "that has started to arrive. There is no time limit between frames.",
                      {.dimension = Dimension::duration, .keeps_frames = true}),
      declare::integer("cache", 512, {0, 1e6}, {1, 8192}, "The maximum memory for received frames.",
                       {.dimension = Dimension::memory, .keeps_frames = true}),
      declare::choice("keep", "recent", {"recent", "all", "unread"},
                      "Which received frames are kept: the recent ones that fit in the cache, all, "
                      "or those that a command has not read yet. With the last two, frames that do "
                      "not fit in the cache go to a temporary file.",
                      {.keeps_frames = true})};
  return with_modifier_parameters(own) + Parameters{of_files.parameter("periodic")} +
         declare::group("Connection", job, Effect::restart) + declare::group("Connection", frames);
}

std::shared_ptr<Source> open_imd(const Settings& settings, Backend& backend, const Warn& warn,
                                 Progress& progress) {
  return std::make_shared<ImdSource>(settings, backend, warn, progress);
}

}  // namespace

const SourceKind& imd_source_kind() {
  static const SourceKind kind{.name = "imd", .parameters = imd_parameters(), .open = open_imd};
  return kind;
}

}  // namespace corpuscle::pipeline
