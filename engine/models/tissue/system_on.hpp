// Cells are kept twice: whole and by rank, and sorted with only what a step needs.
#pragma once

#include "tissue/fire.hpp"
#include "tissue/stepping.hpp"
#include "tissue/survey.hpp"
#include "tissue/tessellation.hpp"
#include "tissue/turnover.hpp"

namespace corpuscle::tissue {

template <class Loops, class ThreadGrid>
class SystemOn final : public System {
 public:
  explicit SystemOn(Device& device) : device_(device), loops_(device) {}

  void load(std::span<const CellState> cells, dvec2 box) override {
    check_box(box, cells.size());
    box_ = box;
    cells_.upload(cells);
    arrange();
  }

  void set_params(const Params& params) override {
    if (params == params_ && table_.size() > 0) return;
    params_ = params;
    std::vector<float> table(params.tensions.begin(), params.tensions.end());
    for (const std::vector<double>* each : {&params.area0, &params.p0, &params.v0}) {
      for (size_t type = 0; type < params.types; ++type)
        table.push_back(each->empty() ? -1 : static_cast<float>((*each)[type]));
    }
    table_.upload(table);
    if (is_arranged_) apply_params();
    loops_.finish("changing a tissue's laws");
  }

  void remember() override { copy(remembered_, cells_); }
  void restore() override {
    copy(cells_, remembered_);
    arrange();
  }

  void advance(int64_t steps, TissueClock& clock, Progress& progress) override {
    // A launch is short, for a desktop's watchdog and so that it can be cancelled.
    const int64_t most =
        std::clamp<int64_t>((device_.is_host() ? 1'000'000 : 100'000'000) / size(), 1, 1000);
    for (const int64_t last = clock.step + steps; clock.step < last;) {
      progress.check();
      if (params_.dynamics != Dynamics::fire) {
        take_steps(std::min(last - clock.step, most), nullptr, clock);
      } else if (plan_fire_step(loops_, cells_.span(), survey(), params_, clock, longest_move(),
                                moves_.resize(size()))) {
        take_steps(1, moves_.data(), clock);
      } else {
        clock.step = last;
      }
    }
    collect();
  }

  void turn_over(double division, double death, TissueClock& clock) override {
    draw_fates(loops_, cells_.span(), division, death, params_.seed, clock.step,
               fates_.resize(size()));
    if (meet_fates(loops_, cells_, spare_cells_, fates_.data(), survey(), box_, params_.seed,
                   clock))
      arrange();
  }

  void apply(const Brush& brush, TissueClock& clock) override {
    apply_brush(loops_, cells_.span(), brush, box_, fates_.resize(size()));
    const bool moves = meet_fates(loops_, cells_, spare_cells_, fates_.data(), survey(), box_,
                                  params_.seed, clock) ||
                       brush.tool == Brush::drag;
    moves ? arrange() : apply_params();
    loops_.finish("using the brush");
  }

  void forget_travel() override {
    CellState* cells = cells_.data();
    loops_.for_each(size(), [=] CORPUSCLE_HD(size_t i) { cells[i].travel = {0, 0}; });
    loops_.finish("measuring anew");
  }

  size_t size() const override { return cells_.size(); }
  TissueSums sums() override {
    return sum_cells(loops_, cells_.span(), survey(), box_, params_.ka, params_.kp);
  }
  size_t unshared_corners() override {
    return count_unshared_corners(loops_, tessellation_.view(), size());
  }
  std::vector<CellState> cells() override { return cells_.download(); }
  std::vector<CellReport> reports() override {
    survey();
    return reports_.download();
  }
  Rings rings() override { return tessellation_.by_rank(); }
  Frame frame() override {
    Frame frame = tabulate_cells(device_, loops_, cells_.span(), survey(), box_);
    frame.rings = rings();
    return frame;
  }

  // The rest would be private, but that CUDA wants the owners of kernels to be public.

  /// Sorts the cells, and builds their rings afresh.
  void arrange() {
    is_arranged_ = false;
    const CellState* cells = cells_.data();
    tessellation_.build(size(), box_, [=] CORPUSCLE_HD(size_t rank) { return cells[rank].spot; });
    const uint32_t* ranks = tessellation_.ranks();
    Spot* homes = homes_.resize(size());
    float* headings = headings_.resize(size());
    int64_t* ids = ids_.resize(size());
    uint32_t* stamps = stamps_.resize(size());
    loops_.for_each(size(), [=] CORPUSCLE_HD(size_t i) {
      const CellState& cell = cells[ranks[i]];
      homes[i] = cell.spot;
      headings[i] = cell.heading;
      ids[i] = cell.id;
      stamps[i] = 0;
    });
    next_stamp_ = 1;
    apply_params();
    loops_.finish("arranging cells");
    is_arranged_ = true;
  }

  void apply_params() {
    const CellState* cells = cells_.data();
    const uint32_t* ranks = tessellation_.ranks();
    CellTraits* traits = traits_.resize(size());
    stresses_.resize(size());
    const size_t types = params_.types;
    const float* by_type = table_.data() + types * types;
    const bool is_active = params_.dynamics == Dynamics::active;
    const auto ramp = static_cast<float>(params_.ramp);
    const auto ramp_p0 = static_cast<float>(params_.ramp_p0);
    const Mechanics params = mechanics();
    const RingView view = tessellation_.view();
    loops_.for_each(size(), [=] CORPUSCLE_HD(size_t i) {
      const CellState& cell = cells[ranks[i]];
      const vec3 given(by_type[cell.type], by_type[types + cell.type],
                       by_type[2 * types + cell.type]);
      const float area0 = given.x < 0 ? cell.area0 : given.x;
      const float perimeter0 = given.y < 0 ? cell.perimeter0 : given.y * sqrtf(area0);
      traits[i] = {area0, (1 - ramp) * perimeter0 + ramp * ramp_p0 * sqrtf(area0),
                   !is_active    ? 0
                   : given.z < 0 ? cell.v0
                                 : given.z,
                   cell.type, cell.is_pinned || cell.is_held};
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
  const CellReport* survey() {
    CellReport* reports = reports_.resize(size());
    if (std::exchange(is_surveyed_, true)) return reports;
    const uint32_t* ranks = tessellation_.ranks();
    const float* headings = headings_.data();
    const Mechanics params = mechanics();
    const RingView view = tessellation_.view();
    const auto mobility = static_cast<float>(params_.mobility);
    loops_.for_each(size(), [=] CORPUSCLE_HD(size_t i) {
      reports[ranks[i]] = report_on(view, params, i, headings[i], mobility);
    });
    return reports;
  }

  /// Takes up to `steps` steps in one kernel.
  void take_steps(int64_t steps, const vec2* moves, TissueClock& clock) {
    StepOutcome* outcome = outcome_.resize(1);
    loops_.for_each(1, [=] CORPUSCLE_HD(size_t) { *outcome = {}; });
    const float stray = std::min(tessellation_.spacing(), shorter_side() / 8);
    const bool is_active = params_.dynamics == Dynamics::active;
    const double jostling =
        is_active ? 0 : std::sqrt(2 * params_.mobility * params_.temperature * params_.dt);
    ThreadGrid::run(
        size(),
        Steps{.first_view = tessellation_.view(),
              .spots = {tessellation_.spots().data(), spare_spots_.resize(size())},
              .homes = homes_.data(),
              .headings = headings_.data(),
              .ids = ids_.data(),
              .stamps = stamps_.data(),
              .queues = queues_.resize(2 * size()),
              .maker = tessellation_.maker(1.001F * (stray + longest_move())),
              .mechanics = mechanics(),
              .motion = {static_cast<float>(params_.dt), static_cast<float>(params_.mobility),
                         static_cast<float>(is_active ? std::sqrt(2 * params_.dr * params_.dt) : 0),
                         static_cast<float>(jostling), params_.seed, moves},
              .outcome = outcome,
              .count = static_cast<uint32_t>(size()),
              .nearly_full = tessellation_.nearly_full(),
              .longest_move = longest_move(),
              .furthest_stray = stray,
              .first_step = clock.step,
              .first_stamp = next_stamp_,
              .steps = static_cast<uint32_t>(steps)});
    const StepOutcome result = loops_.fetch(outcome);
    is_surveyed_ = false;
    clock.step += result.steps;
    if (result.is_too_large != 0) {
      throw StepTooLarge(
          result.is_not_finite != 0
              ? "a move is no longer finite"
              : text("over a tenth of the cells would move more than {:.2g} in one step",
                     longest_move()));
    }
    tessellation_.check(result.fault);
    if (result.steps % 2 == 1) std::swap(tessellation_.spots(), spare_spots_);
    clock.gained_neighbours += result.gained_neighbours;
    clock.limited_moves += result.limited_moves;
    next_stamp_ += result.steps;
    if (result.has_strayed == 0 && result.is_nearly_full == 0 && next_stamp_ < 1U << 31) return;
    collect();
    arrange();
  }

 private:
  float shorter_side() const { return static_cast<float>(std::min(box_.x, box_.y)); }
  float longest_move() const { return std::min(tessellation_.spacing() / 2, shorter_side() / 10); }

  Mechanics mechanics() const {
    const bool has_tension =
        std::ranges::any_of(params_.tensions, [](double each) { return each != 0; });
    return {static_cast<float>(params_.ka),
            static_cast<float>(params_.kp),
            static_cast<uint32_t>(params_.types),
            has_tension ? table_.data() : nullptr,
            traits_.data(),
            stresses_.data()};
  }

  void copy(Buffer<CellState>& to, const Buffer<CellState>& from) {
    device_.copy(to.resize(from.size()), from.data(), from.span().size_bytes());
  }

  Device& device_;
  Loops loops_;
  Tessellation<Loops, ThreadGrid> tessellation_{device_, loops_};
  dvec2 box_{0};
  Params params_;
  /// The tensions, and then area0, p0 and v0 for each type, which are negative for a cell's own.
  Buffer<float> table_{device_};
  bool is_arranged_ = false;
  bool is_surveyed_ = false;
  uint32_t next_stamp_ = 1;

  // By rank
  Buffer<CellState> cells_{device_};
  Buffer<CellState> remembered_{device_};
  Buffer<CellState> spare_cells_{device_};
  Buffer<CellReport> reports_{device_};
  Buffer<uint64_t> fates_{device_};
  Buffer<vec2> moves_{device_};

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
