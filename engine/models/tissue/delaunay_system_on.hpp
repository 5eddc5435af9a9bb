// Cells are kept twice: whole and by rank, and sorted with only what a step needs.
#pragma once

#include "tissue/cell_store_on.hpp"
#include "tissue/fire.hpp"
#include "tissue/stepping.hpp"
#include "tissue/tessellation.hpp"

namespace corpuscle::tissue {

template <class Loops, class ThreadGrid>
class DelaunaySystemOn final : public CellStoreOn<DelaunaySystem, Loops> {
  using Store = CellStoreOn<DelaunaySystem, Loops>;
  using Store::device_, Store::loops_, Store::box_, Store::params_, Store::cells_, Store::reports_;

 public:
  using Store::Store, Store::size;

  std::vector<PassedStep> advance(int64_t steps, int64_t interval, TissueClock& clock,
                                  Progress& progress) override {
    // A launch is short, for a desktop's watchdog and so that it can be cancelled.
    const int64_t most =
        std::clamp<int64_t>((device_.is_host() ? 1'000'000 : 100'000'000) / size(), 1, 1000);
    const int64_t last = clock.step + steps;
    const int64_t first_due = interval > 0 ? clock.step - clock.step % interval + interval : last;
    const auto rows_before = [&](int64_t step) {
      return step > first_due ? 1 + (step - 1 - first_due) / interval : 0;
    };
    row_counts_.resize(rows_before(last));
    row_sums_.resize(rows_before(last));
    std::vector<PassedStep> passed;
    while (clock.step < last) {
      progress.check();
      if (params_.dynamics != Dynamics::fire) {
        int64_t end = std::min(last, clock.step + most);
        SampleRows rows;
        if (const int64_t wanted = rows_before(end) - std::ssize(passed); wanted > 0) {
          const int64_t due = first_due + std::ssize(passed) * interval;
          rows = room_for_rows(wanted, due - clock.step, std::min(interval, most), passed.size());
          if (std::cmp_less(rows.most, wanted)) end = due + rows.most * interval;
        }
        take_steps(end - clock.step, nullptr, rows, clock, passed);
      } else if (plan_fire_step(loops_, size(), CentrePoints{cells_.data(), survey()}, params_,
                                clock, longest_move(), moves_.resize(size()))) {
        take_steps(1, moves_.data(), {}, clock, passed);
      } else {
        clock.step = last;
      }
    }
    collect();
    if (!passed.empty()) complete_rows(passed);
    return passed;
  }

  TissueSums sums() override {
    row_counts_.resize(1);
    const SampleRows row = room_for_rows(1, 0, 0, 0);
    launch<true>(0, nullptr, row, 0);
    sum_rows(row, 1, row_sums_.resize(1));
    return loops_.fetch(row_sums_.data());
  }
  size_t unshared_corners() override {
    const RingView view = tessellation_.view();
    return loops_.reduce(
        size(), uint32_t{0},
        [=] CORPUSCLE_HD(size_t cell) {
          uint32_t unshared = 0;
          view.for_each_corner(cell, [&](const Corner& corner) {
            const Ring ring = view.rings[corner.p.cell];
            const uint32_t* theirs = view.neighbours + ring.first;
            uint32_t k = 0;
            while (k < ring.count && theirs[k] != corner.q.cell) ++k;
            unshared += k < ring.count && theirs[(k + 1) % ring.count] == cell ? 0 : 1;
          });
          return unshared;
        },
        std::plus<>());
  }
  Rings rings() override { return tessellation_.by_rank(); }

  // The rest would be private, but that CUDA wants the owners of kernels to be public.

  /// Sorts the cells, and builds their rings afresh.
  void arrange() override {
    const CellState* cells = cells_.data();
    tessellation_.build(size(), dvec2(box_.sides),
                        [=] CORPUSCLE_HD(size_t rank) { return cells[rank].spot; });
    const uint32_t* ranks = tessellation_.ranks();
    Spot* homes = homes_.resize(size());
    float* headings = headings_.resize(size());
    int64_t* ids = ids_.resize(size());
    uint32_t* stamps = stamps_.resize(size());
    uint32_t* slots = slots_.resize(size());
    loops_.for_each(size(), [=] CORPUSCLE_HD(size_t i) {
      const CellState& cell = cells[ranks[i]];
      homes[i] = cell.spot;
      headings[i] = cell.heading;
      ids[i] = cell.id;
      stamps[i] = 0;
      slots[ranks[i]] = i;
    });
    next_stamp_ = 1;
    apply_params();
  }

  void apply_params() override {
    const CellState* cells = cells_.data();
    const uint32_t* ranks = tessellation_.ranks();
    CellTraits* traits = traits_.resize(size());
    stresses_.resize(size());
    const CellLaws rules = this->laws();
    const Mechanics params = mechanics();
    const RingView view = tessellation_.view();
    loops_.for_each(size(), [=] CORPUSCLE_HD(size_t i) {
      traits[i] = rules.traits_of(cells[ranks[i]]);
      params.measure(view, i);
    });
    is_surveyed_ = false;
  }

  /// Brings what steps have changed back to the cells by rank.
  void collect() {
    CellState* cells = cells_.data();
    const uint32_t* ranks = tessellation_.ranks();
    const Spot* spots = tessellation_.spots().data();
    const float* headings = headings_.data();
    loops_.for_each(size(), [=] CORPUSCLE_HD(size_t i) {
      CellState& cell = cells[ranks[i]];
      const Offset moved = between(cell.spot, spots[i]);
      cell.travel += glm::vec<2, int64_t>(moved.x, moved.y);
      cell.spot = spots[i];
      cell.heading = headings[i];
    });
    loops_.finish("stepping a tissue");
  }

  /// A report for each cell, in the order of the input.
  const CellReport* survey() override {
    CellReport* reports = reports_.resize(size());
    if (std::exchange(is_surveyed_, true)) return reports;
    const uint32_t* ranks = tessellation_.ranks();
    const float* headings = headings_.data();
    const Mechanics params = mechanics();
    const RingView view = tessellation_.view();
    const auto mobility = static_cast<float>(params_.mobility);
    loops_.for_each(size(), [=] CORPUSCLE_HD(size_t i) {
      CellReport report =
          report_on(view, params, i, [&](auto visit) { return params.force(view, i, visit); });
      const vec3 polarity(cosf(headings[i]), sinf(headings[i]), 0);
      report.velocity = report.traits.is_fixed == 0
                            ? mobility * report.force + report.traits.v0 * polarity
                            : vec3(0);
      report.pressure = -params.stresses[i].area;
      reports[ranks[i]] = report;
    });
    return reports;
  }

  /// Queues up to `steps` steps, as one kernel.
  template <bool TakesSamples>
  void launch(int64_t steps, const vec3* moves, const SampleRows& rows, int64_t first_step) {
    StepOutcome* outcome = outcome_.resize(1);
    loops_.for_each(1, [=] CORPUSCLE_HD(size_t) { *outcome = {}; });
    const float stray = std::min(tessellation_.spacing(), this->shortest_side() / 8);
    ThreadGrid::run(
        size(),
        Steps<TakesSamples>{.first_view = tessellation_.view(),
                            .spots = {tessellation_.spots().data(), spare_spots_.resize(size())},
                            .homes = homes_.data(),
                            .headings = headings_.data(),
                            .ids = ids_.data(),
                            .stamps = stamps_.data(),
                            .queues = queues_.resize(2 * size()),
                            .maker = tessellation_.maker(1.001F * (stray + longest_move())),
                            .mechanics = mechanics(),
                            .motion = Motion(params_),
                            .given_moves = moves,
                            .outcome = outcome,
                            .count = static_cast<uint32_t>(size()),
                            .nearly_full = tessellation_.nearly_full(),
                            .longest_move = longest_move(),
                            .furthest_stray = stray,
                            .first_step = first_step,
                            .first_stamp = next_stamp_,
                            .steps = static_cast<uint32_t>(steps),
                            .rows = rows});
  }

 private:
  void take_steps(int64_t steps, const vec3* moves, const SampleRows& rows, TissueClock& clock,
                  std::vector<PassedStep>& passed) {
    if (rows.most > 0) {
      launch<true>(steps, moves, rows, clock.step);
    } else {
      launch<false>(steps, moves, rows, clock.step);
    }
    const StepOutcome result = loops_.fetch(outcome_.data());
    is_surveyed_ = false;
    if (result.sampled_rows > 0) note_rows(rows, result.sampled_rows, clock, passed);
    clock.step += result.steps;
    if (result.is_too_large != 0) refuse_step(result.limits, "cells", longest_move());
    tessellation_.check(result.fault);
    if (result.steps % 2 == 1) std::swap(tessellation_.spots(), spare_spots_);
    clock.gained_neighbours += result.gained_neighbours;
    clock.limited_moves += result.limits.limited;
    next_stamp_ += result.steps;
    if (result.has_strayed == 0 && result.is_nearly_full == 0 && next_stamp_ < 1U << 31) return;
    collect();
    this->rearrange();
  }

  /// Makes room for as many of the wanted rows of samples as fit in a little memory, and for at
  /// least one. Their counts go after those of the `earlier` rows.
  SampleRows room_for_rows(int64_t wanted, int64_t first, int64_t interval, size_t earlier) {
    const size_t most_samples = device_.is_host() ? 1 << 16 : 1 << 22;
    const size_t rows = std::clamp<size_t>(most_samples / size(), 1, wanted);
    return {samples_.resize(rows * size()),
            params_.types > 1 ? borders_.resize(rows * size()) : nullptr,
            row_counts_.data() + earlier,
            static_cast<uint32_t>(first),
            static_cast<uint32_t>(interval),
            static_cast<uint32_t>(rows)};
  }

  void sum_rows(const SampleRows& rows, uint32_t taken, TissueSums* results) {
    sum_samples(loops_, rows, taken, cells_.span(), slots_.data(), this->laws(), results);
  }

  /// Adds the sampled rows to `passed`, but leaves their sums and counts in the back end, so that
  /// the next steps need not wait for them. `clock` is from before the steps that sampled them.
  void note_rows(const SampleRows& rows, uint32_t taken, const TissueClock& clock,
                 std::vector<PassedStep>& passed) {
    sum_rows(rows, taken, row_sums_.data() + passed.size());
    for (uint32_t row = 0; row < taken; ++row) {
      passed.push_back({{}, clock, box_.strain, size()});
      passed.back().clock.step += rows.first + row * rows.interval;
    }
  }

  /// Fetches what note_rows() left in the back end.
  void complete_rows(std::span<PassedStep> passed) const {
    const std::vector<StepCounts> counts = row_counts_.download();
    const std::vector<TissueSums> sums = row_sums_.download();
    for (size_t row = 0; row < passed.size(); ++row) {
      passed[row].sums = sums[row];
      passed[row].clock.limited_moves += counts[row].limited_moves;
      passed[row].clock.gained_neighbours += counts[row].gained_neighbours;
    }
  }

  float longest_move() const {
    return std::min(tessellation_.spacing() / 2, this->shortest_side() / 10);
  }

  Mechanics mechanics() const {
    const CellLaws rules = this->laws();
    return {rules.ka, rules.kp, rules.types, rules.tensions, traits_.data(), stresses_.data()};
  }

  Tessellation<Loops, ThreadGrid> tessellation_{device_, loops_};
  bool is_surveyed_ = false;
  uint32_t next_stamp_ = 1;

  // By rank
  Buffer<vec3> moves_{device_};
  Buffer<uint32_t> slots_{device_};  ///< Each cell's place in the sorted order.

  // For each row of samples
  Buffer<CellSample> samples_{device_};
  Buffer<float> borders_{device_};
  Buffer<StepCounts> row_counts_{device_};
  Buffer<TissueSums> row_sums_{device_};

  // Sorted, as Steps describes them
  Buffer<Spot> spare_spots_{device_};
  Buffer<Spot> homes_{device_};
  Buffer<float> headings_{device_};
  Buffer<int64_t> ids_{device_};
  Buffer<CellTraits> traits_{device_};
  Buffer<Stress> stresses_{device_};
  Buffer<uint32_t> stamps_{device_};
  Buffer<uint32_t> queues_{device_};
  Buffer<StepOutcome> outcome_{device_};
};

}  // namespace corpuscle::tissue
