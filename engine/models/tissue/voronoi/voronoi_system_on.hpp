// Each step sorts the points, cuts out and measures every cell, and moves them. It keeps nothing
// from the step before but who were neighbours.
#pragma once

#include "neighbours/cell_loop.hpp"
#include "tissue/cell_store_on.hpp"
#include "tissue/fire.hpp"
#include "tissue/voronoi/polygons.hpp"
#include "tissue/voronoi/polyhedra.hpp"

namespace corpuscle::tissue {

/// How a step went. It starts as zeros.
struct CuttingOutcome {
  TessellationFault fault;
  MoveLimits limits;
  uint32_t gained_neighbours;
  uint32_t exchanges;
};

/// Counts the neighbours that each rank has gained, and lists each new pair once.
struct FindExchanges {
  NeighbourLists before;
  NeighbourLists after;
  const CellState* cells;
  TissueBox box;
  ShearedTorus torus;
  int64_t step;
  std::span<Exchange> listed;
  CuttingOutcome* outcome;

  CORPUSCLE_HD void operator()(uint32_t rank) const {
    const uint32_t count = after.count(rank);
    for (uint32_t k = 0; k < count; ++k) {
      const uint32_t other = after.at(rank, k);
      if (!before.lacks(rank, other)) continue;
      add_atomically(outcome->gained_neighbours, 1);
      if (listed.empty() || other <= rank) continue;
      const Site own = cells[rank].site();
      Exchange exchange{
          step,
          {cells[rank].id, cells[other].id},
          {-1, -1},
          box.length_of(torus.moved(own, 0.5F * torus.between(own, cells[other].site())))};
      const uint32_t left = after.at(rank, (k + 1) % count);
      const uint32_t right = after.at(rank, (k + count - 1) % count);
      if (box.is_flat() && !before.lacks(left, right) && after.lacks(left, right)) {
        exchange.parted[0] = cells[left].id;
        exchange.parted[1] = cells[right].id;
      }
      if (const uint32_t place = add_atomically(outcome->exchanges, 1); place < listed.size())
        listed[place] = exchange;
    }
  }
};

/// A `PolyhedronLoop` runs MeasurePolyhedra, as a CellLoop does.
template <class Loops, class PolyhedronLoop = neighbours::CellLoop<Loops>>
class VoronoiSystemOn final : public CellStoreOn<VoronoiSystem, Loops> {
  using Store = CellStoreOn<VoronoiSystem, Loops>;
  using Store::device_, Store::loops_, Store::box_, Store::params_, Store::cells_, Store::reports_;

 public:
  using Store::Store, Store::size;

  std::vector<PassedStep> advance(int64_t steps, int64_t interval, TissueClock& clock,
                                  Progress& progress) override {
    return this->advance_by_rows(steps, interval, clock, [&](int64_t last) {
      while (clock.step < last) {
        progress.check();
        if (!take_step(clock)) clock.step = last;
      }
    });
  }

  size_t unshared_corners() override {
    const NeighbourLists all = lists(lists_);
    return loops_.reduce(
        size(), uint32_t{0},
        [=] CORPUSCLE_HD(size_t rank) {
          uint32_t unshared = 0;
          for (uint32_t k = 0; k < all.count(rank); ++k)
            unshared += all.lacks(all.at(rank, k), rank) ? 1 : 0;
          return unshared;
        },
        std::plus<>());
  }

  Rings rings() override {
    Buffer<uint32_t> end_buffer(device_);
    Buffer<Spot> spot_buffer(device_);
    Buffer<Ring> ring_buffer(device_);
    Buffer<vec2> corner_buffer(device_);
    uint32_t* ends = end_buffer.resize(size());
    cell_loop_.run(size(), TracePolygons{cutter_, ends}, unwatched());
    loops_.running_sum(ends, size());
    vec2* corners = corner_buffer.resize(loops_.fetch(ends + size() - 1));
    cell_loop_.run(size(), TracePolygons{cutter_, ends, corners}, unwatched());
    const CellState* cells = cells_.data();
    Spot* spots = spot_buffer.resize(size());
    Ring* rings = ring_buffer.resize(size());
    loops_.for_each(size(), [=] CORPUSCLE_HD(size_t rank) {
      const uint32_t first = rank == 0 ? 0 : ends[rank - 1];
      spots[rank] = cells[rank].spot;
      rings[rank] = {first, ends[rank] - first};
    });
    loops_.finish("tracing cells");
    end_buffer.recycle();
    return {box_.sides,
            dvec3(0),
            Array(std::move(spot_buffer)),
            Array(std::move(ring_buffer)),
            {},
            Array(std::move(corner_buffer)),
            spacing()};
  }

  // The rest would be private, but that CUDA wants the owners of kernels to be public.

  void arrange() override {
    clear_outcome();
    measure();
    check_outcome();
  }
  void apply_params() override { arrange(); }
  const CellReport* survey() override { return reports_.data(); }

  void clear_outcome() {
    CuttingOutcome* outcome = outcome_.resize(1);
    loops_.for_each(1, [=] CORPUSCLE_HD(size_t) { *outcome = {}; });
  }

  /// Finds the reports and the neighbours of the present cells.
  void measure() {
    const double width = spacing();
    const SiteGrid grid = sorter_.sort(cells_.span(), box_, width, &outcome_.data()->fault);
    cutter_ = {grid, static_cast<float>(width),
               params_.radius > 0 ? static_cast<float>(params_.radius) : HUGE_VALF};
    const CellState* cells = cells_.data();
    uint8_t* types = types_.resize(size());
    Parts* forces = forces_.resize(size());
    loops_.for_each(size(), [=] CORPUSCLE_HD(size_t slot) {
      types[slot] = cells[grid.sites[slot].rank].type;
      forces[slot] = Parts(0);
    });
    const auto force_unit = static_cast<float>(usual_force() * 0x1p-32);
    CellReport* reports = reports_.resize(size());
    const PullArrays all{cutter_,        this->laws(), static_cast<float>(params_.edge_tension),
                         1 / force_unit, cells,        types,
                         forces,         reports,      lists(lists_)};
    box_.is_flat() ? cell_loop_.run(size(), MeasurePolygons{all}, unwatched())
                   : polyhedron_loop_.run(size(), MeasurePolyhedra{all}, unwatched());
    const auto mobility = static_cast<float>(params_.mobility);
    loops_.for_each(size(), [=] CORPUSCLE_HD(size_t slot) {
      const uint32_t rank = grid.sites[slot].rank;
      CellReport& report = reports[rank];
      report.force = force_unit * vec3(forces[slot]);
      report.velocity = report.traits.is_fixed == 0
                            ? mobility * report.force + report.traits.v0 * cells[rank].polarity()
                            : vec3(0);
    });
  }

  /// Turns the headings, and writes each cell's move.
  void plan_moves(int64_t step, vec3* moves) {
    CellState* cells = cells_.data();
    const CellReport* reports = reports_.data();
    const Motion motion(params_);
    const NeighbourLists all = lists(lists_);
    const bool is_flat = box_.is_flat();
    // At first, `moves` holds the mean polarity of each cell's neighbours.
    loops_.for_each(size(), [=] CORPUSCLE_HD(size_t rank) {
      const uint32_t count = motion.vicsek_alignment != 0 ? all.count(rank) : 0;
      vec3 sum(0);
      for (uint32_t k = 0; k < count; ++k) sum += cells[all.at(rank, k)].polarity();
      moves[rank] = sum / static_cast<float>(glm::max(count, 1U));
    });
    loops_.for_each(size(), [=] CORPUSCLE_HD(size_t rank) {
      CellState& cell = cells[rank];
      Random random(motion.seed, step, cell.id);
      vec3 noise(random.normals(), 0);
      if (!is_flat) noise.z = random.normals().x;
      const vec3 velocity = reports[rank].velocity;
      const vec3 polarity = cell.polarity();
      const vec3 guide = motion.dt * motion.guide(velocity, moves[rank]);
      moves[rank] = reports[rank].traits.is_fixed == 0
                        ? motion.dt * velocity + motion.jostling * noise
                        : vec3(0);
      if (is_flat) {
        cell.heading = Motion::wrapped(cell.heading + motion.turning * noise.x +
                                       cross(vec2(polarity), vec2(guide)));
      } else if (const vec3 turn = guide + motion.turning * noise; turn != vec3(0)) {
        cell.point_along(polarity + turn - glm::dot(turn, polarity) * polarity);
      }
    });
  }

  void move(const vec3* moves) {
    CellState* cells = cells_.data();
    MoveLimits* limits = &outcome_.data()->limits;
    const ShearedTorus torus(box_);
    const float longest = longest_move();
    loops_.for_each(size(), [=] CORPUSCLE_HD(size_t rank) {
      cells[rank].move_to(torus.moved(cells[rank].site(), limits->apply(moves[rank], longest)),
                          torus);
    });
  }

 private:
  /// Gives false, and takes no step, if FIRE has converged and there is no shear flow. With a flow,
  /// the tissue is sheared each time FIRE converges.
  bool take_step(TissueClock& clock) {
    const bool is_fire = params_.dynamics == Dynamics::fire;
    vec3* moves = moves_.resize(size());
    if (!is_fire) plan_moves(clock.step, moves);
    const bool rests =
        is_fire && !plan_fire_step(loops_, size(), CentrePoints{cells_.data(), survey()}, params_,
                                   clock, longest_move(), moves);
    if (rests && !params_.is_flowing()) return false;
    clear_outcome();
    if (!rests) move(moves);
    if (params_.is_flowing() && rests == is_fire) {
      clock.flow_on(params_);
      this->shear_points(clock.strain(params_));
    }
    std::swap(lists_, earlier_lists_);
    measure();
    listed_.resize(params_.records_exchanges ? lists(lists_).stride / 4 * size() : 0);
    const FindExchanges exchanges{
        lists(earlier_lists_), lists(lists_), cells_.data(),  box_,
        ShearedTorus(box_),    ++clock.step,  listed_.span(), outcome_.data()};
    const CuttingOutcome measured = check_outcome();
    if (measured.limits.shows_too_large(0, size()))
      refuse_step(measured.limits, "cells", longest_move());
    loops_.for_each(size(), exchanges);
    const CuttingOutcome outcome = loops_.fetch(outcome_.data());
    clock.limited_moves += outcome.limits.limited;
    clock.gained_neighbours += outcome.gained_neighbours;
    if (outcome.exchanges > 0) this->note_exchanges(listed_, outcome.exchanges);
    return true;
  }

  CuttingOutcome check_outcome() {
    const CuttingOutcome outcome = loops_.fetch(outcome_.data());
    const TessellationFault& fault = outcome.fault;
    if (fault.is_taken != 0) refuse_cells(fault.kind, fault.cell, fault.other, box_.sides, size());
    return outcome;
  }

  NeighbourLists lists(Buffer<uint32_t>& entries) const {
    const uint32_t stride = box_.is_flat() ? 16 : 32;
    return {entries.resize(stride * size()), stride};
  }

  double spacing() const {
    const double mean = box_.spacing(size());
    return params_.radius > 0 ? std::min(mean, params_.radius / usual_cell_radius) : mean;
  }
  float longest_move() const {
    return std::min(static_cast<float>(spacing() / 2), this->shortest_side() / 10);
  }

  /// About the force on a cell that is far from its targets.
  double usual_force() const {
    const double width = spacing();
    const double side = box_.is_flat() ? 1 : width;
    double tension = std::abs(params_.edge_tension);
    for (const double each : params_.tensions) tension = std::max(tension, std::abs(each));
    return std::clamp(side * (side * width * (params_.ka * width * width + params_.kp) + tension),
                      1e-25, 1e35);
  }

  SiteSorter<Loops> sorter_{device_, loops_};
  neighbours::CellLoop<Loops> cell_loop_{device_};
  PolyhedronLoop polyhedron_loop_{device_};
  CellCutter cutter_{};
  Buffer<CuttingOutcome> outcome_{device_};
  Buffer<Exchange> listed_{device_};
  // By slot
  Buffer<uint8_t> types_{device_};
  Buffer<Parts> forces_{device_};
  // By rank
  Buffer<uint32_t> lists_{device_};
  Buffer<uint32_t> earlier_lists_{device_};
  Buffer<vec3> moves_{device_};
};

}  // namespace corpuscle::tissue
