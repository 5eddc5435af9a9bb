#include <algorithm>
#include <array>
#include <map>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "molecule/chemistry/residues.hpp"
#include "molecule/fitting/steps.hpp"

namespace corpuscle::molecule {
namespace {

struct Residue {
  char letter;
  std::vector<uint32_t> atoms;
};

std::vector<Residue> residues_of(const Topology& topology, const std::vector<uint32_t>& atoms) {
  std::vector<Residue> residues;
  std::map<uint32_t, size_t> places;
  for (const uint32_t i : atoms) {
    const auto [place, is_new] = places.try_emplace(topology.residue[i], residues.size());
    if (is_new) residues.push_back({residue_letter(topology.labels("resname")[i])});
    residues[place->second].atoms.push_back(i);
  }
  return residues;
}

/// The aligned pairs of residues, from the last to the first. A gap costs more to open than to
/// extend (Gotoh 1982).
std::vector<std::pair<size_t, size_t>> align(const std::vector<Residue>& a,
                                             const std::vector<Residue>& b) {
  constexpr int match = 5;
  constexpr int mismatch = -1;
  constexpr int opening = -9;
  constexpr int extension = -1;
  constexpr int never = -1'000'000'000;
  // A path ends in a pair, or with a residue of a alone, or of b alone.
  using Scores = std::array<int, 3>;
  const size_t width = b.size() + 1;
  std::vector<uint8_t> came_from((a.size() + 1) * width);
  std::vector<Scores> above(width, {0, never, never});
  std::vector<Scores> row = above;
  std::tuple<int, size_t, size_t> end{0, 0, 0};
  for (size_t i = 1; i <= a.size(); ++i, std::swap(above, row)) {
    for (size_t j = 1; j <= b.size(); ++j) {
      const int likeness = a[i - 1].letter == b[j - 1].letter ? match : mismatch;
      for (int state = 0; state < 3; ++state) {
        Scores ways = state == 0 ? above[j - 1] : state == 1 ? above[j] : row[j - 1];
        for (int k = 0; k < 3; ++k)
          ways[k] += state == 0 ? likeness : k == state ? extension : opening;
        const auto* best = std::ranges::max_element(ways);
        row[j][state] = *best;
        came_from[i * width + j] |= (best - ways.begin()) << (2 * state);
      }
      if (i == a.size() || j == b.size()) end = std::max(end, {row[j][0], i, j});
    }
  }
  std::vector<std::pair<size_t, size_t>> pairs;
  auto [score, i, j] = end;
  for (int state = 0; i > 0 && j > 0;) {
    const int before = came_from[i * width + j] >> (2 * state) & 3;
    if (state != 2) --i;
    if (state != 1) --j;
    if (state == 0) pairs.emplace_back(i, j);
    state = before;
  }
  return pairs;
}

}  // namespace

void pair_by_sequence(const Topology& first, std::vector<uint32_t>& first_atoms,
                      const Topology& second, std::vector<uint32_t>& second_atoms) {
  constexpr size_t most_residues = 10'000;
  const std::vector<Residue> a = residues_of(first, first_atoms);
  const std::vector<Residue> b = residues_of(second, second_atoms);
  if (std::max(a.size(), b.size()) > most_residues)
    fail("Sequences of up to {} residues can be aligned. Choose one chain, or pair by order.",
         with_commas(most_residues));
  first_atoms.clear();
  second_atoms.clear();
  const TextColumn& names = second.labels("name");
  for (const auto& [i, j] : align(a, b)) {
    for (const uint32_t atom : a[i].atoms) {
      const auto twin = std::ranges::find(b[j].atoms, first.labels("name")[atom],
                                          [&](uint32_t k) { return names[k]; });
      if (twin == b[j].atoms.end()) continue;
      first_atoms.push_back(atom);
      second_atoms.push_back(*twin);
    }
  }
}

}  // namespace corpuscle::molecule
