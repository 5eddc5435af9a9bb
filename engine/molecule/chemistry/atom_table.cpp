#include "molecule/chemistry/atom_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <tuple>

#include "base/strings.hpp"
#include "data/rows.hpp"
#include "molecule/chemistry/bonds.hpp"
#include "molecule/chemistry/elements.hpp"
#include "molecule/chemistry/residues.hpp"

namespace corpuscle::molecule {
namespace {

void add_missing_texts(Topology& topology) {
  TextColumns& texts = topology.texts;
  if (!texts.contains("name") && texts.contains("element")) texts["name"] = texts["element"];
  if (!texts.contains("type") && texts.contains("name")) texts["type"] = texts["name"];
  for (const char* name :
       {"name", "type", "element", "resname", "chain", "segname", "altloc", "insertion"}) {
    texts[name].pad_to(topology.count);
  }
}

void number_residues(Topology& topology, std::span<const uint32_t> stated_starts) {
  const TextColumn& names = topology.labels("name");
  const TextColumn& altlocs = topology.labels("altloc");
  const TextColumn& residue_names = topology.labels("resname");
  const std::vector<ResidueKind> kinds = residue_kinds(residue_names.labels());
  const std::array columns{&topology.labels("segname").codes(), &topology.labels("chain").codes(),
                           &topology.labels("insertion").codes(), &residue_names.codes()};
  // Waters and ions often share a number. Each then starts with the name that the last one did.
  const auto repeats = [&](size_t first, size_t i) {
    const ResidueKind kind = kinds[residue_names.codes()[i]];
    return names.codes()[i] == names.codes()[first] && !names[i].empty() &&
           altlocs.codes()[i] == altlocs.codes()[first] &&
           (kind == ResidueKind::ion ||
            (kind == ResidueKind::water && (i - first > 2 || names[i].starts_with('O'))));
  };
  topology.residue.resize(topology.count);
  for (size_t i = 1, first = 0; i < topology.count; ++i) {
    while (!stated_starts.empty() && stated_starts[0] < i) stated_starts = stated_starts.subspan(1);
    const bool starts = topology.resid[i] != topology.resid[i - 1] ||
                        (!stated_starts.empty() && stated_starts[0] == i) || repeats(first, i) ||
                        std::ranges::any_of(columns, [i](const auto* codes) {
                          return (*codes)[i] != (*codes)[i - 1];
                        });
    if (starts) first = i;
    topology.residue[i] = topology.residue[i - 1] + (starts ? 1 : 0);
  }
}

/// For each residue, whether any of its names shows it to be coarse-grained.
std::vector<bool> find_beads(const Topology& topology) {
  const TextColumn& names = topology.labels("name");
  const std::vector<bool> may_be_bead = mapped(names.labels(), is_bead_name);
  std::vector<bool> of_beads(topology.residue_count());
  for (size_t i = 0; i < topology.count; ++i) {
    if (may_be_bead[names.codes()[i]] && marks_beads(names[i], topology.labels("resname")[i]))
      of_beads[topology.residue[i]] = true;
  }
  return of_beads;
}

/// Fills in elements, and the masses and radii that the file did not give.
void identify_elements(Topology& topology, bool guesses) {
  const TextColumn& names = topology.labels("name");
  const TextColumn& residue_names = topology.labels("resname");
  const TextColumn& given = topology.labels("element");
  const NumberColumn* column = find_in(topology.numbers, "mass");
  const auto given_masses = column != nullptr ? column->values.host() : std::span<const float>();
  struct Identity {
    uint8_t atomic_number;
    float radius;
    size_t first_atom;
  };
  using Clues = std::tuple<uint32_t, uint32_t, uint32_t, bool, bool, bool, float>;
  std::map<Clues, Identity> known;
  std::vector latest_of_name(names.labels().size(), known.end());
  const std::vector<bool> of_beads = find_beads(topology);
  const TextColumn& types = topology.labels("type");
  std::vector<bool> is_dummy_type;
  for (const std::string& type : types.labels())
    is_dummy_type.push_back(guesses && is_one_of(upper_case(type), "DU DU.C DUM DUMMY"));
  std::vector<uint32_t> sizes(topology.residue_count());
  for (const uint32_t residue : topology.residue) ++sizes[residue];
  TextColumn symbols;
  std::vector<float> masses;
  std::vector<float> radii;
  symbols.reserve(topology.count);
  masses.reserve(topology.count);
  radii.reserve(topology.count);
  for (size_t i = 0; i < topology.count; ++i) {
    const bool alone = residue_names[i].empty() || sizes[topology.residue[i]] == 1;
    const std::optional<float> mass =
        given_masses.empty() || names[i].empty() || std::isnan(given_masses[i])
            ? std::nullopt
            : std::optional(given_masses[i]);
    const bool is_bead = guesses && of_beads[topology.residue[i]];
    const bool is_dummy = is_dummy_type[types.codes()[i]];
    const Clues key{names.codes()[i], residue_names.codes()[i], given.codes()[i], alone, is_bead,
                    is_dummy,         mass.value_or(0)};
    auto& entry = latest_of_name[names.codes()[i]];
    bool is_new = false;
    if (entry == known.end() || entry->first != key)
      std::tie(entry, is_new) = known.try_emplace(key);
    if (is_new) {
      const AtomClues clues{names[i], residue_names[i], alone, mass};
      const uint8_t stated = atomic_number_of(given[i]);
      const uint8_t number =
          stated != 0 || is_bead || is_dummy || !guesses ? stated : guess_element(clues);
      entry->second = {number, element(number).radius, i};
      if (number == 0 && guesses && (is_dummy || is_virtual_site(clues))) entry->second.radius = 0;
      if (number == 0 && is_bead) entry->second.radius = bead_radius(clues);
    }
    const Element& found = element(entry->second.atomic_number);
    topology.atomic_number.push_back(entry->second.atomic_number);
    is_new ? symbols.push_back(found.symbol) : symbols.repeat(entry->second.first_atom);
    masses.push_back(found.mass);
    radii.push_back(entry->second.radius);
  }
  topology.texts["element"] = std::move(symbols);
  topology.numbers.try_emplace("mass", number_column(std::move(masses)));
  topology.numbers.try_emplace("radius", number_column(std::move(radii)));
}

}  // namespace

std::shared_ptr<const Topology> make_topology(AtomTable table, const Frame* coordinates) {
  auto topology = std::make_shared<Topology>();
  topology->count = table.count;
  topology->texts = std::move(table.texts);
  topology->numbers = std::move(table.numbers);
  topology->resid = std::move(table.resid);
  topology->resid.resize(table.count);
  add_missing_texts(*topology);
  topology->residue = std::move(table.residue);
  if (topology->residue.empty()) {
    number_residues(*topology, table.residue_starts);
  } else {
    topology->highest_residue = std::ranges::max(topology->residue);
  }
  identify_elements(*topology, table.guesses_elements);
  topology->cell_angles = table.cell_angles;
  topology->metadata = std::move(table.metadata);
  topology->lammps_units = std::move(table.lammps_units);
  topology->bond_orders = std::move(table.bond_orders);

  const Frame frame = coordinates != nullptr ? *coordinates : Frame{};
  topology->find_bonds = [listed = std::move(table.bonds), positions = frame.positions,
                          cell = frame.cell](const Topology& self) {
    std::vector<Bond> bonds;
    if (!positions.empty())
      bonds = bonds_by_distance(self, positions.host(), cell, indices_below(self.count));
    bonds.insert(bonds.end(), listed.begin(), listed.end());
    return bonds;
  };
  return topology;
}

AtomTable table_of_rows(const Topology& topology, std::span<const uint32_t> rows) {
  constexpr uint32_t absent = UINT32_MAX;
  AtomTable table{.count = rows.size(),
                  .texts = take_rows(topology.texts, rows),
                  .numbers = take_rows(topology.numbers, rows),
                  .resid = take_rows<int32_t>(topology.resid, rows),
                  .bonds = bonds_among(topology.bonds(), topology.count, rows),
                  .guesses_elements = false,
                  .cell_angles = topology.cell_angles,
                  .metadata = topology.metadata,
                  .lammps_units = topology.lammps_units,
                  .bond_orders = {.by_names = topology.bond_orders.by_names}};
  for (size_t k = 0; k < table.bonds.size() && !topology.bond_orders.by_atoms.empty(); ++k) {
    const auto [first, second] =
        std::minmax(rows[table.bonds[k].first], rows[table.bonds[k].second]);
    table.bond_orders.state(table.bonds[k], topology.order_of({first, second}));
  }

  std::vector<uint32_t> residues(topology.residue_count(), absent);
  uint32_t residue_count = 0;
  for (const uint32_t i : rows) {
    uint32_t& residue = residues[topology.residue[i]];
    if (residue == absent) residue = residue_count++;
    table.residue.push_back(residue);
  }
  return table;
}

}  // namespace corpuscle::molecule
