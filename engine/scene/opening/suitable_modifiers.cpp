#include <algorithm>

#include "base/strings.hpp"
#include "molecule/periodic/image_flags.hpp"
#include "molecule/periodic/periodic_molecules.hpp"
#include "molecule/selection.hpp"
#include "scene/opening/defaults.hpp"

namespace corpuscle::scene {
namespace {

/// A test that needs no bonds, which take long to find in a large structure.
bool cuts_a_residue(const Frame& frame, std::span<const uint32_t> atoms) {
  const glm::dmat3 to_fractions = frame.cell->to_periodic_fractions();
  const std::span<const vec3> positions = frame.positions.host();
  return std::ranges::adjacent_find(atoms, [&](uint32_t i, uint32_t j) {
           return frame.topology->residue[i] == frame.topology->residue[j] &&
                  glm::round(to_fractions * dvec3(positions[i] - positions[j])) != dvec3(0);
         }) != atoms.end();
}

}  // namespace

Edits suitable_modifiers(const Scene& scene, size_t source) {
  const SourceItem& item = scene.sources()[source];
  const Frame& frame = *item.source->first();
  const bool is_streamed = item.chain->is_streamed();
  if (!frame.is_periodic() || !frame.has_positions() || !(item.chain->is_stored() || is_streamed) ||
      item.settings.toggle("whole") || item.settings.toggle("wrap_molecules") ||
      !trim(item.settings.word("centre")).empty())
    return {};
  const std::string selection =
      molecule::select("nucleic", frame).empty() ? "protein" : "protein or nucleic";
  const std::vector<uint32_t> polymer = molecule::select(selection, frame);
  if (polymer.empty()) return {};
  const bool moves = is_streamed || item.source->count_frames(2, Progress()) > 1;
  if (cuts_a_residue(frame, polymer) ||
      (moves && molecule::PeriodicMolecules().gathered(frame, polymer).has_moved))
    return {Edit::set(text("sources.{}.centre", source), selection)};
  // With image flags, `whole` would let the solvent drift away from the cell.
  const char* modifier = molecule::has_image_flags(frame) ? "wrap_molecules" : "whole";
  if (moves) return {Edit::set(text("sources.{}.{}", source, modifier), true)};
  return {};
}

std::string suitable_alignment(const pipeline::Source& source) {
  const Frame& frame = *source.first();
  std::string best;
  size_t most = 4;  // residues, of what is too small to be a macromolecule
  for (const char* each : {"protein and name CA", "protein and name BB", "nucleic and name P"}) {
    const size_t count = frame.has_positions() ? molecule::select(each, frame).size() : 0;
    if (count <= most) continue;
    most = count;
    best = each;
  }
  return best;
}

}  // namespace corpuscle::scene
