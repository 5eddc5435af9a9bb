#include "scene/maps/frame_sampler.hpp"

#include "io/parameter_files.hpp"

namespace corpuscle {

void FrameSampler::sample(const IlsPlan& plan, const FramePointer& frame, Buffer<float>& energies,
                          Progress& progress) {
  const Particles& particles = chooser_.choose(frame, plan.settings);
  if (!values_ || force_field_ != plan.force_field || !values_->suit(*frame)) {
    accounted_version_ = 0;
    force_field_ = plan.force_field;
    values_.emplace(*frame, *force_field_, built_in_force_field());
  }
  if (accounted_version_ != particles.version) {
    account_ = values_->account_for(particles.indices.host());
    accounted_version_ = particles.version;
  }
  sampler_->sample({particles.view(*frame, device_), values_->epsilons().on(device_).data(),
                    values_->half_rmins().on(device_).data(), frame->cell},
                   plan.options, energies.resize(plan.options.lattice.size()), progress);
}

}  // namespace corpuscle
