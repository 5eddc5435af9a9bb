// libFuzzer's entry for each of our parsers. fuzz/run chooses one through CORPUSCLE_PARSER.
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <functional>
#include <map>
#include <utility>

#include "app/serve/access.hpp"
#include "app/serve/messages.hpp"
#include "app/serve/pacer.hpp"
#include "base/strings.hpp"
#include "io/checkpoint.hpp"
#include "io/fluid/fluid_files.hpp"
#include "io/forcefield/parameter_files.hpp"
#include "io/formats.hpp"
#include "io/imd/protocol.hpp"
#include "io/molecular/structures/crystal.hpp"
#include "io/units.hpp"
#include "molecule/chemistry/atom_table.hpp"
#include "molecule/selection.hpp"

namespace corpuscle {
namespace {

using Parser = std::function<void(const io::InputPointer&)>;

void ignore(const std::string& /*warning*/) {}

void read_frames(const io::Format& format, const io::InputPointer& file) {
  const auto frames = format.open(
      {file, ignore, molecule::make_topology({.count = 4}), file->size() % 2 == 0 ? "" : "2"});
  for (size_t i = 0; i < 4 && frames->find_frames(i + 1) > i; ++i) {
    const Frame frame = frames->read(i);
    if (!frame.topology) continue;
    if (!frame.has_positions()) std::abort();
    frame.topology->fragments();
    if (frame.topology->metadata.contains(space_group_key) && frame.count() < 20)
      io::CrystalMates(frame, file->size() % 2 == 0 ? "cell" : "mates", "").build(frame);
  }
}

void select(const io::InputPointer& file) {
  Frame frame{.cell = Cell{glm::dmat3(9)},
              .positions = Array(std::vector<vec3>{{0, 0, 0}, {1, 0, 0}, {5, 5, 5}})};
  frame.topology = molecule::make_topology({.count = 3, .bonds = {{0, 1}}});
  molecule::Selection(file->read(0, file->size()), frame).evaluate(frame);
}

void convert_unit(const io::InputPointer& file) {
  const auto factor = io::conversion_factor(file->read(0, file->size()),
                                            static_cast<io::Measurand>(file->size() % 6));
  if (factor && !(*factor > 0)) std::abort();
}

/// Each line is a message from a page. Its replies must leave the pacer with a sound budget.
void read_page_messages(const io::InputPointer& file) {
  app::serve::Pacer pacer(50);
  double now = 0;
  for (const std::string& line : split(file->read(0, file->size()), '\n')) {
    if (pacer.free_at()) pacer.note_sent(100 * line.size(), now);
    const app::serve::PageMessage message = app::serve::parse_page_message(line);
    now += static_cast<double>(line.size());
    if (const auto* reply = std::get_if<app::serve::Painted>(&message))
      pacer.note_painted(*reply, now);
    if (pacer.budget() == 0 || pacer.budget() > 1'000'000) std::abort();
  }
}

/// The lines are a request's target, host and origin.
void judge_request(const io::InputPointer& file) {
  static const app::serve::Access access("https://hub.example.org");
  std::vector<std::string> lines = split(file->read(0, file->size()), '\n');
  lines.resize(3);
  if (access.admits(lines[0], lines[1], lines[2])) std::abort();  // without the token
  if (access.admits("/?token=" + access.token(), lines[1], lines[2]) &&
      !lines[2].starts_with("http"))
    std::abort();
}

/// All that an engine sends, of two atoms.
void read_imd_stream(const io::InputPointer& file) {
  const std::string bytes = file->read(0, file->size());
  size_t place = 0;
  const io::imd::Read read = [&](std::span<char> into, bool /*is_due*/) {
    const size_t count = bytes.copy(into.data(), into.size(), place);
    place += count;
    return count;
  };
  const io::imd::Session session = io::imd::read_greeting(read);
  while (const auto snapshot = io::imd::read_snapshot(read, session, 2, {.length = 1e10})) {
    const std::span<const float> positions = snapshot->positions.host();
    if (positions.size() != 6 ||
        !std::ranges::all_of(positions, [](float x) { return std::isfinite(x); }))
      std::abort();
  }
}

std::map<std::string, Parser> all_parsers() {
  std::map<std::string, Parser> all{
      {"checkpoint", [](const auto& file) { io::read_checkpoint(*file); }},
      {"selection", select},
      {"imd", read_imd_stream},
      {"page-messages", read_page_messages},
      {"page-request", judge_request},
      {"extxyz-fluid", [](const auto& file) { io::read_extxyz_fluid(*file, ignore); }},
      {"dump-fluid", [](const auto& file) { io::read_dump_fluid(*file, ignore); }},
      {"table-frames", [](const auto& file) { io::read_table_frames(*file, ignore); }},
      {"units", convert_unit},
      {"lammps-fluid", [](const auto& file) { io::read_lammps_data(*file); }},
      {"charmm",
       [](const auto& file) {
         molecule::ForceField field;
         io::read_charmm(*file, field);
       }},
      {"gromacs", [](const auto& file) {
         molecule::ForceField field;
         io::read_gromacs({file->name()}, field, Progress());
       }}};
  for (const io::Format& format : io::formats()) {
    const std::string name(format.name);
    if (is_one_of(name, "hdf5 h5md cellgpu")) continue;  // the HDF5 library parses those
    if (format.open != nullptr) all[name] = [&](const auto& file) { read_frames(format, file); };
    if (format.read_topology != nullptr)
      all[name] = [&](const auto& file) { format.read_topology(*file)->fragments(); };
    if (format.read_map != nullptr)
      all[name] = [&](const auto& file) { format.read_map(*file, ignore); };
    if (format.read_bodies != nullptr)
      all[name + "-bodies"] = [&](const auto& file) {
        format.read_bodies(*file, ignore, {.is_shown = file->size() % 2 == 0});
      };
    if (format.read_cells != nullptr)
      all[name + "-cells"] = [&](const auto& file) { format.read_cells(*file, ignore); };
  }
  return all;
}

/// Lists them and ends the program if none is chosen.
Parser chosen_parser() {
  const std::map<std::string, Parser> all = all_parsers();
  const char* name = std::getenv("CORPUSCLE_PARSER");
  if (name != nullptr && all.contains(name)) return all.at(name);
  for (const auto& [each, parser] : all) std::puts(each.c_str());
  std::fflush(stdout);
  _exit(name != nullptr ? 2 : 0);
}

}  // namespace
}  // namespace corpuscle

/// LLVM's OpenMP runtime keeps a block of its own until the program ends.
// NOLINTNEXTLINE(readability-identifier-naming,bugprone-reserved-identifier)
extern "C" const char* __lsan_default_suppressions() {
  return "leak:___kmp_allocate";
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  using namespace corpuscle;
  static const Parser parser = chosen_parser();
  static const int file = memfd_create("input", 0);
  if (ftruncate(file, 0) != 0 || std::cmp_not_equal(pwrite(file, bytes, size, 0), size))
    std::abort();
  try {
    parser(std::make_shared<const io::InputFile>(text("/proc/self/fd/{}", file), Progress()));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  }
  return 0;
}
