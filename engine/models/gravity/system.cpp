#include "gravity/system.hpp"

#include <algorithm>
#include <numeric>

namespace corpuscle::gravity {

GravitySystem::GravitySystem(Backend& backend, Communicator& ranks)
    : device_(backend.device()),
      ranks_(ranks),
      solver_(backend.make<Solver>()),
      kernels_(backend.make<BodyKernels>()) {}

void GravitySystem::load(const Bodies& bodies) {
  const size_t count = bodies.size();
  tree_.reset();
  dvec3* state = state_.resize(2 * count);
  device_.copy(state, bodies.positions.data(), count * sizeof(dvec3));
  device_.copy(state + count, bodies.velocities.data(), count * sizeof(dvec3));
  masses_.upload(bodies.masses);
  total_mass_ = ranks_.sum(std::accumulate(bodies.masses.begin(), bodies.masses.end(), 0.0));
  std::vector<float> shares(count);
  for (size_t i = 0; i < count && total_mass_ > 0; ++i)
    shares[i] = static_cast<float>(bodies.masses[i] / total_mass_);
  shares_.upload(shares);
  fields_.resize(count);
}

void GravitySystem::load_with_fields(const Bodies& bodies) {
  GravitySystem::load(bodies);
  fields_.upload(bodies.fields);
  tree_ = solver_->build({static_cast<uint32_t>(masses_.size()), state_.data(), shares_.data()});
}

void GravitySystem::store(Bodies& bodies, bool with_fields) {
  const size_t bytes = bodies.size() * sizeof(dvec3);
  device_.copy(bodies.positions.data(), state_.data(), bytes);
  device_.copy(bodies.velocities.data(), state_.data() + bodies.size(), bytes);
  bodies.fields.clear();
  if (!with_fields) return;
  arrays();
  bodies.fields = fields_.download();
  add_fixed_fields(bodies);
}

void GravitySystem::add_fixed_fields(Bodies& bodies) const {
  for (size_t i = 0; i < bodies.fields.size() && params_.fixed.exists(); ++i)
    bodies.fields[i] += params_.fixed.at(bodies.positions[i]);
}

void GravitySystem::set_params(const Params& params) {
  if (params.g != params_.g || params.softening != params_.softening ||
      params.theta != params_.theta)
    tree_.reset();
  params_ = params;
}

void GravitySystem::remember() {
  device_.copy(remembered_.resize(state_.size()), state_.data(), state_.span().size_bytes());
}

void GravitySystem::restore() {
  tree_.reset();
  std::swap(state_, remembered_);
}

void GravitySystem::find_forces(Progress& progress) {
  if (tree_) return;
  const Tree tree =
      solver_->build({static_cast<uint32_t>(masses_.size()), state_.data(), shares_.data()});
  solver_->solve(tree, tree, options(), fields_.data(), progress);
  tree_ = tree;
}

BodyArrays GravitySystem::arrays() {
  find_forces(unwatched());
  const auto count = static_cast<uint32_t>(masses_.size());
  return {count,          state_.data(),  state_.data() + count,
          masses_.data(), fields_.data(), params_.fixed};
}

void GravitySystem::step(double dt, Progress& progress) {
  find_forces(progress);
  kernels_->kick_and_drift(arrays(), dt / 2, dt);
  after_move();
  find_forces(progress);
  kernels_->kick_and_drift(arrays(), dt / 2, 0);
}

BodySums GravitySystem::sums(bool all) {
  const BodyArrays bodies = arrays();
  BodySums whole{0, 0, 0, 0, dvec3(0), dvec3(0), dvec3(0), dvec3(0)};
  for (const BodySums& each :
       ranks_.gather(bodies.count > 0 ? kernels_->sum(bodies, all) : whole)) {
    whole.twice_kinetic += each.twice_kinetic;
    whole.twice_own_potential += each.twice_own_potential;
    whole.fixed_potential += each.fixed_potential;
    whole.fixed_virial += each.fixed_virial;
    whole.momentum += each.momentum;
    whole.angular_momentum += each.angular_momentum;
    whole.first_moment += each.first_moment;
  }
  if (all && total_mass_ > 0)
    whole.radii = lagrangian_radii(bodies, whole.first_moment / total_mass_);
  return whole;
}

/// The bits of each radius are found a byte at a time, so that ranks swap only sums.
dvec3 GravitySystem::lagrangian_radii(const BodyArrays& bodies, dvec3 centre) {
  constexpr uint32_t digits = 256;
  if (bodies.count > 0) kernels_->sort_by_radius(bodies, centre, total_mass_);
  glm::uvec3 bits(0);
  uint64_t total = 0;
  for (int shift = 24; shift >= 0; shift -= 8) {
    std::vector<uint64_t> largest;  // of the radii that go on with each digit
    for (int k = 0; k < 3; ++k) {
      for (uint64_t digit = 0; digit < digits; ++digit)
        largest.push_back(bits[k] + ((digit + 1) << shift) - 1);
    }
    const std::vector<uint64_t> within = ranks_.sum_lists(
        bodies.count > 0 ? kernels_->mass_within(largest) : std::vector<uint64_t>(largest.size()));
    total = std::max(total, within.back());
    for (int k = 0; k < 3; ++k) {
      const std::span own = std::span(within).subspan(size_t{digits} * k, digits);
      bits[k] += (std::ranges::lower_bound(own, total / 10 * (1 + 4 * k)) - own.begin()) << shift;
    }
  }
  return glm::uintBitsToFloat(bits);
}

std::vector<double> GravitySystem::force_errors(uint32_t samples) {
  const BodyArrays bodies = arrays();
  const uint32_t own = std::min((samples - 1) / ranks_.size() + 1, bodies.count);
  const std::vector<SampledForce> sampled =
      ranks_.gather_joined(kernels_->sample_forces(*tree_, bodies.fields, own));
  const std::vector<dvec3> exact =
      ranks_.sum_lists(kernels_->pull_directly(*tree_, options(), sampled));
  std::vector<double> errors(exact.size());
  for (size_t k = 0; k < exact.size(); ++k) {
    const double size = glm::length(exact[k]);
    errors[k] = size > 0 ? glm::distance(dvec3(sampled[k].acceleration), exact[k]) / size : 0;
  }
  std::ranges::sort(errors);
  return errors;
}

Frame GravitySystem::frame() {
  const BodyArrays bodies = arrays();
  const size_t count = bodies.count;
  Buffer<vec3> positions(device_);
  std::array columns{Buffer<float>(device_), Buffer<float>(device_), Buffer<float>(device_),
                     Buffer<float>(device_)};
  auto& [velocities, potentials, densities, reaches] = columns;
  kernels_->write_columns(
      bodies, tree_->units.origin,
      {positions.resize(count), reinterpret_cast<vec3*>(velocities.resize(3 * count)),
       potentials.resize(count)});
  kernels_->write_densities(*tree_, total_mass_, densities.resize(count), reaches.resize(count));
  return {.origin = tree_->units.origin,
          .positions = Array(std::move(positions)),
          .columns = {{"velo", {Array(std::move(velocities)), 3}},
                      {"potential", {Array(std::move(potentials))}},
                      {"density", {Array(std::move(densities))}},
                      {"smoothing", {Array(std::move(reaches))}}}};
}

}  // namespace corpuscle::gravity
