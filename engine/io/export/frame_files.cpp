#include "io/export/frame_files.hpp"

#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

#include "base/ranges.hpp"
#include "base/strings.hpp"
#include "io/formats.hpp"
#include "molecule/attributes.hpp"

namespace corpuscle::io {

namespace {

/// The frame turned so that its cell lies as its lengths and angles imply.
Frame upright(Frame frame) {
  Cell& cell = frame.cell.value();
  // Lengths and angles are of a right-handed cell. Reversing an edge keeps the lattice.
  if (glm::determinant(cell.edges) < 0) cell.edges[2] *= -1;
  const glm::dmat3 turn = cell.turn_to_standard();
  if (turn == glm::dmat3(1)) return frame;
  cell.edges = turn * cell.edges;
  cell.edges[0].y = cell.edges[0].z = cell.edges[1].z = 0;
  frame.origin = turn * frame.origin;
  frame.positions = Array(
      mapped(frame.positions.host(), [&](vec3 position) { return vec3(turn * dvec3(position)); }));
  if (const NumberColumn* stored = frame.column("velo"); stored != nullptr && stored->width == 3) {
    const std::span<const float> given = stored->values.host();
    std::vector<float> turned;
    for (size_t i = 0; i < given.size(); i += 3) {
      const vec3 velocity = turn * dvec3(given[i], given[i + 1], given[i + 2]);
      turned.insert(turned.end(), {velocity.x, velocity.y, velocity.z});
    }
    frame.columns["velo"] = number_column(std::move(turned), 3);
  }
  return frame;
}

/// Atoms get GROMACS's usual precision. Other particles may be in any unit, and get five digits
/// or more of their spread.
double xtc_steps_for(const Frame& frame) {
  constexpr double usual = 100;
  if (molecule::has_elements(*frame.topology)) return usual;
  double reach = 1e-20;
  for (const vec3 position : frame.positions.host())
    reach = std::max(reach, glm::length(frame.origin + dvec3(position)));
  return std::clamp(std::pow(10, std::floor(std::log10(1e6 / reach))), usual, 1e6);
}

}  // namespace

FrameWriter::FrameWriter(OutputFile& file, size_t frames, Warn warn, bool are_fitted)
    : file_(file),
      extension_(extension_of(file.path())),

      warn_(std::move(warn)),
      are_fitted_(are_fitted) {
  if (extension_ == "pdb") pdb_.emplace(file, frames > 1);
  if (extension_ == "csv") csv_.emplace(file, frames > 1);
}

bool FrameWriter::keeps_turned_cell(const std::string& path) {
  return !is_one_of(extension_of(path), "pdb gro xtc dcd");
}

void FrameWriter::check_names(const Topology& topology, std::span<const uint32_t> atoms) const {
  const auto check = [&](const char* column, size_t width) {
    const TextColumn& labels = topology.labels(column);
    const auto found =
        std::ranges::find_if(atoms, [&](uint32_t i) { return labels[i].size() > width; });
    if (found == atoms.end()) return;
    warn_(
        text("{}: this format has room for {} of the characters of a {}, so longer ones such as {} "
             "are cut. Save as extended XYZ to keep them whole.",
             file_.path(), width, column, excerpt(labels[*found])));
  };
  for (const char* column : {"name", "resname"}) check(column, extension_ == "gro" ? 5 : 4);
  if (extension_ == "gro") return;
  check("chain", PdbWriter::keeps_long_chains(topology, atoms) ? 2 : 1);
  check("segname", 4);
}

void FrameWriter::add(const Frame& frame, std::span<const uint32_t> atoms) {
  if (!frame.cell || keeps_turned_cell(file_.path())) return write(frame, atoms);
  Frame turned = are_fitted_ ? frame : upright(frame);
  if (are_fitted_) turned.cell.reset();
  write(turned, atoms);
}

void FrameWriter::write(const Frame& frame, std::span<const uint32_t> atoms) {
  if (added_++ == 0) {
    first_atoms_.assign(atoms.begin(), atoms.end());
    if (is_one_of(extension_, "pdb gro")) check_names(*frame.topology, atoms);
    if (extension_ == "xtc") xtc_steps_ = xtc_steps_for(frame);
    if (extension_ == "xtc" && frame.cell && !glm::all(frame.cell->periodic))
      warn_(
          text("{}: XTC cannot mark an axis as not periodic, so the cell's open edges are saved as "
               "zeros.",
               file_.path()));
  }
  if (pdb_) return pdb_->add(frame, atoms);
  if (csv_) return csv_->add(frame, atoms);
  if (extension_ == "gro") return write_gro_frame(file_, frame, atoms);
  if (is_one_of(extension_, "extxyz xyz")) return write_extxyz_frame(file_, frame, atoms);

  if (!std::ranges::equal(atoms, first_atoms_)) {
    fail(
        "{}: this format needs the same atoms in every frame, and those of frame {} differ. Use a "
        "selection that does not change, or save as extended XYZ.",
        file_.path(), frame.index);
  }
  Coordinates coordinates{frame.step, frame.time, frame.cell, xtc_steps_};
  const std::span<const vec3> positions = frame.positions.host();
  for (const uint32_t i : atoms)
    coordinates.positions.push_back(frame.origin + dvec3(positions[i]));
  if (frame.time) times_.push_back(*frame.time);
  extension_ == "xtc" ? write_xtc_frame(file_, coordinates) : write_dcd_frame(file_, coordinates);
}

void FrameWriter::finish() {
  if (pdb_) pdb_->finish();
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

}  // namespace corpuscle::io
