// A VertexMesh in a back end's memory, with the edits that change its size.
#pragma once

#include "tissue/turnover.hpp"
#include "tissue/vertex/mesh_edits.hpp"

namespace corpuscle::tissue {

struct MeshBuffers {
  explicit MeshBuffers(Device& device)
      : spots(device), velocities(device), twins(device), owners(device), first_edges(device) {}

  Buffer<Spot> spots;
  Buffer<vec2> velocities;
  Buffer<uint32_t> twins;
  Buffer<uint32_t> owners;
  Buffer<uint32_t> first_edges;

  /// Calls `visit` with each array of this and of another mesh, of either kind.
  template <class Other, class Visit>
  void pair_with(Other& other, Visit visit) {
    visit(spots, other.spots);
    visit(velocities, other.velocities);
    visit(twins, other.twins);
    visit(owners, other.owners);
    visit(first_edges, other.first_edges);
  }
  void resize(size_t cells) {
    spots.resize(2 * cells);
    velocities.resize(2 * cells);
    twins.resize(6 * cells);
    owners.resize(6 * cells);
    first_edges.resize(cells);
  }
  MeshView view(const TissueBox& box) const {
    return {ShearedTorus(box), spots.data(), twins.data(), owners.data(), first_edges.data()};
  }
};

/// Its mesh names cells by their ranks. Where several edits touch one cell, that of the lowest rank
/// goes first.
template <class Loops>
class MeshEditor {
 public:
  MeshEditor(Device& device, Loops& loops) : device_(device), loops_(loops) {}

  /// T2 transitions of the `doomed` cells. One that conflicts with another is left for a later step
  /// to find again.
  void remove_triangles(MeshBuffers& buffers, Buffer<CellState>& all, Buffer<CellState>& spare,
                        const TissueBox& box, std::span<const uint32_t> doomed) {
    const size_t count = all.size();
    const MeshView mesh = buffers.view(box);
    uint32_t* claims = fresh_claims(count);
    uint32_t* cells_to = marks_.resize(3 * count);
    uint32_t* vertices_to = cells_to + count;
    loops_.for_each(3 * count, [=] CORPUSCLE_HD(size_t i) { cells_to[i] = 1; });
    loops_.for_each(doomed.size(), [=] CORPUSCLE_HD(size_t k) {
      const uint32_t cell = doomed[k];
      if (mesh.sides(cell) > 3) return;
      mesh.for_each_edge(cell,
                         [&](uint32_t edge) { lower_atomically(claims[mesh.across(edge)], cell); });
    });
    loops_.for_each(doomed.size(), [=] CORPUSCLE_HD(size_t k) {
      const uint32_t cell = doomed[k];
      bool has_won = true;
      mesh.for_each_edge(cell, [&](uint32_t edge) {
        has_won = has_won && claims[mesh.across(edge)] == cell && mesh.sides(mesh.across(edge)) > 3;
      });
      cells_to[cell] = has_won ? 0 : 1;
    });
    loops_.for_each(doomed.size(), [=] CORPUSCLE_HD(size_t k) {
      if (cells_to[doomed[k]] == 0) collapse_triangle(mesh, doomed[k], vertices_to);
    });
    loops_.running_sum(cells_to, count);
    loops_.running_sum(vertices_to, 2 * count);
    const uint32_t left = loops_.fetch(cells_to + count - 1);
    check_box(box, left);

    spare_.resize(left);
    const MeshView next = spare_.view(box);
    const vec2* velocities = buffers.velocities.data();
    vec2* next_velocities = spare_.velocities.data();
    const CellState* cells = all.data();
    CellState* next_cells = spare.resize(left);
    loops_.for_each(2 * count, [=] CORPUSCLE_HD(size_t i) {
      const auto is_kept = [&](const uint32_t* sums) {
        return sums[i] != (i == 0 ? 0 : sums[i - 1]);
      };
      const auto edge_to = [&](uint32_t edge) {
        return 3 * (vertices_to[edge / 3] - 1) + edge % 3;
      };
      if (i < count && is_kept(cells_to)) {
        next_cells[cells_to[i] - 1] = cells[i];
        next.first_edges[cells_to[i] - 1] = edge_to(mesh.first_edges[i]);
      }
      if (!is_kept(vertices_to)) return;
      next.spots[vertices_to[i] - 1] = mesh.spots[i];
      next_velocities[vertices_to[i] - 1] = velocities[i];
      for (uint32_t edge = 3 * i; edge < 3 * i + 3; ++edge) {
        next.twins[edge_to(edge)] = edge_to(mesh.twins[edge]);
        next.owners[edge_to(edge)] = cells_to[mesh.owners[edge]] - 1;
      }
    });
    std::swap(buffers, spare_);
    std::swap(all, spare);
  }

  /// Marks the cells that are to die, and divides those that are to. Gives whether any divided.
  bool meet_fates(MeshBuffers& buffers, Buffer<CellState>& all, Buffer<CellState>& spare,
                  const TissueBox& box, const uint64_t* fates, uint64_t seed, TissueClock& clock) {
    const size_t count = all.size();
    CellState* old_cells = all.data();
    uint32_t* births = marks_.resize(3 * count);
    uint32_t* waits = births + count;
    uint32_t* has_won = waits + count;
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t i) {
      if (fates[i] == fate::dies) {
        old_cells[i].is_dying = 1;
        old_cells[i].is_pinned = false;
      }
      births[i] = waits[i] = fates[i] == fate::divides && old_cells[i].is_dying == 0 ? 1 : 0;
    });
    loops_.running_sum(births, count);
    const uint32_t born = loops_.fetch(births + count - 1);
    if (born == 0) return false;
    check_box(box, count + born);
    spare_.resize(count + born);
    spare_.pair_with(buffers, [&](auto& to, const auto& from) {
      device_.copy(to.data(), from.data(), from.span().size_bytes());
    });
    device_.copy(spare.resize(count + born), all.data(), all.span().size_bytes());
    std::swap(buffers, spare_);
    std::swap(all, spare);

    const MeshView mesh = buffers.view(box);
    vec2* velocities = buffers.velocities.data();
    CellState* cells = all.data();
    const TissueClock now = clock;
    const auto random_of = [=] CORPUSCLE_HD(size_t i) {
      return fate_random(seed + 1, now.step, now.next_id + births[i] - 1);
    };
    for (uint32_t left = born; left > 0;) {
      uint32_t* claims = fresh_claims(count + born);
      loops_.for_each(count, [=] CORPUSCLE_HD(size_t i) {
        if (waits[i] == 0) return;
        for (const uint32_t cell : Division(mesh, i, random_of(i).uniform()).cells)
          lower_atomically(claims[cell], i);
      });
      loops_.for_each(count, [=] CORPUSCLE_HD(size_t i) {
        has_won[i] = waits[i];
        if (waits[i] == 0) return;
        for (const uint32_t cell : Division(mesh, i, random_of(i).uniform()).cells)
          has_won[i] &= claims[cell] == i ? 1 : 0;
      });
      loops_.for_each(count, [=] CORPUSCLE_HD(size_t i) {
        if (has_won[i] == 0) return;
        waits[i] = 0;
        Random random = random_of(i);
        const uint32_t rank = count + births[i] - 1;
        Division(mesh, i, random.uniform()).apply(mesh, rank, 2 * rank);
        velocities[2 * rank] = velocities[2 * rank + 1] = vec2(0);
        CellState& daughter = cells[rank] = cells[i];
        daughter.id = now.next_id + births[i] - 1;
        daughter.heading = static_cast<float>(random.angle());
        daughter.spot = mesh.centroid(rank);
        cells[i].spot = mesh.centroid(i);
      });
      left = loops_.reduce(
          count, uint32_t{0}, [=] CORPUSCLE_HD(size_t i) { return waits[i]; }, std::plus<>());
    }
    clock.next_id += born;
    return true;
  }

  /// This is public because CUDA compiles a loop's body only in a public function.
  uint32_t* fresh_claims(size_t count) {
    uint32_t* claims = claims_.resize(count);
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t i) { claims[i] = UINT32_MAX; });
    return claims;
  }

 private:
  Device& device_;
  Loops& loops_;
  MeshBuffers spare_{device_};
  Buffer<uint32_t> claims_{device_};
  Buffer<uint32_t> marks_{device_};
};

}  // namespace corpuscle::tissue
