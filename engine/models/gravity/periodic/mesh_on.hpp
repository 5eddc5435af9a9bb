// The smooth part of periodic gravity, by the particle-mesh method. Mass is spread as whole
// numbers, so that its sums do not depend on their order.
#pragma once

#include <bit>
#include <optional>

#include "compute/atomics.hpp"
#include "compute/buffer.hpp"
#include "gravity/packet_walk.hpp"
#include "gravity/periodic/split.hpp"

namespace corpuscle::gravity {

/// A body's B-spline weights and their slopes, on the mesh points from `first` on.
struct MeshStencil {
  static constexpr int points = MeshPlan::spline_points;

  ivec3 first;
  vec3 weights[points]{vec3(1)};
  vec3 slopes[points];

  /// `place` is in cells.
  CORPUSCLE_HD explicit MeshStencil(dvec3 place) : first(glm::floor(place)) {
    const vec3 within = place - dvec3(first);
    for (int order = 2; order <= points; ++order) {
      for (int k = order - 1; k >= 0; --k) {
        const vec3 before = k > 0 ? weights[k - 1] : vec3(0);
        const vec3 own = k < order - 1 ? weights[k] : vec3(0);
        slopes[k] = before - own;
        weights[k] = ((within + static_cast<float>(order - 1 - k)) * before +
                      (static_cast<float>(k + 1) - within) * own) *
                     (1.0F / static_cast<float>(order - 1));
      }
    }
  }
};

struct MeshShape {
  ivec3 counts;
  dvec3 corner;
  dvec3 cells_a_length;

  CORPUSCLE_HD dvec3 place_of(dvec3 position) const { return (position - corner) * cells_a_length; }
  CORPUSCLE_HD uint32_t row(int y, int z) const {
    return ((z & (counts.z - 1)) * counts.y + (y & (counts.y - 1))) * counts.x;
  }
  CORPUSCLE_HD uint32_t column(int x) const { return x & (counts.x - 1); }
};

/// One pass of Stockham's Fourier transform along an axis. Sizes are given as their base-2
/// logarithms.
template <int Radix>
struct FourierPass {
  static constexpr int radix_bits = Radix == 4 ? 2 : 1;

  const vec2* from;
  vec2* to;
  const vec2* roots;
  int stride_bits;
  int length_bits;
  int done_bits;

  CORPUSCLE_HD void operator()(size_t thread) const {
    const int part_bits = length_bits - radix_bits;
    const auto number = static_cast<uint32_t>(thread);
    const uint32_t j = (number >> stride_bits) & ((1U << part_bits) - 1);
    const uint32_t line = (number & ((1U << stride_bits) - 1)) +
                          (number >> (stride_bits + part_bits) << (stride_bits + length_bits));
    const uint32_t k = j & ((1U << done_bits) - 1);
    vec2 v[Radix];
    for (uint32_t r = 0; r < uint32_t{Radix}; ++r) {
      const vec2 value = from[line + ((j + (r << part_bits)) << stride_bits)];
      const vec2 root = roots[r * k << (part_bits - done_bits)];
      v[r] = {value.x * root.x - value.y * root.y, value.x * root.y + value.y * root.x};
    }
    const auto put = [&](uint32_t r, vec2 value) {
      to[line + ((((j - k) << radix_bits) + k + (r << done_bits)) << stride_bits)] = value;
    };
    if constexpr (Radix == 2) {
      put(0, v[0] + v[1]);
      put(1, v[0] - v[1]);
    } else {
      const vec2 turned(v[1].y - v[3].y, v[3].x - v[1].x);
      put(0, (v[0] + v[2]) + (v[1] + v[3]));
      put(1, (v[0] - v[2]) + turned);
      put(2, (v[0] + v[2]) - (v[1] + v[3]));
      put(3, (v[0] - v[2]) - turned);
    }
  }
};

template <class Loops>
class MeshOn {
 public:
  explicit MeshOn(Device& device) : device_(device) {}

  double cutoff() const { return plan_->cutoff; }

  void prepare(const PeriodicBox& box, size_t bodies, double softening) {
    if (plan_ && box == box_ && bodies == bodies_ && softening == softening_) return;
    plan_.reset();
    const MeshPlan plan(box, bodies, softening);
    spectrum_.upload(plan.spectrum);
    modes_.upload(plan.modes);
    roots_.upload(plan.roots);
    plan_ = plan;
    box_ = box;
    bodies_ = bodies;
    softening_ = softening;
  }

  /// Sets the targets' `fields`, which are by place in the tree. `strength` is G times the mass.
  void find(const Tree& tree, const dvec3* positions, TargetList targets, double strength,
            vec4* fields) {
    const MeshShape shape{plan_->counts, box_.corner, dvec3(plan_->counts) / box_.sides};
    const size_t cells = size_t{1} * shape.counts.x * shape.counts.y * shape.counts.z;
    values_.resize(cells);
    spare_.resize(cells);
    spread(tree, positions, shape);
    transform();
    apply_green_function();
    transform();
    interpolate(tree, positions, shape, targets, strength / cutoff(), fields);
  }

  // These would be private, but that CUDA wants the owners of kernels to be public.

  void spread(const Tree& tree, const dvec3* positions, MeshShape shape) {
    constexpr int points = MeshStencil::points;
    auto* masses = reinterpret_cast<int64_t*>(spare_.data());
    vec2* values = values_.data();
    loops_.for_each(values_.size(), [=] CORPUSCLE_HD(size_t i) { masses[i] = 0; });
    // The threads of one body add to neighbouring points, which a GPU takes together.
    loops_.for_each(size_t{tree.body_count} * points, [=] CORPUSCLE_HD(size_t thread) {
      const auto body = static_cast<uint32_t>(thread / points);
      const auto x = static_cast<int>(thread % points);
      const MeshStencil stencil(shape.place_of(positions[tree.order[body]]));
      float mass = 0;
      for (int k = 0; k < points; ++k) mass += k == x ? stencil.weights[k].x : 0;
      mass *= 0x1p60F * tree.bodies[body].mass;
      for (int z = 0; z < points; ++z) {
        for (int y = 0; y < points; ++y) {
          add_atomically(masses[shape.row(stencil.first.y + y, stencil.first.z + z) +
                                shape.column(stencil.first.x + x)],
                         static_cast<int64_t>(mass * stencil.weights[y].y * stencil.weights[z].z));
        }
      }
    });
    loops_.for_each(values_.size(), [=] CORPUSCLE_HD(size_t i) {
      values[i] = {0x1p-60F * static_cast<float>(masses[i]), 0};
    });
  }

  /// It also takes the conjugate, after which a second forward transform is the inverse.
  void apply_green_function() {
    const ivec3 counts = plan_->counts;
    const auto steps_a_wave = static_cast<float>(1 / plan_->wave_step);
    const float mean = plan_->mean;
    const float* spectrum = spectrum_.data();
    const vec2* modes = modes_.data();
    vec2* values = values_.data();
    loops_.for_each(values_.size(), [=] CORPUSCLE_HD(size_t cell) {
      const auto i = static_cast<int>(cell);
      const vec2 x = modes[i % counts.x];
      const vec2 y = modes[counts.x + i / counts.x % counts.y];
      const vec2 z = modes[counts.x + counts.y + i / counts.x / counts.y];
      const float squared = x.x + y.x + z.x;
      const float place = sqrtf(squared) * steps_a_wave;
      float green = i == 0 ? mean : 0;
      if (i > 0 && place < MeshPlan::table_size - 1) {
        const auto below = static_cast<int>(place);
        green = glm::mix(spectrum[below], spectrum[below + 1], place - static_cast<float>(below)) *
                (x.y * y.y * z.y / squared);
      }
      values[i] *= vec2(green, -green);
    });
  }

  void interpolate(const Tree& tree, const dvec3* positions, MeshShape shape, TargetList targets,
                   double potential_unit, vec4* fields) {
    constexpr int points = MeshStencil::points;
    const vec4 units(potential_unit * shape.cells_a_length, -potential_unit);
    const vec2* values = values_.data();
    loops_.for_each(targets.count, [=] CORPUSCLE_HD(size_t thread) {
      const uint32_t own = targets.places[thread];
      const MeshStencil stencil(shape.place_of(positions[tree.order[own]]));
      vec4 sum(0);
      for (int z = 0; z < points; ++z) {
        for (int y = 0; y < points; ++y) {
          const vec2* row = values + shape.row(stencil.first.y + y, stencil.first.z + z);
          vec2 along(0);
          for (int x = 0; x < points; ++x) {
            along += row[shape.column(stencil.first.x + x)].x *
                     vec2(stencil.weights[x].x, stencil.slopes[x].x);
          }
          const float weight = stencil.weights[y].y * stencil.weights[z].z;
          sum += vec4(along.y * weight, along.x * stencil.slopes[y].y * stencil.weights[z].z,
                      along.x * stencil.weights[y].y * stencil.slopes[z].z, along.x * weight);
        }
      }
      fields[own] = sum * units;
    });
  }

 private:
  void transform() {
    const vec2* roots = roots_.data();
    for (int axis = 0, stride_bits = 0; axis < 3; ++axis) {
      const int bits = std::countr_zero(static_cast<uint32_t>(plan_->counts[axis]));
      for (int done = 0; done < bits; done += 2) {
        if (done + 1 < bits) {
          loops_.for_each(values_.size() / 4, FourierPass<4>{values_.data(), spare_.data(), roots,
                                                             stride_bits, bits, done});
        } else {
          loops_.for_each(values_.size() / 2, FourierPass<2>{values_.data(), spare_.data(), roots,
                                                             stride_bits, bits, done});
        }
        std::swap(values_, spare_);
      }
      stride_bits += bits;
      roots += plan_->counts[axis];
    }
  }

  Device& device_;
  Loops loops_{device_};
  std::optional<MeshPlan> plan_;
  PeriodicBox box_;
  size_t bodies_ = 0;
  double softening_ = 0;
  Buffer<float> spectrum_{device_};
  Buffer<vec2> modes_{device_};
  Buffer<vec2> roots_{device_};
  Buffer<vec2> values_{device_};
  Buffer<vec2> spare_{device_};
};

}  // namespace corpuscle::gravity
