#include "app/bench/tiled_trajectory.hpp"

#include <unistd.h>

#include <filesystem>

#include "io/export/frame_files.hpp"
#include "molecule/chemistry/atom_table.hpp"
#include "scene/layer_choices.hpp"
#include "scene/opening/inputs.hpp"

namespace corpuscle::app {

constexpr size_t stored_frames = 8;

TiledTrajectory::TiledTrajectory(ivec3 tiles, Backend& backend, Progress& progress)
    : stem_(std::filesystem::temp_directory_path() / io::new_part_name()) {
  constexpr double pitch = 64;
  scene::Scene demo(backend, ignore_warning);
  scene::open_inputs(demo, {{"demo:protein"}}, false, progress);
  const scene::SourceItem& item = demo.sources()[0];
  item.source->count_frames(stored_frames, progress);
  const Topology& protein = *item.frame(0)->topology;
  const std::vector<uint32_t> atoms = indices_below(protein.count * Lattice{tiles}.size());
  const auto rows = mapped(atoms, [&](uint32_t i) -> uint32_t { return i % protein.count; });
  const dvec3 sides = pitch * dvec3(tiles);
  Frame frame{.topology = molecule::make_topology(molecule::table_of_rows(protein, rows)),
              .cell = Cell{{sides.x, 0, 0, 0, sides.y, 0, 0, 0, sides.z}}};

  io::OutputFile structure(stem_ + ".gro");
  io::OutputFile trajectory(stem_ + ".xtc");
  io::FrameWriter writer(trajectory, stored_frames, ignore_warning);
  for (size_t k = 0; k < stored_frames; ++k) {
    const FramePointer own = item.frame(k);
    const std::span<const vec3> positions = own->positions.host();
    frame.positions = Array(mapped(atoms, [&](uint32_t i) {
      const dvec3 shift =
          pitch * dvec3(Lattice{tiles}.voxel(i / protein.count)) + 1.5 * static_cast<double>(k);
      return vec3(glm::mod(dvec3(positions[rows[i]]) + shift, sides));
    }));
    if (k == 0) io::write_gro_frame(structure, frame, atoms);
    writer.add(frame, atoms);
    progress.check();
  }
  for (io::OutputFile* each : {&structure, &trajectory}) each->commit();
}

TiledTrajectory::~TiledTrajectory() {
  for (const char* ending : {".gro", ".xtc"}) unlink((stem_ + ending).c_str());
}

void TiledTrajectory::add_to(scene::Scene& scene, const std::string& layer, size_t frames,
                             Progress& progress) const {
  std::vector<std::string> files(frames / stored_frames + 1, stem_ + ".xtc");
  files[0] = stem_ + ".gro";
  scene.apply(
      Edit::add("sources", "files", {{"files", files}, {"whole", true}, {"align", "name CA"}}),
      progress);
  const scene::LayerChoice& choice = scene::layer_choice(layer);
  scene.apply(Edit::add("layers", choice.kind->name, choice.values));
  scene.sources()[0].source->count_frames(SIZE_MAX, progress);
}

}  // namespace corpuscle::app
