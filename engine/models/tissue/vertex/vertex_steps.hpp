// Many steps of the vertex model without the host. Each moves the vertices, measures the cells, and
// turns the edges that have become too short.
#pragma once

#include "tissue/cell_laws.hpp"
#include "tissue/vertex/mesh_edits.hpp"

namespace corpuscle::tissue {

/// What a cell does to its vertices.
struct alignas(16) CellPush {
  Stress stress;
  vec2 velocity;  ///< Its x is infinite if the cell is pinned.
};

/// Cells are in the order of their first vertices, and the mesh names them by their slots.
struct VertexMechanics {
  /// The value of `is_fixed` for a cell that the brush holds. It is drawn toward its spot, so that
  /// it can slip between its neighbours.
  static constexpr uint16_t held = 2;

  MeshView mesh;
  CellLaws laws;
  const CellState* cells;  ///< by rank
  const uint32_t* ranks;
  const CellTraits* traits;
  CellPush* pushes;
  float fastest_pull;  ///< of the brush
  float pull_rate;

  struct VertexPull {
    vec2 force;
    vec2 drift;  ///< The mean of its cells' own velocities.

    CORPUSCLE_HD bool is_fixed() const { return drift.x > FLT_MAX; }
  };

  CORPUSCLE_HD float tension(uint32_t cell, uint32_t other) const {
    return laws.tensions == nullptr ? 0 : laws.tension(traits[cell].type, traits[other].type);
  }

  CORPUSCLE_HD VertexPull pull_on(uint32_t vertex) const {
    uint32_t owners[3];
    CellPush around[3];
    vec2 edges[3];
    for (uint32_t k = 0; k < 3; ++k) {
      owners[k] = mesh.owners[3 * vertex + k];
      around[k] = pushes[owners[k]];
      edges[k] = mesh.torus.between(mesh.spots[vertex], mesh.start_of(mesh.twins[3 * vertex + k]));
    }
    VertexPull sum{vec2(0), vec2(0)};
    for (uint32_t k = 0; k < 3; ++k) {
      const Stress left = around[k].stress;
      const Stress right = around[(k + 2) % 3].stress;
      const float pull = left.perimeter + right.perimeter + tension(owners[k], owners[(k + 2) % 3]);
      sum.force =
          scaled_plus(pull * inverse_root(inner(edges[k], edges[k]) + 1e-36F), edges[k], sum.force);
      sum.force =
          scaled_plus(0.5F * (left.area - right.area), vec2(-edges[k].y, edges[k].x), sum.force);
      sum.drift = scaled_plus(1.0F / 3, around[k].velocity, sum.drift);
    }
    return sum;
  }

  CORPUSCLE_HD void set_push(uint32_t cell, const CellTraits& own, const Outline& outline,
                             float heading) const {
    vec2 velocity = own.v0 * vec2(cosf(heading), sinf(heading));
    if (own.is_fixed == held) {
      velocity = pull_rate * mesh.torus.between(mesh.centroid(cell), cells[ranks[cell]].spot);
      velocity *= fminf(1, fastest_pull * inverse_root(inner(velocity, velocity) + 1e-36F));
    } else if (own.is_fixed != 0) {
      velocity.x = HUGE_VALF;
    }
    pushes[cell] = {laws.stress(own, outline), velocity};
  }
  CORPUSCLE_HD void measure(uint32_t cell, float heading) const {
    set_push(cell, traits[cell], mesh.measure(cell, [](uint32_t, vec2, vec2) {}), heading);
  }
};

/// How a run of steps went. It starts as zeros.
struct VertexOutcome {
  MoveLimits limits;
  uint32_t steps;
  uint32_t is_too_large;
  uint32_t exchanges;
  uint32_t doomed;          ///< The triangles that have shrunk away, which end the run.
  uint32_t short_edges[2];  ///< Each step adds to one, and clears the other.
};

struct VertexSteps {
  static constexpr int most_block_threads = 1024;
  static constexpr uint32_t unclaimed = UINT32_MAX;
  static constexpr uint16_t pinned = 1;

  VertexMechanics first_mechanics;
  Spot* spots[2];  ///< The present ones, and room for the next step's. So are the headings.
  float* headings[2];
  const int64_t* ids;
  uint32_t* claims;  ///< For each cell, the lowest of the short edges that touch it.
  T1Transition* short_edges;
  uint32_t* doomed;            ///< as ranks
  std::span<Exchange> listed;  ///< A run ends when this is half full.
  Motion motion;
  const vec3*
      given_moves;  ///< If they are given, the move of each vertex, in place of that motion.
  VertexOutcome* outcome;
  uint32_t cell_count;
  float longest_move;
  float t1_length;
  int64_t first_step;
  uint32_t steps;

  /// Threads must agree on when to stop, so each flag is read where none can be writing it.
  template <class ThreadGrid>
  CORPUSCLE_HD void operator()(const ThreadGrid& thread_grid) const {
    VertexMechanics mechanics = first_mechanics;
    MeshView& mesh = mechanics.mesh;
    uint32_t done = 0;
    for (uint32_t limited = 0; done < steps;) {
      const bool is_even = done % 2 == 0;
      const Spot* before = mesh.spots;
      Spot* after = is_even ? spots[1] : spots[0];
      const float* old_headings = is_even ? headings[0] : headings[1];
      float* new_headings = is_even ? headings[1] : headings[0];
      const int64_t step = first_step + done;
      thread_grid.for_each(
          2 * cell_count, [&](uint32_t vertex) { after[vertex] = moved(mechanics, vertex, step); });
      mesh.spots = after;
      if (outcome->limits.shows_too_large(limited, 2 * size_t{cell_count})) {
        if (thread_grid.leads()) outcome->is_too_large = 1;
        break;
      }
      limited = outcome->limits.limited;
      uint32_t& found = outcome->short_edges[done++ % 2];
      if (thread_grid.leads()) outcome->short_edges[done % 2] = 0;
      thread_grid.for_each(cell_count, [&](uint32_t cell) {
        const float heading = new_headings[cell] = turned(mesh, before, old_headings, cell, step);
        follow(mechanics, before, cell, heading, found);
      });
      if (found > 0) turn_edges(thread_grid, mechanics, new_headings, found, step + 1);
      if (outcome->doomed > 0 || (!listed.empty() && outcome->exchanges > listed.size() / 2)) break;
    }
    if (thread_grid.leads()) outcome->steps = done;
  }

 private:
  CORPUSCLE_HD Spot moved(const VertexMechanics& mechanics, uint32_t vertex, int64_t step) const {
    const VertexMechanics::VertexPull pull = mechanics.pull_on(vertex);
    vec2 move = motion.dt * scaled_plus(motion.mobility, pull.force, pull.drift);
    if (motion.jostling != 0) move += motion.jostling * Random(motion.seed, step, vertex).normals();
    if (given_moves != nullptr) move = given_moves[vertex];
    const Spot spot = mechanics.mesh.spots[vertex];
    return pull.is_fixed()
               ? spot
               : mechanics.mesh.torus.moved(spot, outcome->limits.apply(move, longest_move));
  }

  CORPUSCLE_HD float turned(const MeshView& mesh, const Spot* before, const float* old_headings,
                            uint32_t cell, int64_t step) const {
    float heading = old_headings[cell];
    if (motion.self_alignment != 0 || motion.vicsek_alignment != 0) {
      vec2 move(0);
      vec3 around(0);
      mesh.for_each_edge(cell, [&](uint32_t edge) {
        const float other = old_headings[mesh.across(edge)];
        move += mesh.torus.between(before[edge / 3], mesh.start_of(edge));
        around += vec3(cosf(other), sinf(other), 1);
      });
      const vec2 guide = motion.guide(vec3(move, 0), vec3(vec2(around) / around.z, 0));
      heading += motion.dt * cross(vec2(cosf(heading), sinf(heading)), guide);
    }
    return Motion::wrapped(heading +
                           motion.turning * Random(motion.seed, step, ids[cell]).normals().x);
  }

  /// Measures a cell that has moved, and lists its edges that are short or have passed through
  /// nothing.
  CORPUSCLE_HD void follow(const VertexMechanics& mechanics, const Spot* before, uint32_t cell,
                           float heading, uint32_t& found) const {
    const MeshView& mesh = mechanics.mesh;
    const CellTraits own = mechanics.traits[cell];
    const float suspect = fmaxf(t1_length, 2 * longest_move);
    uint32_t sides = 0;
    bool has_short_edge = false;
    const Outline outline = mesh.measure(cell, [&](uint32_t edge, vec2, vec2 along) {
      ++sides;
      const float squared = inner(along, along);
      if (squared >= suspect * suspect) return;
      const uint32_t twin = mesh.twins[edge];
      if (squared >= t1_length * t1_length &&
          inner(along, mesh.torus.between(before[edge / 3], before[twin / 3])) >= 0)
        return;
      has_short_edge = true;
      if (edge < twin) {
        const T1Transition t1(mesh, edge);
        bool is_free = t1.is_possible(mesh);
        for (const uint32_t each : t1.cells)
          is_free = is_free && mechanics.traits[each].is_fixed != pinned;
        if (!is_free) return;
        short_edges[add_atomically(found, 1)] = t1;
        for (const uint32_t each : t1.cells) lower_atomically(claims[each], edge);
      }
    });
    mechanics.set_push(cell, own, outline, heading);
    if (sides > 3 || own.is_fixed != 0) return;
    const bool is_dying = own.perimeter0 < 0;
    if (outline.area <= 0 || (has_short_edge && (is_dying || outline.perimeter < 10 * t1_length)))
      doomed[add_atomically(outcome->doomed, 1)] = mechanics.ranks[cell];
  }

  /// Of short edges that touch one cell, the lowest turns, and the others wait for the next step.
  template <class ThreadGrid>
  CORPUSCLE_HD void turn_edges(const ThreadGrid& thread_grid, const VertexMechanics& mechanics,
                               const float* new_headings, uint32_t count, int64_t step) const {
    const MeshView& mesh = mechanics.mesh;
    thread_grid.for_each(count, [&](uint32_t k) {
      const T1Transition t1 = short_edges[k];
      for (const uint32_t cell : t1.cells) {
        if (claims[cell] != t1.edge) return;
      }
      t1.apply(mesh, 2 * t1_length);
      const Spot middle = mesh.middle_of(t1.edge);
      if (const uint32_t place = add_atomically(outcome->exchanges, 1); place < listed.size()) {
        listed[place] = {step,
                         {ids[t1.cells[2]], ids[t1.cells[3]]},
                         {ids[t1.cells[0]], ids[t1.cells[1]]},
                         mechanics.laws.box.length_of({middle.x, middle.y, 0})};
      }
    });
    thread_grid.for_each(4 * count, [&](uint32_t k) {
      const uint32_t cell = short_edges[k / 4].cells[k % 4];
      if (exchange_atomically(claims[cell], unclaimed) != unclaimed)
        mechanics.measure(cell, new_headings[cell]);
    });
  }
};

}  // namespace corpuscle::tissue
