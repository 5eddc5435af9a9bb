#pragma once

#include "gravity/body_kernels_on.hpp"
#include "gravity/gas/density.hpp"
#include "gravity/gas/forces.hpp"
#include "gravity/gas/hydro.hpp"
#include "gravity/gas/kernels.hpp"

namespace corpuscle::gravity {

/// Saitoh and Makino's (2009) limiter, by which a shock wakes the gas that it is about to reach.
struct WakeNeighbours {
  GasPairs pairs;
  TargetList targets;
  uint32_t* levels;
  uint8_t* is_raised;

  CORPUSCLE_HD void operator()(size_t thread) const {
    const uint32_t own = targets.place_of(thread);
    const uint32_t least = peek(levels[own]) - 2;
    pairs.for_each(pairs.spots[own], [&](uint32_t j, vec3, const GasSpot&) {
      if (peek(levels[j]) < least && raise_atomically(levels[j], least) < least) is_raised[j] = 1;
    });
  }
};

template <class Loops>
class HydroOn final : public Hydro {
 public:
  explicit HydroOn(Device& device) : device_(device) {}

  void find(const Request& request, Solver& solver, const Replicas& replicas,
            Progress& progress) override {
    sort(request, solver);
    const uint32_t* bodies = bodies_.data();
    const uint8_t* is_active = request.is_active;
    active_.choose(tree_.body_count, replicas.ranks.part(), [=] CORPUSCLE_HD(size_t k) {
      return is_active == nullptr || is_active[bodies[k]] != 0;
    });
    request.params.is_wendland ? find_with<WendlandKernel>(request, replicas, progress)
                               : find_with<CubicKernel>(request, replicas, progress);
    store(request);
    loops_.finish("finding the forces of gas");
  }

  void limit_levels(uint32_t* levels, const uint8_t* is_active, Progress& progress) override {
    const uint32_t count = tree_.body_count;
    const uint32_t* bodies = bodies_.data();
    uint32_t* sorted = levels_.resize(count);
    uint8_t* is_raised = is_raised_.resize(count);
    const uint32_t lowest = loops_.reduce(
        count, UINT32_MAX, [=] CORPUSCLE_HD(size_t k) { return levels[bodies[k]]; },
        [] CORPUSCLE_HD(uint32_t a, uint32_t b) { return a < b ? a : b; });
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t k) {
      sorted[k] = levels[bodies[k]];
      is_raised[k] = is_active == nullptr || is_active[bodies[k]] != 0 ? 1 : 0;
    });
    // The result is the least that satisfies every pair, whatever the order of the threads.
    while (true) {
      active_.choose(count, {}, [=] CORPUSCLE_HD(size_t k) {
        const bool wakes = is_raised[k] != 0 && sorted[k] > lowest + 2;
        is_raised[k] = 0;
        return wakes;
      });
      const TargetList waking = active_.all();
      if (waking.count == 0) break;
      loops_.for_each_slowly(waking.threads(), WakeNeighbours{pairs(), waking, sorted, is_raised},
                             progress);
    }
    loops_.for_each(count, [=] CORPUSCLE_HD(size_t k) { levels[bodies[k]] = sorted[k]; });
    loops_.finish("limiting time steps");
  }

  // These would be private, but that CUDA wants the owners of kernels to be public.

  /// Builds the gas's tree, and brings all that is known of each particle into its order.
  void sort(const Request& request, Solver& solver) {
    const GasArrays gas = request.gas;
    PointMasses own = request.bodies;
    if (gas.count < own.count) {
      const PointMasses all = own;
      dvec3* positions = positions_.resize(gas.count);
      float* shares = shares_.resize(gas.count);
      loops_.for_each(gas.count, [=] CORPUSCLE_HD(size_t k) {
        positions[k] = all.positions[gas.members[k]];
        shares[k] = all.shares[gas.members[k]];
      });
      own = {gas.count, positions, shares};
    }
    const Tree tree = tree_ = solver.build(own);
    const double size = tree.units.size;
    sides_ = request.box.sides / size;
    uint32_t* bodies = bodies_.resize(gas.count);
    GasMotion* motions = motions_.resize(gas.count);
    GasDensity* densities = densities_.resize(gas.count);
    loops_.for_each(gas.count, [=] CORPUSCLE_HD(size_t k) {
      const uint32_t i = bodies[k] = gas.members[tree.order[k]];
      const GasPrediction now = gas.predictions[i];
      const GasRates rates = gas.rates[i];
      const auto known = static_cast<float>(gas.smoothing_lengths[i] / size);
      const float growth = glm::clamp(rates.divergence * now.elapsed / 3, -0.3F, 0.3F);
      motions[k] = {now.velocity, now.internal_energy};
      densities[k] = {known > 0 ? known * expf(growth) : 0.6F * kernel_reach(tree, k),
                      rates.density_ratio,
                      rates.grad_h,
                      static_cast<float>(rates.divergence * size),
                      static_cast<float>(gas.viscosities[i]),
                      static_cast<float>(now.elapsed / size)};
    });
  }

  template <class Kernel>
  void find_with(const Request& request, const Replicas& replicas, Progress& progress) {
    const GasParams& params = request.params;
    const Tree tree = tree_;
    const TargetList targets = active_.own();
    const auto eta_cubed = static_cast<float>(std::pow(params.eta, 3));
    const auto sound_factor =
        static_cast<float>((params.is_isothermal ? 1 : params.gamma) * (params.gamma - 1));
    const auto viscosity = static_cast<float>(params.viscosity);
    GasDensity* densities = densities_.data();
    const GasMotion* motions = motions_.data();
    loops_.for_each_slowly(targets.threads(),
                           FindDensities<Kernel>{tree, targets, sides_, motions, eta_cubed,
                                                 sound_factor, viscosity, densities},
                           progress);
    active_.share(densities, replicas);

    GasSpot* spots = spots_.resize(tree.body_count);
    GasSource* sources = sources_.resize(tree.body_count);
    loops_.for_each(tree.body_count, [=] CORPUSCLE_HD(size_t k) {
      const GasDensity found = densities[k];
      const TreeBody body = tree.bodies[k];
      const float h = found.smoothing_length;
      spots[k] = {body.position, 4 * h * h};
      sources[k] = {motions[k].velocity,
                    motions[k].internal_energy,
                    body.mass,
                    Kernel::norm / (h * body.mass * eta_cubed * found.density_ratio * found.grad_h),
                    sqrtf(sound_factor * motions[k].internal_energy),
                    found.viscosity};
    });
    find_cell_reaches();
    GasForce* forces = forces_.resize(tree.body_count);
    loops_.for_each_slowly(
        targets.threads(),
        FindGasForces<Kernel>{pairs(), targets, sources, static_cast<float>(params.gamma - 1),
                              2 * viscosity,
                              params.is_isothermal ? 0 : static_cast<float>(params.conductivity),
                              request.has_gravity, forces},
        progress);
    active_.share(forces, replicas);
  }

  /// Each leaf raises the cells on its way down from the root. Positive floats order as their bits.
  void find_cell_reaches() {
    const Tree tree = tree_;
    const GasSpot* spots = spots_.data();
    uint32_t* reaches = cell_reaches_.resize(2 * size_t{tree.leaf_count});
    loops_.for_each(cell_reaches_.size(), [=] CORPUSCLE_HD(size_t slot) { reaches[slot] = 0; });
    loops_.for_each(tree.leaf_count, [=] CORPUSCLE_HD(size_t number) {
      const CellBox leaf = tree.boxes[tree.leaf_slots[number]];
      float largest = 0;
      for (uint32_t k = 0; k < leaf.count; ++k)
        largest = fmaxf(largest, spots[leaf.first + k].squared_reach);
      const uint32_t bits = bits_of_float(largest);
      for (uint32_t slot = 0;;) {
        if (peek(reaches[slot]) < bits) raise_atomically(reaches[slot], bits);
        if (tree.cells[slot].leaf_count > 0) break;
        const uint32_t child = tree.cells[slot].first;
        slot = leaf.first - tree.boxes[child].first < tree.boxes[child].count ? child : child + 1;
      }
    });
  }

  void store(const Request& request) {
    // Shares of the time in which a signal crosses h, in which a force moves a particle by h, and
    // in which it would cool to nothing.
    constexpr float courant = 0.3F;
    constexpr float by_force = 0.25F;
    constexpr float by_cooling = 0.3F;
    const GasArrays gas = request.gas;
    const TargetList all = active_.all();
    const double size = tree_.units.size;
    const bool cools = !request.params.is_isothermal;
    const uint32_t* bodies = bodies_.data();
    const GasDensity* densities = densities_.data();
    const GasMotion* motions = motions_.data();
    const GasForce* forces = forces_.data();
    loops_.for_each(all.count, [=] CORPUSCLE_HD(size_t number) {
      const uint32_t k = all.places[number];
      const GasDensity found = densities[k];
      const GasForce force = forces[k];
      const float h = found.smoothing_length;
      float step =
          fminf(courant * h / force.signal,
                by_force * sqrtf(h / static_cast<float>(glm::length(dvec3(force.acceleration)))));
      if (cools && force.heating < 0)
        step = fminf(step, by_cooling * motions[k].internal_energy / -force.heating);
      const uint32_t i = bodies[k];
      gas.smoothing_lengths[i] = h * size;
      gas.viscosities[i] = found.viscosity;
      gas.rates[i] = {dvec3(force.acceleration) / size,
                      static_cast<float>(force.heating / size),
                      static_cast<float>(found.divergence / size),
                      found.grad_h,
                      static_cast<float>(step * size),
                      found.density_ratio};
    });
  }

 private:
  GasPairs pairs() const {
    return {tree_, sides_, spots_.data(), reinterpret_cast<const float*>(cell_reaches_.data())};
  }

  Device& device_;
  Loops loops_{device_};
  ActiveBodies<Loops> active_{device_};
  Tree tree_;
  vec3 sides_{0};
  // The input of the tree, where some bodies are not gas
  Buffer<dvec3> positions_{device_};
  Buffer<float> shares_{device_};
  // In the tree's order
  Buffer<uint32_t> bodies_{device_};
  Buffer<GasMotion> motions_{device_};
  Buffer<GasDensity> densities_{device_};
  Buffer<GasSpot> spots_{device_};
  Buffer<GasSource> sources_{device_};
  Buffer<GasForce> forces_{device_};
  Buffer<uint32_t> levels_{device_};
  Buffer<uint8_t> is_raised_{device_};
  Buffer<uint32_t> cell_reaches_{device_};
};

}  // namespace corpuscle::gravity
