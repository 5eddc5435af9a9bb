#include "molecule/measures/secondary_structure.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <tuple>

#include "neighbours/point_tree.hpp"

namespace corpuscle::molecule {
namespace {

/// The hydrogen bonds between peptide groups. Monomers are named by their places, which may be out
/// of range.
class PeptideBonds {
 public:
  PeptideBonds(std::span<const Monomer> monomers, std::span<const vec3> positions)
      : monomers_(monomers),
        positions_(positions),
        stretches_(monomers.size()),
        acceptors_(monomers.size(), {none, none}) {
    constexpr float reach = 9;
    std::vector<neighbours::SearchPoint> points;
    for (uint32_t i = 0; i < monomers.size(); ++i) {
      const bool continues = i > 0 && monomers[i].has_peptide() && monomers[i - 1].has_peptide() &&
                             are_linked(monomers[i - 1], monomers[i], positions);
      stretches_[i] = continues ? stretches_[i - 1] : i;
      if (monomers[i].has_peptide()) points.push_back({positions[monomers[i].trace], i});
    }
    const neighbours::PointTree tree(std::move(points), reach, std::nullopt);
#pragma omp parallel for if (count() > 2000)
    for (int donor = 1; donor < count(); ++donor) {
      if (is_unbroken(donor - 1, donor) && !monomers[donor].is_proline) find_acceptors(donor, tree);
    }
  }

  int count() const { return static_cast<int>(monomers_.size()); }
  bool is_unbroken(int first, int last) const {
    return first >= 0 && last < count() && stretches_[first] == stretches_[last];
  }
  /// Whether the C=O of one takes the N-H of the other.
  bool has(int acceptor, int donor) const {
    return donor >= 0 && donor < count() && contains(acceptors_[donor], acceptor);
  }
  const std::array<int, 2>& acceptors(int donor) const { return acceptors_[donor]; }

 private:
  static constexpr int none = -100;

  /// The two strongest, of those under -0.5 kcal/mol.
  void find_acceptors(int donor, const neighbours::PointTree& tree) {
    const Monomer& before = monomers_[donor - 1];
    const vec3 n = positions_[monomers_[donor].n];
    const vec3 h = n + glm::normalize(positions_[before.c] - positions_[before.o]);
    std::array<std::pair<float, int>, 3> best{{{-0.5F, none}, {-0.5F, none}}};
    tree.any_near(positions_[monomers_[donor].trace], [&](int acceptor, float /*squared*/) {
      if (acceptor == donor || acceptor == donor - 1) return false;
      const vec3 c = positions_[monomers_[acceptor].c];
      const vec3 o = positions_[monomers_[acceptor].o];
      const float energy = 27.888F * (1 / glm::distance(o, n) + 1 / glm::distance(c, h) -
                                      1 / glm::distance(o, h) - 1 / glm::distance(c, n));
      if (energy < best[1].first) {
        best[2] = {energy, acceptor};
        std::ranges::sort(best);
      }
      return false;
    });
    acceptors_[donor] = {best[0].second, best[1].second};
  }

  std::span<const Monomer> monomers_;
  std::span<const vec3> positions_;
  std::vector<uint32_t> stretches_;
  std::vector<std::array<int, 2>> acceptors_;
};

struct Bridge {
  int low;
  int high;
  bool is_parallel;

  auto operator<=>(const Bridge&) const = default;
};

std::vector<Bridge> find_bridges(const PeptideBonds& bonds) {
  std::vector<Bridge> bridges;
  const auto add = [&](int i, int j, bool is_parallel) {
    if (std::abs(i - j) >= 3 && bonds.is_unbroken(i - 1, i + 1) && bonds.is_unbroken(j - 1, j + 1))
      bridges.push_back({std::min(i, j), std::max(i, j), is_parallel});
  };
  for (int donor = 0; donor < bonds.count(); ++donor) {
    for (const int acceptor : bonds.acceptors(donor)) {
      if (bonds.has(donor, acceptor + 2)) add(acceptor + 1, donor, true);
      if (bonds.has(donor, acceptor)) add(acceptor, donor, false);
      if (bonds.has(donor - 2, acceptor + 2)) add(acceptor + 1, donor - 1, false);
    }
  }
  std::ranges::sort(bridges);
  return bridges;
}

/// A ladder goes on past a bulge of four residues in one strand and one in the other.
void mark_strands(const PeptideBonds& bonds, std::string& letters) {
  const auto mark = [&](int from, int to, bool is_ladder) {
    for (int i = std::min(from, to); i <= std::max(from, to); ++i)
      letters[i] = is_ladder || letters[i] == 'E' ? 'E' : 'B';
  };
  const std::vector<Bridge> bridges = find_bridges(bonds);
  for (auto one = bridges.begin(); one != bridges.end(); ++one) {
    for (auto next = one; next != bridges.end() && next->low < one->low + 6; ++next) {
      const int along = next->low - one->low;
      const int across = (next->high - one->high) * (one->is_parallel ? 1 : -1);
      const bool goes_on = along > 0 && next->is_parallel == one->is_parallel && across >= 0 &&
                           across < (along < 3 ? 6 : 3) && bonds.is_unbroken(one->low, next->low) &&
                           bonds.is_unbroken(one->high, next->high);
      if (next != one && !goes_on) continue;
      mark(one->low, next->low, goes_on);
      mark(one->high, next->high, goes_on);
    }
  }
}

}  // namespace

std::string dssp_letters(std::span<const Monomer> monomers, std::span<const vec3> positions) {
  const PeptideBonds bonds(monomers, positions);
  std::string letters(monomers.size(), 'C');
  mark_strands(bonds, letters);
  const auto turns = [&](int i, int pitch) {
    return bonds.is_unbroken(i, i + pitch) && bonds.has(i, i + pitch);
  };
  // Two turns in a row make a helix. Only an α-helix takes residues from a strand, and a 3-10 helix
  // takes none from it.
  for (const auto& [pitch, letter, barred] :
       {std::tuple(4, 'H', ""), {3, 'G', "EBH"}, {5, 'I', "EB"}}) {
    for (int i = 1; i < bonds.count(); ++i) {
      if (turns(i - 1, pitch) && turns(i, pitch) &&
          letters.substr(i, pitch).find_first_of(barred) == std::string::npos)
        letters.replace(i, pitch, pitch, letter);
    }
  }
  for (int i = 0; i < bonds.count(); ++i) {
    for (const int pitch : {3, 4, 5}) {
      if (turns(i, pitch)) std::replace(&letters[i + 1], &letters[i + pitch], 'C', 'T');
    }
  }
  return letters;
}

std::vector<Structure> secondary_structure(std::span<const Monomer> monomers,
                                           std::span<const vec3> positions) {
  return mapped(dssp_letters(monomers, positions), structure_of);
}

}  // namespace corpuscle::molecule
