#include "pipeline/maps/fixed_pairs.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "ils/insertion.hpp"

namespace corpuscle::pipeline {
namespace {

bool has_types(const ils::Probe& probe) {
  return std::ranges::any_of(probe, [](const ils::ProbeAtom& atom) { return !atom.type.empty(); });
}

/// Copies atom types to the probe, and gives true, if `atoms` match its elements. Each of `atoms`
/// is a name that starts with its element, and a type.
bool take_types(ils::Probe& probe, std::vector<std::pair<std::string, std::string>> atoms) {
  if (atoms.size() != probe.size()) return false;
  ils::Probe typed = probe;
  for (ils::ProbeAtom& own : typed) {
    const auto twin = std::ranges::find_if(atoms, [&](const auto& atom) {
      return !own.element.empty() && upper_case(atom.first).starts_with(upper_case(own.element));
    });
    if (twin == atoms.end()) return false;
    own.type = twin->second;
    atoms.erase(twin);
  }
  probe = std::move(typed);
  return true;
}

}  // namespace

void type_probe(ils::Probe& probe, const std::string& name, const molecule::ForceField& field) {
  if (field.pairs.empty()) return;
  const auto take_from = [&](const auto& residue) {
    return take_types(probe, {residue.second.begin(), residue.second.end()});
  };
  if (const auto named = field.residues.find(upper_case(name));
      named != field.residues.end() && !has_types(probe))
    take_from(*named);
  // Of single atoms, a first letter says too little: NE would be nitrogen.
  if (!has_types(probe) && probe.size() > 1) std::ranges::find_if(field.residues, take_from);
  const auto is_named = [&](const std::string& type) {
    const auto next = field.pairs.lower_bound({type, ""});
    return next != field.pairs.end() && next->first.first == type;
  };
  for (ils::ProbeAtom& atom : probe) {
    const std::string type = atom.type.empty() && probe.size() == 1 ? atom.element : atom.type;
    // CHARMM's files are read in capitals.
    for (const std::string& spelling : {upper_case(type), type}) {
      if (is_named(spelling)) atom.type = spelling;
    }
  }
}

void type_probe(ils::Probe& probe, std::span<const uint32_t> molecule, const Topology& topology,
                const molecule::AtomValues& values) {
  if (has_types(probe) || values.types().size() == 0) return;
  std::vector<std::pair<std::string, std::string>> atoms;
  for (const uint32_t i : molecule)
    atoms.emplace_back(topology.labels("element")[i], values.types()[i]);
  take_types(probe, std::move(atoms));
}

FixedPairs::FixedPairs(const ils::Probe& probe, const molecule::AtomValues& values,
                       const molecule::ForceField& field)
    : epsilons_(values.epsilons()), half_rmins_(values.half_rmins()) {
  const TextColumn& types = values.types();
  if (!has_types(probe) || types.size() == 0) return;
  std::vector<float> epsilons(epsilons_.host().begin(), epsilons_.host().end());
  std::vector<float> half_rmins(half_rmins_.host().begin(), half_rmins_.host().end());
  std::vector<uint8_t> rows(types.size());
  std::vector<vec2> table;
  std::set<std::string> names;
  struct Row {
    uint32_t number = 0;
    vec2 largest{0, -HUGE_VALF};
  };
  uint32_t row_count = 0;
  const auto make_row = [&](const std::string& type, vec2 own) {
    Row row;
    std::vector<vec2> entries;
    for (const ils::ProbeAtom& site : probe) {
      if (site.epsilon == 0) continue;
      entries.push_back(own);
      if (const auto* fixed = find_in(field.pairs, std::pair(site.type, type))) {
        entries.back() = {fixed->epsilon / std::sqrt(site.epsilon),
                          2 * fixed->rmin_half - site.rmin_half};
        names.insert(text("{} with {}", site.type, type));
        row.number = row_count + 1;
      }
      row.largest = glm::max(row.largest, entries.back());
    }
    if (row.number > ils::row_bits)
      fail(
          "The force field has pair-specific parameters (NBFIX) for the probe with over {} types, "
          "which is the limit.",
          ils::row_bits);
    if (row.number > 0) table.insert(table.end(), entries.begin(), entries.end());
    row_count = std::max(row_count, row.number);
    return row;
  };
  std::map<std::tuple<uint32_t, float, float>, Row> known;
  for (size_t i = 0; i < rows.size(); ++i) {
    const auto [row, is_new] = known.try_emplace({types.codes()[i], epsilons[i], half_rmins[i]});
    if (is_new) row->second = make_row(types[i], {std::sqrt(epsilons[i]), half_rmins[i]});
    if (row->second.number == 0) continue;
    rows[i] = static_cast<uint8_t>(row->second.number);
    epsilons[i] = row->second.largest.x * row->second.largest.x;
    half_rmins[i] = row->second.largest.y;
  }
  if (table.empty()) return;
  epsilons_ = Array(std::move(epsilons));
  half_rmins_ = Array(std::move(half_rmins));
  rows_ = Array(std::move(rows));
  table_ = Array(std::move(table));
  note_ = text("The force field's own pair values (NBFIX) are used for {}.",
               join({names.begin(), names.end()}, ", "));
}

FixedPairs::FixedPairs(const ils::ProbeAtom& site, std::span<const float> epsilons,
                       std::span<const float> rmins) {
  // Each atom gets the values that the mixing rule turns into its pair's.
  std::vector<float> own_epsilons(epsilons.size());
  std::vector<float> half_rmins(rmins.size());
  for (size_t i = 0; i < epsilons.size(); ++i) {
    own_epsilons[i] = site.epsilon > 0 ? epsilons[i] * epsilons[i] / site.epsilon : 0;
    half_rmins[i] = rmins[i] - site.rmin_half;
  }
  epsilons_ = Array(std::move(own_epsilons));
  half_rmins_ = Array(std::move(half_rmins));
}

ils::IlsValues FixedPairs::on(Device& device) const {
  return {epsilons_.on(device).data(), half_rmins_.on(device).data(), rows_.on(device).data(),
          table_.on(device).data()};
}

}  // namespace corpuscle::pipeline
