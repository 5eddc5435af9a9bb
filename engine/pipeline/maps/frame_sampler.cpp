#include "pipeline/maps/frame_sampler.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "io/forcefield/parameter_files.hpp"
#include "molecule/chemistry/elements.hpp"
#include "molecule/forcefield/lennard_jones.hpp"

namespace corpuscle::pipeline {

namespace {

/// The columns self_epsilon and self_rmin, if the probe is self and the frame has them.
std::array<Array<float>, 2> self_pairs(const IlsPlan& plan, const Frame& frame) {
  const NumberColumn* epsilons = frame.column("self_epsilon");
  const NumberColumn* rmins = frame.column("self_rmin");
  const auto is_usable = [&](const NumberColumn* column) {
    return column != nullptr && column->values.size() == frame.count();
  };
  if (plan.settings.word("probe") != "self" || !is_usable(epsilons) || !is_usable(rmins)) return {};
  return {epsilons->values, rmins->values};
}

bool is_same(const Array<float>& a, const Array<float>& b) {
  return a.host().data() == b.host().data() || std::ranges::equal(a.host(), b.host());
}

}  // namespace

void FrameSampler::take_atoms(const IlsPlan& plan, const Frame& frame) {
  pairs_.reset();
  accounted_.reset();
  force_field_ = plan.force_field;
  probe_ = plan.options.probe;
  values_.emplace(frame, *force_field_, io::built_in_force_field());
  std::vector<uint8_t> formula = mapped(
      probe_, [&](const ils::ProbeAtom& atom) { return molecule::atomic_number_of(atom.element); });
  ils::Probe typed = probe_;
  gas_atoms_.clear();
  for (const std::vector<uint32_t>& molecule :
       molecule::molecules_of_formula(*frame.topology, formula)) {
    if (gas_atoms_.empty()) type_probe(typed, molecule, *frame.topology, *values_);
    gas_atoms_.insert(gas_atoms_.end(), molecule.begin(), molecule.end());
  }
  std::ranges::sort(gas_atoms_);
  self_pairs_ = self_pairs(plan, frame);
  if (self_pairs_[0].empty()) {
    pairs_.emplace(typed, *values_, *force_field_);
  } else {
    pairs_.emplace(probe_[0], self_pairs_[0].host(), self_pairs_[1].host());
  }
}

void FrameSampler::leave_out_gas(const IlsPlan& plan, const Particles& particles) {
  felt_atoms_ = particles.indices;
  if (!gas_atoms_.empty() && !plan.feels_gas()) {
    std::vector<uint32_t> others;
    std::ranges::set_difference(particles.indices.host(), gas_atoms_, std::back_inserter(others));
    if (!others.empty()) felt_atoms_ = Array(std::move(others));  // or else the gas is the system
  }
  account_ = values_->account_for(felt_atoms_.host());
  if (const size_t left_out = particles.indices.size() - felt_atoms_.size(); left_out > 0) {
    account_.notes.push_back(
        text("The probe's own gas is left out, since it would hide its sites: {}. Set feel_gas to "
             "keep it.",
             counted(left_out, "atom")));
  }
  if (!pairs_->note().empty()) account_.notes.push_back(pairs_->note());
}

void FrameSampler::sample(const IlsPlan& plan, const FramePointer& frame, Buffer<float>& energies,
                          Progress& progress) {
  const Particles& particles = chooser_.choose(frame, plan.settings);
  if (!pairs_ || force_field_ != plan.force_field || probe_ != plan.options.probe ||
      !values_->suit(*frame) || !std::ranges::equal(self_pairs(plan, *frame), self_pairs_, is_same))
    take_atoms(plan, *frame);
  if (const std::pair wanted(particles.version, plan.feels_gas()); accounted_ != wanted) {
    accounted_.reset();
    leave_out_gas(plan, particles);
    accounted_ = wanted;
  }
  ParticleView felt = particles.view(*frame, device_);
  felt.indices = felt_atoms_.on(device_).data();
  felt.count = static_cast<uint32_t>(felt_atoms_.size());
  sampler_->sample({felt, pairs_->on(device_), frame->cell}, plan.options,
                   energies.resize(plan.options.lattice.size()), progress);
}

}  // namespace corpuscle::pipeline
