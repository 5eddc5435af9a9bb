#include "molecule/atom_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <tuple>

#include "molecule/bonds.hpp"
#include "molecule/elements.hpp"

namespace corpuscle {
namespace {

void add_missing_texts(Topology& topology) {
  TextColumns& texts = topology.texts;
  if (!texts.contains("name") && texts.contains("element")) texts["name"] = texts["element"];
  if (!texts.contains("type") && texts.contains("name")) texts["type"] = texts["name"];
  for (const char* name :
       {"name", "type", "element", "resname", "chain", "segname", "altloc", "insertion"}) {
    for (TextColumn& column = texts[name]; column.size() < topology.count;) column.push_back("");
  }
}

void number_residues(Topology& topology) {
  const std::array columns{&topology.labels("segname").codes(), &topology.labels("chain").codes(),
                           &topology.labels("insertion").codes(),
                           &topology.labels("resname").codes()};
  topology.residue.resize(topology.count);
  for (size_t i = 1; i < topology.count; ++i) {
    const bool starts = topology.resid[i] != topology.resid[i - 1] ||
                        std::ranges::any_of(columns, [i](const auto* codes) {
                          return (*codes)[i] != (*codes)[i - 1];
                        });
    topology.residue[i] = topology.residue[i - 1] + (starts ? 1 : 0);
  }
}

/// For each residue, whether any of its names shows it to be coarse-grained.
std::vector<bool> find_beads(const Topology& topology) {
  const TextColumn& names = topology.labels("name");
  std::vector<bool> may_be_bead;
  for (const std::string& name : names.labels()) may_be_bead.push_back(is_bead_name(name));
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
  const auto mass_column = topology.numbers.find("mass");
  const std::span<const float> given_masses = mass_column == topology.numbers.end()
                                                  ? std::span<const float>()
                                                  : mass_column->second.values.host();

  struct Identity {
    uint8_t atomic_number;
    float radius;
  };
  std::map<std::tuple<uint32_t, uint32_t, uint32_t, bool, bool, float>, Identity> known;
  const std::vector<bool> of_beads = find_beads(topology);
  std::vector<uint32_t> sizes(topology.residue_count());
  for (const uint32_t residue : topology.residue) ++sizes[residue];
  TextColumn symbols;
  std::vector<float> masses;
  std::vector<float> radii;
  for (size_t i = 0; i < topology.count; ++i) {
    const bool alone = residue_names[i].empty() || sizes[topology.residue[i]] == 1;
    const std::optional<float> mass =
        given_masses.empty() || names[i].empty() || std::isnan(given_masses[i])
            ? std::nullopt
            : std::optional(given_masses[i]);
    const bool is_bead = guesses && of_beads[topology.residue[i]];
    const auto [entry, is_new] =
        known.try_emplace({names.codes()[i], residue_names.codes()[i], given.codes()[i], alone,
                           is_bead, mass.value_or(0)});
    if (is_new) {
      const AtomClues clues{names[i], residue_names[i], alone, mass};
      const uint8_t stated = atomic_number_of(given[i]);
      const uint8_t number = stated != 0 || is_bead || !guesses ? stated : guess_element(clues);
      entry->second = {number, element(number).radius};
      if (number == 0 && guesses && is_virtual_site(clues)) entry->second.radius = 0;
      if (number == 0 && is_bead) entry->second.radius = bead_radius;
    }
    const Element& found = element(entry->second.atomic_number);
    topology.atomic_number.push_back(entry->second.atomic_number);
    symbols.push_back(found.symbol);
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
    number_residues(*topology);
  } else {
    topology->highest_residue = std::ranges::max(topology->residue);
  }
  identify_elements(*topology, table.guesses_elements);
  topology->cell_angles = table.cell_angles;

  const Frame frame = coordinates != nullptr ? *coordinates : Frame{};
  topology->find_bonds = [listed = std::move(table.bonds), positions = frame.positions,
                          cell = frame.cell](const Topology& self) {
    std::vector<Bond> bonds;
    if (!positions.empty()) bonds = bonds_by_distance(self, positions.host(), cell);
    bonds.insert(bonds.end(), listed.begin(), listed.end());
    return bonds;
  };
  return topology;
}

}  // namespace corpuscle
