#pragma once

#include "compute/atomics.hpp"
#include "molecule/selection/mask_kernels.hpp"
#include "neighbours/neighbour_finder.hpp"

namespace corpuscle::molecule {

/// Its functions are public because CUDA compiles a loop's body only in a public function.
template <class Loops>
class MaskKernelsOn final : public MaskKernels {
 public:
  explicit MaskKernelsOn(Device& device) : device_(device) {}

  Device& device() const override { return device_; }

  MaskArray combine(Logic logic, const MaskArray& first, const MaskArray& second) override {
    const uint8_t* a = first.on(device_).data();
    const uint8_t* b = second.on(device_).data();
    return tabulate<uint8_t>(first.size(), [=] CORPUSCLE_HD(size_t i) {
      return logic == Logic::both     ? a[i] & b[i]
             : logic == Logic::either ? a[i] | b[i]
                                      : b[i] & ~a[i];
    });
  }

  MaskArray invert(const MaskArray& mask) override {
    const uint8_t* given = mask.on(device_).data();
    return tabulate<uint8_t>(mask.size(), [=] CORPUSCLE_HD(size_t i) { return given[i] ^ 1; });
  }

  MaskArray in_intervals(StridedNumbers numbers, size_t count,
                         const Array<Interval>& intervals) override {
    const Interval* all = intervals.on(device_).data();
    const size_t interval_count = intervals.size();
    return tabulate<uint8_t>(count, [=] CORPUSCLE_HD(size_t i) {
      const double value = as_stored(numbers.offset + numbers.first[i * numbers.stride]);
      size_t low = 0;
      for (size_t high = interval_count; low < high;) {
        const size_t middle = (low + high) / 2;
        all[middle].low <= value ? low = middle + 1 : high = middle;
      }
      return low > 0 && value <= all[low - 1].high;
    });
  }

  MaskArray near(const Frame& frame, const std::optional<Cell>& cell, const MaskArray& centres,
                 float distance) override {
    constexpr float most_cells = 2;
    const Array<uint32_t> chosen = indices(centres);
    if (chosen.empty()) return centres;
    const vec3* positions = frame.positions.on(device_).data();
    const neighbours::NeighbourSearch search =
        finder_.build({.cell = cell, .origin = frame.origin, .positions = frame.positions}, chosen);
    const uint8_t* is_centre = centres.on(device_).data();
    return tabulate<uint8_t>(centres.size(), [=] CORPUSCLE_HD(size_t i) {
      return is_centre[i] != 0 ||
             search.any_near(search.wrapped(positions[i]), distance * distance, most_cells,
                             [](const neighbours::Neighbour&) { return true; });
    });
  }

  MaskArray in_same_group(const Array<uint32_t>& groups, const MaskArray& examples) override {
    const uint32_t* group_of = groups.on(device_).data();
    const uint8_t* is_example = examples.on(device_).data();
    uint32_t* is_wanted = cleared_flags(groups.size());
    loops_.for_each(groups.size(), [=] CORPUSCLE_HD(size_t i) {
      if (is_example[i] != 0) raise(is_wanted[group_of[i]]);
    });
    return tabulate<uint8_t>(groups.size(),
                             [=] CORPUSCLE_HD(size_t i) { return is_wanted[group_of[i]]; });
  }

  Array<uint32_t> indices(const MaskArray& mask) override {
    if (mask.empty()) return {};
    const uint8_t* is_chosen = mask.on(device_).data();
    uint32_t* so_far = scratch_.resize(mask.size());
    loops_.for_each(mask.size(), [=] CORPUSCLE_HD(size_t i) { so_far[i] = is_chosen[i]; });
    loops_.running_sum(so_far, mask.size());
    Buffer<uint32_t> made(device_);
    uint32_t* chosen = made.resize(loops_.fetch(so_far + mask.size() - 1));
    loops_.for_each(mask.size(), [=] CORPUSCLE_HD(size_t i) {
      if (is_chosen[i] != 0) chosen[so_far[i] - 1] = i;
    });
    loops_.finish("selecting");
    return Array(std::move(made));
  }

  Array<Rgba> colours(const Array<uint32_t>& chosen, const Array<uint32_t>& kinds,
                      const Array<Rgba>& by_kind, std::vector<uint32_t>& is_used) override {
    const uint32_t* particles = chosen.on(device_).data();
    const uint32_t* kind_of = kinds.on(device_).data();
    const Rgba* colour_of = by_kind.on(device_).data();
    uint32_t* flags = cleared_flags(by_kind.size());
    const Array<Rgba> made = tabulate<Rgba>(chosen.size(), [=] CORPUSCLE_HD(size_t k) {
      raise(flags[kind_of[particles[k]]]);
      return colour_of[kind_of[particles[k]]];
    });
    is_used = scratch_.download();
    return made;
  }

  template <class T, class ValueOf>
  Array<T> tabulate(size_t count, ValueOf value_of) {
    Buffer<T> made(device_);
    loops_.for_each(count, Store<T, ValueOf>{made.resize(count), value_of});
    loops_.finish("selecting");
    return Array(std::move(made));
  }

  uint32_t* cleared_flags(size_t count) {
    uint32_t* flags = scratch_.resize(count);
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t i) { flags[i] = 0; });
    return flags;
  }

  template <class T, class ValueOf>
  struct Store {
    T* values;
    ValueOf value_of;

    CORPUSCLE_HD void operator()(size_t i) const { values[i] = static_cast<T>(value_of(i)); }
  };

  CORPUSCLE_HD static void raise(uint32_t& flag) {
    if (peek(flag) == 0) exchange_atomically(flag, 1);
  }

 private:
  Device& device_;
  Loops loops_{device_};
  neighbours::NeighbourFinder<Loops> finder_{device_};
  Buffer<uint32_t> scratch_{device_};
};

}  // namespace corpuscle::molecule
