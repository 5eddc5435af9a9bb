#include "jobs/jobs.hpp"
#include "pipeline/maps/frame_sampler.hpp"

namespace corpuscle::jobs {

std::optional<AveragedIls> average_ils(const Job& job, const scene::Scene& scene,
                                       const scene::LayerItem& layer) {
  const std::shared_ptr<const pipeline::ModifierChain>& chain =
      scene.sources()[layer.source()].chain;
  // The atoms of a frame that is mapped alone may have left the region that they had in frame 0.
  const bool is_lone_frame =
      job.frames.size() == 1 && chain->alignment() == nullptr && chain->is_stored();
  const pipeline::IlsPlan plan(layer.settings, chain->frame(is_lone_frame ? job.frames[0] : 0),
                               chain->source().units(), nullptr, job.progress);
  pipeline::FrameSampler sampler(scene.backend());
  Buffer<float> energies(scene.backend().device());
  pipeline::IlsAverage average(scene.backend());
  average.reset(plan);
  const FramePointer first = chain->frame(job.frames[0]);

  std::string failure;
  try {
    for_each_frame(job, [&](const JobStep& step) {
      sampler.sample(plan, step.frame(*chain), energies, step.progress);
      average.add(step.place, energies, sampler.account());
      if (step.place > 0) return;
      job.warn(sampler.account().summary);
      std::ranges::for_each(sampler.account().notes, job.warn);
      std::ranges::for_each(sampler.account().warnings, job.warn);
    });
  } catch (const std::exception& cause) {
    if (job.ranks.sum(average.frames()) == 0) throw;
    failure = cause.what();
  }
  average.gather(job.ranks);
  if (!job.ranks.is_first()) return std::nullopt;
  pipeline::ParticleChooser chooser;
  return AveragedIls{
      average.report({*first, chooser.choose(first, layer.settings), layer.settings, chain},
                     Progress()),
      sampler.account(), failure};
}

}  // namespace corpuscle::jobs
