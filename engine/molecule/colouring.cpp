#include "molecule/colouring.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/cpu_loops.hpp"
#include "core/strings.hpp"
#include "molecule/attributes.hpp"
#include "molecule/column_colourer.hpp"
#include "molecule/residues.hpp"

namespace corpuscle {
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

Rgba element_colour(std::string_view symbol, size_t code) {
  constexpr NamedColour table[] = {{"H", 0xf2f2ee},     {"C", 0x98a8b0},
                                   {"N", 0x4878e8},     {"O", 0xe8504a},
                                   {"S Se", 0xf0d040},  {"P", 0xf09838},
                                   {"F Cl", 0x58d068},  {"Br I", 0xa85048},
                                   {"Fe Cu", 0xd87838}, {"Li Na K", 0xa070e0},
                                   {"Mg Ca", 0x88c848}, {"Zn", 0x8088b8},
                                   {"Si", 0xe0c098},    {"Au", 0xf0c838},
                                   {"X", 0xc8b0d8},     {"He Ne Ar Kr Xe", 0x70c8d8}};
  return look_up(table, symbol, category_colour(code));
}

/// Amino acids by their chemistry: warm for acids, blue for bases, green for polar, pale for oily.
Rgba residue_colour(std::string_view name, size_t code) {
  constexpr NamedColour table[] = {
      {"ASP GLU", 0xe8685c},     {"LYS ARG", 0x5890e8}, {"HIS", 0x90b8ec},
      {"SER THR", 0x78cca8},     {"ASN GLN", 0x60bcc0}, {"CYS MET", 0xecd068},
      {"PHE TRP TYR", 0xb8a0dc}, {"GLY PRO", 0xecb888}, {"ALA VAL LEU ILE", 0xe8e4d8}};
  if (residue_kind(name) == ResidueKind::water) return from_hex(0x9cc8e8);
  return look_up(table, standard_amino_acid(name), category_colour(code));
}

template <class ColourOf>
std::vector<Rgba> each(std::span<const uint32_t> chosen, ColourOf colour_of) {
  std::vector<Rgba> colours(chosen.size());
  std::ranges::transform(chosen, colours.begin(), colour_of);
  return colours;
}

std::vector<Rgba> by_label(const TextColumn& column, std::span<const uint32_t> chosen,
                           Rgba (*colour_of)(std::string_view, size_t)) {
  std::vector<Rgba> table;
  for (const std::string& label : column.labels()) table.push_back(colour_of(label, table.size()));
  return each(chosen, [&](uint32_t i) { return table[column.codes()[i]]; });
}

/// Segments count as chains, since CHARMM's PROA and PROB share their first letter.
std::vector<Rgba> by_chain(const Topology& topology, std::span<const uint32_t> chosen) {
  const auto& chains = topology.labels("chain").codes();
  const auto& segments = topology.labels("segname").codes();
  std::map<std::pair<uint32_t, uint32_t>, size_t> order;
  for (size_t i = 0; i < topology.count; ++i) {
    order.try_emplace({chains[i], segments[i]}, order.size());
  }
  return each(chosen, [&](uint32_t i) { return category_colour(order[{chains[i], segments[i]}]); });
}

std::vector<Rgba> by_number(const std::vector<double>& numbers, std::span<const uint32_t> chosen,
                            const Colouring& colouring) {
  // From the lower end or the first value, so that floats keep the digits of large numbers.
  const double first =
      chosen.empty() || !std::isfinite(numbers[chosen[0]]) ? 0 : numbers[chosen[0]];
  const double zero = colouring.is_logarithmic          ? 0
                      : colouring.low != colouring.high ? colouring.low
                                                        : first;
  std::vector<float> values(numbers.size());
  for (const uint32_t i : chosen) values[i] = static_cast<float>(numbers[i] - zero);
  std::vector<Rgba> colours(chosen.size());
  make_cpu_column_colourer(*make_host_device())
      ->colour(
          {values.data(), 1, chosen.data(), chosen.size(), static_cast<float>(colouring.low - zero),
           static_cast<float>(colouring.high - zero), colouring.is_logarithmic},
          colours.data());
  return colours;
}

/// As in a photograph: young discs are blue and old bulges yellow.
Rgba component_colour(std::string_view name, size_t code) {
  constexpr NamedColour table[] = {{"gas", 0xf08c9c},   {"halo", 0x7c64c8},
                                   {"disc", 0x80b0ff},  {"bulge", 0xffb050},
                                   {"stars", 0xffe0b8}, {"black_hole", 0xffffff}};
  return look_up(table, name, category_colour(code));
}

}  // namespace

std::unique_ptr<ColumnColourer> make_cpu_column_colourer(Device& device) {
  return std::make_unique<ColumnColourerOn<CpuLoops>>(device);
}

bool Colouring::varies_by_frame(const Frame& frame) const {
  return corpuscle::varies_by_frame(frame, by);
}

std::vector<Rgba> colour_particles(const Frame& frame, std::span<const uint32_t> chosen,
                                   const Colouring& colouring) {
  const Topology& topology = *frame.topology;
  const std::string& by = colouring.by;
  if (by == "single") return std::vector<Rgba>(chosen.size(), colouring.single);
  if (by == "element") return by_label(topology.labels("element"), chosen, element_colour);
  if (by == "residue") return by_label(topology.labels("resname"), chosen, residue_colour);
  if (by == "chain") return by_chain(topology, chosen);
  if (const TextColumn* column = find_text(frame, by)) {
    if (by == "component") return by_label(*column, chosen, component_colour);
    return by_label(*column, chosen,
                    [](std::string_view, size_t code) { return category_colour(code); });
  }
  return by_number(find_numbers(frame, by), chosen, colouring);
}

}  // namespace corpuscle
