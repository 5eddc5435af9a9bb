#include "scene/opening/binding_site.hpp"

#include <algorithm>
#include <map>
#include <numbers>
#include <set>

#include "base/strings.hpp"
#include "molecule/chemistry/backbone.hpp"
#include "molecule/chemistry/residues.hpp"
#include "molecule/measures/principal_axes.hpp"
#include "molecule/selection.hpp"

namespace corpuscle::scene {
namespace {

constexpr double contact_distance = 3.9;
constexpr double polar_distance = 3.5;

/// A drawn atom, and its residue or `of_ligand`.
struct SiteAtom {
  static constexpr uint32_t of_ligand = UINT32_MAX;

  dvec3 place;
  uint32_t group;
};

/// How much the atoms cover each other when they are seen from a direction.
double clutter(std::span<const SiteAtom> atoms, dvec3 toward_eye) {
  constexpr double reach = 1.8;
  double sum = 0;
  for (size_t i = 0; i < atoms.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const dvec3 apart = atoms[i].place - atoms[j].place;
      const double depth = glm::dot(apart, toward_eye);
      const double across = glm::dot(apart, apart) - depth * depth;
      if (across >= reach * reach) continue;
      const SiteAtom& behind = depth > 0 ? atoms[j] : atoms[i];
      const SiteAtom& before = depth > 0 ? atoms[i] : atoms[j];
      const double weight = behind.group == SiteAtom::of_ligand   ? 6
                            : before.group == SiteAtom::of_ligand ? 2
                            : before.group != behind.group        ? 1
                                                                  : 0.3;
      sum += weight * (1 - across / (reach * reach));
    }
  }
  return sum;
}

/// The camera rotation that hides the fewest atoms, with the site's long axis horizontal.
dvec3 clearest_rotation(std::vector<SiteAtom> atoms) {
  constexpr int directions = 400;
  constexpr size_t most_atoms = 600;
  atoms.resize(std::min(atoms.size(), most_atoms));
  dvec3 best(0, 0, 1);
  double least = HUGE_VAL;
  for (int k = 0; k < directions; ++k) {
    const double z = 1 - (2.0 * k + 1) / directions;
    const double turn = 2 * std::numbers::pi * std::numbers::phi * k;
    const dvec3 way(std::sqrt(1 - z * z) * dvec2(std::cos(turn), std::sin(turn)), z);
    if (const double own = clutter(atoms, way); own < least) {
      least = own;
      best = way;
    }
  }
  const molecule::PrincipalAxes seen(mapped(
      atoms, [&](const SiteAtom& atom) { return atom.place - glm::dot(atom.place, best) * best; }));
  Camera camera;
  camera.orient(seen.axes[0], glm::normalize(glm::cross(best, seen.axes[0])));
  return camera.rotation;
}

/// A selection of the atoms' residues by the file's numbers, such as "chain R and resid 113 114",
/// unless those are not enough to tell these residues from all others.
std::string residues_in_words(const Frame& frame, std::span<const uint32_t> atoms) {
  const Topology& topology = *frame.topology;
  std::map<std::string, std::set<int32_t>> numbers;
  for (const uint32_t i : atoms) numbers[topology.labels("chain")[i]].insert(topology.resid[i]);
  std::string plain = molecule::residues_as_selection(topology, atoms);
  std::vector<std::string> parts;
  for (const auto& [chain, resids] : numbers) {
    if (*resids.begin() < 0 ||
        !std::ranges::all_of(chain, [](char c) { return is_letter(c) || is_digit(c); }))
      return plain;
    std::string& part =
        parts.emplace_back(chain.empty() ? "resid" : text("chain '{}' and resid", chain));
    for (const int32_t resid : resids) {
      const bool continues = resids.contains(resid - 1);
      if (!continues || !resids.contains(resid + 1))
        part += text(" {}{}", continues ? "to " : "", resid);
    }
  }
  if (parts.empty()) return plain;
  std::string words = parts.size() == 1 ? parts[0] : "((" + join(parts, ") or (") + "))";
  return molecule::select(words, frame) == molecule::select(plain, frame) ? words : plain;
}

/// An atom of each residue of a chain that is within a few of one that has any of these atoms.
std::vector<uint32_t> stretches_about(const Frame& frame, std::span<const uint32_t> atoms) {
  constexpr size_t reach = 3;
  const Topology& topology = *frame.topology;
  const std::vector<molecule::Monomer> monomers = molecule::find_monomers(topology);
  std::set<uint32_t> residues;
  for (const uint32_t i : atoms) residues.insert(topology.residue[i]);
  std::vector<uint32_t> traces;
  for (size_t k = 0; k < monomers.size(); ++k) {
    if (!residues.contains(topology.residue[monomers[k].trace])) continue;
    size_t first = k;
    while (k - first < reach && !monomers[first].starts_chain) --first;
    for (size_t j = first;
         j < monomers.size() && j <= k + reach && (j <= k || !monomers[j].starts_chain); ++j) {
      if (traces.empty() || monomers[j].trace > traces.back()) traces.push_back(monomers[j].trace);
    }
  }
  return traces;
}

}  // namespace

std::vector<uint32_t> largest_ligand(const Frame& frame) {
  std::vector<uint32_t> atoms = molecule::select("ligand", frame);
  const Topology& topology = *frame.topology;
  std::map<uint32_t, size_t> sizes;
  for (const uint32_t i : atoms)
    sizes[topology.residue[i]] += topology.atomic_number[i] != 1 ? 1 : 0;
  if (sizes.empty()) return atoms;
  const uint32_t largest =
      std::ranges::max_element(sizes, {}, [](const auto& each) { return each.second; })->first;
  std::erase_if(atoms, [&](uint32_t i) { return topology.residue[i] != largest; });
  return atoms;
}

Edits show_binding_site(const Scene& scene, size_t source, const Frame& frame,
                        const std::string& ligand) {
  const auto select = [&](const std::string& selection) {
    return molecule::select(selection, frame);
  };
  const bool is_automatic = same_ignoring_case(trim(ligand), "auto");
  const std::vector<uint32_t> atoms = is_automatic ? largest_ligand(frame) : select(ligand);
  if (atoms.empty() && is_automatic) fail("There is no ligand, so no binding site can be shown.");
  if (atoms.empty()) fail("The selection {} chooses no atom.", excerpt(ligand));
  const std::string own = text("({})", residues_in_words(frame, atoms));
  const std::string core = own + " and noh";
  const std::vector<uint32_t> touching =
      select(text("(protein or nucleic) and noh and not {} and within {} of ({})", own,
                  contact_distance, core));
  if (touching.empty())
    fail("No protein or nucleic acid lies within {} Å of that ligand.", contact_distance);
  const std::string lining = residues_in_words(frame, touching);
  // A backbone is drawn only where it could take part in a hydrogen bond.
  const std::string polar = text("within {} of ({} and not carbon)", polar_distance, core);
  const std::vector<uint32_t> by_backbone = select(text("{} and name N O and {}", lining, polar));
  const std::string residues = text(
      "{} and noh and {}", lining,
      by_backbone.empty() ? "not name N C O"
                          : text("(not name N C O or {})", residues_in_words(frame, by_backbone)));
  const std::string bound =
      text("not (protein or nucleic or {}) and noh and (water or ion) and {}", own, polar);

  std::vector<SiteAtom> drawn;
  const std::span<const vec3> positions = frame.positions.host();
  for (const uint32_t i : select(core)) drawn.push_back({positions[i], SiteAtom::of_ligand});
  for (const uint32_t i : select(residues))
    drawn.push_back({positions[i], frame.topology->residue[i]});
  const std::vector<uint32_t> backbone = stretches_about(frame, touching);
  for (const uint32_t i : backbone) drawn.push_back({positions[i], frame.topology->residue[i]});

  Edits edits;
  for (const LayerItem& layer : scene.layers()) {
    if (layer.source() == source)
      edits.push_back(Edit::set(text("layers.#{}.visible", layer.id), false));
  }
  const auto add = [&](const char* kind, const char* name, const std::string& selection,
                       std::vector<Assignment> values) {
    values.insert(
        values.end(),
        {{"source", static_cast<int64_t>(source)}, {"name", name}, {"selection", selection}});
    edits.push_back(Edit::add("layers", kind, std::move(values)));
  };
  add("ball_and_stick", "Ligand", core,
      {{"radius", 0.2}, {"radius_scale", 0.22}, {"colours", "C=#f2a93b"}});
  add("bonds", "Residues", residues,
      {{"radius", 0.18}, {"colours", "C=#8fb0c9"}, {"bond_orders", false}});
  if (!select(bound).empty()) add("spheres", "Waters and ions", bound, {{"radius_scale", 0.25}});
  add("hydrogen_bonds", "", core,
      {{"with", text("({}) or ({})", residues, bound)},
       {"angle", 130.0},
       {"colour", "#404850"},
       {"radius", 0.055}});
  add("labels", "", residues, {{"avoid", core}, {"size", 1.15}});
  add("surface", "Pocket",
      text("(protein or nucleic) and noh and not {} and within 14 of ({})", own, core),
      {{"method", "excluded"},
       {"spacing", 0.3},
       {"near", core},
       {"near_distance", 3.2},
       {"opacity", 0.16},
       {"colour_by", "single"},
       {"colour", "#9cc3e6"}});
  add("cartoon", "", residues_in_words(frame, backbone),
      {{"colour_by", "single"},
       {"colour", "#cdd6df"},
       {"opacity", 0.3},
       {"width", 1.7},
       {"bases", "rungs"}});
  edits.push_back(
      {Edit::Action::set, "view", "", {{"look", "paper"}, {"shadows", 0.0}, {"occlusion", 0.4}}});
  edits.push_back({Edit::Action::set,
                   "camera",
                   "",
                   {{"rotation", to_value(clearest_rotation(std::move(drawn)))},
                    {"zoom_to", text("({}) or ({})", core, residues)}}});
  return edits;
}

}  // namespace corpuscle::scene
