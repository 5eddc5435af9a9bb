// DSSP for both back ends. Each of its rules is a loop in which a monomer looks at those near it.
#pragma once

#include "compute/atomics.hpp"
#include "molecule/measures/secondary_structure.hpp"
#include "neighbours/neighbour_finder.hpp"

namespace corpuscle::molecule {

/// The hydrogen bonds between peptide groups. Monomers are named by their places, which may be out
/// of range.
struct PeptideBonds {
  static constexpr int none = -100;

  int count;
  uint32_t* stretches;    ///< The number of the unbroken stretch that each monomer is in.
  glm::ivec2* acceptors;  ///< The two monomers whose C=O take each one's N-H most strongly.

  CORPUSCLE_HD bool is_unbroken(int first, int last) const {
    return first >= 0 && last < count && stretches[first] == stretches[last];
  }
  CORPUSCLE_HD bool has(int acceptor, int donor) const {
    return donor >= 0 && donor < count &&
           (acceptors[donor].x == acceptor || acceptors[donor].y == acceptor);
  }
  CORPUSCLE_HD bool turns(int first, int pitch) const {
    return is_unbroken(first, first + pitch) && has(first, first + pitch);
  }

  /// Calls `visit(high, is_parallel)` for each bridge to a later monomer, perhaps more than once.
  template <class Visit>
  CORPUSCLE_HD void for_each_bridge(int low, Visit visit) const {
    if (!is_unbroken(low - 1, low + 1)) return;
    for (int k = 0; k < 8; ++k) {
      const int high = acceptors[low + k / 4][k / 2 % 2] + k % 2;
      if (high < low + 3 || !is_unbroken(high - 1, high + 1)) continue;
      if ((has(low - 1, high) && has(high, low + 1)) || (has(high - 1, low) && has(low, high + 1)))
        visit(high, true);
      if ((has(low, high) && has(high, low)) || (has(low - 1, high + 1) && has(high - 1, low + 1)))
        visit(high, false);
    }
  }
};

/// Its functions are public because CUDA compiles a loop's body only in a public function.
template <class Loops>
class DsspOn final : public Dssp {
 public:
  explicit DsspOn(Device& device) : device_(device) {}

  Array<char> letters(const Frame& frame) override {
    if (topology_ != frame.topology) find_chains(frame.topology);
    const size_t count = monomers_.size();
    const PeptideBonds bonds{static_cast<int>(count), stretches_.resize(count),
                             acceptors_.resize(count)};
    Buffer<char> made(device_);
    if (count > 0) {
      find_bonds(bonds, frame.positions.on(device_).data());
      char* other = other_letters_.resize(count);
      mark_strands(bonds, other);
      // Only an α-helix takes residues from a strand, and a 3-10 helix takes none from it.
      mark_helices(bonds, 4, 'H', other, made.resize(count));
      mark_helices(bonds, 3, 'G', made.data(), other);
      mark_helices(bonds, 5, 'I', other, made.data());
      mark_turns(bonds, made.data());
      loops_.finish("finding secondary structure");
    }
    return Array(std::move(made));
  }

  Array<float> structures(const Frame& frame) override {
    const Array<char> found = letters(frame);
    const char* by_monomer = found.on(device_).data();
    const uint32_t* monomers = monomer_of_atom_.data();
    Buffer<float> made(device_);
    float* values = made.resize(frame.count());
    loops_.for_each(frame.count(), [=] CORPUSCLE_HD(size_t i) {
      values[i] = monomers[i] == Monomer::absent
                      ? 0
                      : static_cast<float>(structure_of(by_monomer[monomers[i]]));
    });
    loops_.finish("finding secondary structure");
    return Array(std::move(made));
  }

  void find_bonds(const PeptideBonds& bonds, const vec3* positions) {
    const Monomer* monomers = monomers_.data();
    Buffer<vec3> gathered(device_);
    vec3* traces = gathered.resize(bonds.count);
    loops_.for_each(bonds.count, [=] CORPUSCLE_HD(size_t i) {
      const Monomer& own = monomers[i];
      const Monomer& before = monomers[i > 0 ? i - 1 : 0];
      traces[i] = positions[own.trace];
      const float gap = glm::distance(traces[i], positions[before.trace]);
      const bool continues =
          own.has_peptide() && before.has_peptide() && gap > 0.1F && gap < own.longest_gap();
      bonds.stretches[i] = continues ? 0 : 1;
      bonds.acceptors[i] = glm::ivec2(int{PeptideBonds::none});
    });
    loops_.running_sum(bonds.stretches, bonds.count);
    const Frame chains{.positions = Array(std::move(gathered))};
    if (!peptides_.empty()) find_acceptors(bonds, finder_.build(chains, peptides_), positions);
    loops_.finish("finding secondary structure");  // before another thread can have `traces`
  }

  /// Finds each donor's two strongest acceptors, among those with energies under -0.5 kcal/mol.
  void find_acceptors(const PeptideBonds& bonds, const neighbours::NeighbourSearch& search,
                      const vec3* positions) {
    constexpr float reach = 9;
    const Monomer* monomers = monomers_.data();
    loops_.for_each(search.count, [=] CORPUSCLE_HD(size_t slot) {
      const auto donor = static_cast<int>(search.points[slot].index);
      if (!bonds.is_unbroken(donor - 1, donor) || monomers[donor].is_proline) return;
      const vec3 n = positions[monomers[donor].n];
      const vec3 h =
          n + glm::normalize(positions[monomers[donor - 1].c] - positions[monomers[donor - 1].o]);
      vec2 energies(-0.5F);
      glm::ivec2 best(int{PeptideBonds::none});
      search.any_near(
          search.points[slot].position, reach * reach, 0, [&](const neighbours::Neighbour& near) {
            const auto acceptor = static_cast<int>(near.index);
            if (acceptor == donor || acceptor == donor - 1) return false;
            const vec3 c = positions[monomers[acceptor].c];
            const vec3 o = positions[monomers[acceptor].o];
            const float energy = 27.888F * (1 / glm::distance(o, n) + 1 / glm::distance(c, h) -
                                            1 / glm::distance(o, h) - 1 / glm::distance(c, n));
            if (!(energy < energies.y)) return false;
            const bool is_best = energy < energies.x;
            energies = is_best ? vec2(energy, energies.x) : vec2(energies.x, energy);
            best = is_best ? glm::ivec2(acceptor, best.x) : glm::ivec2(best.x, acceptor);
            return false;
          });
      bonds.acceptors[donor] = best;
    });
  }

  /// A ladder goes on past a bulge of four residues in one strand and one in the other.
  void mark_strands(const PeptideBonds& bonds, char* letters) {
    constexpr uint32_t in_ladder = 0;
    constexpr uint32_t in_bridge = 1;
    constexpr uint32_t in_neither = 2;
    uint32_t* marks = marks_.resize(bonds.count);
    loops_.for_each(bonds.count, [=] CORPUSCLE_HD(size_t i) { marks[i] = in_neither; });
    loops_.for_each(bonds.count, [=] CORPUSCLE_HD(size_t place) {
      const auto low = static_cast<int>(place);
      const auto mark = [&](int from, int to, uint32_t kind) {
        for (int i = glm::min(from, to); i <= glm::max(from, to); ++i)
          lower_atomically(marks[i], kind);
      };
      bonds.for_each_bridge(low, [&](int high, bool is_parallel) {
        mark(low, low, in_bridge);
        mark(high, high, in_bridge);
        for (int along = 1; along < 6 && bonds.is_unbroken(low, low + along); ++along) {
          bonds.for_each_bridge(low + along, [&](int next, bool is_next_parallel) {
            const int across = (next - high) * (is_parallel ? 1 : -1);
            if (is_next_parallel != is_parallel || across < 0 || across >= (along < 3 ? 6 : 3) ||
                !bonds.is_unbroken(high, next))
              return;
            mark(low, low + along, in_ladder);
            mark(high, next, in_ladder);
          });
        }
      });
    });
    loops_.for_each(bonds.count, [=] CORPUSCLE_HD(size_t i) {
      letters[i] = marks[i] == in_ladder ? 'E' : marks[i] == in_bridge ? 'B' : 'C';
    });
  }

  /// Two turns in a row make a helix.
  void mark_helices(const PeptideBonds& bonds, int pitch, char letter, const char* from, char* to) {
    loops_.for_each(bonds.count, [=] CORPUSCLE_HD(size_t place) {
      const auto own = static_cast<int>(place);
      to[place] = from[place];
      for (int start = own - pitch + 1; start <= own; ++start) {
        bool is_helix = bonds.turns(start - 1, pitch) && bonds.turns(start, pitch);
        for (int i = start; is_helix && letter != 'H' && i < start + pitch; ++i)
          is_helix = from[i] != 'E' && from[i] != 'B' && (letter != 'G' || from[i] != 'H');
        if (is_helix) to[place] = letter;
      }
    });
  }

  void mark_turns(const PeptideBonds& bonds, char* letters) {
    loops_.for_each(bonds.count, [=] CORPUSCLE_HD(size_t place) {
      for (int pitch = 3; pitch <= 5 && letters[place] == 'C'; ++pitch) {
        for (int back = 1; back < pitch; ++back) {
          if (bonds.turns(static_cast<int>(place) - back, pitch)) letters[place] = 'T';
        }
      }
    });
  }

 private:
  void find_chains(const std::shared_ptr<const Topology>& topology) {
    topology_.reset();
    const std::vector<Monomer> monomers = find_monomers(*topology);
    std::vector<uint32_t> places = indices_below(monomers.size());
    monomers_.upload(monomers);
    monomer_of_atom_.upload(by_atom<uint32_t>(*topology, monomers, places, Monomer::absent));
    std::erase_if(places, [&](uint32_t i) { return !monomers[i].has_peptide(); });
    peptides_ = Array(std::move(places));
    topology_ = topology;
  }

  Device& device_;
  Loops loops_{device_};
  neighbours::NeighbourFinder<Loops> finder_{device_};
  std::shared_ptr<const Topology> topology_;
  Buffer<Monomer> monomers_{device_};
  Buffer<uint32_t> monomer_of_atom_{device_};
  Array<uint32_t> peptides_;
  Buffer<uint32_t> stretches_{device_};
  Buffer<glm::ivec2> acceptors_{device_};
  Buffer<uint32_t> marks_{device_};
  Buffer<char> other_letters_{device_};
};

}  // namespace corpuscle::molecule
