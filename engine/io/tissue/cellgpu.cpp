// cellGPU's databases: HDF5, with a row of each dataset for each frame.
#include <algorithm>
#include <cmath>

#include "base/ranges.hpp"
#include "io/formats.hpp"
#include "io/stream/hdf5.hpp"
#include "io/tissue/cell_files.hpp"
#include "molecule/chemistry/atom_table.hpp"

namespace corpuscle::io {
namespace {

using HighFive::File;

/// Frames, and values in each.
std::pair<size_t, size_t> shape_of(const File& file, const std::string& name) {
  if (!file.exist(name))
    fail("{}: it has no {}, which a cellGPU file must have.", file.getName(), name);
  const std::vector<size_t> shape = file.getDataSet(name).getDimensions();
  if (shape.size() != 2 || shape[1] > 2 * max_particles)
    fail("{}: its dataset {} does not have one row for each frame.", file.getName(), name);
  return {shape[0], shape[1]};
}

/// A run that was stopped may have written only some datasets of its last frame.
size_t count_frames(const std::string& path) {
  return with_hdf5(path, unreadable_hdf5, [&] {
    const File file(path);
    size_t frames = shape_of(file, "position").first;
    for (const char* name : {"time", "boxMatrix", "type", "velocity"}) {
      if (file.exist(name)) frames = std::min(frames, shape_of(file, name).first);
    }
    return frames;
  });
}

struct Record {
  CellCentres centres;
  std::vector<double> velocities;
};

Record read_record(const std::string& path, size_t frame) {
  return with_hdf5(path, unreadable_hdf5, [&] {
    const File file(path);
    const auto row = [&](const std::string& name, size_t width) {
      if (shape_of(file, name).second != width)
        fail("{}: its {} does not have {} values in each frame.", path, name, width);
      if (file.getDataSet(name).getStorageSize() == 0)
        fail("{}: its {} was never written.", path, name);
      std::vector<double> values(width);
      file.getDataSet(name).select({frame, 0}, {1, width}).read_raw(values.data());
      return values;
    };
    const size_t count = shape_of(file, "position").second / 2;
    const std::vector<double> box = row("boxMatrix", 4);
    if (!(box[0] > 0) || !(box[3] > 0) || box[1] != 0 || box[2] != 0)
      fail("{}: in frame {}, its box is not a rectangle.", path, frame);
    Record record{{.box = {box[0], box[3], 0},
                   .is_periodic = {true, true, false},
                   .time = file.exist("time") ? row("time", 1)[0] : 0}};
    const std::vector<double> positions = row("position", 2 * count);
    for (size_t i = 0; i < count; ++i)
      record.centres.positions.emplace_back(positions[2 * i], positions[2 * i + 1], 0);
    if (file.exist("type")) record.centres.columns["type"] = row("type", count);
    if (file.exist("velocity")) record.velocities = row("velocity", 2 * count);
    return record;
  });
}

class CellGpu final : public Trajectory {
 public:
  explicit CellGpu(const Opening& opening) : Trajectory(opening) {
    stated_frames_ = count_frames(name());
    if (stated_frames_ == 0) return;
    const CellCentres first = read_record(name(), 0).centres;
    const size_t count = first.positions.size();
    spacing_ = std::sqrt(first.box.x * first.box.y / static_cast<double>(count));
    topology_ = molecule::make_topology(
        {.count = count,
         .numbers = {
             {"radius", number_column(std::vector(count, static_cast<float>(spacing_ / 2)))}}});
  }

 private:
  Frame decode(Place /*place*/, size_t index) const override {
    const auto [centres, velocities] = read_record(name(), index);
    Frame frame{.topology = topology_,
                .step = static_cast<int64_t>(index),
                .time = centres.time,
                .cell = Cell::flat(centres.box, spacing_)};
    frame.positions = Array(mapped(centres.positions, [](dvec3 place) { return vec3(place); }));
    for (const auto& [key, values] : centres.columns)
      frame.columns[key] = number_column({values.begin(), values.end()});
    std::vector<float> velo(velocities.size() / 2 * 3);
    for (size_t i = 0; i < velocities.size(); ++i)
      velo[i / 2 * 3 + i % 2] = static_cast<float>(velocities[i]);
    if (!velo.empty()) frame.columns["velo"] = number_column(std::move(velo), 3);
    return frame;
  }

  double spacing_ = 1;
  std::shared_ptr<const Topology> topology_;
};

}  // namespace

bool is_cellgpu(const std::string& path) {
  return hdf5_has(path, "boxMatrix");
}

std::unique_ptr<Trajectory> open_cellgpu(const Opening& opening) {
  return std::make_unique<CellGpu>(opening);
}

CellCentres read_cellgpu_cells(const InputFile& file, const Warn& warn) {
  const size_t frames = count_frames(file.name());
  if (frames == 0) return {};
  if (frames > 1) warn(text("{}: the last of its {} frames is taken.", file.name(), frames));
  auto [centres, velocities] = read_record(file.name(), frames - 1);
  // Its self-propelled cells store v0 times their heading there.
  std::vector<double> headings;
  for (size_t i = 0; i < velocities.size() && (velocities[i] != 0 || velocities[i + 1] != 0);
       i += 2) {
    headings.push_back(std::atan2(velocities[i + 1], velocities[i]));
  }
  if (headings.size() == centres.positions.size()) centres.columns["heading"] = std::move(headings);
  return std::move(centres);
}

}  // namespace corpuscle::io
