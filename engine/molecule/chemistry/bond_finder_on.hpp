#pragma once

#include "compute/collector.hpp"
#include "molecule/chemistry/bond_finder.hpp"
#include "molecule/chemistry/chosen_places.hpp"
#include "neighbours/neighbour_finder.hpp"

namespace corpuscle::molecule {

/// Passes on the bonds that are drawn, by their atoms' places.
struct DrawnBonds {
  const uint32_t* places;
  const uint8_t* is_water_hydrogen;

  template <class Add>
  CORPUSCLE_HD void offer(uint32_t a, uint32_t b, Add& add) const {
    if (places[a] != not_chosen && places[b] != not_chosen &&
        (is_water_hydrogen[a] & is_water_hydrogen[b]) == 0)
      add(Bond{places[a], places[b]});
  }
};

struct ListedBondSearch {
  DrawnBonds drawn;
  const Bond* bonds;

  template <class Add>
  CORPUSCLE_HD void operator()(size_t i, Add add) const {
    drawn.offer(bonds[i].first, bonds[i].second, add);
  }
};

struct NearBondSearch {
  DrawnBonds drawn;
  CovalentRule rule;
  neighbours::NeighbourSearch search;

  template <class Add>
  CORPUSCLE_HD void operator()(size_t slot, Add add) const {
    constexpr float most_cells = 2;
    const neighbours::SearchPoint own = search.points[slot];
    if (rule.radii[own.index] == 0) return;
    int seen = 0;
    search.any_near(own.position, rule.squared_reach(own.index), most_cells,
                    [&](const neighbours::Neighbour& near) {
                      return rule.meet(own.index, near.index, near.squared_distance, seen,
                                       [&] { drawn.offer(own.index, near.index, add); });
                    });
  }
};

template <class Loops>
class BondFinderOn final : public BondFinder {
 public:
  explicit BondFinderOn(Device& device) : device_(device) {}

  std::span<const Bond> listed(const Frame& frame, const Array<uint32_t>& chosen) override {
    const DrawnBonds drawn = among(frame, chosen);
    if (listed_.empty()) listed_ = Array(frame.topology->bonds());
    listed_collector_.collect(loops_, listed_.size(),
                              ListedBondSearch{drawn, listed_.on(device_).data()}, bonds_);
    return bonds_.span();
  }

  std::span<const Bond> by_distance(const Frame& frame, const Array<uint32_t>& chosen) override {
    if (chosen.empty()) return {};
    const DrawnBonds drawn = among(frame, chosen);
    if (radii_.empty()) {
      altlocs_ = Array(altloc_numbers(*topology_));
      radii_ = Array(bonding_radii(*topology_));
    }
    const CovalentRule rule{radii_.on(device_).data(), altlocs_.on(device_).data()};
    near_collector_.collect(loops_, chosen.size(),
                            NearBondSearch{drawn, rule, finder_.build(frame, chosen)}, bonds_);
    return bonds_.span();
  }

  size_t place_thin_sticks(size_t bonds, const ThinStickSearch& search) override {
    thin_collector_.collect(loops_, bonds, search, thin_sticks_);
    return thin_sticks_.size();
  }

  void write_thin_sticks(Ball* balls, Bond* links, uint32_t first) override {
    const ThinStick* sticks = thin_sticks_.data();
    loops_.for_each(thin_sticks_.size(), [=] CORPUSCLE_HD(size_t i) {
      const auto start = static_cast<uint32_t>(2 * i);
      balls[start] = sticks[i].start;
      balls[start + 1] = sticks[i].end;
      links[i] = {first + start, first + start + 1};
    });
    loops_.finish("writing multiple bonds");
  }

 private:
  DrawnBonds among(const Frame& frame, const Array<uint32_t>& chosen) {
    if (topology_ != frame.topology) {
      listed_ = {};
      radii_ = {};
      is_water_hydrogen_ = Array(water_hydrogens(*frame.topology));
      topology_ = frame.topology;
    }
    const uint8_t* is_water_hydrogen = is_water_hydrogen_.on(device_).data();
    return {place_chosen(loops_, frame.count(), chosen, places_), is_water_hydrogen};
  }

  Device& device_;
  Loops loops_{device_};
  neighbours::NeighbourFinder<Loops> finder_{device_};
  Collector<Bond, 1> listed_collector_{device_};
  Collector<Bond, 4> near_collector_{device_};
  Collector<ThinStick, 2> thin_collector_{device_};
  Buffer<ThinStick> thin_sticks_{device_};
  Buffer<uint32_t> places_{device_};
  Buffer<Bond> bonds_{device_};

  // Of this topology, each made when it is first needed
  std::shared_ptr<const Topology> topology_;
  Array<uint8_t> is_water_hydrogen_;
  Array<Bond> listed_;
  Array<float> radii_;
  Array<uint32_t> altlocs_;
};

}  // namespace corpuscle::molecule
