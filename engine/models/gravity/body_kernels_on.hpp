#pragma once

#include "compute/buffer.hpp"
#include "compute/reductions.hpp"
#include "gravity/body_kernels.hpp"
#include "neighbours/hilbert.hpp"

namespace corpuscle::gravity {

/// In the tree's units, at one of its bodies, which does not count. Cells much smaller than the
/// kernel count as points, so that a lone body beside a dense core costs no more than any other.
/// Cells are judged by the body's whole leaf, so that its bodies all take the same way.
CORPUSCLE_HD inline float kernel_density(const Tree& tree, const CellBox& leaf, uint32_t body,
                                         float reach) {
  const vec3 position = tree.bodies[body].position;
  const float inverse_squared = 1 / (reach * reach);
  const auto weight = [&](vec3 place) {
    const float rest = fmaxf(1 - glm::dot(place - position, place - position) * inverse_squared, 0);
    return rest * rest;
  };
  float sum = -tree.bodies[body].mass;
  uint32_t stack[deepest_tree + 2];
  stack[0] = 0;
  for (int size = 1; size > 0;) {
    const uint32_t slot = stack[--size];
    const vec3 gap = glm::max(
        glm::max(tree.boxes[slot].low - leaf.high, leaf.low - tree.boxes[slot].high), 0.0F);
    if (glm::dot(gap, gap) > reach * reach) continue;
    const TreeCell cell = tree.cells[slot];

    if (4 * cell.radius < reach) {
      sum += cell.mass * weight(cell.centre);
    } else if (cell.leaf_count == 0) {
      stack[size++] = cell.first;
      stack[size++] = cell.first + 1;
    } else {
      for (uint32_t i = cell.first; i < cell.first + cell.leaf_count; ++i) {
        sum += tree.bodies[i].mass * weight(tree.bodies[i].position);
      }
    }
  }
  // Without neighbours, a little of its own mass keeps the density above 0.
  constexpr float kernel_volume = 32 * 3.14159265F / 105;
  return fmaxf(sum, 0.1F * tree.bodies[body].mass) * inverse_squared / (kernel_volume * reach);
}

/// From how far along the curve a body's neighbours lie. The nearer side counts, as the curve
/// jumps.
CORPUSCLE_HD inline float kernel_reach(const Tree& tree, uint32_t body) {
  constexpr uint32_t neighbours = 12;
  float least = 1e30F;
  for (const bool is_ahead : {false, true}) {
    const uint32_t count = glm::min(neighbours, is_ahead ? tree.body_count - 1 - body : body);
    if (count == 0 || (count < neighbours && tree.body_count > 2 * neighbours)) continue;
    float sum = 0;
    for (uint32_t k = 1; k <= count; ++k) {
      sum += glm::distance(tree.bodies[is_ahead ? body + k : body - k].position,
                           tree.bodies[body].position);
    }
    least = fminf(least, sum / count);
  }
  return least == 1e30F ? 1 : fmaxf(1.05F * least, 1e-7F);
}

template <class Loops>
class BodyKernelsOn final : public BodyKernels {
 public:
  explicit BodyKernelsOn(Device& device) : device_(device) {}

  void kick_and_drift(const BodyArrays& bodies, double kick_time, double drift_time) override {
    loops_.for_each(bodies.count, [=] CORPUSCLE_HD(size_t i) {
      dvec3 acceleration = bodies.fields[i];
      if (bodies.fixed.exists()) acceleration += dvec3(bodies.fixed.at(bodies.positions[i]));
      const dvec3 velocity = bodies.velocities[i] += acceleration * kick_time;
      if (drift_time != 0) bodies.positions[i] += velocity * drift_time;
    });
    loops_.finish("moving bodies");
  }

  BodySums sum(const BodyArrays& bodies, bool all) override {
    BodySums* sums = sums_.resize(1);
    const size_t count = bodies.count;
    const double* masses = bodies.masses;
    loops_.for_each(1, [=] CORPUSCLE_HD(size_t) {
      *sums = {0, 0, 0, 0, dvec3(0), dvec3(0), dvec3(0), dvec3(0)};
    });
    sum_of_squares(loops_, count, bodies.velocities, masses, &sums->twice_kinetic);
    corpuscle::sum(
        loops_, count, [=] CORPUSCLE_HD(size_t i) { return masses[i] * bodies.fields[i].w; },
        &sums->twice_own_potential);
    for (int is_virial = 0; is_virial < 2 && bodies.fixed.exists(); ++is_virial) {
      corpuscle::sum(
          loops_, count,
          [=] CORPUSCLE_HD(size_t i) {
            const glm::dvec4 field = bodies.fixed.at(bodies.positions[i]);
            return masses[i] *
                   (is_virial != 0 ? glm::dot(dvec3(field), bodies.positions[i]) : field.w);
          },
          is_virial != 0 ? &sums->fixed_virial : &sums->fixed_potential);
    }
    for (int which = 0; which < 3 && all; ++which) {
      sum_by_component(
          loops_, count,
          [=] CORPUSCLE_HD(size_t i) {
            return masses[i] * (which == 0 ? bodies.velocities[i]
                                : which == 1
                                    ? bodies.positions[i]
                                    : glm::cross(bodies.positions[i], bodies.velocities[i]));
          },
          which == 0   ? &sums->momentum
          : which == 1 ? &sums->first_moment
                       : &sums->angular_momentum);
    }
    return loops_.fetch(sums);
  }

  void sort_by_radius(const BodyArrays& bodies, dvec3 centre, double total_mass) override {
    const size_t count = bodies.count;
    uint64_t* radii = radii_.resize(2 * count);
    uint32_t* order = order_.resize(2 * count);
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t i) {
      const auto radius = static_cast<float>(glm::distance(bodies.positions[i], centre));
      radii[count + i] = glm::floatBitsToUint(radius);
      order[count + i] = i;
    });
    loops_.sort_pairs(radii + count, radii, order + count, order, count, 32);
    uint64_t* within = radii + count;
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t i) {
      within[i] = static_cast<uint64_t>(bodies.masses[order[i]] / total_mass * 0x1p60);
    });
    loops_.running_sum(within, count);
  }

  std::vector<uint64_t> mass_within(const std::vector<uint64_t>& radii) override {
    const auto count = static_cast<uint32_t>(radii_.size() / 2);
    const uint64_t* sorted = radii_.data();
    probes_.upload(radii);
    uint64_t* probes = probes_.data();
    loops_.for_each(radii.size(), [=] CORPUSCLE_HD(size_t k) {
      const uint32_t inside = neighbours::count_up_to(sorted, count, probes[k]);
      probes[k] = inside > 0 ? sorted[count + inside - 1] : 0;
    });
    loops_.finish("finding radii");
    return probes_.download();
  }

  void write_columns(const BodyArrays& bodies, dvec3 origin, const BodyColumns& columns) override {
    loops_.for_each(bodies.count, [=] CORPUSCLE_HD(size_t i) {
      columns.positions[i] = bodies.positions[i] - origin;
      columns.velocities[i] = bodies.velocities[i];
      columns.potentials[i] =
          bodies.fields[i].w + (bodies.fixed.exists() ? bodies.fixed.at(bodies.positions[i]).w : 0);
    });
    loops_.finish("making a frame");
  }

  std::vector<SampledForce> sample_forces(const Tree& tree, const vec4* fields,
                                          uint32_t samples) override {
    SampledForce* sampled = sampled_.resize(samples);
    loops_.for_each(samples, [=] CORPUSCLE_HD(size_t k) {
      const size_t body = (2 * k + 1) * tree.body_count / (2 * samples);
      sampled[k] = {tree.bodies[body].position, fields[tree.order[body]]};
    });
    loops_.finish("checking forces");
    return sampled_.download();
  }

  std::vector<dvec3> pull_directly(const Tree& tree, const GravityOptions& options,
                                   const std::vector<SampledForce>& targets) override {
    sampled_.upload(targets);
    const SampledForce* sampled = sampled_.data();
    const auto samples = static_cast<uint32_t>(targets.size());
    const uint32_t parts = std::min(tree.body_count / 256 + 1, 512U);
    const auto softening_squared =
        static_cast<float>(std::max(std::pow(options.softening / tree.units.size, 2), 1e-24));
    const double unit = options.strength / tree.units.size / tree.units.size;
    dvec3* partial = partial_.resize(size_t{samples} * parts);
    loops_.for_each(size_t{samples} * parts, [=] CORPUSCLE_HD(size_t job) {
      constexpr size_t run = 32;  // summed in float, which gaming cards need
      const vec3 target = sampled[job % samples].position;
      const size_t end = (job / samples + 1) * tree.body_count / parts;
      dvec3 sum(0);
      for (size_t first = job / samples * tree.body_count / parts; first < end; first += run) {
        Pull pull;
        for (size_t j = first; j < first + run && j < end; ++j) {
          const vec3 offset = tree.bodies[j].position - target;
          pull += body_pull(offset.x, offset.y, offset.z, tree.bodies[j].mass, softening_squared);
        }
        sum += dvec3(pull.x, pull.y, pull.z);
      }
      partial[job] = sum * unit;
    });
    dvec3* pulls = pulls_.resize(samples);
    loops_.for_each(samples, [=] CORPUSCLE_HD(size_t k) {
      dvec3 exact(0);
      for (uint32_t part = 0; part < parts; ++part) exact += partial[size_t{part} * samples + k];
      pulls[k] = exact;
    });
    loops_.finish("checking forces");
    return pulls_.download();
  }

  void write_densities(const Tree& tree, double total_mass, float* densities,
                       float* reaches) override {
    const double size = tree.units.size;
    const double unit = total_mass / size / size / size;
    loops_.for_each(tree.body_count, [=] CORPUSCLE_HD(size_t i) {
      reaches[tree.order[i]] = kernel_reach(tree, i) * static_cast<float>(size);
    });
    loops_.for_each(size_t{tree.leaf_count} * leaf_capacity, [=] CORPUSCLE_HD(size_t job) {
      const CellBox leaf = tree.boxes[tree.leaf_slots[job / leaf_capacity]];
      if (job % leaf_capacity >= leaf.count) return;
      float reach = 0;
      for (uint32_t k = 1; k <= 3; ++k)
        reach +=
            reaches[tree.order[leaf.first + leaf.count * k / 4]] / static_cast<float>(3 * size);
      const uint32_t body = leaf.first + job % leaf_capacity;
      densities[tree.order[body]] = kernel_density(tree, leaf, body, reach) * unit;
    });
    loops_.finish("estimating densities");
  }

  std::vector<CellBox> boxes(const Tree& tree, uint32_t most_bodies) override {
    const size_t slots = 2 * size_t{tree.leaf_count};
    const auto is_chosen = [=] CORPUSCLE_HD(size_t slot) {
      const uint32_t count = slot == 1 ? 0 : tree.boxes[slot].count;
      const bool is_small = slot != 1 && (count <= most_bodies || tree.cells[slot].leaf_count > 0);
      return is_small && (slot == 0 || count + tree.boxes[slot ^ 1].count > most_bodies);
    };
    uint32_t* ends = order_.resize(slots);
    loops_.for_each(slots, [=] CORPUSCLE_HD(size_t slot) { ends[slot] = is_chosen(slot) ? 1 : 0; });
    loops_.running_sum(ends, slots);
    CellBox* chosen = boxes_.resize(loops_.fetch(ends + slots - 1));
    loops_.for_each(slots, [=] CORPUSCLE_HD(size_t slot) {
      if (is_chosen(slot)) chosen[ends[slot] - 1] = tree.boxes[slot];
    });
    loops_.finish("listing cells");
    return boxes_.download();
  }

 private:
  Device& device_;
  Loops loops_{device_};
  Buffer<BodySums> sums_{device_};
  Buffer<uint64_t> radii_{device_};
  Buffer<uint32_t> order_{device_};
  Buffer<dvec3> partial_{device_};
  Buffer<uint64_t> probes_{device_};
  Buffer<SampledForce> sampled_{device_};
  Buffer<dvec3> pulls_{device_};
  Buffer<CellBox> boxes_{device_};
};

}  // namespace corpuscle::gravity
