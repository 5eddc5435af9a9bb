#include "io/export/frame_files.hpp"
#include "io/formats.hpp"
#include "jobs/jobs.hpp"

namespace corpuscle::jobs {

std::vector<pipeline::TimeSeries> analyse_frames(const Job& job, const scene::Scene& scene,
                                                 const scene::ModifierItem& modifier,
                                                 io::OutputFile& file) {
  const pipeline::ModifierKind& kind = *modifier.kind;
  const pipeline::ModifierChain chain =
      scene.sources()[modifier.source()].chain->through(modifier.id);
  const std::string extension = io::extension_of(file.path());
  auto all_series = mapped(kind.plottables.scalars, [&](const pipeline::ScalarKind& each) {
    return pipeline::TimeSeries{each.name, unit_of(each.dimension, chain.source().units().length)};
  });
  for_each_frame(job, [&](const JobStep& step) {
    const FramePointer frame = step.frame(chain);
    for (pipeline::TimeSeries& series : all_series)
      series.add(*frame, frame->scalars.at(series.name));
    if (extension == "csv") {
      const auto* table = find_in(frame->tables, kind.name);
      if (table == nullptr) fail("{} makes no table. Save its columns as .extxyz.", kind.name);
      io::write_data_table(file, *table,
                           job.frames.size() > 1 ? std::optional(step.index) : std::nullopt,
                           step.place == 0);
    } else if (!extension.empty()) {
      io::write_extxyz_frame(file, *frame, indices_below(frame->count()));
    }
  });
  return all_series;
}

}  // namespace corpuscle::jobs
