#include <cmath>

#include "base/strings.hpp"
#include "io/export/frame_files.hpp"
#include "io/molecular/structures/pdb_atoms.hpp"
#include "io/molecular/structures/title_marks.hpp"
#include "io/stream/fixed_columns.hpp"
#include "molecule/chemistry/bonds.hpp"
#include "molecule/chemistry/residues.hpp"

namespace corpuscle::io {
namespace {

std::string serial_field(size_t place) {
  return encode_hybrid36(static_cast<int64_t>(place + 1), 5).value_or("*****");
}

/// More programs read wrapped numbers than read hybrid-36, so they wrap if that loses nothing.
bool can_wrap_numbers(const Topology& topology, std::span<const uint32_t> atoms) {
  int64_t previous = 0;
  bool needs_it = false;
  for (const uint32_t i : atoms) {
    const int32_t number = topology.resid[i];
    if (unwrapped_resid(wrapped(number, 10000), std::exchange(previous, number)) != number)
      return false;
    needs_it = needs_it || number > 9999;
  }
  return needs_it;
}

}  // namespace

bool PdbWriter::keeps_long_chains(const Topology& topology, std::span<const uint32_t> atoms) {
  const auto has_longer = [&](const TextColumn& labels, size_t size) {
    return std::ranges::any_of(atoms, [&](uint32_t i) { return labels[i].size() > size; });
  };
  return has_longer(topology.labels("chain"), 1) && !has_longer(topology.labels("resname"), 3);
}

void PdbWriter::add(const Frame& frame, std::span<const uint32_t> atoms) {
  const bool wraps_numbers = can_wrap_numbers(*frame.topology, atoms);
  const bool has_long_chains = keeps_long_chains(*frame.topology, atoms);
  file_.write(text("TITLE     {}\n", title_of(frame)));
  if (wraps_numbers) file_.write(text("{}\n", pdb_remark::wrapped_numbers));
  if (has_long_chains) file_.write(text("{}\n", pdb_remark::long_chains));
  if (models_++ == 0) choose_bonds(frame, atoms);
  if (!std::ranges::equal(atoms, first_atoms_)) bonds_.clear();  // they would join the wrong atoms
  if (frame.cell) write_cell(frame);
  if (has_models_) file_.write(text("MODEL {:8}\n", models_));
  write_atoms(frame, atoms, wraps_numbers, has_long_chains);
  if (has_models_) file_.write("ENDMDL\n");
}

/// Readers find bonds by distance, so only those of ligands and those that they would miss are
/// listed. If they would find any that is none, all are listed, and a remark says so.
void PdbWriter::choose_bonds(const Frame& frame, std::span<const uint32_t> atoms) {
  constexpr uint32_t absent = UINT32_MAX;
  const Topology& topology = *frame.topology;
  first_atoms_.assign(atoms.begin(), atoms.end());
  std::vector<uint32_t> places(topology.count, absent);
  for (uint32_t k = 0; k < atoms.size(); ++k) places[atoms[k]] = k;
  std::vector<Bond> near =
      molecule::bonds_by_distance(topology, frame.positions.host(), frame.cell, atoms);
  for (Bond& bond : near)
    bond = {std::min(bond.first, bond.second), std::max(bond.first, bond.second)};
  std::ranges::sort(near);
  near.erase(std::ranges::unique(near).begin(), near.end());
  const bool lists_all = !std::ranges::includes(topology.bonds(), near);
  if (lists_all) file_.write(text("{}\n", pdb_remark::all_bonds));

  const TextColumn& residues = topology.labels("resname");
  const std::vector<molecule::ResidueKind> kinds = molecule::residue_kinds(residues.labels());
  const auto is_ligand = [&](uint32_t i) {
    return kinds[residues.codes()[i]] == molecule::ResidueKind::other && !residues[i].empty();
  };
  for (const Bond& bond : topology.bonds()) {
    const auto [a, b] = std::pair(places[bond.first], places[bond.second]);
    if (a != absent && b != absent &&
        (lists_all || is_ligand(bond.first) || is_ligand(bond.second) ||
         !std::ranges::binary_search(near, bond)))
      bonds_.insert(bonds_.end(), {{a, b}, {b, a}});
  }
  std::ranges::sort(bonds_);
}

void PdbWriter::write_cell(const Frame& frame) {
  const std::array<double, 6> cell = frame.cell->lengths_and_angles();
  file_.write("CRYST1");
  for (size_t i = 0; i < 6; ++i) file_.write(fitted(file_, cell[i], i < 3 ? 9 : 7, i < 3 ? 3 : 2));
  const Metadata& metadata = frame.topology->metadata;
  const auto* group = find_in(metadata, space_group_key);
  // A cell that repeats as it stands holds all its atoms, which symmetry would copy again.
  const bool has_symmetry = group != nullptr && !frame.cell->any_periodic();
  file_.write(has_symmetry ? text(" {}\n", padded(*group, 11)) : " P 1           1\n");
}

void PdbWriter::write_atoms(const Frame& frame, std::span<const uint32_t> atoms, bool wraps_numbers,
                            bool has_long_chains) {
  const Topology& topology = *frame.topology;
  const std::span<const vec3> positions = frame.positions.host();
  const std::array extras{values_of(frame, "occupancy", 1), values_of(frame, "beta", 1)};
  std::string last_residue;
  bool was_polymer = false;
  for (size_t k = 0; k < atoms.size(); ++k) {
    const uint32_t i = atoms[k];
    const auto label = [&](std::string_view column) -> const std::string& {
      return topology.labels(column)[i];
    };
    const std::string number = text("{:4}", wrapped(topology.resid[i], 10000));
    const std::string name = padded(label("resname"), label("resname").size() > 3 ? 4 : 3, true);
    const std::string residue =
        text("{}{}{}{}", name,
             padded(label("chain").substr(0, has_long_chains ? 2 : 1), 5 - name.size(), true),
             wraps_numbers ? number : encode_hybrid36(topology.resid[i], 4).value_or(number),
             padded(label("insertion"), 1));
    const bool in_polymer = molecule::is_polymer(molecule::residue_kind(label("resname")));
    if (k > 0 && topology.residue[i] != topology.residue[atoms[k - 1]] &&
        (residue == last_residue ||
         (was_polymer && label("chain") != topology.labels("chain")[atoms[k - 1]])))
      file_.write("TER\n");
    last_residue = residue;
    was_polymer = in_polymer;

    const std::string symbol = topology.atomic_number[i] == 0 ? "" : upper_case(label("element"));
    // An element of one letter starts in the name's second column.
    const bool is_indented = label("name").size() < 4 && symbol.size() < 2;
    std::string line = text("{}{} {}{}{}   ", in_polymer ? "ATOM  " : "HETATM", serial_field(k),
                            padded((is_indented ? " " : "") + label("name"), 4),
                            padded(label("altloc"), 1), residue);
    for (int axis = 0; axis < 3; ++axis)
      line += fitted(file_, frame.origin[axis] + positions[i][axis], 8, 3);
    for (size_t extra = 0; extra < 2; ++extra) {
      const bool is_known = !extras[extra].empty() && std::isfinite(extras[extra][i]);
      line += fitted(file_, is_known ? extras[extra][i] : extra == 0 ? 1 : 0, 6, 2);
    }
    file_.write(text("{}      {}{:>2}\n", line, padded(label("segname"), 4), symbol));
  }
}

void PdbWriter::finish() {
  constexpr size_t most_partners = 4;
  for (size_t i = 0; i < bonds_.size();) {
    const uint32_t atom = bonds_[i].first;
    std::string line = "CONECT" + serial_field(atom);
    for (size_t k = 0; k < most_partners && i < bonds_.size() && bonds_[i].first == atom; ++k)
      line += serial_field(bonds_[i++].second);
    file_.write(line + "\n");
  }
  file_.write("END\n");
}

}  // namespace corpuscle::io
