#include "gravity/distributed/distributed_system.hpp"

#include <numeric>

#include "data/column_writer.hpp"
#include "data/topology.hpp"

namespace corpuscle::gravity {
namespace {

constexpr uint32_t samples_a_rank = 512;
constexpr double tolerated_imbalance = 0.015;
/// The most steps between two partitions. A system that shrinks or drifts can stay balanced, and
/// still need new tree units.
constexpr int oldest_division = 16;

}  // namespace

DistributedGravitySystem::DistributedGravitySystem(Backend& backend)
    : GravitySystem(backend, backend.ranks()),
      mover_(backend.make<BodyMover>()),
      forces_(backend, *solver_),
      exchange_(backend),
      sample_solver_(backend.make<Solver>()) {}

HeldBodies DistributedGravitySystem::held(bool with_fields) {
  const auto count = static_cast<uint32_t>(masses_.size());
  return {count,
          state_.data(),
          state_.data() + count,
          masses_.data(),
          shares_.data(),
          places_.data(),
          with_fields ? fields_.data() : nullptr};
}

HeldBodies DistributedGravitySystem::BackBuffers::resize(size_t count) {
  dvec3* positions = state.resize(2 * count);
  return {static_cast<uint32_t>(count),
          positions,
          positions + count,
          masses.resize(count),
          shares.resize(count),
          places.resize(count),
          nullptr};
}

void DistributedGravitySystem::swap_with(BackBuffers& spare) {
  tree_.reset();
  std::swap(state_, spare.state);
  std::swap(masses_, spare.masses);
  std::swap(shares_, spare.shares);
  std::swap(places_, spare.places);
  fields_.resize(masses_.size());
}

template <class T>
std::vector<std::span<const T>> DistributedGravitySystem::deliver(
    const std::vector<uint64_t>& counts) {
  const int own = ranks_.rank();
  const std::vector<std::vector<uint64_t>> all = ranks_.gather_lists(counts);
  uint64_t arriving = 0;
  for (int peer = 0; peer < ranks_.size(); ++peer) arriving += peer == own ? 0 : all[peer][own];
  T* to = reinterpret_cast<T*>(arrived_.resize(arriving * sizeof(T)));
  T* from = reinterpret_cast<T*>(packed_.data());
  std::vector<Communicator::Message> sends;
  std::vector<Communicator::Message> receives;
  std::vector<std::span<const T>> parcels;
  for (int peer = 0; peer < ranks_.size(); from += counts[peer++]) {
    parcels.emplace_back(peer == own ? from : to, all[peer][own]);
    if (peer == own) continue;
    sends.push_back({peer, from, counts[peer] * sizeof(T)});
    receives.push_back({peer, to, all[peer][own] * sizeof(T)});
    to += all[peer][own];
  }
  exchange_.exchange(sends, receives, [] {});
  return parcels;
}

void DistributedGravitySystem::free_mail() {
  packed_ = Buffer<std::byte>(device_);
  arrived_ = Buffer<std::byte>(device_);
  exchange_.free_memory();
}

void DistributedGravitySystem::migrate() {
  const HeldBodies before = held(false);
  // In the order of the latest tree, the next one finds neighbours near each other in memory.
  std::vector<uint64_t> counts =
      mover_->sort_by_key(before, division_.partition, tree_ ? tree_->order : nullptr);
  const auto own = counts.begin() + ranks_.rank();
  const uint64_t first = std::reduce(counts.begin(), own);
  const IndexRange staying{first, first + std::exchange(*own, 0)};
  const size_t leaving = before.count - staying.size();
  mover_->pack(before, staying,
               reinterpret_cast<PackedBody*>(packed_.resize(leaving * sizeof(PackedBody))));
  deliver<PackedBody>(counts);
  migrant_bytes_ = arrived_.size();
  const size_t count = staying.size() + arrived_.size() / sizeof(PackedBody);
  if (count > max_particles)
    fail("Over {} bodies fall to one rank. Use more ranks.", max_particles);
  mover_->settle(before, staying, reinterpret_cast<const PackedBody*>(arrived_.data()), total_mass_,
                 settled_.resize(count));
  swap_with(settled_);
}

void DistributedGravitySystem::load(const Bodies& bodies) {
  GravitySystem::load(bodies);
  homes_ = ranks_.gather(bodies.before);
  homes_.push_back(bodies.whole_size());
  std::vector<uint64_t> places(bodies.size());
  std::iota(places.begin(), places.end(), bodies.before);
  places_.upload(places);

  const size_t count = std::min<size_t>(bodies.size(), samples_a_rank);
  std::vector<WorkSample> samples(count);
  for (size_t k = 0; k < count; ++k) samples[k] = {bodies.positions[k * bodies.size() / count], 1};
  division_ = {partition_by_work(ranks_.gather_joined(samples), ranks_.size(), std::nullopt)};
  is_weighed_ = false;
  migrate();
  free_mail();
}

void DistributedGravitySystem::store(Bodies& bodies, bool with_fields) {
  if (with_fields) arrays();
  const HeldBodies own = held(with_fields);
  const std::vector<uint64_t> counts = mover_->sort_by_place(own, homes_, 1);
  mover_->pack(own, {0, 0},
               reinterpret_cast<PackedBody*>(packed_.resize(own.count * sizeof(PackedBody))));
  bodies.fields.resize(with_fields ? bodies.size() : 0);
  std::vector<PackedBody> migrants;
  for (const std::span<const PackedBody> parcel : deliver<PackedBody>(counts)) {
    migrants.resize(parcel.size());
    device_.copy(migrants.data(), parcel.data(), parcel.size_bytes());
    for (const PackedBody& each : migrants) {
      const size_t i = each.place - bodies.before;
      bodies.positions[i] = each.position;
      bodies.velocities[i] = each.velocity;
      if (with_fields) bodies.fields[i] = each.field;
    }
  }
  add_fixed_fields(bodies);
  free_mail();
}

void DistributedGravitySystem::remember() {
  const HeldBodies to = remembered_bodies_.resize(masses_.size());
  device_.copy(to.positions, state_.data(), state_.span().size_bytes());
  device_.copy(to.masses, masses_.data(), masses_.span().size_bytes());
  device_.copy(to.shares, shares_.data(), shares_.span().size_bytes());
  device_.copy(to.places, places_.data(), places_.span().size_bytes());
  remembered_division_ = division_;
}

void DistributedGravitySystem::restore() {
  swap_with(remembered_bodies_);
  division_ = remembered_division_;
}

void DistributedGravitySystem::rebalance() {
  division_ = {
      partition_by_work(ranks_.gather_joined(forces_.sample_work(state_.data(), samples_a_rank)),
                        ranks_.size(), division_.partition.units)};
}

void DistributedGravitySystem::after_move() {
  if (++division_.age >= oldest_division || forces_.imbalance() > tolerated_imbalance) rebalance();
  migrate();
}

void DistributedGravitySystem::find_forces(Progress& progress) {
  // A failure may have left only some ranks with their forces.
  if (ranks_.sum(tree_ ? 0 : 1) == 0) return;
  const auto find = [&] {
    tree_.reset();
    tree_ = forces_.find({.count = static_cast<uint32_t>(masses_.size()),
                          .positions = state_.data(),
                          .shares = shares_.data(),
                          .domain = division_.partition.domain(ranks_.rank())},
                         options(), params().checks_exchange, fields_.data(), progress);
  };
  find();
  if (!std::exchange(is_weighed_, true) && forces_.imbalance() > tolerated_imbalance) {
    rebalance();
    migrate();
    find();
  }
  worst_imbalance_ = std::max(worst_imbalance_, forces_.imbalance());
}

Frame DistributedGravitySystem::sampled_frame(uint64_t stride) {
  arrays();
  const HeldBodies own = held(true);
  const dvec3 origin = division_.partition.units.origin;
  std::vector<uint64_t> all_to_first(homes_.size(), homes_.back());
  const std::vector<uint64_t> counts = mover_->sort_by_place(own, all_to_first, stride);
  mover_->pack(own, params().fixed, origin, stride,
               {reinterpret_cast<PackedSample*>(packed_.resize(counts[0] * sizeof(PackedSample))),
                counts[0]});
  const std::vector<std::span<const PackedSample>> parcels = deliver<PackedSample>(counts);
  if (!ranks_.is_first()) return {};

  const auto count = static_cast<uint32_t>((homes_.back() + stride - 1) / stride);
  Buffer<vec3> positions(device_);
  ColumnWriter writer(device_, count);
  const SampleColumns columns{
      {positions.resize(count), writer.add<vec3>("velo"), writer.add("potential")},
      writer.add("rank"),
      sample_positions_.resize(count),
      sample_shares_.resize(count)};
  for (int rank = 0; rank < ranks_.size(); ++rank) mover_->unpack(parcels[rank], rank, columns);
  // From the sample, so that a glow is as smooth as its spacing needs, and shows no seams.
  kernels_->write_densities(sample_solver_->build({count, columns.positions, columns.shares}),
                            total_mass_ * static_cast<double>(stride), writer.add("density"),
                            writer.add("smoothing"));
  Frame frame{.origin = origin, .positions = Array(std::move(positions))};
  writer.move_to(frame.columns);
  return frame;
}

DistributedGravitySystem::Figures DistributedGravitySystem::figures() {
  arrays();
  const auto most = [&](uint64_t own) { return std::ranges::max(ranks_.gather(own)); };
  return {forces_.imbalance(),  worst_imbalance_,     most(forces_.received_bytes()),
          most(migrant_bytes_), most(device_.peak()), most(masses_.size())};
}

}  // namespace corpuscle::gravity
