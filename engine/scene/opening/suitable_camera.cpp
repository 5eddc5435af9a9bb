#include <algorithm>

#include "molecule/attributes.hpp"
#include "molecule/measures/principal_axes.hpp"
#include "molecule/selection.hpp"
#include "scene/opening/binding_site.hpp"
#include "scene/opening/defaults.hpp"

namespace corpuscle::scene {
namespace {

/// The positions of an evenly spaced sample of the atoms.
std::vector<dvec3> sampled_places(const Frame& frame, std::span<const uint32_t> atoms) {
  constexpr size_t most = 20'000;
  const std::span<const vec3> positions = frame.positions.host();
  std::vector<dvec3> places;
  for (size_t k = 0; k < atoms.size(); k += atoms.size() / most + 1)
    places.emplace_back(positions[atoms[k]]);
  return places;
}

/// The direction in which the lipids lie, from their first atoms to their last, if they share one.
std::optional<dvec3> membrane_normal(const Frame& frame) {
  constexpr size_t fewest_lipids = 20;
  const std::vector<uint32_t> atoms = molecule::select("lipid", frame);
  const std::vector<uint32_t>& residues = frame.topology->residue;
  const std::span<const vec3> positions = frame.positions.host();
  std::vector<dvec3> ways;
  for (size_t first = 0, k = 1; k <= atoms.size(); ++k) {
    if (k < atoms.size() && residues[atoms[k]] == residues[atoms[first]]) continue;
    dvec3 way = positions[atoms[k - 1]] - positions[atoms[std::exchange(first, k)]];
    if (frame.is_periodic()) way = frame.cell->nearest_image(way);
    ways.insert(ways.end(), {way, -way});
  }
  if (ways.size() < 2 * fewest_lipids) return std::nullopt;
  const molecule::PrincipalAxes spread(ways);
  if (!(spread.variances.x > 2 * spread.variances.y)) return std::nullopt;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(spread.axes[0][axis]) > 0.95) return glm::dmat3(1)[axis];
  }
  return spread.axes[0];
}

Edits oriented(dvec3 right, dvec3 up) {
  Camera camera;
  camera.orient(right, up);
  return {Edit::set("camera.rotation", to_value(camera.rotation))};
}

}  // namespace

Edits centre_vesicle(const Scene& scene, size_t source) {
  const Frame& first = *scene.sources()[source].source->first();
  if (!first.is_periodic() || first.positions.empty() || molecule::select("lipid", first).empty() ||
      !molecule::select("protein or nucleic", first).empty() || membrane_normal(first))
    return {};
  return {Edit::set(text("sources.{}.centre", source), "lipid")};
}

Edits suitable_camera(const Scene& scene, size_t source) {
  constexpr size_t small_molecule = 500;
  const SourceItem& item = scene.sources()[source];
  const Frame& first = *item.source->first();
  if (item.run || first.positions.empty()) return {};
  if (const std::optional<dvec3> normal = membrane_normal(first)) {
    const dvec3 along = std::abs(normal->x) < 0.9 ? dvec3(1, 0, 0) : dvec3(0, 1, 0);
    Edits edits = oriented(glm::normalize(along - glm::dot(along, *normal) * *normal), *normal);
    edits.push_back(Edit::set("camera.projection", "orthographic"));
    return edits;
  }
  std::vector<uint32_t> atoms = molecule::select("protein or nucleic", first);
  if (atoms.empty() && !first.is_periodic() && first.count() <= small_molecule &&
      molecule::has_elements(*first.topology))
    atoms = indices_below(first.count());
  if (atoms.empty() && first.is_periodic()) {
    // A tube or a slab along z is seen from the side.
    const glm::dmat3& edges = first.cell->edges;
    const bool is_long =
        first.cell->periodic.z &&
        glm::length(edges[2]) > 2 * std::max(glm::length(edges[0]), glm::length(edges[1]));
    return is_long && molecule::has_elements(*first.topology) ? oriented({0, 0, 1}, {0, 1, 0})
                                                              : Edits();
  }
  if (atoms.size() < 3) return {};
  // Only a periodic source is made whole, and the others need not wait for their back end.
  const FramePointer frame = first.is_periodic() ? item.frame(0) : item.source->first();
  const molecule::PrincipalAxes shape(sampled_places(*frame, atoms));
  const std::vector<uint32_t> ligand = largest_ligand(*frame);
  const bool is_behind =
      !ligand.empty() &&
      glm::dot(molecule::PrincipalAxes(sampled_places(*frame, ligand)).centre - shape.centre,
               shape.axes[2]) < 0;
  return oriented(shape.axes[0], is_behind ? -shape.axes[1] : shape.axes[1]);
}

}  // namespace corpuscle::scene
