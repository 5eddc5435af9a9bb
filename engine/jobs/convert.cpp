#include "base/strings.hpp"
#include "io/export/frame_files.hpp"
#include "io/formats.hpp"
#include "jobs/jobs.hpp"
#include "molecule/attributes.hpp"
#include "molecule/selection.hpp"

namespace corpuscle::jobs {

void prepare_to_convert(scene::Scene& scene, const std::string& path, const Warn& warn) {
  const scene::SourceItem& item = scene.sources()[0];
  molecule::need_positions(*item.source->first());
  if (item.kind->reads_files && is_one_of(io::extension_of(path), "extxyz xyz csv"))
    scene.apply(Edit::set("sources.0.every_digit", true));
  if (item.chain->alignment() == nullptr || io::FrameWriter::keeps_turned_cell(path)) return;
  const FramePointer first = item.frame(0);
  if (!first->cell) return;
  // Without a cell, nothing could join molecules later, or find what lies beside the fitted atoms.
  if (first->cell->any_periodic() && trim(item.settings.word("centre")).empty())
    scene.apply(Edit::set("sources.0.centre", item.settings["align"]));
  warn(
      text("{} cannot hold a cell that turns with the fit, so it has none, and its molecules are "
           "whole around the fitted atoms. Extended XYZ keeps the cell.",
           path));
}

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
