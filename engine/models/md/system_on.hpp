#pragma once

#include <algorithm>
#include <numeric>

#include "compute/buffer.hpp"
#include "data/column_writer.hpp"
#include "md/stepping.hpp"
#include "md/survey.hpp"
#include "md/tables.hpp"
#include "md/thermostats.hpp"

namespace corpuscle::md {

template <class Loops, class ThreadGrid>
class SystemOn final : public System {
 public:
  explicit SystemOn(Device& device) : device_(device), loops_(device) {}

  void set_bonds(size_t atoms, std::span<const TypedBond> bonds,
                 const std::vector<std::vector<uint32_t>>& molecules) override {
    if (bonds.empty()) return;
    const BondTable table(atoms, bonds);
    bond_starts_.upload(table.starts);
    bond_ends_.upload(table.ends);
    std::vector<uint32_t> starts{0};
    std::vector<uint32_t> members;
    for (const std::vector<uint32_t>& each : molecules) {
      members.insert(members.end(), each.begin(), each.end());
      starts.push_back(members.size());
    }
    molecule_starts_.upload(starts);
    molecule_members_.upload(members);
  }

  void load(std::span<const AtomState> atoms, const Params& params) override {
    type_counts_.assign(params.masses.size(), 0);
    for (const AtomState& atom : atoms) ++type_counts_[atom.type];
    states_.upload(atoms);
    count_ = atoms.size();
    start_from(states_, params);
  }

  void set_params(const Params& params) override {
    if (params == params_) return;
    gather(states_.data());
    start_from(states_, params);
  }

  void set_pull(const Pull& pull, std::span<const float> shares) override {
    tethers_ = {};
    if (!pull.atoms.empty()) {
      pulled_.upload(pull.atoms);
      pull_shares_.upload(shares);
      tie(static_cast<float>(pull.stiffness));
      tethers_ = {tethers_by_rank_.data(), pull.stretch, static_cast<float>(pull.longest)};
    }
    renew_forces();
  }

  void remember() override { gather(remembered_.resize(count_)); }
  void restore(const Params& params) override { start_from(remembered_, params); }

  std::vector<MdSums> advance(int64_t first_step, int64_t steps, int64_t interval, Fire& fire,
                              Progress& progress) override {
    // Steps are queued in batches that end soon, after each of which the host looks for faults.
    const int64_t batch =
        params_.minimises
            ? 1
            : std::clamp<int64_t>((device_.is_host() ? 200'000 : 50'000'000) / count_, 1, 100);
    const int64_t last = first_step + steps;
    const auto rows_up_to = [&](int64_t step) {
      return interval > 0 && step > first_step ? step / interval - first_step / interval : 0;
    };
    MdSums* rows = rows_.resize(rows_up_to(last - 1));
    bool has_moved = false;
    for (int64_t step = first_step; step < last;) {
      progress.check();
      for (const int64_t end = std::min(step + batch, last); step < end;) {
        const std::optional<Drift> drift =
            has_moved && params_.minimises ? Drift() : plan_drift(fire);
        if (!drift) return {};
        const int64_t stop = next_stop(step, end, interval);
        const bool is_row = stop < last && rows_up_to(stop) > rows_up_to(step);
        take_steps(step, stop - step, *drift, plan_kick(), std::exchange(has_moved, false),
                   is_row || stop == last);
        step = stop;
        control_velocities(step - 1);
        if (is_row) sum_to(rows + rows_up_to(step) - 1);
      }
      if (const std::optional<int64_t> interrupted = await()) {
        if ((step - *interrupted) % 2 == 0) std::swap(spots_, spare_spots_);
        step = *interrupted;
        has_moved = true;
      }
    }
    return rows_.download();
  }

  void forget_travel() override {
    const MdAtoms atoms = view();
    dvec3* origins = origins_.data();
    loops_.for_each(count_,
                    [=] CORPUSCLE_HD(size_t i) { origins[atoms.ranks[i]] = in_boxes(atoms, i); });
    loops_.finish("measuring anew");
  }

  MdSums sums() override {
    sum_to(sums_.resize(1));
    return loops_.fetch(sums_.data());
  }

  ClosestPair closest_pair() override { return find_closest_pair(loops_, view(), forces()); }

  std::vector<double> count_pairs(double range, uint64_t turn) override {
    const uint32_t samples = std::min<uint32_t>(count_, device_.is_host() ? 1024 : 4096);
    histogram_pairs(loops_, view(), bins(), static_cast<float>(range),
                    static_cast<float>(params_.skin / 2), samples, count_ / samples,
                    turn * 2654435761U % count_, ThreadGrid::LaneGroup::lanes,
                    histogram_.resize(rdf_copies * rdf_bins));
    std::vector<double> means(rdf_bins);
    const std::vector<uint32_t> counts = histogram_.download();
    for (size_t i = 0; i < counts.size(); ++i)
      means[i % rdf_bins] += counts[i] / static_cast<double>(samples);
    return means;
  }

  int64_t list_builds() override { return loops_.fetch(status_.data()).builds; }

  std::vector<AtomState> atoms() override {
    gather(states_.data());
    return states_.download();
  }

  Frame frame() override {
    Buffer<vec3> buffer(device_);
    vec3* positions = buffer.resize(count_);
    ColumnWriter writer(device_, count_);
    vec3* velo = writer.add<vec3>("velo");
    vec3* force = writer.add<vec3>("forces");
    vec3* displacement = writer.add<vec3>("displacement");
    float* potential = writer.add("potential");
    const dvec3* origins = origins_.data();
    const dvec3 box = params_.box;
    const MdAtoms atoms = view();
    const AtomEnergy* energy = energies();
    loops_.for_each(count_, [=] CORPUSCLE_HD(size_t rank) {
      const uint32_t i = atoms.places[rank];
      positions[rank] = vec3(atoms.spots[i].x, atoms.spots[i].y, atoms.spots[i].z) * atoms.part;
      velo[rank] = atoms.velocities[i].vector();
      force[rank] = atoms.forces[i].vector();
      displacement[rank] = (in_boxes(atoms, i) - origins[rank]) * box;
      potential[rank] = energy[i].pair + energy[i].bond;
    });
    loops_.finish("making a frame");
    Frame frame;
    frame.positions = Array(std::move(buffer));
    writer.move_to(frame.columns);
    return frame;
  }

  // These three would be private, but that CUDA wants the owners of kernels to be public.

  void tie(float stiffness) {
    const MdAtoms atoms = view();
    Tethers::Tether* tethers = tethers_by_rank_.resize(count_);
    const uint32_t* ranks = pulled_.data();
    const float* shares = pull_shares_.data();
    loops_.for_each(count_, [=] CORPUSCLE_HD(size_t rank) { tethers[rank] = {}; });
    loops_.for_each(pulled_.size(), [=] CORPUSCLE_HD(size_t k) {
      tethers[ranks[k]] = {atoms.spots[atoms.places[ranks[k]]], stiffness * shares[k]};
    });
  }

  void gather(AtomState* states) {
    const MdAtoms atoms = view();
    const dvec3* origins = origins_.data();
    loops_.for_each(count_, [=] CORPUSCLE_HD(size_t rank) {
      const uint32_t i = atoms.places[rank];
      const AtomSpot spot = atoms.spots[i];
      states[rank] = {{spot.x, spot.y, spot.z},
                      spot.type,
                      atoms.velocities[i].vector(),
                      atoms.images[rank],
                      origins[rank]};
    });
    loops_.finish("gathering atoms");
  }

  void scatter(const AtomState* states) {
    const MdAtoms atoms = view();
    const float* masses = masses_.data();
    dvec3* origins = origins_.data();
    uint32_t* in_bins = in_bins_.data();
    uint32_t* in_groups = in_groups_.data();
    loops_.for_each(in_bins_.size(),
                    [=] CORPUSCLE_HD(size_t bin) { in_bins[bin] = in_groups[bin] = 0; });
    loops_.for_each(spare_homes, [=] CORPUSCLE_HD(size_t k) { atoms.homes[atoms.count + k] = {}; });
    loops_.for_each(count_, [=] CORPUSCLE_HD(size_t i) {
      const AtomState state = states[i];
      atoms.spots[i] = {state.place.x, state.place.y, state.place.z, state.type};
      atoms.velocities[i] = {state.velocity.x, state.velocity.y, state.velocity.z,
                             masses[state.type]};
      atoms.ranks[i] = i;
      atoms.images[i] = state.image;
      origins[i] = state.origin;
      if (i == 0) *atoms.status = {.events = {0, MdEvents::stale_lists}};
    });
  }

 private:
  static constexpr uint32_t spare_homes = 16;

  MdAtoms view() const {
    return {count_,
            params_.box * 0x1p-32,
            spots_.data(),
            homes_.data(),
            velocities_.data(),
            forces_.data(),
            ranks_.data(),
            places_.data(),
            images_.data(),
            bond_starts_.data(),
            bond_ends_.data(),
            shares_,
            quads_.data(),
            quad_counts_.data(),
            most_quads_,
            status_.data()};
  }
  MdBins bins() const { return {bin_counts_, params_.box / dvec3(bin_counts_), starts_.data()}; }
  MdForces forces() const {
    return {static_cast<uint32_t>(params_.masses.size()), only_pair_, pairs_.data(), bonds_.data(),
            static_cast<float>(params_.cutoff * params_.cutoff)};
  }
  double longest_move() const { return std::min(params_.smallest_sigma(), params_.cutoff) / 2; }

  void start_from(const Buffer<AtomState>& states, const Params& params) {
    params_ = params;
    pairs_.upload(pair_params(params));
    bonds_.upload(std::vector<vec2>(params.bonds.begin(), params.bonds.end()));
    masses_.upload(std::vector<float>(params.masses.begin(), params.masses.end()));
    only_pair_ = pair_params(params)[0];
    bin_counts_ = bin_counts_for(params, count_);
    make_room();
    scatter(states.data());
    renew_forces();
  }

  void renew_forces() {
    do {
      find_forces();
    } while (await());
  }

  void make_room() {
    shares_ = device_.is_host() || count_ > 100'000 ? 1 : 4;
    for (Buffer<AtomSpot>* each : {&spots_, &spare_spots_}) each->resize(count_);
    energies_.resize(count_);
    homes_.resize(count_ + spare_homes);
    quad_counts_.resize(count_ * shares_);
    for (Buffer<AtomVector>* each : {&velocities_, &forces_}) each->resize(count_);
    for (Buffer<uint32_t>* each : {&ranks_, &places_, &tickets_, &binned_ranks_})
      each->resize(count_);
    for (Buffer<uint32_t>* each : {&starts_, &in_bins_, &in_groups_})
      each->resize(bins().size() + 1);
    images_.resize(count_);
    origins_.resize(count_);
    status_.resize(1);
    step_sums_.resize(1);
    const double around = 4.19 * std::pow(params_.cutoff + params_.skin, 3) * count_ /
                          (params_.box.x * params_.box.y * params_.box.z);
    allow_quads(static_cast<uint32_t>(std::min<double>(around, count_) / 4 / shares_));
  }

  void allow_quads(uint32_t needed) {
    most_quads_ = needed + needed / 4 + 2;
    quads_.resize((size_t{count_} * shares_ + MdAtoms::tile) * most_quads_);
  }

  /// Queues the steps. The parameters are those of Steps.
  void take_steps(int64_t first_step, int64_t steps, const Drift& drift, const Kick& kick,
                  bool has_moved, bool wants_energies) {
    // Forces are about to be found again when lists are built, so their array is free.
    const ListSorting sorting{bins(),
                              static_cast<float>(params_.cutoff + params_.skin) * 1.00001F,
                              in_bins_.data(),
                              in_groups_.data(),
                              static_cast<uint32_t>(std::sqrt(bins().size())),
                              tickets_.data(),
                              binned_ranks_.data(),
                              forces_.data()};
    const auto run = [&]<uint32_t Shares>() {
      ThreadGrid::run(count_ * Shares,
                      Steps<Shares>{view(), spare_spots_.data(), sorting, forces(), tethers_, drift,
                                    kick, wants_energies ? energies_.data() : nullptr, first_step,
                                    static_cast<uint32_t>(steps), has_moved});
    };
    shares_ == 1 ? run.template operator()<1>() : run.template operator()<4>();
    if ((steps - (has_moved ? 1 : 0)) % 2 == 1) std::swap(spots_, spare_spots_);
    has_energies_ = wants_energies;
  }

  void find_forces() { take_steps(0, 1, {}, {}, true, true); }

  const AtomEnergy* energies() {
    if (!has_energies_) find_forces();
    return energies_.data();
  }

  void sum_to(MdSums* sums) {
    const auto molecules = static_cast<uint32_t>(std::max<size_t>(molecule_starts_.size(), 1) - 1);
    sum_atoms(loops_, view(), energies(), origins_.data(),
              {molecules, molecule_starts_.data(), molecule_members_.data()}, params_.box, sums);
  }

  bool rescales() const {
    return params_.thermostat == Thermostat::rescale || params_.thermostat == Thermostat::bussi;
  }

  /// The step at which a kernel must end, since a sum over all atoms is needed after it.
  int64_t next_stop(int64_t step, int64_t end, int64_t interval) const {
    for (const int64_t each : {interval, params_.drift_interval, int64_t{rescales() ? 1 : 0}}) {
      if (each > 0) end = std::min(end, step - step % each + each);
    }
    return end;
  }

  /// The first half of the next step, or nothing if a minimisation has converged.
  std::optional<Drift> plan_drift(Fire& fire) {
    const auto half_skin = static_cast<float>(params_.skin / 2);
    if (!params_.minimises)
      return Drift{1,
                   static_cast<float>(params_.dt / 2),
                   true,
                   static_cast<float>(params_.dt),
                   static_cast<float>(longest_move()),
                   false,
                   half_skin};
    const glm::dvec4 sums = sum_for_fire(loops_, view());
    if (std::sqrt(sums.w) <= params_.tolerance) return std::nullopt;
    const Fire::Step step = fire.adapt(dvec3(sums), params_.dt);
    return Drift{step.kept, step.push, false, step.dt, static_cast<float>(longest_move() / 10),
                 true,      half_skin};
  }

  Kick plan_kick() const {
    if (params_.minimises) return {};
    const double kept =
        params_.thermostat == Thermostat::langevin ? std::exp(-params_.dt / params_.damping) : 1;
    return {static_cast<float>(params_.dt / 2), static_cast<float>(kept),
            static_cast<float>(std::sqrt((1 - kept * kept) * params_.temperature)),
            static_cast<float>(longest_move() / params_.dt), params_.seed};
  }

  void control_velocities(int64_t step) {
    if (params_.minimises) return;
    if (params_.drift_interval > 0 && (step + 1) % params_.drift_interval == 0) {
      remove_drift(
          loops_, view(),
          std::inner_product(type_counts_.begin(), type_counts_.end(), params_.masses.begin(), 0.0),
          step_sums_.data());
    }
    if (rescales()) rescale(loops_, view(), params_, step, step_sums_.data());
  }

  /// Waits for what is queued. Where a list did not fit, it makes room, and gives the step that is
  /// yet to be ended.
  std::optional<int64_t> await() {
    const MdStatus status = loops_.fetch(status_.data());
    if ((status.faults & MdEvents::torn_bond) != 0)
      throw AtomsRunaway("a bond reaches nearly half way across the box");
    if ((status.faults & MdEvents::runaway) != 0)
      throw AtomsRunaway(text("an atom would move more than {:.2g} in one step", longest_move()));
    if (!status.has_halted()) return std::nullopt;
    allow_quads(std::ranges::max(quad_counts_.download()));
    const MdStatus fresh{.events = {0, MdEvents::stale_lists}, .builds = status.builds};
    device_.copy(status_.data(), &fresh, sizeof fresh);
    return status.step;
  }

  Device& device_;
  Loops loops_;
  Params params_;
  uint32_t count_ = 0;
  std::vector<double> type_counts_;
  PairLaw only_pair_{};
  ivec3 bin_counts_{1};
  uint32_t shares_ = 1;
  uint32_t most_quads_ = 0;
  bool has_energies_ = false;

  Buffer<AtomState> states_{device_};  ///< staging for load() and atoms()
  Buffer<AtomState> remembered_{device_};
  Buffer<dvec3> origins_{device_};
  Buffer<PairLaw> pairs_{device_};
  Buffer<vec2> bonds_{device_};
  Buffer<float> masses_{device_};
  Buffer<uint32_t> molecule_starts_{device_};
  Buffer<uint32_t> molecule_members_{device_};
  Buffer<AtomEnergy> energies_{device_};
  Buffer<uint32_t> histogram_{device_};
  Buffer<StepSums> step_sums_{device_};
  Buffer<MdSums> sums_{device_};
  Buffer<MdSums> rows_{device_};
  Tethers tethers_;
  Buffer<Tethers::Tether> tethers_by_rank_{device_};
  Buffer<uint32_t> pulled_{device_};
  Buffer<float> pull_shares_{device_};

  // As MdAtoms describes them
  Buffer<AtomSpot> spots_{device_};
  Buffer<AtomSpot> spare_spots_{device_};
  Buffer<AtomSpot> homes_{device_};
  Buffer<AtomVector> velocities_{device_};
  Buffer<AtomVector> forces_{device_};
  Buffer<uint32_t> ranks_{device_};
  Buffer<uint32_t> places_{device_};
  Buffer<ivec3> images_{device_};
  Buffer<uint32_t> bond_starts_{device_};
  Buffer<BondEnd> bond_ends_{device_};
  Buffer<Quad> quads_{device_};
  Buffer<uint32_t> quad_counts_{device_};
  Buffer<MdStatus> status_{device_};

  // For sorting
  Buffer<uint32_t> starts_{device_};
  Buffer<uint32_t> in_bins_{device_};
  Buffer<uint32_t> in_groups_{device_};
  Buffer<uint32_t> tickets_{device_};
  Buffer<uint32_t> binned_ranks_{device_};
};

}  // namespace corpuscle::md
