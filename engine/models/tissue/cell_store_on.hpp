// What every kind of System does alike, with its cells in the order of their ranks.
#pragma once

#include <algorithm>
#include <utility>

#include "tissue/survey.hpp"
#include "tissue/turnover.hpp"

namespace corpuscle::tissue {

template <class Kind, class Loops>
class CellStoreOn : public Kind {
 public:
  explicit CellStoreOn(Device& device) : device_(device), loops_(device) {}

  void load(const Tissue& tissue) override {
    check_box(tissue.box, tissue.cells.size());
    box_ = tissue.box;
    cells_.upload(tissue.cells);
    exchanges_.clear();
    rearrange();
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

  void remember() override {
    copy(remembered_, cells_);
    remembered_box_ = box_;
  }
  void restore() override {
    copy(cells_, remembered_);
    box_ = remembered_box_;
    exchanges_.clear();
    rearrange();
  }

  void turn_over(double division, double death, TissueClock& clock) override {
    draw_fates(loops_, cells_.span(), division, death, params_.seed, clock.step,
               fates_.resize(size()));
    if (follow_fates(clock)) rearrange();
  }

  void apply(const Brush& brush, TissueClock& clock) override {
    apply_brush(loops_, cells_.span(), brush, box_, fates_.resize(size()));
    follow_fates(clock) || brush.tool == Brush::drag ? rearrange() : apply_params();
    loops_.finish("using the brush");
  }

  void shear_to(double strain) override {
    if (strain == box_.strain) return;
    shear_points(strain);
    rearrange();
  }

  void forget_travel() override {
    CellState* cells = cells_.data();
    loops_.for_each(size(), [=] CORPUSCLE_HD(size_t i) {
      cells[i].travel = {0, 0};
      cells[i].travel_z = 0;
      cells[i].origin = vec3(0);
    });
    loops_.finish("measuring anew");
  }

  void mark_origin() override {
    CellState* cells = cells_.data();
    const TissueBox box = box_;
    loops_.for_each(size(), [=] CORPUSCLE_HD(size_t i) {
      cells[i].origin = box.length_of(cells[i].whole_travel());
    });
    loops_.finish("measuring anew");
  }

  size_t size() const override { return cells_.size(); }
  const TissueBox& box() const override { return box_; }

  TissueSums sums() override {
    const CellState* cells = cells_.data();
    const CellReport* reports = survey();
    const CellLaws rules = laws();
    return loops_.reduce(
        size(), TissueSums(),
        [=] CORPUSCLE_HD(size_t i) { return sums_of(cells[i], reports[i], rules); }, std::plus<>());
  }

  dvec3 relaxation(double wave_number, double distance) override {
    const CellState* cells = cells_.data();
    const TissueBox box = box_;
    // Its last component is 1 for a free cell, and all are 0 for any other.
    const auto move_of = [=] CORPUSCLE_HD(size_t i) {
      const CellState& cell = cells[i];
      return cell.is_pinned || cell.is_held
                 ? glm::dvec4(0)
                 : glm::dvec4(box.length_of(cell.whole_travel()) - dvec3(cell.origin), 1);
    };
    const glm::dvec4 total = loops_.reduce(size(), glm::dvec4(0), move_of, std::plus<>());
    if (total.w == 0) return {1, 1, 0};
    const dvec3 drift = dvec3(total) / total.w;
    const dvec2 sums = loops_.reduce(
        size(), dvec2(0),
        [=] CORPUSCLE_HD(size_t i) {
          const glm::dvec4 move = move_of(i);
          const double length = glm::distance(dvec3(move), drift);
          const double phase = fmax(wave_number * length, 1e-30);
          // The mean of a plane wave over all directions
          const double wave = box.is_flat() ? j0(phase) : sin(phase) / phase;
          return move.w * dvec2(wave, length < distance ? 1 : 0);
        },
        std::plus<>());
    return {sums / total.w, total.w};
  }

  std::vector<Exchange> take_exchanges() override { return std::exchange(exchanges_, {}); }
  Tissue contents() override { return {cells_.download(), box_}; }
  std::vector<CellReport> reports() override {
    survey();
    return reports_.download();
  }
  Frame frame() override {
    Frame frame = tabulate_cells(device_, loops_, cells_.span(), survey(), box_,
                                 static_cast<float>(params_.radius));
    if (box_.is_flat()) frame.rings = this->rings();
    return frame;
  }

  /// Moves the cells and the box, and leaves the rest to be arranged.
  virtual void shear_points(double strain) {
    CellState* cells = cells_.data();
    const AffineShear shear(box_, strain - box_.strain);
    loops_.for_each(size(), [=] CORPUSCLE_HD(size_t i) { cells[i].spot = shear(cells[i].spot); });
    box_.shift += (strain - box_.strain) * box_.sides.y;
    box_.strain = strain;
  }

 protected:
  /// Rebuilds all derived data after any change to the cells.
  virtual void arrange() = 0;
  /// Updates the derived data after a change that has moved no cell.
  virtual void apply_params() = 0;
  /// Fills in `reports_`.
  virtual const CellReport* survey() = 0;
  /// Acts on `fates_`, and gives whether the cells must be arranged again.
  virtual bool follow_fates(TissueClock& clock) {
    return meet_fates(loops_, cells_, spare_cells_, fates_.data(), survey(), box_, params_.seed,
                      clock);
  }

  void rearrange() {
    is_arranged_ = false;
    arrange();
    loops_.finish("arranging cells");
    is_arranged_ = true;
  }

  /// An advance() that stops at each row. `steps_to(step)` must get there.
  template <class StepsTo>
  std::vector<PassedStep> advance_by_rows(int64_t steps, int64_t interval, const TissueClock& clock,
                                          StepsTo steps_to) {
    std::vector<PassedStep> passed;
    for (const int64_t last = clock.step + steps; clock.step < last;) {
      steps_to(interval > 0 ? std::min(last, clock.step + interval - clock.step % interval) : last);
      if (clock.step < last) passed.push_back({this->sums(), clock, box_.strain, size()});
    }
    return passed;
  }

  CellLaws laws() const {
    const bool has_tension =
        std::ranges::any_of(params_.tensions, [](double each) { return each != 0; });
    return {box_,
            static_cast<float>(params_.ka),
            static_cast<float>(params_.kp),
            static_cast<uint32_t>(params_.types),
            has_tension ? table_.data() : nullptr,
            table_.data() + params_.types * params_.types,
            params_.dynamics == Dynamics::active,
            static_cast<float>(params_.ramp),
            static_cast<float>(params_.ramp_p0)};
  }

  float shortest_side() const {
    const dvec3& sides = box_.sides;
    return static_cast<float>(std::min({sides.x, sides.y, box_.is_flat() ? sides.x : sides.z}));
  }

  template <class T>
  void copy(Buffer<T>& to, const Buffer<T>& from) {
    device_.copy(to.resize(from.size()), from.data(), from.span().size_bytes());
  }

  /// Keeps the first `count` exchanges that a kernel has listed.
  void note_exchanges(const Buffer<Exchange>& listed, size_t count) {
    count = std::min(count, listed.size());
    exchanges_.resize(exchanges_.size() + count);
    device_.copy(exchanges_.data() + exchanges_.size() - count, listed.data(),
                 count * sizeof(Exchange));
  }

  Device& device_;
  Loops loops_;
  TissueBox box_;
  Params params_;
  Buffer<CellState> cells_{device_};
  Buffer<CellState> spare_cells_{device_};
  Buffer<CellReport> reports_{device_};
  Buffer<uint64_t> fates_{device_};

 private:
  /// The tensions, and then area0, p0 and v0 for each type, which are negative for a cell's own.
  Buffer<float> table_{device_};
  bool is_arranged_ = false;
  Buffer<CellState> remembered_{device_};
  TissueBox remembered_box_;
  std::vector<Exchange> exchanges_;
};

}  // namespace corpuscle::tissue
