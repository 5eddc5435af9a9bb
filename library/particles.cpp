#include "corpuscle/particles.hpp"

#include "io/formats.hpp"
#include "molecule/selection.hpp"

namespace corpuscle::engine {
namespace {

Frame first_frame(const std::string& path, const Warn& warn) {
  const io::Format& format = io::choose_format(path, "auto");
  if (format.role != io::Role::structure && format.role != io::Role::particles) {
    fail("{}: this format, {}, is not one of atoms with their coordinates, as PDB and GRO are.",
         path, format.name);
  }
  const auto file = std::make_shared<const io::InputFile>(path, unwatched());
  const auto frames = format.open({file, warn});
  frames->find_frames(2);  // a wrong count of atoms shows only in what follows the first frame
  return frames->read(0);
}

}  // namespace

Particles read_particles(const std::string& path, const std::string& selection, const Warn& warn) {
  const Frame frame = first_frame(path, warn ? warn : [](const std::string&) {});
  const auto positions = frame.positions.host();
  const auto radii = frame.column("radius")->values.host();
  Particles particles;
  for (const uint32_t index : molecule::select_first_altlocs(selection, frame)) {
    const dvec3 position = frame.origin + dvec3(positions[index]);
    particles.positions.push_back({position.x, position.y, position.z});
    particles.radii.push_back(radii[index]);
  }
  return particles;
}

}  // namespace corpuscle::engine
