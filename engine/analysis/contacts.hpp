// The pairs of residues that have atoms within a distance of each other.
#pragma once

#include "compute/atomics.hpp"
#include "compute/backend.hpp"
#include "compute/collector.hpp"
#include "data/frame.hpp"
#include "neighbours/neighbour_search.hpp"

namespace corpuscle::analysis {

/// Gives each contact of a centre's residue as a key: that residue times `residue_count`, plus the
/// other residue.
struct ContactSearch {
  const neighbours::SearchPoint* centres;
  size_t centre_count;
  neighbours::NeighbourSearch others;
  const uint32_t* residues;
  size_t residue_count;
  float squared_cutoff;
  bool is_one_group;  ///< so that each pair comes once, the lower first

  template <class Add>
  CORPUSCLE_HD void operator()(size_t k, Add add) const {
    const uint32_t own = residues[centres[k].index];
    // Most repeats are dropped here, and the rest after sorting.
    constexpr int remembered = 8;
    uint32_t latest[remembered];
    for (uint32_t& each : latest) each = own;
    others.any_near(centres[k].position, squared_cutoff, HUGE_VALF,
                    [&](const neighbours::Neighbour& each) {
                      const uint32_t other = residues[each.index];
                      bool is_known = is_one_group ? other <= own : other == own;
                      for (const uint32_t seen : latest) is_known = is_known || seen == other;
                      if (is_known) return false;
                      for (int i = remembered - 1; i > 0; --i) latest[i] = latest[i - 1];
                      latest[0] = other;
                      add(uint64_t{own} * residue_count + other);
                      return false;
                    });
  }
};

class ContactFinder {
 public:
  virtual ~ContactFinder() = default;
  /// Gives the columns residue_a, residue_b and share, in order. For the atoms of both groups,
  /// `counts` gets the number of pairs that their residue is in.
  virtual DataTable find(const ContactSearch& search, float* counts) = 0;
};

template <class Loops>
class ContactFinderOn final : public ContactFinder {
 public:
  explicit ContactFinderOn(Device& device) : device_(device) {}

  DataTable find(const ContactSearch& search, float* counts) override {
    collector_.collect(loops_, search.centre_count, search, found_);
    const size_t found = found_.size();
    const uint64_t residues = search.residue_count;
    uint64_t* keys = sorted_.resize(found);
    uint32_t* rows = rows_.resize(2 * found);
    size_t pairs = 0;
    if (found > 0) {
      loops_.for_each(found, [=] CORPUSCLE_HD(size_t k) { rows[found + k] = 0; });
      loops_.sort_pairs(found_.data(), keys, rows + found, rows, found,
                        std::bit_width(residues * residues));
      loops_.for_each(found, [=] CORPUSCLE_HD(size_t k) {
        rows[k] = k == 0 || keys[k] != keys[k - 1] ? 1 : 0;
      });
      loops_.running_sum(rows, found);
      pairs = loops_.fetch(rows + found - 1);
    }
    Buffer<double> columns[] = {Buffer<double>(device_), Buffer<double>(device_),
                                Buffer<double>(device_)};
    double* firsts = columns[0].resize(pairs);
    double* seconds = columns[1].resize(pairs);
    double* shares = columns[2].resize(pairs);
    uint32_t* by_residue = by_residue_.resize(residues);
    loops_.for_each(residues, [=] CORPUSCLE_HD(size_t k) { by_residue[k] = 0; });
    loops_.for_each(found, [=] CORPUSCLE_HD(size_t k) {
      if (k > 0 && keys[k] == keys[k - 1]) return;
      const uint64_t first = keys[k] / residues;
      const uint64_t second = keys[k] % residues;
      firsts[rows[k] - 1] = static_cast<double>(first);
      seconds[rows[k] - 1] = static_cast<double>(second);
      shares[rows[k] - 1] = 1;
      add_atomically(by_residue[first], 1);
      add_atomically(by_residue[second], 1);
    });
    for (const bool are_others : {false, true}) {
      const neighbours::SearchPoint* points = are_others ? search.others.points : search.centres;
      const uint32_t* of_atoms = search.residues;
      loops_.for_each(
          are_others ? search.others.count : search.centre_count, [=] CORPUSCLE_HD(size_t k) {
            counts[points[k].index] = static_cast<float>(by_residue[of_atoms[points[k].index]]);
          });
    }
    loops_.finish("finding contacts");
    return {{{"residue_a", Array(std::move(columns[0]))},
             {"residue_b", Array(std::move(columns[1]))},
             {"share", Array(std::move(columns[2]))}}};
  }

 private:
  Device& device_;
  Loops loops_{device_};
  Collector<uint64_t, 8> collector_{device_};
  Buffer<uint64_t> found_{device_};
  Buffer<uint64_t> sorted_{device_};
  Buffer<uint32_t> rows_{device_};
  Buffer<uint32_t> by_residue_{device_};
};

template <class Loops>
void provide_contacts(Backend& backend) {
  backend.provide<ContactFinder, ContactFinderOn<Loops>>();
}

}  // namespace corpuscle::analysis
