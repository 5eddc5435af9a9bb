#include "base/strings.hpp"
#include "io/export/frame_files.hpp"
#include "io/formats.hpp"
#include "io/volume/map_files.hpp"
#include "jobs/jobs.hpp"
#include "pipeline/frame_sum.hpp"

namespace corpuscle::jobs {
namespace {

/// The scalars of a rank's frames.
class ScalarRows {
 public:
  explicit ScalarRows(const pipeline::ModifierKind& kind) : scalars_(kind.plottables.scalars) {}

  void add(const Frame& frame) {
    for (uint32_t k = 0; k < scalars_.size(); ++k) {
      if (scalars_[k].is_plotted)
        rows_.push_back({frame.index, k, frame.scalars.at(scalars_[k].name)});
    }
  }

  /// `overall` has the scalars that are found once.
  AnalysisSummary summary(Communicator& ranks, const Frame& overall) const {
    std::vector<Row> all = pipeline::joined_on_first(ranks, rows_);
    std::ranges::stable_sort(all, {}, &Row::frame);
    AnalysisSummary made{.results = overall};
    for (uint32_t k = 0; k < scalars_.size(); ++k) {
      const std::string& name = scalars_[k].name;
      if (!scalars_[k].is_plotted) {
        if (const double* value = find_in(overall.scalars, name))
          made.overall.push_back({name, *value});
        continue;
      }
      pipeline::TimeSeries& series = made.by_frame.emplace_back(name);
      for (const Row& row : all) {
        if (row.scalar == k) series.values.push_back(row.value);
      }
    }
    return made;
  }

 private:
  struct Row {
    uint64_t frame;
    uint64_t scalar;
    double value;
  };

  std::span<const pipeline::ScalarKind> scalars_;
  std::vector<Row> rows_;
};

void write_particles(io::OutputFile& file, const Frame& frame) {
  io::write_extxyz_frame(file, frame, indices_below(frame.count()));
}

AnalysisSummary analyse_each(const Job& job, const pipeline::ModifierChain& chain,
                             const pipeline::ModifierKind& kind, io::OutputFile& file) {
  const std::string extension = io::extension_of(file.path());
  ScalarRows rows(kind);
  Frame overall;
  pipeline::ChainCursor cursor(job.frames.stride() * job.ranks.size());
  // The ranks take a frame each, and then hand their rows of the table to the first.
  for (size_t round = 0; job.frames.reach(round, job.progress); round += job.ranks.size()) {
    std::string lines;
    job.ranks.together(job.progress, [&] {
      const size_t place = round + job.ranks.rank();
      if (place >= job.frames.size()) return;
      job.frames.report(place, job.progress);
      Progress within(&job.progress);
      const FramePointer frame =
          cursor.frame(chain, job.frames[place], job.frames.size() == 1 ? job.progress : within);
      rows.add(*frame);
      if (job.frames.stream() != nullptr || place + job.ranks.size() >= job.frames.size())
        overall = *frame;
      if (extension == "csv") {
        lines = io::data_table_text(
            frame->tables.at(kind.name),
            job.frames.size() > 1 ? std::optional(frame->index) : std::nullopt, place == 0);
      } else if (!extension.empty()) {
        write_particles(file, *frame);
      }
    });
    job.ranks.funnel(lines, [&](std::string_view some) { file.write(some); });
  }
  return rows.summary(job.ranks, overall);
}

AnalysisSummary analyse_together(const Job& job, const pipeline::ModifierSetup& setup,
                                 io::OutputFile& file) {
  const std::string extension = io::extension_of(file.path());
  const bool saves_particles = is_one_of(extension, "extxyz xyz");
  const bool has_own_columns = setup.kind->make != nullptr;
  ScalarRows rows(*setup.kind);
  std::optional<Frame> first;
  const std::unique_ptr<pipeline::FrameSum> sum =
      pipeline::sum_frames(setup, job.frames, false, job.ranks, job.progress,
                           [&](const Frame& frame, pipeline::FrameSum&) {
                             if (!first) first = frame;
                             rows.add(frame);
                             if (saves_particles && has_own_columns) write_particles(file, frame);
                           });
  job.ranks.together(job.progress, [&] {
    if (!job.ranks.is_first()) return;
    sum->write(*first, job.progress);
    if (extension == "csv") {
      file.write(io::data_table_text(first->tables.at(setup.kind->name)));
    } else if (saves_particles) {
      if (!has_own_columns) write_particles(file, *first);
    } else if (!extension.empty()) {
      if (!first->grid) fail("The selection has no particles in any of the frames.");
      io::write_map(file, *first->grid, "Mean number density");
    }
  });
  return rows.summary(job.ranks, first.value_or(Frame()));
}

}  // namespace

AnalysisSummary analyse_frames(const Job& job, const scene::Scene& scene,
                               const scene::ModifierItem& modifier, const std::string& path) {
  const pipeline::ModifierKind& kind = *modifier.kind;
  const pipeline::ModifierChain& chain = *scene.sources()[modifier.source()].chain;
  // Writing every particle takes longer than analysing it, so the first rank does both.
  const bool is_shared = kind.make == nullptr || !is_one_of(io::extension_of(path), "extxyz xyz");
  if (!is_shared && !job.ranks.is_first()) return {};
  const Job own{job.frames, job.progress, job.warn, is_shared ? job.ranks : alone()};
  io::OutputFile file(path, !path.empty() && job.ranks.is_first());
  AnalysisSummary summary =
      kind.start_sum == nullptr
          ? analyse_each(own, chain.through(modifier.id), kind, file)
          : analyse_together(
                own, {&kind, modifier.settings, chain.before(modifier.id), &scene.backend()}, file);
  file.commit();
  return summary;
}

}  // namespace corpuscle::jobs
