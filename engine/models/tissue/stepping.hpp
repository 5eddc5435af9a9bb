// Many steps without the host. Each moves the cells, tests every ring, and repairs those that fail.
//
// The rings are Delaunay's if each is right in itself and all agree on their triangles. A ring that
// is kept has passed the test. One that is repaired comes from the points alone, and calls for the
// repair of every cell in a triangle that it gained or lost. So they always agree.
#pragma once

#include <type_traits>

#include "tissue/cell_batch.hpp"
#include "tissue/delaunay.hpp"
#include "tissue/samples.hpp"

namespace corpuscle::tissue {

/// How a run of steps went. It starts as zeros.
struct StepOutcome {
  TessellationFault fault;
  uint32_t steps;
  uint32_t sampled_rows;
  MoveLimits limits;
  uint32_t is_too_large;
  uint32_t has_strayed;  ///< a cell is too far from its bin for another step
  uint32_t is_nearly_full;
  uint32_t gained_neighbours;
  /// The counts of cells that await repair. Each round reads one, adds to the next and clears the
  /// third.
  uint32_t queued[3];
};

/// Steps that take no samples have a kernel of their own, which leaves them more registers.
template <bool TakesSamples>
struct Steps {
  static constexpr int most_block_threads = 768;

  RingView first_view;
  Spot* spots[2];     ///< The present positions, and room for the next step's.
  const Spot* homes;  ///< where they were when sorted
  float* headings;
  const int64_t* ids;
  uint32_t* stamps;  ///< For each cell, the latest step in which it was queued.
  uint32_t* queues;  ///< Two queues of cells to repair, used in turn.
  RingMaker maker;
  Mechanics mechanics;
  Motion motion;
  const vec3* given_moves;  ///< If they are given, the move of each rank, in place of that motion.
  StepOutcome* outcome;
  uint32_t count;
  uint32_t nearly_full;
  /// The force between two points grows as one over their distance, though it only turns them about
  /// each other. A longer move than this is shortened, where Euler's method would throw them apart.
  float longest_move;
  float furthest_stray;
  int64_t first_step;
  uint32_t first_stamp;
  uint32_t steps;
  SampleRows rows;

  /// Threads must agree on when to stop, so each flag is read where none can be writing it.
  template <class ThreadGrid>
  CORPUSCLE_HD void operator()(const ThreadGrid& thread_grid) const {
    RingView view = first_view;
    uint32_t round = 0;
    uint32_t limited = 0;
    uint32_t done = 0;
    uint32_t row = 0;
    for (bool stops = false;;) {
      // A state is sampled with the forces that move it on.
      const bool moves = done < steps && !stops;
      const bool samples =
          TakesSamples && row < rows.most && done == rows.first + row * rows.interval;
      if (!moves && !samples) break;
      if (samples && thread_grid.leads()) rows.counts[row] = {limited, outcome->gained_neighbours};
      Spot* next = done % 2 == 0 ? spots[1] : spots[0];
      for_each_force(thread_grid, view, [&](uint32_t cell, const auto& find_force) {
        const Own own{mechanics.traits[cell], ids[cell], homes[cell], headings[cell]};
        const vec2 force =
            samples ? sample(view, row, cell, own, find_force) : find_force(IgnoreCorners());
        if (moves) next[cell] = moved(view, cell, own, first_step + done, force);
      });
      row += samples ? 1 : 0;
      if (!moves) break;
      view.spots = next;
      const uint32_t stamp = first_stamp + done++;
      if (outcome->limits.shows_too_large(limited, count)) {
        if (thread_grid.leads()) outcome->is_too_large = 1;
        break;
      }
      limited = outcome->limits.limited;
      stops = outcome->has_strayed != 0;

      test_all(thread_grid, view, {*this, round, stamp});
      for (; outcome->queued[round % 3] > 0; ++round) {
        if (thread_grid.leads()) outcome->queued[(round + 2) % 3] = 0;
        thread_grid.for_each_in_lane_groups(outcome->queued[round % 3], [&](uint32_t k) {
          repair<typename ThreadGrid::LaneGroup>(view, queues[round % 2 * count + k],
                                                 {*this, round + 1, stamp});
        });
      }
      if (maker.fault->is_taken != 0) break;
      stops = stops || *maker.used > nearly_full;
    }
    if (!thread_grid.leads()) return;
    outcome->steps = done;
    outcome->sampled_rows = row;
    outcome->fault = *maker.fault;
    outcome->is_nearly_full = *maker.used > nearly_full ? 1 : 0;
  }

 private:
  /// What a move needs of its own cell. It is read before the force, whose work hides the wait.
  struct Own {
    CellTraits traits;
    int64_t id;
    Spot home;
    float heading;
  };

  struct IgnoreCorners {
    CORPUSCLE_HD void operator()(const Corner&) const {}
  };

  struct Queue {
    const Steps& all;
    uint32_t round;
    uint32_t stamp;

    /// Each cell is repaired once in a step.
    CORPUSCLE_HD void add(uint32_t cell) const {
      if (exchange_atomically(all.stamps[cell], stamp) == stamp) return;
      all.queues[round % 2 * all.count + add_atomically(all.outcome->queued[round % 3], 1)] = cell;
    }
  };

  template <class ThreadGrid, class Body>
  CORPUSCLE_HD void for_each_batch(const ThreadGrid& thread_grid, Body body) const {
    thread_grid.for_each((count + CellBatch::most - 1) / CellBatch::most, [&](uint32_t batch) {
      const uint32_t first = batch * CellBatch::most;
      body(CellBatch{first, glm::min(count - first, CellBatch::most)});
    });
  }

  /// Brings the ring that this thread will walk next into the GPU's cache.
  template <class ThreadGrid>
  CORPUSCLE_HD void fetch_next_ring(const ThreadGrid& thread_grid, const RingView& view,
                                    uint32_t cell) const {
    const uint32_t next = thread_grid.item_after(cell);
    if (next >= count) return;
    thread_grid.prefetch(view.rings + next);
    thread_grid.prefetch(view.neighbours + next * RingMaker::home);
    thread_grid.prefetch(view.spots + next);
  }

  /// Calls `body` with each cell, and with a function that gives its force and shows its corners to
  /// a visitor. Forces are 0 where the moves are given, and such steps cannot be sampled.
  template <class ThreadGrid, class Body>
  CORPUSCLE_HD void for_each_force(const ThreadGrid& thread_grid, const RingView& view,
                                   Body body) const {
#ifdef __CUDA_ARCH__
    thread_grid.for_each(count, [&](uint32_t cell) {
      fetch_next_ring(thread_grid, view, cell);
      body(cell, [&](auto visit) {
        return given_moves == nullptr ? mechanics.force(view, cell, visit) : vec2(0);
      });
    });
#else
    for_each_batch(thread_grid, [&](CellBatch batch) {
      const auto forces =
          given_moves == nullptr ? batch.forces(view, mechanics) : CellBatch::Each<vec2>{};
      for (uint32_t k = 0; k < batch.count; ++k) {
        body(batch.first + k, [&]<class Visit>(Visit visit) {
          if constexpr (!std::is_same_v<Visit, IgnoreCorners>)
            view.for_each_corner(batch.first + k, visit);
          return forces[k];
        });
      }
    });
#endif
  }

  template <class ThreadGrid>
  CORPUSCLE_HD void test_all(const ThreadGrid& thread_grid, const RingView& view,
                             const Queue& queue) const {
#ifdef __CUDA_ARCH__
    thread_grid.for_each(count, [&](uint32_t cell) {
      fetch_next_ring(thread_grid, view, cell);
      test(view, cell, queue);
    });
#else
    for_each_batch(thread_grid, [&](CellBatch batch) {
      const auto is_sound = batch.measure_if_sound(view, mechanics);
      for (uint32_t k = 0; k < batch.count; ++k)
        if (!is_sound[k]) test(view, batch.first + k, queue);
    });
#endif
  }

  /// Keeps a cell's sample in a row, and gives the force on it.
  template <class FindForce>
  CORPUSCLE_HD vec2 sample(const RingView& view, uint32_t row, uint32_t cell, const Own& own,
                           FindForce find_force) const {
    const CellReport report = report_on(view, mechanics, cell, find_force);
    rows.keep(size_t{row} * count + cell, report, view.spots[cell], own.heading);
    return vec2(report.force);
  }

  CORPUSCLE_HD Spot moved(const RingView& view, uint32_t cell, const Own& own, int64_t step,
                          vec2 force) const {
    vec2 move(0);
    if (given_moves != nullptr) {
      move = vec2(given_moves[maker.ranks[cell]]);
    } else {
      const vec2 noise = Random(motion.seed, step, own.id).normals();
      const float heading = own.heading;
      move = motion.dt *
                 (motion.mobility * force + own.traits.v0 * vec2(cosf(heading), sinf(heading))) +
             motion.jostling * noise;
      headings[cell] = Motion::wrapped(heading + motion.turning * noise.x);
    }
    if (own.traits.is_fixed != 0) return view.spots[cell];
    const Spot spot = view.torus.moved(view.spots[cell], outcome->limits.apply(move, longest_move));
    const vec2 stray = glm::abs(view.torus.vector(between(own.home, spot)));
    if (stray.x > furthest_stray || stray.y > furthest_stray)
      exchange_atomically(outcome->has_strayed, 1);
    return spot;
  }

  /// Measures a cell. Its ring must go once around it, and every edge must surely have a length.
  CORPUSCLE_HD void test(const RingView& view, uint32_t cell, const Queue& queue) const {
    const Ring ring = view.rings[cell];
    const CellTraits traits = mechanics.traits[cell];
    Arm before = view.arm(view.spots[cell], view.neighbours[ring.first + ring.count - 2]);
    Outline outline;
    uint32_t turns = 0;
    bool is_sound = true;
    const float safe_radius = 0.49F * fminf(view.torus.half().x, view.torus.half().y);
    view.for_each_corner(cell, [&](const Corner& corner) {
      outline.add(corner);
      turns += corner.turns();
      is_sound = is_sound && corner.twice_area > 0 &&
                 (inner(corner.point, corner.point) < safe_radius * safe_radius ||
                  corner.lies_within(view.torus, view.torus.half()));
      if (Torus::rough_side(before.vector(), corner.p.vector(), corner.q.vector()) <= 0) {
        // The two that would gain an edge are queued now, which saves a round.
        is_sound = false;
        queue.add(before.cell);
        queue.add(corner.q.cell);
      }
      before = corner.p;
    });
    if (!is_sound || turns != 1) queue.add(cell);
    mechanics.stresses[cell] = mechanics.stress(traits, outline);
  }

  /// Queues the cells of the triangles that `these` have and `those` lack, and gives how many
  /// neighbours `those` lack.
  template <class LaneGroup>
  CORPUSCLE_HD static uint32_t queue_differences(const uint32_t* these, uint32_t count_here,
                                                 const uint32_t* those, uint32_t count_there,
                                                 const Queue& queue) {
    uint32_t lacked = 0;
    for (uint32_t k = LaneGroup().lane(); k < count_here; k += LaneGroup::lanes) {
      const uint32_t next = these[k + 1 < count_here ? k + 1 : 0];
      uint32_t place = 0;
      while (place < count_there && those[place] != these[k]) ++place;
      lacked += place == count_there ? 1 : 0;
      if (place < count_there && those[place + 1 < count_there ? place + 1 : 0] == next) continue;
      queue.add(these[k]);
      queue.add(next);
    }
    return lacked;
  }

  template <class LaneGroup>
  CORPUSCLE_HD void repair(const RingView& view, uint32_t cell, const Queue& queue) const {
    const bool is_made =
        maker.make<LaneGroup>(view, cell, [&](const uint32_t* fresh, uint32_t fresh_count) {
          const Ring old = view.rings[cell];
          queue_differences<LaneGroup>(view.neighbours + old.first, old.count, fresh, fresh_count,
                                       queue);
          const uint32_t gained = queue_differences<LaneGroup>(
              fresh, fresh_count, view.neighbours + old.first, old.count, queue);
          if (gained > 0) add_atomically(outcome->gained_neighbours, gained);
        });
    if (is_made && LaneGroup().lane() == 0) mechanics.measure(view, cell);
  }
};

}  // namespace corpuscle::tissue
