#include "base/strings.hpp"
#include "io/export/frame_files.hpp"
#include "jobs/jobs.hpp"
#include "molecule/selection.hpp"

namespace corpuscle::jobs {

size_t convert_frames(const Job& job, const pipeline::ModifierChain& chain,
                      const std::string& selection, io::OutputFile& file) {
  io::FrameWriter writer(file, job.frames.size(), job.warn, chain.alignment() != nullptr);
  std::shared_ptr<const Topology> topology;
  std::optional<molecule::Selection> parsed;
  std::vector<uint32_t> atoms;
  size_t most_atoms = 0;
  for_each_frame(job, [&](const JobStep& step) {
    const FramePointer frame = step.frame(chain);
    const bool is_new = std::exchange(topology, frame->topology) != frame->topology;
    if (is_new) parsed.emplace(selection, *frame);
    if (is_new || parsed->varies_by_frame()) atoms = parsed->evaluate(*frame);
    most_atoms = std::max(most_atoms, atoms.size());
    writer.add(*frame, atoms);
  });
  if (most_atoms == 0) fail("The selection {} chooses no atom.", excerpt(selection));
  writer.finish();
  return most_atoms;
}

}  // namespace corpuscle::jobs
