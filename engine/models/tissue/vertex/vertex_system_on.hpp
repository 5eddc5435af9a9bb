// Cells are kept twice: whole and by rank, and sorted with only what a step needs. Vertices keep
// their order, which starts out by place.
#pragma once

#include <bit>

#include "tissue/cell_store_on.hpp"
#include "tissue/fire.hpp"
#include "tissue/vertex/mesh_store_on.hpp"
#include "tissue/vertex/vertex_steps.hpp"

namespace corpuscle::tissue {

/// The points that FIRE moves in the vertex model.
struct VertexPoints {
  const VertexMechanics::VertexPull* pulls;
  vec2* velocities;

  CORPUSCLE_HD bool is_fixed(size_t i) const { return pulls[i].is_fixed(); }
  /// Only the brush gives a drift.
  CORPUSCLE_HD vec3 force(size_t i) const { return {pulls[i].force + pulls[i].drift, 0}; }
  CORPUSCLE_HD vec3 velocity(size_t i) const { return {velocities[i], 0}; }
  CORPUSCLE_HD void set_velocity(size_t i, vec3 velocity) const { velocities[i] = velocity; }
};

template <class Loops, class ThreadGrid>
class VertexSystemOn final : public CellStoreOn<VertexSystem, Loops> {
  using Store = CellStoreOn<VertexSystem, Loops>;
  using Store::device_, Store::loops_, Store::box_, Store::params_, Store::cells_, Store::reports_;

 public:
  using Store::Store, Store::size;

  void load(const Tissue& tissue) override {
    mesh_.pair_with(tissue.mesh, [](auto& buffer, const auto& values) { buffer.upload(values); });
    Store::load(tissue);
  }
  void remember() override {
    Store::remember();
    remembered_mesh_.pair_with(mesh_, [&](auto& to, const auto& from) { this->copy(to, from); });
  }
  void restore() override {
    mesh_.pair_with(remembered_mesh_, [&](auto& to, const auto& from) { this->copy(to, from); });
    Store::restore();
  }
  Tissue contents() override {
    Tissue tissue = Store::contents();
    mesh_.pair_with(tissue.mesh,
                    [](const auto& buffer, auto& values) { values = buffer.download(); });
    return tissue;
  }

  std::vector<PassedStep> advance(int64_t steps, int64_t interval, TissueClock& clock,
                                  Progress& progress) override {
    return this->advance_by_rows(steps, interval, clock, [&](int64_t last) {
      while (clock.step < last) {
        progress.check();
        advance_toward(last, clock);
      }
    });
  }

  TissueSums sums() override {
    TissueSums sums = Store::sums();
    const VertexMechanics::VertexPull* pulls = pulls_.data();
    const dvec3 forces = loops_.reduce(
        2 * size(), dvec3(0),
        [=] CORPUSCLE_HD(size_t i) {
          const double squared = inner(pulls[i].force, pulls[i].force);
          return pulls[i].is_fixed() ? dvec3(0) : dvec3(squared, 1, squared);
        },
        [] CORPUSCLE_HD(dvec3 a, dvec3 b) { return dvec3(a.x + b.x, a.y + b.y, fmax(a.z, b.z)); });
    sums.mean_squared_force = forces.y > 0 ? forces.x / forces.y : 0;
    sums.largest_force = std::sqrt(forces.z);
    return sums;
  }

  /// The half-edges that disagree with their twins, and those that no cell's ring takes in.
  size_t unshared_corners() override {
    const MeshView mesh = mesh_.view(box_);
    return 6 * size() - loops_.reduce(
                            size(), uint32_t{0},
                            [=] CORPUSCLE_HD(size_t cell) {
                              uint32_t shared = 0;
                              mesh.for_each_edge(cell, [&](uint32_t edge) {
                                const uint32_t twin = mesh.twins[edge];
                                shared += mesh.twins[twin] == edge && mesh.owners[edge] == cell &&
                                                  mesh.across(twin) == cell
                                              ? 1
                                              : 0;
                              });
                              return shared;
                            },
                            std::plus<>());
  }

  Rings rings() override {
    Buffer<uint32_t> end_buffer(device_);
    Buffer<Spot> spot_buffer(device_);
    Buffer<Ring> ring_buffer(device_);
    Buffer<vec2> corner_buffer(device_);
    uint32_t* ends = end_buffer.resize(size());
    Spot* spots = spot_buffer.resize(size());
    Ring* rings = ring_buffer.resize(size());
    vec2* corners = corner_buffer.resize(6 * size());
    const MeshView mesh = mesh_.view(box_);
    const CellReport* reports = survey();
    loops_.for_each(size(),
                    [=] CORPUSCLE_HD(size_t rank) { ends[rank] = reports[rank].shape.neighbours; });
    loops_.running_sum(ends, size());
    loops_.for_each(size(), [=] CORPUSCLE_HD(size_t rank) {
      uint32_t next = rank == 0 ? 0 : ends[rank - 1];
      rings[rank] = {next, ends[rank] - next};
      const Spot centre = spots[rank] = mesh.centroid(rank);
      const vec2 first = mesh.torus.between(centre, mesh.start_of(mesh.first_edges[rank]));
      mesh.measure(rank, [&](uint32_t, vec2 from, vec2) { corners[next++] = first + from; });
    });
    loops_.finish("tracing cells");
    end_buffer.recycle();
    return {box_.sides,
            dvec3(0),
            Array(std::move(spot_buffer)),
            Array(std::move(ring_buffer)),
            {},
            Array(std::move(corner_buffer)),
            box_.spacing(size())};
  }

  // The rest would be private, but that CUDA wants the owners of kernels to be public.

  void shear_points(double strain) override {
    Spot* spots = mesh_.spots.data();
    const AffineShear shear(box_, strain - box_.strain);
    loops_.for_each(2 * size(), [=] CORPUSCLE_HD(size_t i) { spots[i] = shear(spots[i]); });
    Store::shear_points(strain);
  }

  bool follow_fates(TissueClock& clock) override {
    editor_.meet_fates(mesh_, cells_, this->spare_cells_, box_, this->fates_.data(), params_.seed,
                       clock);
    return true;
  }

  void arrange() override {
    const size_t count = size();
    const MeshView mesh = mesh_.view(box_);
    uint32_t* keys = owners_.resize(6 * count);
    uint32_t* slots = claims_.resize(count);
    uint32_t* ranks = ranks_.resize(count);
    uint32_t* first_edges = first_edges_.resize(count);
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t rank) {
      keys[rank] = mesh.first_edges[rank];
      slots[rank] = rank;
    });
    loops_.sort_pairs(keys, first_edges, slots, ranks, count, std::bit_width(6 * count));
    const CellState* cells = cells_.data();
    float* headings = headings_.resize(count);
    int64_t* ids = ids_.resize(count);
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t slot) {
      slots[ranks[slot]] = slot;
      headings[slot] = cells[ranks[slot]].heading;
      ids[slot] = cells[ranks[slot]].id;
    });
    loops_.for_each(6 * count,
                    [=] CORPUSCLE_HD(size_t edge) { keys[edge] = slots[mesh.owners[edge]]; });
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t slot) { slots[slot] = VertexSteps::unclaimed; });
    apply_params();
  }

  void apply_params() override {
    CellTraits* traits = traits_.resize(size());
    pushes_.resize(size());
    const VertexMechanics all = mechanics();
    const float* headings = headings_.data();
    loops_.for_each(size(), [=] CORPUSCLE_HD(size_t slot) {
      const CellState& cell = all.cells[all.ranks[slot]];
      traits[slot] = all.laws.traits_of(cell);
      if (cell.is_held) traits[slot].is_fixed = VertexMechanics::held;
      all.measure(slot, headings[slot]);
    });
    is_surveyed_ = false;
  }

  /// Brings what steps have changed back to the cells by rank.
  void collect() {
    CellState* cells = cells_.data();
    const VertexMechanics all = mechanics();
    const MeshView by_rank = mesh_.view(box_);
    const float* headings = headings_.data();
    loops_.for_each(size(), [=] CORPUSCLE_HD(size_t slot) {
      CellState& cell = cells[all.ranks[slot]];
      const Spot centre = all.mesh.centroid(slot);
      if (!cell.is_held) cell.move_to({centre.x, centre.y, 0}, all.mesh.torus);
      cell.heading = headings[slot];
      by_rank.first_edges[all.ranks[slot]] = all.mesh.first_edges[slot];
    });
    loops_.for_each(6 * size(), [=] CORPUSCLE_HD(size_t edge) {
      by_rank.owners[edge] = all.ranks[all.mesh.owners[edge]];
    });
    loops_.finish("stepping a tissue");
  }

  const VertexMechanics::VertexPull* find_pulls() {
    const VertexMechanics all = mechanics();
    VertexMechanics::VertexPull* pulls = pulls_.resize(2 * size());
    loops_.for_each(2 * size(),
                    [=] CORPUSCLE_HD(size_t vertex) { pulls[vertex] = all.pull_on(vertex); });
    return pulls;
  }

  /// A cell has a third of the force on each of its vertices, and the mean of their velocities.
  const CellReport* survey() override {
    CellReport* reports = reports_.resize(size());
    if (std::exchange(is_surveyed_, true)) return reports;
    const VertexMechanics all = mechanics();
    const VertexMechanics::VertexPull* pulls = find_pulls();
    const auto mobility = static_cast<float>(params_.mobility);
    loops_.for_each(size(), [=] CORPUSCLE_HD(size_t slot) {
      const Stress stress = all.pushes[slot].stress;
      const Spot own = all.cells[all.ranks[slot]].spot;
      CellReport report{all.traits[slot], {}, {}, vec3(0), vec3(0), -stress.area};
      CellLoad& load = report.load;
      report.shape.outline = all.mesh.measure(slot, [&](uint32_t edge, vec2, vec2 along) {
        const uint32_t other = all.mesh.across(edge);
        const float length = glm::length(along);
        const float tension = all.tension(slot, other) / 2;
        if (length > 0)
          load.virial.add(vec3(along, 0), vec3((stress.perimeter + tension) / length * along, 0));
        load.edge_energy += tension * length;
        if (all.traits[other].type != report.traits.type) load.border += length / 2;
        const vec2 bond = all.mesh.torus.between(own, all.cells[all.ranks[other]].spot);
        report.shape.add_bond(bond * inverse_root(inner(bond, bond) + 1e-36F));
        ++report.shape.neighbours;
        const VertexMechanics::VertexPull pull = pulls[edge / 3];
        report.force += vec3(pull.force / 3.0F, 0);
        if (!pull.is_fixed()) report.velocity += vec3(mobility * pull.force + pull.drift, 0);
      });
      load.virial.normal += stress.area * report.shape.outline.area * vec3(1, 1, 0);
      report.shape.psi6 /= static_cast<float>(report.shape.neighbours);
      report.velocity /= static_cast<float>(report.shape.neighbours);
      reports[all.ranks[slot]] = report;
    });
    return reports;
  }

  /// Queues up to `steps` steps, as one kernel.
  void launch(int64_t steps, const vec3* moves, int64_t first_step) {
    VertexOutcome* outcome = outcome_.resize(1);
    loops_.for_each(1, [=] CORPUSCLE_HD(size_t) { *outcome = {}; });
    listed_.resize(params_.records_exchanges ? size() : 0);
    ThreadGrid::run(2 * size(),
                    VertexSteps{.first_mechanics = mechanics(),
                                .spots = {mesh_.spots.data(), spare_spots_.resize(2 * size())},
                                .headings = {headings_.data(), spare_headings_.resize(size())},
                                .ids = ids_.data(),
                                .claims = claims_.data(),
                                .short_edges = short_edges_.resize(3 * size()),
                                .doomed = doomed_.resize(size()),
                                .listed = listed_.span(),
                                .motion = Motion(params_),
                                .given_moves = moves,
                                .outcome = outcome,
                                .cell_count = static_cast<uint32_t>(size()),
                                .longest_move = longest_move(),
                                .t1_length = static_cast<float>(params_.t1_length),
                                .first_step = first_step,
                                .steps = static_cast<uint32_t>(steps)});
  }

 private:
  /// With a flow, FIRE shears whenever it is at rest.
  void advance_toward(int64_t last, TissueClock& clock) {
    // A launch is short, so that it can be cancelled, and no cell gets half way across the box.
    const int64_t most = std::clamp<int64_t>(
        std::min<int64_t>((device_.is_host() ? 1'000'000 : 200'000'000) / size(),
                          std::lround(0.4F * this->shortest_side() / longest_move())),
        1, 1000);
    if (params_.dynamics != Dynamics::fire) {
      take_steps(params_.is_flowing() ? 1 : std::min(last - clock.step, most), nullptr, clock);
    } else if (plan_fire_step(loops_, 2 * size(),
                              VertexPoints{find_pulls(), mesh_.velocities.data()}, params_, clock,
                              longest_move(), moves_.resize(2 * size()))) {
      return take_steps(1, moves_.data(), clock);
    } else {
      clock.step = params_.is_flowing() ? clock.step + 1 : last;
    }
    if (!params_.is_flowing()) return;
    clock.flow_on(params_);
    shear_points(clock.strain(params_));
    apply_params();
  }

  void take_steps(int64_t steps, const vec3* moves, TissueClock& clock) {
    launch(steps, moves, clock.step);
    const VertexOutcome result = loops_.fetch(outcome_.data());
    is_surveyed_ = false;
    if (result.is_too_large != 0) refuse_step(result.limits, "vertices", longest_move());
    if (result.steps % 2 == 1) {
      std::swap(mesh_.spots, spare_spots_);
      std::swap(headings_, spare_headings_);
    }
    clock.step += result.steps;
    clock.gained_neighbours += 2 * int64_t{result.exchanges};
    clock.limited_moves += result.limits.limited;
    this->note_exchanges(listed_, result.exchanges);
    collect();
    if (result.doomed == 0) return;
    editor_.remove_triangles(mesh_, cells_, this->spare_cells_, box_,
                             doomed_.span().first(result.doomed));
    this->rearrange();
  }

  float longest_move() const {
    return std::min(static_cast<float>(box_.spacing(size()) / 8), this->shortest_side() / 20);
  }

  VertexMechanics mechanics() const {
    MeshView mesh = mesh_.view(box_);
    mesh.owners = owners_.data();
    mesh.first_edges = first_edges_.data();
    const auto rate = static_cast<float>(0.3 / params_.dt);
    return {mesh,
            this->laws(),
            cells_.data(),
            ranks_.data(),
            traits_.data(),
            pushes_.data(),
            2 * rate * longest_move(),
            rate};
  }

  MeshBuffers mesh_{device_};
  MeshBuffers remembered_mesh_{device_};
  MeshEditor<Loops> editor_{device_, loops_};
  bool is_surveyed_ = false;
  Buffer<VertexOutcome> outcome_{device_};
  Buffer<T1Transition> short_edges_{device_};
  Buffer<uint32_t> doomed_{device_};
  Buffer<Exchange> listed_{device_};

  // For each vertex or half-edge
  Buffer<Spot> spare_spots_{device_};
  Buffer<uint32_t> owners_{device_};  ///< as slots
  Buffer<VertexMechanics::VertexPull> pulls_{device_};
  Buffer<vec3> moves_{device_};

  // By slot
  Buffer<uint32_t> ranks_{device_};
  Buffer<uint32_t> first_edges_{device_};
  Buffer<float> headings_{device_};
  Buffer<float> spare_headings_{device_};
  Buffer<int64_t> ids_{device_};
  Buffer<CellTraits> traits_{device_};
  Buffer<CellPush> pushes_{device_};
  Buffer<uint32_t> claims_{device_};
};

}  // namespace corpuscle::tissue
