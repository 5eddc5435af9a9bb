#include "base/declare.hpp"
#include "pipeline/modifiers/source_keys.hpp"
#include "pipeline/sources/file_source.hpp"
#include "pipeline/sources/imd/imd_source.hpp"

namespace corpuscle::pipeline {
namespace {

Parameters imd_parameters() {
  const Settings of_files(file_source_kind().parameters);
  const Parameters own{
      declare::paths("files", {}, "The topology or the structure that names the job's atoms.",
                     {.effect = Effect::restart}),
      of_files.parameter("formats"),
      declare::toggle("connect", false,
                      "Connect to the job. An address among the inputs turns it on, and a scene "
                      "file never does.",
                      {.effect = Effect::restart, .is_transient = true}),
      declare::automatic(declare::integer(
          "rate", 0, {0, 1e9}, {0, 1000},
          "The steps between the frames that the job sends. With 0, it is left as it is.",
          {.keeps_frames = true})),
      declare::text(
          "record", "",
          "A trajectory (.xtc, .dcd or .extxyz) that gets every frame from now on. A name "
          "that is taken gets a number. A scene file never sets it.",
          {.keeps_frames = true, .is_transient = true})};
  const Parameters job{
      declare::text("address", "imd://localhost:8888", "Where the job listens."),
      declare::text("atoms", "all", "A selection of the atoms that the job sends."),
      declare::choice("units", "auto", EngineUnits::choices(),
                      "The engine, or LAMMPS's unit style. With auto, the topology's file tells.")};
  const Parameters frames{
      declare::number("timeout", 20, {0.1, 1e6}, {1, 120},
                      "The seconds to wait for the job's greeting, or for the rest of a frame. "
                      "Between frames there is no limit.",
                      {.keeps_frames = true}),
      declare::integer("cache", 512, {0, 1e6}, {1, 8192},
                       "The most memory that recent frames may take.",
                       {.dimension = Dimension::memory, .keeps_frames = true}),
      declare::choice("keep", "recent", {"recent", "all", "unread"},
                      "The frames to keep: those that fit the cache, all, or those that a command "
                      "has yet to read. What does not fit the cache goes to a temporary file.",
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
