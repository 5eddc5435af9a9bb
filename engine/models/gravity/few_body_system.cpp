#include "gravity/few_body_system.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace corpuscle::gravity {
namespace {

/// Times within a step are whole numbers of ticks, of which it has 2 to this power.
constexpr int deepest_level = 48;

template <class Work>
void for_each_target(size_t targets, size_t sources, const Work& work) {
  // With fewer pairs, waking threads costs more than it saves.
  constexpr size_t least_pairs_for_threads = 200'000;
  if (targets * (sources + 8) < least_pairs_for_threads) {
    for (size_t i = 0; i < targets; ++i) work(i);
    return;
  }
#pragma omp parallel for schedule(static)
  for (size_t i = 0; i < targets; ++i) work(i);
}

/// How often `dt` must be halved.
int level_for(const DirectPull& pull, double dt, double accuracy) {
  const double steps = dt * std::sqrt(pull.rate_squared) / accuracy;
  if (!std::isfinite(steps)) throw Runaway();
  return steps <= 1 ? 0 : std::ilogb(steps) + 1;
}

}  // namespace

void FewBodySystem::load(const Bodies& bodies) {
  bodies_ = {.positions = ranks_.gather_joined(bodies.positions),
             .velocities = ranks_.gather_joined(bodies.velocities),
             .masses = ranks_.gather_joined(bodies.masses),
             .ids = ranks_.gather_joined(bodies.ids)};
  massive_.clear();
  source_places_.assign(bodies_.size(), SIZE_MAX);
  for (size_t i = 0; i < bodies_.size(); ++i) {
    if (bodies_.masses[i] == 0) continue;
    source_places_[i] = massive_.size();
    massive_.push_back(i);
  }
  sources_.resize(massive_.size());
  pulls_.clear();
}

void FewBodySystem::store(Bodies& bodies, bool with_fields) {
  if (with_fields) find_forces(unwatched());
  bodies.fields.clear();
  for (size_t i = 0; i < bodies.size(); ++i) {
    const size_t place = bodies.before + i;
    bodies.positions[i] = bodies_.positions[place];
    bodies.velocities[i] = bodies_.velocities[place];
    if (with_fields)
      bodies.fields.emplace_back(pulls_[place].acceleration, pulls_[place].potential);
  }
}

void FewBodySystem::set_params(const Params& params) {
  params_ = params;
  pulls_.clear();
}

void FewBodySystem::remember() {
  remembered_positions_ = bodies_.positions;
  remembered_velocities_ = bodies_.velocities;
}

void FewBodySystem::restore() {
  bodies_.positions = remembered_positions_;
  bodies_.velocities = remembered_velocities_;
  pulls_.clear();
}

DirectPull FewBodySystem::pull_on(size_t body, dvec3 position, dvec3 velocity) const {
  const DirectPull own = sources_.on(source_places_[body], position, velocity, params_.softening);
  if (!params_.fixed.exists()) return own;
  const DirectPull fixed = fixed_pull(params_.fixed, position, velocity);
  return {own.acceleration + fixed.acceleration, own.jerk + fixed.jerk,
          own.potential + fixed.potential, std::max(own.rate_squared, fixed.rate_squared)};
}

void FewBodySystem::find_forces(Progress& progress) {
  if (!pulls_.empty()) return;
  progress.check();
  for (size_t k = 0; k < massive_.size(); ++k) {
    const size_t i = massive_[k];
    sources_.set(k, bodies_.positions[i], bodies_.velocities[i], params_.g * bodies_.masses[i]);
  }
  pulls_.resize(bodies_.size());
  for_each_target(bodies_.size(), massive_.size(), [&](size_t i) {
    pulls_[i] = pull_on(i, bodies_.positions[i], bodies_.velocities[i]);
  });
}

void FewBodySystem::step(double dt, Progress& progress) {
  find_forces(progress);
  is_adaptive_ ? hermite_step(dt, progress) : leapfrog_step(dt, progress);
  const auto is_lost = [](dvec3 position) { return !std::isfinite(glm::dot(position, position)); };
  if (std::ranges::any_of(bodies_.positions, is_lost)) throw Runaway();
}

void FewBodySystem::leapfrog_step(double dt, Progress& progress) {
  for (size_t i = 0; i < bodies_.size(); ++i) {
    bodies_.velocities[i] += dt / 2 * pulls_[i].acceleration;
    bodies_.positions[i] += dt * bodies_.velocities[i];
  }
  pulls_.clear();
  find_forces(progress);
  for (size_t i = 0; i < bodies_.size(); ++i)
    bodies_.velocities[i] += dt / 2 * pulls_[i].acceleration;
}

void FewBodySystem::hermite_step(double dt, Progress& progress) {
  constexpr uint64_t end = uint64_t{1} << deepest_level;
  const double tick = dt / static_cast<double>(end);
  // A body's step is at most this part of the shortest time in which its force changes. The fewest
  // bodies cost the least, and are the most sensitive to each encounter. Softening bounds its harm.
  const double accuracy =
      std::clamp(0.0005 * std::sqrt(static_cast<double>(bodies_.size() * massive_.size())), 0.003,
                 params_.softening > 0 ? 0.06 : 0.02);
  std::vector<dvec3>& positions = bodies_.positions;
  std::vector<dvec3>& velocities = bodies_.velocities;
  std::vector<uint64_t> times(bodies_.size());
  std::vector<int> levels(bodies_.size());
  // The deepest levels come first, so the bodies that are due are always the first few.
  std::vector<size_t> order(bodies_.size());
  std::iota(order.begin(), order.end(), 0);
  std::span<size_t> due = order;
  int shallowest = 0;  // of the levels whose steps may begin now

  for (uint64_t now = 0; now < end;) {
    progress.check();
    for (const size_t i : due) {
      levels[i] = std::max(level_for(pulls_[i], dt, accuracy), shallowest);
      if (levels[i] > deepest_level)
        throw Collision(text("the body with the id {} collides", bodies_.ids[i]));
    }
    std::ranges::sort(due, {}, [&](size_t i) { return -levels[i]; });
    now += end >> levels[order[0]];
    shallowest = deepest_level - std::countr_zero(now);
    due = {order.begin(),
           std::ranges::partition_point(order, [&](size_t i) { return levels[i] >= shallowest; })};

    const auto predicted = [&](size_t i) {
      const double h = tick * static_cast<double>(now - times[i]);
      const DirectPull& pull = pulls_[i];
      return std::pair(
          positions[i] + h * (velocities[i] + h / 2 * (pull.acceleration + h / 3 * pull.jerk)),
          velocities[i] + h * (pull.acceleration + h / 2 * pull.jerk));
    };
    for (size_t k = 0; k < massive_.size(); ++k) {
      const auto [position, velocity] = predicted(massive_[k]);
      sources_.set(k, position, velocity, params_.g * bodies_.masses[massive_[k]]);
    }
    for_each_target(due.size(), massive_.size(), [&](size_t k) {
      const size_t i = due[k];
      const double h = tick * static_cast<double>(now - times[i]);
      const auto [position, velocity] = predicted(i);
      const DirectPull next = pull_on(i, position, velocity);
      const DirectPull last = std::exchange(pulls_[i], next);
      const dvec3 before = velocities[i];
      velocities[i] +=
          h / 2 * (last.acceleration + next.acceleration + h / 6 * (last.jerk - next.jerk));
      positions[i] +=
          h / 2 * (before + velocities[i] + h / 6 * (last.acceleration - next.acceleration));
      times[i] = now;
    });
  }
  pulls_.clear();  // they are of the predicted positions
}

BodySums FewBodySystem::sums(bool all) {
  find_forces(unwatched());
  BodySums sums{0, 0, 0, 0, dvec3(0), dvec3(0), dvec3(0), dvec3(0)};
  double total_mass = 0;
  for (const size_t i : massive_) {
    const double mass = bodies_.masses[i];
    const dvec3 position = bodies_.positions[i];
    const dvec3 velocity = bodies_.velocities[i];
    const glm::dvec4 fixed = params_.fixed.at(position);
    total_mass += mass;
    sums.twice_kinetic += mass * glm::dot(velocity, velocity);
    sums.twice_own_potential += mass * (pulls_[i].potential - fixed.w);
    sums.fixed_potential += mass * fixed.w;
    sums.fixed_virial += mass * glm::dot(dvec3(fixed), position);
    sums.momentum += mass * velocity;
    sums.angular_momentum += mass * glm::cross(position, velocity);
    sums.first_moment += mass * position;
  }
  if (all && total_mass > 0)
    sums.radii = lagrangian_radii(sums.first_moment / total_mass, total_mass);
  return sums;
}

dvec3 FewBodySystem::lagrangian_radii(dvec3 centre, double total_mass) const {
  auto shells = mapped(massive_, [&](const size_t i) {
    return std::pair<double, double>(glm::distance(bodies_.positions[i], centre),
                                     bodies_.masses[i]);
  });
  std::ranges::sort(shells);
  dvec3 radii(0);
  double within = 0;
  for (const auto& [radius, mass] : shells) {
    for (int k = 0; k < 3; ++k) {
      if (within < (0.1 + 0.4 * k - 1e-12) * total_mass) radii[k] = radius;
    }
    within += mass;
  }
  return radii;
}

std::vector<double> FewBodySystem::force_errors(uint32_t samples) {
  using Exact = glm::vec<3, long double>;
  find_forces(unwatched());
  std::vector<double> errors(std::min<size_t>(samples, bodies_.size()));
  for (size_t k = 0; k < errors.size(); ++k) {
    const size_t i = k * bodies_.size() / errors.size();
    Exact sum(dvec3(params_.fixed.at(bodies_.positions[i])));
    for (const size_t j : massive_) {
      const Exact apart = Exact(bodies_.positions[j]) - Exact(bodies_.positions[i]);
      const long double squared = apart.x * apart.x + apart.y * apart.y + apart.z * apart.z +
                                  params_.softening * params_.softening;
      if (squared > 0)
        sum += params_.g * bodies_.masses[j] / (squared * std::sqrt(squared)) * apart;
    }
    const double size = glm::length(dvec3(sum));
    errors[k] = size > 0 ? glm::length(dvec3(sum - Exact(pulls_[i].acceleration))) / size : 0;
  }
  std::ranges::sort(errors);
  return errors;
}

Frame FewBodySystem::frame() {
  find_forces(unwatched());
  bodies_.fields.clear();
  for (size_t i = 0; i < bodies_.size(); ++i)
    bodies_.fields.emplace_back(glm::dvec4(pulls_[i].acceleration, pulls_[i].potential) -
                                params_.fixed.at(bodies_.positions[i]));
  drawn_.set_params(params_);
  drawn_.load_with_fields(bodies_);
  return drawn_.frame();
}

}  // namespace corpuscle::gravity
