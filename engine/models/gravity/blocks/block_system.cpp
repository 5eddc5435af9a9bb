#include "gravity/blocks/block_system.hpp"

#include "data/column_writer.hpp"

namespace corpuscle::gravity {
namespace {

/// The fields of gas, in their order within GasState::numbers.
constexpr std::array gas_numbers{&Bodies::internal_energies, &Bodies::smoothing_lengths,
                                 &Bodies::viscosities, &Bodies::radiated_energies};

/// Every rank gets the bodies of all.
Bodies whole_system(const Bodies& own, Communicator& ranks) {
  Bodies all{.box = own.box};
  Bodies::for_each_field([&](const char* /*name*/, auto field, bool /*is_optional*/) {
    // A rank without gas has none of its fields, and no message is over a few megabytes.
    constexpr size_t most = 1 << 16;
    auto values = own.*field;
    if (ranks.sum(values.size()) == 0) return;
    values.resize(own.size());
    if (ranks.is_alone()) return void(all.*field = std::move(values));
    const std::vector<uint64_t> starts = ranks.gather(own.before);
    (all.*field).resize(own.whole_size());
    for (size_t done = 0; ranks.sum(done < values.size() ? 1 : 0) > 0; done += most) {
      const auto end = [&](size_t at) { return values.begin() + std::min(at, values.size()); };
      const auto pieces = ranks.gather_lists(decltype(values)(end(done), end(done + most)));
      for (size_t rank = 0; rank < pieces.size(); ++rank) {
        if (!pieces[rank].empty())
          std::ranges::copy(pieces[rank], &(all.*field)[starts[rank] + done]);
      }
    }
  });
  return all;
}

}  // namespace

BlockSystem::BlockSystem(Backend& backend)
    : GravitySystem(backend),
      exchange_(backend),
      replicas_{backend.ranks(), exchange_},
      gravity_(backend.make<ActiveGravity>()),
      hydro_(backend.make<Hydro>()),
      gas_solver_(backend.make<Solver>()),
      steps_(backend.make<BlockSteps>()) {}

void BlockSystem::load(const Bodies& bodies) {
  if (bodies.whole_size() > max_particles)
    fail("With gas, a periodic box or block steps, there may be {} bodies at most.", max_particles);
  Bodies all = whole_system(bodies, replicas_.ranks);
  box_ = {};
  if (all.is_periodic()) {
    const glm::dmat3& edges = all.box.value().edges;
    box_ = {all.box.value().corner, {edges[0].x, edges[1].y, edges[2].z}};
  }
  for (dvec3& position : all.positions) position = box_.wrapped(position);
  GravitySystem::load(all);
  const size_t count = all.size();
  has_fields_ = knows_neighbours_ = false;
  body_steps_.resize(count);
  last_steps_.upload(all.last_steps);
  levels_.resize(count);
  is_active_.resize(count);

  std::vector<uint32_t> members;
  for (uint32_t i = 0; i < count; ++i) {
    if (all.is_gas(i)) members.push_back(i);
  }
  members_.upload(members);
  if (members.empty()) return;
  // A start may hold a shock, so the viscosity begins at its most, and decays from there.
  constexpr double most_viscosity = 100;
  all.viscosities.resize(count, most_viscosity);
  double* numbers = gas_.numbers.resize(gas_numbers.size() * count);
  for (const auto field : gas_numbers) {
    (all.*field).resize(count);
    device_.copy(std::exchange(numbers, numbers + count), (all.*field).data(),
                 count * sizeof(double));
  }
  gas_.has_rates = !all.gas_rates.empty();
  all.gas_rates.resize(count);
  gas_.rates.upload(all.gas_rates);
  predictions_.resize(count);
}

void BlockSystem::store(Bodies& bodies, bool with_fields) {
  if (with_fields || has_gas()) find_forces(unwatched());
  const size_t count = masses_.size();
  const auto take = [&]<class T>(std::vector<T>& own, const T* all) {
    own.resize(bodies.size());
    device_.copy(own.data(), all + bodies.before, own.size() * sizeof(T));
  };
  take(bodies.positions, state_.data());
  take(bodies.velocities, state_.data() + count);
  bodies.fields.clear();
  if (with_fields) take(bodies.fields, fields_.data());
  add_fixed_fields(bodies);
  if (last_steps_.size() > 0) take(bodies.last_steps, last_steps_.data());
  if (!has_gas()) return;
  for (size_t k = 0; k < gas_numbers.size(); ++k)
    take(bodies.*gas_numbers[k], gas_.numbers.data() + k * count);
  take(bodies.gas_rates, gas_.rates.data());
  bodies.densities.assign(with_fields ? bodies.size() : 0, 0);
  bodies.pressures = bodies.densities;
  const GasParams& gas = params().gas;
  for (size_t i = 0; i < bodies.fields.size(); ++i) {
    if (!bodies.is_gas(i)) continue;
    bodies.fields[i] += vec4(bodies.gas_rates[i].acceleration, 0);
    bodies.densities[i] =
        gas_density(bodies.masses[i], bodies.smoothing_lengths[i], bodies.gas_rates[i], gas.eta);
    bodies.pressures[i] = (gas.gamma - 1) * bodies.densities[i] * bodies.internal_energies[i];
  }
}

void BlockSystem::set_params(const Params& params) {
  const Params before = this->params();
  GravitySystem::set_params(params);
  const bool keeps_gravity = params.has_self_gravity == before.has_self_gravity;
  if (!keeps_gravity || (params.has_self_gravity && !tree_)) has_fields_ = false;
  // Rates that were loaded go with the first parameters.
  if (std::exchange(has_params_, true) && (!keeps_gravity || params.gas != before.gas))
    gas_.has_rates = false;
}

void BlockSystem::remember() {
  GravitySystem::remember();
  const auto keep = [&](auto& to, const auto& from) {
    device_.copy(to.resize(from.size()), from.data(), from.span().size_bytes());
  };
  keep(remembered_last_steps_, last_steps_);
  if (!has_gas()) return;
  keep(remembered_gas_.numbers, gas_.numbers);
  keep(remembered_gas_.rates, gas_.rates);
  remembered_gas_.has_rates = gas_.has_rates;
}

void BlockSystem::restore() {
  GravitySystem::restore();
  std::swap(last_steps_, remembered_last_steps_);
  if (has_gas()) std::swap(gas_, remembered_gas_);
  has_fields_ = knows_neighbours_ = false;
}

PointMasses BlockSystem::point_masses() const {
  return {static_cast<uint32_t>(masses_.size()), state_.data(), shares_.data()};
}

BlockArrays BlockSystem::block_arrays(double dt) {
  const auto count = static_cast<uint32_t>(masses_.size());
  GasArrays gas;
  if (has_gas()) {
    const auto field = [&](size_t place) { return gas_.numbers.data() + place * count; };
    gas = {static_cast<uint32_t>(members_.size()),
           members_.data(),
           field(0),
           field(1),
           field(2),
           field(3),
           gas_.rates.data(),
           predictions_.data()};
  }
  return {
      {count, state_.data(), state_.data() + count, masses_.data(), fields_.data(), params().fixed},
      gas,
      body_steps_.data(),
      last_steps_.size() > 0 ? last_steps_.data() : nullptr,
      levels_.data(),
      is_active_.data(),
      box_,
      params().softening,
      dt / whole_step_ticks,
      params().gas.is_isothermal};
}

void BlockSystem::find_gravity(const uint8_t* is_active, Progress& progress) {
  tree_.reset();
  if (!params().has_self_gravity) return;
  tree_ = gravity_->find({point_masses(), is_active, options(), box_, fields_.data()}, *solver_,
                         replicas_, progress);
}

void BlockSystem::find_gas(const uint8_t* is_active, Progress& progress) {
  if (!has_gas()) return;
  hydro_->find({point_masses(), block_arrays().gas, is_active, params().gas, box_,
                params().has_self_gravity || params().fixed.exists()},
               *gas_solver_, replicas_, progress);
  gas_.has_rates = knows_neighbours_ = true;
}

void BlockSystem::find_forces(Progress& progress) {
  // A failure may have left only some ranks with their forces.
  const auto any_lacks = [&](bool has) { return replicas_.ranks.sum(has ? 0 : 1) > 0; };
  if (any_lacks(has_fields_)) {
    if (!params().has_self_gravity) steps_->clear(fields_.data(), fields_.size());
    find_gravity(nullptr, progress);
    has_fields_ = true;
  }
  if (has_gas() && any_lacks(gas_.has_rates && knows_neighbours_)) {
    steps_->predict_present(block_arrays());
    find_gas(any_lacks(gas_.has_rates) ? nullptr : is_active_.data(), progress);
  }
}

uint32_t BlockSystem::open_steps(const BlockArrays& arrays, uint32_t now, Progress& progress) {
  if (params().has_blocks) {
    const uint32_t finest = steps_->choose_levels(arrays, now);
    if (finest > finest_level) throw StepTooShort();
    if (has_gas() && finest > 2)
      hydro_->limit_levels(arrays.levels, now > 0 ? arrays.is_active : nullptr, progress);
  }
  return steps_->open_steps(arrays, now, params().has_blocks);
}

void BlockSystem::step(double dt, Progress& progress) {
  find_forces(progress);
  if (const size_t kept = params().has_blocks ? masses_.size() : 0; kept != last_steps_.size())
    last_steps_.upload(std::vector<LastStep>(kept));
  const BlockArrays arrays = block_arrays(dt);
  for (uint32_t now = 0; now < whole_step_ticks;) {
    Progress within(&progress);
    const uint32_t next = open_steps(arrays, now, within);
    steps_->drift(arrays, std::exchange(now, next), next);
    const uint8_t* is_active = now < whole_step_ticks ? arrays.is_active : nullptr;
    find_gravity(is_active, within);
    find_gas(is_active, within);
    steps_->close_steps(arrays);
    progress.report(now, whole_step_ticks);
  }
}

BodySums BlockSystem::sums(bool all) {
  BodySums whole = GravitySystem::sums(all);
  if (has_gas()) {
    const dvec2 energies = steps_->sum_gas(block_arrays());
    whole.thermal = energies.x;
    whole.radiated = energies.y;
  }
  return whole;
}

std::vector<double> BlockSystem::force_errors(uint32_t samples) {
  if (box_.exists() || !params().has_self_gravity) return {};
  return GravitySystem::force_errors(samples);
}

Frame BlockSystem::frame() {
  find_forces(unwatched());
  if (!tree_) tree_ = solver_->build(point_masses());  // for the estimate of each body's density
  Frame made = GravitySystem::frame();
  if (box_.exists()) {
    const dvec3 sides = box_.sides;
    made.cell = Cell{{sides.x, 0, 0, 0, sides.y, 0, 0, 0, sides.z}, glm::bvec3(true), box_.corner};
  }
  if (!has_gas()) return made;
  ColumnWriter writer(device_, masses_.size());
  const Array<float> estimates = made.columns.at("density").values;
  steps_->write_gas_columns(
      block_arrays(), params().gas,
      {estimates.on(device_).data(), writer.add("density"), writer.add("pressure"),
       writer.add("smoothing_length"), writer.add("internal_energy")});
  writer.move_to(made.columns);
  return made;
}

}  // namespace corpuscle::gravity
