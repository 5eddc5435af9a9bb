#pragma once

#include <bit>

#include "compute/buffer.hpp"
#include "gravity/distributed/migration.hpp"
#include "neighbours/hilbert.hpp"

namespace corpuscle::gravity {

template <class Loops>
class BodyMoverOn final : public BodyMover {
 public:
  explicit BodyMoverOn(Device& device) : device_(device) {}

  std::vector<uint64_t> sort_by_key(const HeldBodies& bodies, const Partition& partition,
                                    const uint32_t* among) override {
    const TreeUnits units = partition.units;
    return sort(bodies.count, partition.bounds, among, [=] CORPUSCLE_HD(size_t i) {
      return neighbours::key_of(units.measure(bodies.positions[i]));
    });
  }

  std::vector<uint64_t> sort_by_place(const HeldBodies& bodies, const std::vector<uint64_t>& bounds,
                                      uint64_t stride) override {
    return sort(bodies.count, bounds, nullptr, [=] CORPUSCLE_HD(size_t i) {
      return bodies.places[i] % stride == 0 ? bodies.places[i] : UINT64_MAX;
    });
  }

  void pack(const HeldBodies& bodies, IndexRange staying, PackedBody* packed) override {
    const uint32_t* order = order_.data();
    const uint64_t skipped = staying.size();
    loops_.for_each(bodies.count - skipped, [=] CORPUSCLE_HD(size_t k) {
      const size_t i = order[k < staying.begin ? k : k + skipped];
      packed[k] = {bodies.positions[i], bodies.velocities[i], bodies.masses[i], bodies.places[i],
                   bodies.fields != nullptr ? bodies.fields[i] : vec4(0)};
    });
    loops_.finish("packing bodies");
  }

  void settle(const HeldBodies& bodies, IndexRange staying, const PackedBody* arrived,
              double total_mass, const HeldBodies& to) override {
    const uint32_t* order = order_.data();
    const uint64_t kept = staying.size();
    loops_.for_each(to.count, [=] CORPUSCLE_HD(size_t k) {
      const size_t i = k < kept ? order[staying.begin + k] : 0;
      const PackedBody body = k < kept ? PackedBody{bodies.positions[i], bodies.velocities[i],
                                                    bodies.masses[i], bodies.places[i], vec4(0)}
                                       : arrived[k - kept];
      to.positions[k] = body.position;
      to.velocities[k] = body.velocity;
      to.masses[k] = body.mass;
      to.shares[k] = total_mass > 0 ? static_cast<float>(body.mass / total_mass) : 0;
      to.places[k] = body.place;
    });
    loops_.finish("unpacking bodies");
  }

  void pack(const HeldBodies& bodies, const FixedPotential& fixed, dvec3 origin, uint64_t stride,
            std::span<PackedSample> packed) override {
    const uint32_t* order = order_.data();
    PackedSample* samples = packed.data();
    loops_.for_each(packed.size(), [=] CORPUSCLE_HD(size_t k) {
      const uint32_t i = order[k];
      const double outer = fixed.exists() ? fixed.at(bodies.positions[i]).w : 0;
      samples[k] = {bodies.positions[i] - origin, bodies.velocities[i],
                    static_cast<float>(bodies.fields[i].w + outer), bodies.shares[i],
                    static_cast<uint32_t>(bodies.places[i] / stride)};
    });
    loops_.finish("making a frame");
  }

  void unpack(std::span<const PackedSample> packed, int rank,
              const SampleColumns& columns) override {
    const PackedSample* samples = packed.data();
    loops_.for_each(packed.size(), [=] CORPUSCLE_HD(size_t k) {
      const PackedSample body = samples[k];
      columns.drawn.positions[body.place] = body.position;
      columns.drawn.velocities[body.place] = body.velocity;
      columns.drawn.potentials[body.place] = body.potential;
      columns.ranks[body.place] = static_cast<float>(rank);
      columns.positions[body.place] = body.position;
      columns.shares[body.place] = body.share;
    });
    loops_.finish("making a frame");
  }

  /// Sorts the bodies by the rank within whose bounds their value lies, and counts them by rank.
  /// Bodies beyond the last bound come last.
  template <class ValueOf>
  std::vector<uint64_t> sort(size_t count, const std::vector<uint64_t>& bounds,
                             const uint32_t* among, ValueOf value_of) {
    const auto ranks = static_cast<uint32_t>(bounds.size() - 1);
    if (count == 0) return std::vector<uint64_t>(ranks);
    bounds_.upload(bounds);
    const uint64_t* ends = bounds_.data() + 1;
    uint32_t* owners = owners_.resize(2 * count);
    uint32_t* order = order_.resize(2 * count);
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t k) {
      const size_t i = among != nullptr ? among[k] : k;
      owners[count + k] = neighbours::count_up_to(ends, ranks, static_cast<uint64_t>(value_of(i)));
      order[count + k] = i;
    });
    loops_.sort_pairs(owners + count, owners, order + count, order, count, std::bit_width(ranks));
    uint64_t* counts = counts_.resize(ranks);
    loops_.for_each(ranks, [=] CORPUSCLE_HD(size_t rank) {
      const auto own = static_cast<uint32_t>(rank);
      counts[rank] = neighbours::count_up_to(owners, count, own) -
                     (own > 0 ? neighbours::count_up_to(owners, count, own - 1) : 0);
    });
    loops_.finish("sorting bodies by rank");
    return counts_.download();
  }

 private:
  Device& device_;
  Loops loops_{device_};
  Buffer<uint64_t> bounds_{device_};
  Buffer<uint32_t> owners_{device_};
  Buffer<uint32_t> order_{device_};
  Buffer<uint64_t> counts_{device_};
};

}  // namespace corpuscle::gravity
