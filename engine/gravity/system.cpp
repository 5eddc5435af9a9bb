#include "gravity/system.hpp"

#include <algorithm>
#include <numeric>

namespace corpuscle {

GravitySystem::GravitySystem(Backend& backend)
    : device_(backend.device()),
      solver_(backend.make<GravitySolver>()),
      kernels_(backend.make<BodyKernels>()) {}

void GravitySystem::load(const Bodies& bodies) {
  const size_t count = bodies.size();
  tree_.reset();
  dvec3* state = state_.resize(2 * count);
  device_.copy(state, bodies.positions.data(), count * sizeof(dvec3));
  device_.copy(state + count, bodies.velocities.data(), count * sizeof(dvec3));
  masses_.upload(bodies.masses);
  total_mass_ = std::accumulate(bodies.masses.begin(), bodies.masses.end(), 0.0);
  std::vector<float> shares(count);
  for (size_t i = 0; i < count && total_mass_ > 0; ++i)
    shares[i] = static_cast<float>(bodies.masses[i] / total_mass_);
  shares_.upload(shares);
  fields_.resize(count);
}

void GravitySystem::store(Bodies& bodies, bool with_fields) {
  const size_t bytes = bodies.size() * sizeof(dvec3);
  device_.copy(bodies.positions.data(), state_.data(), bytes);
  device_.copy(bodies.velocities.data(), state_.data() + bodies.size(), bytes);
  bodies.fields.clear();
  if (!with_fields) return;
  arrays();
  bodies.fields = fields_.download();
  for (size_t i = 0; i < bodies.size() && laws_.fixed.exists(); ++i)
    bodies.fields[i] += laws_.fixed.at(bodies.positions[i]);
}

void GravitySystem::set_laws(const GravityLaws& laws) {
  if (laws.g != laws_.g || laws.softening != laws_.softening || laws.theta != laws_.theta)
    tree_.reset();
  laws_ = laws;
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
  Progress unwatched;
  find_forces(unwatched);
  const auto count = static_cast<uint32_t>(masses_.size());
  return {count, state_.data(), state_.data() + count, masses_.data(), fields_.data(), laws_.fixed};
}

void GravitySystem::step(double dt, Progress& progress) {
  find_forces(progress);
  kernels_->kick_and_drift(arrays(), dt / 2, dt);
  tree_.reset();
  find_forces(progress);
  kernels_->kick_and_drift(arrays(), dt / 2, 0);
}

BodySums GravitySystem::sums(bool all) {
  return kernels_->sum(arrays(), all ? total_mass_ : 0);
}

std::vector<double> GravitySystem::force_errors(uint32_t samples) {
  const BodyArrays bodies = arrays();
  std::vector<double> errors = kernels_->force_errors(*tree_, options(), bodies.fields, samples);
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

}  // namespace corpuscle
