#include "jobs/analyse.hpp"

#include <numeric>

#include "io/export/data_table_writer.hpp"
#include "io/export/frame_files.hpp"
#include "io/formats.hpp"

namespace corpuscle {

std::vector<TimeSeries> analyse_frames(const Job& job, const Scene& scene,
                                       const Scene::ModifierItem& modifier, OutputFile& file) {
  const ModifierKind& kind = *modifier.kind;
  const ModifierChain chain = scene.sources()[modifier.source()].chain->through(modifier.id);
  const std::string extension = extension_of(file.path());
  std::vector<TimeSeries> all_series;
  for (const ScalarKind& each : kind.plottables.scalars)
    all_series.push_back({each.name, unit_of(each.dimension, chain.source().units().length)});
  for_each_frame(job, [&](const JobStep& step) {
    const FramePointer frame = step.frame(chain);
    for (TimeSeries& series : all_series) series.add(*frame, frame->scalars.at(series.name));
    if (extension == "csv") {
      const auto table = frame->tables.find(kind.name);
      if (table == frame->tables.end())
        fail("{} makes no table. Save its columns as .extxyz.", kind.name);
      write_data_table(file, table->second,
                       job.frames.size() > 1 ? std::optional(step.index) : std::nullopt,
                       step.place == 0);
    } else if (!extension.empty()) {
      std::vector<uint32_t> particles(frame->count());
      std::iota(particles.begin(), particles.end(), 0);
      write_extxyz_frame(file, *frame, particles);
    }
  });
  return all_series;
}

}  // namespace corpuscle
