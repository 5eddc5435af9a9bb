#include "molecule/colouring.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/strings.hpp"
#include "compute/cpu_loops.hpp"
#include "molecule/attributes.hpp"
#include "molecule/chemistry/residues.hpp"
#include "molecule/column_colourer.hpp"

namespace corpuscle::molecule {
namespace {

struct NamedColour {
  std::string_view names;
  uint32_t hex;
};

Rgba look_up(std::span<const NamedColour> table, std::string_view name, Rgba otherwise) {
  for (const auto& [names, hex] : table) {
    if (is_one_of(name, names)) return from_hex(hex);
  }
  return otherwise;
}

Rgba element_colour(std::string_view symbol, Rgba otherwise) {
  constexpr NamedColour table[] = {{"H", 0xf2f2ee},     {"C", 0x98a8b0},
                                   {"N", 0x4878e8},     {"O", 0xe8504a},
                                   {"S Se", 0xf0d040},  {"P", 0xf09838},
                                   {"F Cl", 0x58d068},  {"Br I", 0xa85048},
                                   {"Fe Cu", 0xd87838}, {"Li Na K", 0xa070e0},
                                   {"Mg Ca", 0x88c848}, {"Zn", 0x8088b8},
                                   {"Si", 0xe0c098},    {"Au", 0xf0c838},
                                   {"X", 0xc8b0d8},     {"He Ne Ar Kr Xe", 0x70c8d8}};
  return look_up(table, symbol, otherwise);
}

/// Amino acids by their chemistry: warm for acids, blue for bases, green for polar, pale for oily.
Rgba residue_colour(std::string_view name, Rgba otherwise) {
  constexpr NamedColour table[] = {
      {"ASP GLU", 0xe8685c},     {"LYS ARG", 0x5890e8}, {"HIS", 0x90b8ec},
      {"SER THR", 0x78cca8},     {"ASN GLN", 0x60bcc0}, {"CYS MET", 0xecd068},
      {"PHE TRP TYR", 0xb8a0dc}, {"GLY PRO", 0xecb888}, {"ALA VAL LEU ILE", 0xe8e4d8}};
  if (residue_kind(name) == ResidueKind::water) return from_hex(0x9cc8e8);
  constexpr NamedColour bases[] = {
      {"A", 0xe8786c}, {"C", 0xecd068}, {"G", 0x78cc90}, {"T U", 0x6c9ce8}};
  if (residue_kind(name) == ResidueKind::nucleic)
    return look_up(bases, std::string(1, residue_letter(name)), otherwise);
  return look_up(table, standard_amino_acid(name), otherwise);
}

Kinds by_label(const TextColumn& column, std::span<const uint32_t> chosen, const Palette& palette,
               Rgba (*colour_of)(std::string_view, Rgba) = nullptr) {
  Kinds kinds{column.labels()};
  for (const std::string& label : column.labels()) {
    const Rgba in_turn = palette.category(kinds.colours.size());
    kinds.colours.push_back(colour_of != nullptr ? colour_of(label, in_turn) : in_turn);
  }
  for (const uint32_t i : chosen) kinds.of_chosen.push_back(column.codes()[i]);
  return kinds;
}

/// Segments count as chains, since CHARMM's PROA and PROB share their first letter.
Kinds by_chain(const Topology& topology, std::span<const uint32_t> chosen, const Palette& palette) {
  const TextColumn& chains = topology.labels("chain");
  const TextColumn& segments = topology.labels("segname");
  const auto chain_of = [&](size_t i) { return std::pair(chains.codes()[i], segments.codes()[i]); };
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> order;
  Kinds kinds;
  for (size_t i = 0; i < topology.count; ++i) {
    if (!order.try_emplace(chain_of(i), order.size()).second) continue;
    kinds.colours.push_back(palette.category(kinds.labels.size()));
    kinds.labels.push_back(chain_label(topology, i));
  }
  for (const uint32_t i : chosen) kinds.of_chosen.push_back(order[chain_of(i)]);
  return kinds;
}

/// Proteins are one kind and nucleic acids another. Any other residue's name is that of its kind.
Kinds by_molecule_kind(const Topology& topology, std::span<const uint32_t> chosen,
                       const Palette& palette) {
  const TextColumn& residues = topology.labels("resname");
  Kinds kinds;
  std::vector<uint32_t> of_residue;
  std::map<std::string, uint32_t> places;
  for (const std::string& name : residues.labels()) {
    const ResidueKind kind = residue_kind(name);
    const std::string label = kind == ResidueKind::protein   ? "protein"
                              : kind == ResidueKind::nucleic ? "nucleic"
                                                             : name;
    const auto [found, is_new] = places.try_emplace(label, places.size());
    of_residue.push_back(found->second);
    if (!is_new) continue;
    kinds.colours.push_back(palette.category(kinds.labels.size()));
    kinds.labels.push_back(label);
  }
  for (const uint32_t i : chosen) kinds.of_chosen.push_back(of_residue[residues.codes()[i]]);
  return kinds;
}

Kinds by_category(const std::vector<double>& numbers, std::span<const uint32_t> chosen,
                  const Colouring& colouring) {
  constexpr NamedColour structures[] = {
      {"coil", 0xc4cad0}, {"helix", 0xe07a8c}, {"strand", 0xe6c45c}};
  const auto category = [&](uint32_t i) {
    return static_cast<size_t>(std::fmin(std::abs(numbers[i]), 1e9));
  };
  std::map<size_t, uint32_t> order;
  for (const uint32_t i : chosen) order[category(i)];
  Kinds kinds;
  for (auto& [number, place] : order) {
    const bool is_named = colouring.by == "structure" && number < std::size(structures);
    place = kinds.labels.size();
    kinds.labels.push_back(is_named ? std::string(structures[number].names)
                                    : std::to_string(number));
    kinds.colours.push_back(is_named ? from_hex(structures[number].hex)
                                     : colouring.categories.category(number));
  }
  for (const uint32_t i : chosen) kinds.of_chosen.push_back(order[category(i)]);
  return kinds;
}

std::vector<Rgba> by_number(const std::vector<double>& numbers, std::span<const uint32_t> chosen,
                            const Colouring& colouring, ColourKey& key) {
  // From the lower end or the first value, so that floats keep the digits of large numbers.
  const double first =
      chosen.empty() || !std::isfinite(numbers[chosen[0]]) ? 0 : numbers[chosen[0]];
  const double zero = colouring.is_logarithmic          ? 0
                      : colouring.low != colouring.high ? colouring.low
                                                        : first;
  std::vector<float> values(numbers.size());
  for (const uint32_t i : chosen) values[i] = static_cast<float>(numbers[i] - zero);
  std::vector<Rgba> colours(chosen.size());
  vec2 ends(NAN);
  ColumnColourerOn<CpuLoops>(*make_host_device())
      .colour({values.data(), 1, chosen.data(), chosen.size(),
               static_cast<float>(colouring.low - zero), static_cast<float>(colouring.high - zero),
               colouring.is_logarithmic, false, &ends, colouring.scale},
              colours.data());
  if (std::isfinite(ends.x - ends.y)) key.ends = {zero + ends.x, zero + ends.y};
  return colours;
}

/// As in a photograph: young discs are blue and old bulges yellow.
Rgba component_colour(std::string_view name, Rgba otherwise) {
  constexpr NamedColour table[] = {{"gas", 0xf08c9c},   {"halo", 0x7c64c8},
                                   {"disc", 0x80b0ff},  {"bulge", 0xffb050},
                                   {"stars", 0xffe0b8}, {"black_hole", 0xffffff}};
  return look_up(table, name, otherwise);
}

}  // namespace

std::optional<Kinds> sort_into_kinds(const Frame& frame, std::span<const uint32_t> chosen,
                                     const Colouring& colouring) {
  const Topology& topology = *frame.topology;
  const std::string& by = colouring.by;
  const Palette& palette = colouring.categories;
  if (by == "single") return std::nullopt;
  Kinds kinds;
  if (by == "element") {
    kinds = by_label(topology.labels("element"), chosen, palette, element_colour);
  } else if (by == "residue") {
    kinds = by_label(topology.labels("resname"), chosen, palette, residue_colour);
  } else if (by == "chain") {
    kinds = by_chain(topology, chosen, palette);
  } else if (by == "molecule_kind") {
    kinds = by_molecule_kind(topology, chosen, palette);
  } else if (const TextColumn* column = find_text(frame, by)) {
    kinds = by_label(*column, chosen, palette, by == "component" ? component_colour : nullptr);
  } else if (colouring.is_categorical) {
    kinds = by_category(find_numbers(frame, by), chosen, colouring);
  } else {
    return std::nullopt;
  }
  for (size_t kind = 0; kind < kinds.labels.size(); ++kind) {
    if (const auto* own = find_in(colouring.own, kinds.labels[kind])) kinds.colours[kind] = *own;
  }
  return kinds;
}

ColourKey key_of(const Colouring& colouring, const Kinds& kinds,
                 std::span<const uint32_t> is_used) {
  const bool is_column = !is_one_of(colouring.by, "element residue chain molecule_kind structure");
  ColourKey key{.title = is_column ? colouring.by : Parameter{colouring.by}.label(),
                .by = colouring.by,
                .scale = colouring.scale,
                .is_logarithmic = colouring.is_logarithmic};
  for (size_t kind = 0; kind < kinds.labels.size() && key.entries.size() < ColourKey::most_entries;
       ++kind) {
    if (is_used[kind] != 0) key.entries.emplace_back(kinds.labels[kind], kinds.colours[kind]);
  }
  return key;
}

std::vector<Rgba> colour_particles(const Frame& frame, std::span<const uint32_t> chosen,
                                   const Colouring& colouring, ColourKey* key) {
  ColourKey unwanted;
  ColourKey& meaning = key != nullptr ? *key : unwanted;
  meaning = key_of(colouring);
  if (colouring.by == "single") return std::vector<Rgba>(chosen.size(), colouring.single);
  std::optional<Kinds> kinds = sort_into_kinds(frame, chosen, colouring);
  if (!kinds) return by_number(find_numbers(frame, colouring.by), chosen, colouring, meaning);
  std::vector<uint32_t> is_used(kinds->labels.size());
  for (uint32_t& each : kinds->of_chosen) {
    is_used[each] = 1;
    each = kinds->colours[each];
  }
  meaning = key_of(colouring, *kinds, is_used);
  return std::move(kinds->of_chosen);
}

}  // namespace corpuscle::molecule
