#include "io/frame_files.hpp"

#include <algorithm>
#include <cmath>

#include "core/strings.hpp"
#include "io/formats.hpp"

namespace corpuscle {

FrameWriter::FrameWriter(OutputFile& file, size_t frames, Warn warn, bool are_fitted)
    : file_(file),
      extension_(extension_of(file.path())),
      frames_(frames),
      warn_(std::move(warn)),
      are_fitted_(are_fitted) {}

bool FrameWriter::keeps_turned_cell(const std::string& path) {
  return !is_one_of(extension_of(path), "pdb dcd");
}

void FrameWriter::check_names(const Topology& topology, std::span<const uint32_t> atoms) const {
  const auto check = [&](const char* column, size_t width) {
    const TextColumn& labels = topology.labels(column);
    const auto found =
        std::ranges::find_if(atoms, [&](uint32_t i) { return labels[i].size() > width; });
    if (found == atoms.end()) return;
    warn_(
        text("{}: it has room for {} of the characters of a {}, so {} and the like are cut. "
             "Extended XYZ keeps all.",
             file_.path(), width, column, excerpt(labels[*found])));
  };
  for (const char* column : {"name", "resname"}) check(column, extension_ == "gro" ? 5 : 4);
  if (extension_ == "gro") return;
  check("chain", 1);
  check("segname", 4);
}

void FrameWriter::add(const Frame& frame, std::span<const uint32_t> atoms) {
  if (!frame.cell || keeps_turned_cell(file_.path())) return write(frame, atoms);
  Frame upright = frame;
  const glm::dmat3 turn = frame.cell->turn_to_standard();
  if (are_fitted_) {
    upright.cell.reset();
  } else if (turn != glm::dmat3(1)) {
    std::vector<vec3> positions;
    positions.reserve(frame.positions.size());
    for (const vec3 position : frame.positions.host())
      positions.emplace_back(turn * dvec3(position));
    upright.positions = Array(std::move(positions));
    upright.origin = turn * frame.origin;
  }
  write(upright, atoms);
}

void FrameWriter::write(const Frame& frame, std::span<const uint32_t> atoms) {
  if (added_++ == 0) {
    first_atoms_.assign(atoms.begin(), atoms.end());
    if (is_one_of(extension_, "pdb gro")) check_names(*frame.topology, atoms);
  }
  if (extension_ == "pdb") return write_pdb_frame(file_, frame, atoms, frames_ > 1 ? added_ : 0);
  if (extension_ == "gro") return write_gro_frame(file_, frame, atoms);
  if (is_one_of(extension_, "extxyz xyz")) return write_extxyz_frame(file_, frame, atoms);

  if (!std::ranges::equal(atoms, first_atoms_)) {
    fail(
        "{}: it needs the same atoms in every frame, and those of frame {} differ. Choose atoms "
        "that stay, or save extended XYZ.",
        file_.path(), frame.index);
  }
  Coordinates coordinates{frame.step, frame.time, frame.cell};
  const std::span<const vec3> positions = frame.positions.host();
  for (const uint32_t i : atoms)
    coordinates.positions.push_back(frame.origin + dvec3(positions[i]));
  if (frame.time) times_.push_back(*frame.time);
  extension_ == "xtc" ? write_xtc_frame(file_, coordinates) : write_dcd_frame(file_, coordinates);
}

void FrameWriter::finish() {
  if (extension_ == "pdb") file_.write("END\n");
  if (extension_ != "dcd") return;
  if (times_.size() != added_) return time_dcd(file_, 0, 0);
  double interval = added_ > 1 ? (times_.back() - times_[0]) / static_cast<double>(added_ - 1) : 1;
  for (size_t i = 0; i < times_.size() && interval != 0; ++i) {
    if (std::abs(times_[0] + static_cast<double>(i) * interval - times_[i]) < 0.1 * interval)
      continue;
    warn_(text("{}: the frames' times are not evenly spaced, as DCD needs, and are left out.",
               file_.path()));
    interval = 0;
  }
  time_dcd(file_, times_[0], interval);
}

}  // namespace corpuscle
