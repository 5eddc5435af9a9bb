#include "jobs/analyse.hpp"

#include <numeric>

#include "io/export/data_table_writer.hpp"
#include "io/export/frame_files.hpp"
#include "io/formats.hpp"

namespace corpuscle::jobs {

std::vector<pipeline::TimeSeries> analyse_frames(const Job& job, const scene::Scene& scene,
                                                 const scene::Scene::ModifierItem& modifier,
                                                 io::OutputFile& file) {
  const pipeline::ModifierKind& kind = *modifier.kind;
  const pipeline::ModifierChain chain =
      scene.sources()[modifier.source()].chain->through(modifier.id);
  const std::string extension = io::extension_of(file.path());
  std::vector<pipeline::TimeSeries> all_series;
  all_series.reserve(kind.plottables.scalars.size());
  for (const pipeline::ScalarKind& each : kind.plottables.scalars)
    all_series.push_back({each.name, unit_of(each.dimension, chain.source().units().length)});
  for_each_frame(job, [&](const JobStep& step) {
    const FramePointer frame = step.frame(chain);
    for (pipeline::TimeSeries& series : all_series)
      series.add(*frame, frame->scalars.at(series.name));
    if (extension == "csv") {
      const auto table = frame->tables.find(kind.name);
      if (table == frame->tables.end())
        fail("{} makes no table. Save its columns as .extxyz.", kind.name);
      io::write_data_table(file, table->second,
                           job.frames.size() > 1 ? std::optional(step.index) : std::nullopt,
                           step.place == 0);
    } else if (!extension.empty()) {
      std::vector<uint32_t> particles(frame->count());
      std::iota(particles.begin(), particles.end(), 0);
      io::write_extxyz_frame(file, *frame, particles);
    }
  });
  return all_series;
}

}  // namespace corpuscle::jobs
