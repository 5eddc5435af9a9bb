#include <algorithm>
#include <numeric>

#include "molecule/attributes.hpp"
#include "molecule/chemistry/backbone.hpp"
#include "molecule/chemistry/elements.hpp"
#include "molecule/selection.hpp"
#include "pipeline/layers/kinds.hpp"
#include "pipeline/sources/matter.hpp"
#include "scene/opening/defaults.hpp"

namespace corpuscle::scene {
namespace {

/// Gathers the layers of one source.
struct FirstSight {
  const Frame& frame;
  size_t source;
  Edits edits;

  size_t count(const std::string& selection) const {
    return molecule::select(selection, frame).size();
  }
  void add(const char* kind, std::vector<Assignment> values) {
    values.push_back({"source", static_cast<int64_t>(source)});
    edits.push_back(Edit::add("layers", kind, std::move(values)));
  }
  /// Adds a named layer, unless its selection matches no particle.
  void add(const char* kind, const char* name, const std::string& selection,
           std::vector<Assignment> values = {}) {
    if (count(selection) == 0) return;
    values.insert(values.end(), {{"name", name}, {"selection", selection}});
    add(kind, std::move(values));
  }

  void show_tissue(bool has_types) {
    const bool is_solid = pipeline::is_solid_tissue(frame);
    add(is_solid ? "polyhedra" : "voronoi", {{"colour_by", has_types ? "type" : "shape_index"}});
    if (!is_solid) edits.push_back(Edit::set("camera.projection", "2d"));
  }

  /// Whether one body, such as a star among planetesimals, would outshine the rest of a glow.
  bool has_ruling_mass() const {
    const std::span<const float> masses = frame.column("mass")->values.host();
    return 4 * std::ranges::max(masses) > std::accumulate(masses.begin(), masses.end(), 0.0);
  }

  void show_bodies() {
    constexpr double hairline = 1e-9;  // which is drawn a pixel wide at any zoom
    if (frame.count() > pipeline::few_bodies) {
      std::vector<Assignment> values{
          {"colour_by", "component"}, {"blur", 0.15}, {"brightness", 0.3}};
      if (has_ruling_mass()) values.push_back({"by_mass", false});
      return add("glow", std::move(values));
    }
    std::string names;
    for (const char* each : {"object", "planet", "body", "name"}) {
      const TextColumn* column = molecule::find_text(frame, each);
      if (column != nullptr && !(*column)[0].empty()) names = each;
    }
    const Assignment colouring{"colour_by", names.empty() ? "single" : names};
    add("spheres", {colouring});
    add("trails", {colouring, {"length", int64_t{1000}}, {"radius", hairline}});
    add("labels", {{"selection", "all"}, {"show", names.empty() ? "index" : names}});
  }

  /// Beads have no bonds to draw, so a protein's show its backbone through them.
  void show_beads() {
    const Assignment colouring{"colour_by", "molecule_kind"};
    const char* polymer = "protein or nucleic";
    const std::string rest = "not (protein or nucleic or ion or resname W WF WN PW SW TW)";
    const bool has_polymer = count(polymer) > 0;
    add("tube", "Backbone", polymer, {colouring, {"radius", 1.1}});
    add("spheres", "Side chains", "(protein or nucleic) and not name BB BAS BB1",
        {colouring, {"radius_scale", 0.45}});
    const char* heads = "lipid and name PO4 NC3 NH3 GL0 CNO";
    const bool has_heads = count(heads) < count("lipid");
    if (has_heads)
      add("spheres", "Head groups", heads, {{"colour_by", "single"}, {"colour", "#e8e4d8"}});
    add("spheres", "Beads", has_heads ? text("{} and not ({})", rest, heads) : rest,
        {colouring, {"opacity", has_polymer && count("lipid") > 0 ? 0.08 : 1.0}});
    if (edits.empty()) add("spheres", {colouring});
    edits.push_back(Edit::set("view.legends", "all"));
  }

  /// Around a protein, the lipids' tails are translucent, so that the protein shows through.
  void show_lipids(bool surround_polymer) {
    constexpr size_t few = 500;
    constexpr size_t many = 300'000;
    const size_t atoms = count("lipid");
    if (atoms < few) return add("bonds", "Lipids", "lipid and noh", {{"colours", "C=#d9c89e"}});
    add("spheres", "Phosphates", "lipid and element P", {{"radius_scale", 0.8}});
    add("bonds", "Lipids", "lipid and noh",
        {{"colours", "C=#f0e2bc"}, {"opacity", surround_polymer && atoms < many ? 0.3 : 1.0}});
  }

  void show_macromolecule(std::span<const uint32_t> polymer) {
    constexpr size_t peptide = 30;       // residues, up to which their atoms are of interest
    constexpr size_t assembly = 20'000;  // residues, from which ribbons are a tangle
    const Topology& topology = *frame.topology;
    const TextColumn& chains = topology.labels("chain");
    const TextColumn& segments = topology.labels("segname");
    const bool several_chains = std::ranges::any_of(polymer, [&](uint32_t i) {
      return chains[i] != chains[polymer[0]] || segments[i] != segments[polymer[0]];
    });
    const bool has_bases = count("nucleic") > 0;
    const std::string selection = has_bases ? "protein or nucleic" : "protein";
    const size_t residues = molecule::find_monomers(topology).size();
    if (residues >= assembly) {
      add("surface", {{"selection", selection}, {"colour_by", "chain"}});
    } else if (residues > 3) {
      add("cartoon", {{"selection", selection},
                      {"colour_by", several_chains ? "chain"
                                    : has_bases    ? "residue"
                                                   : "structure"}});
    }
    if (residues <= 3 || (residues <= peptide && !has_bases))
      add("bonds", "", residues <= 3 ? selection : selection + " and noh and not name N C O");
    show_bound(selection, polymer.size(), residues);
    show_lipids(true);
  }

  /// Ligands and ions. Of a solvent that is no water, or of a salt, only what touches the
  /// macromolecule is shown.
  void show_bound(const std::string& polymer, size_t atoms, size_t residues) {
    constexpr size_t large = 350;  // residues, among which sticks are lost
    constexpr size_t few_ligand_atoms = 300;
    constexpr size_t bound_ions = 12;
    const std::string touching =
        frame.has_positions() ? text(" and within 3.5 of ({})", polymer) : "";
    std::string bound = "ligand and noh";
    const size_t ligand_atoms = count(bound);
    if (ligand_atoms > std::max(atoms, few_ligand_atoms))
      bound = text("noh and same residue as ({}{})", bound, touching);
    const Assignment green{"colours", "C=#8fe06a"};
    if (residues >= large && ligand_atoms <= few_ligand_atoms) {
      add("spheres", "Ligands", bound, {green});
    } else {
      add("bonds", "Ligands", bound, {green, {"radius", 0.4}});
    }
    const bool has_salt =
        count("ion") > bound_ions || (frame.is_periodic() && count("water") > atoms);
    add("spheres", "Ions", has_salt ? "ion" + touching : "ion",
        {{"radius_scale", has_salt ? 0.5 : 0.8}});
  }

  void show_particles() {
    constexpr size_t small_molecule = 500;
    const bool is_periodic = frame.is_periodic();
    // With more bonds than this for each atom, a solid is no molecule or network of carbon.
    constexpr size_t most_bonds = 2;
    constexpr size_t small_cell = 3000;
    const Topology& topology = *frame.topology;
    const bool has_molecules = is_periodic && frame.count() <= small_cell &&
                               molecule::has_elements(topology) &&
                               contains(topology.atomic_number, 6) &&
                               topology.bonds().size() <= most_bonds * frame.count();
    const bool is_small = !is_periodic && frame.count() <= small_molecule;
    // A solvent of small molecules without carbon would hide all else.
    const bool has_solvent = is_periodic && 6 * topology.residue_count() > frame.count() &&
                             2 * topology.residue_count() < frame.count() &&
                             contains(topology.atomic_number, 6);
    const char* solute = "same residue as carbon";
    if (has_solvent && 2 * count(solute) < frame.count()) {
      add("bonds", "Solute", solute, {{"radius", 0.3}});
    } else if ((frame.cutoff > 0 || is_small || has_molecules) && !topology.bonds().empty()) {
      add("bonds", {});
    } else {
      add(is_periodic ? "spheres" : "surface", {});
    }
    if (is_periodic) add("cell", {});
  }
};

bool is_coarse_grained(const Topology& topology) {
  if (molecule::has_elements(topology) && !contains(topology.atomic_number, 0)) return false;
  const TextColumn& names = topology.labels("name");
  const std::vector<bool> may_be_bead = mapped(names.labels(), molecule::is_bead_name);
  for (size_t i = 0; i < topology.count; ++i) {
    if (may_be_bead[names.codes()[i]] && topology.atomic_number[i] == 0 &&
        molecule::marks_beads(names[i], topology.labels("resname")[i]))
      return true;
  }
  return false;
}

}  // namespace

Edits suitable_layers(const Frame& frame, size_t source) {
  FirstSight sight{frame, source};
  const Topology& topology = *frame.topology;
  if (frame.grid) {
    sight.add("map", pipeline::suitable_levels(*frame.grid));
  } else if (pipeline::is_table_of_cells(frame)) {
    sight.show_tissue(frame.column("type") != nullptr ||
                      topology.labels("type").labels().size() > 1);
  } else if (molecule::find_text(frame, "component") != nullptr &&
             !molecule::has_elements(topology)) {
    sight.show_bodies();
  } else if (pipeline::is_monolayer(frame) || pipeline::is_solid_tissue(frame)) {
    const NumberColumn* types = frame.column("type");
    sight.show_tissue(types != nullptr && std::ranges::any_of(types->values.host(), [](float type) {
                        return type != 0;
                      }));
  } else if (is_coarse_grained(topology)) {
    sight.show_beads();
  } else if (const auto polymer = molecule::select("protein or nucleic", frame); !polymer.empty()) {
    sight.show_macromolecule(polymer);
  } else if (sight.count("lipid") > 0) {
    sight.show_lipids(false);
    sight.add("bonds", "Solutes", "ligand", {{"radius", 0.45}, {"colours", "C=#8fe06a"}});
  } else {
    sight.show_particles();
  }
  return std::move(sight.edits);
}

Edits make_surfaces_translucent(const Scene& scene, bool is_for_map) {
  Edits edits;
  for (size_t i = 0; i < scene.layers().size(); ++i) {
    const LayerItem& layer = scene.layers()[i];
    const bool is_surface = layer.kind == &pipeline::surface_layer_kind();
    if ((is_surface || (is_for_map && layer.kind == &pipeline::cartoon_layer_kind())) &&
        layer.settings.number("opacity") == 1)
      edits.push_back(Edit::set(text("layers.{}.opacity", i), is_surface ? 0.2 : 0.35));
  }
  return edits;
}

}  // namespace corpuscle::scene
