// What Python tells a running job, and the forces that it applies.
#include "base/strings.hpp"
#include "core/arrays.hpp"
#include "core/scenes.hpp"
#include "molecule/selection.hpp"
#include "pipeline/chain_cursor.hpp"
#include "pipeline/sources/imd/imd_source.hpp"

namespace corpuscle::python {
namespace {

using pipeline::ImdSource;

template <class Work>
auto with_job(HeldScene& held, const std::string& target, const Work& work) {
  return held.read("Steering", [&](const scene::Scene& scene, Progress& progress) {
    ImdSource* job = source_named(scene, target).imd();
    if (job == nullptr) fail("That source is no longer a running job.");
    return work(*job, progress);
  });
}

void await_link(const ImdSource& job, ImdSource::Link passing, const Progress& progress) {
  for (; job.status().link == passing; std::this_thread::sleep_for(std::chrono::milliseconds(2)))
    progress.check();
}

void tell_job(HeldScene& held, const std::string& target, const std::string& order) {
  with_job(held, target, [&](ImdSource& job, const Progress& progress) {
    if (order == "detach") {
      job.detach();
      await_link(job, ImdSource::Link::attached, progress);
      return true;
    }
    if (order == "connect_again") job.connect_again();
    await_link(job, ImdSource::Link::connecting, progress);
    if (const ImdSource::Status status = job.status(); status.link != ImdSource::Link::attached)
      fail("{}", trim("The job is not attached. " + status.ending));
    if (order == "end") job.end_job();
    if (is_one_of(order, "pause resume")) job.set_paused(order == "pause");
    return true;
  });
}

nb::dict job_energies(HeldScene& held, const std::string& target) {
  const pipeline::SimulationLog log =
      with_job(held, target, [](const ImdSource& job, const Progress&) { return job.energies(); });
  nb::dict all;
  for (size_t k = 0; k < log.latest.size(); ++k)
    all[log.latest[k].name.c_str()] = to_numpy(log.history[k]);
  return all;
}

/// An empty selection ends the pull.
void pull_atoms(HeldScene& held, const std::string& target, const std::string& selection,
                const std::array<double, 3>& force) {
  held.read("Steering", [&](const scene::Scene& scene, Progress& progress) {
    const scene::SourceItem& item = source_named(scene, target);
    Pull pull;
    if (!selection.empty()) {
      if (!item.source->can_pull())
        fail(
            "Atoms can be pulled only in molecular dynamics, or in an attached job whose units are "
            "known.");
      const size_t index = scene.frame_of(item);
      item.source->seek(index);
      const FramePointer frame = pipeline::ChainCursor().frame(*item.chain, index, progress);
      pull = Pull::constant(molecule::select(selection, *frame),
                            dvec3(force[0], force[1], force[2]) * frame->turn);
      if (pull.atoms.empty()) fail("The selection {} chooses no atom to pull.", excerpt(selection));
    }
    item.source->pull(pull);
    return true;
  });
}

}  // namespace

void bind_steering(nb::module_& module) {
  module.def("tell_job", tell_job);
  module.def("job_energies", job_energies);
  module.def("pull", pull_atoms);
  module.def("job_state", [](HeldScene& held, const std::string& target) {
    return with_job(held, target, [](const ImdSource& job, const Progress&) {
      const ImdSource::Status status = job.status();
      return std::pair(status.link == ImdSource::Link::attached, status.is_paused);
    });
  });
}

}  // namespace corpuscle::python
