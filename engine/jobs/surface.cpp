#include "base/strings.hpp"
#include "io/export/mesh_files.hpp"
#include "jobs/jobs.hpp"
#include "pipeline/frame_sum.hpp"

namespace corpuscle::jobs {
namespace {

using MeshTaker = std::function<void(const pipeline::BufferedLayer&, const SurfaceSummary&)>;

void for_each_surface(const Job& job, const scene::Scene& scene, const scene::LayerItem& layer,
                      const MeshTaker& take) {
  const std::shared_ptr<const pipeline::ModifierChain>& chain =
      scene.sources()[layer.source()].chain;
  pipeline::BufferedLayer surface(*layer.kind, layer.settings, chain, scene.backend());
  for_each_frame(job, [&](const JobStep& step) {
    const FramePointer frame = step.frame(*chain);
    const pipeline::LayerStatus& status = surface.evaluate(frame, step.progress);
    const auto [area, volume] = surface.measures();
    take(surface, {step.index, frame->time, area, volume, status.geometry.links,
                   status.geometry.points, status.chosen.size()});
  });
}

void expect_particles(size_t count, const Settings& layer) {
  if (count == 0) fail("The selection {} chooses no atom.", excerpt(layer.word("selection")));
}

}  // namespace

SurfaceSummary save_surface(const Job& job, const scene::Scene& scene,
                            const scene::LayerItem& layer, io::OutputFile& file) {
  SurfaceSummary saved;
  for_each_surface(
      job, scene, layer,
      [&](const pipeline::BufferedLayer& surface, const SurfaceSummary& summary) {
        expect_particles(summary.particles, layer.settings);
        if (summary.triangles == 0 && !trim(layer.settings.word("near")).empty())
          fail("No part of the surface is near {}.", excerpt(layer.settings.word("near")));
        if (summary.triangles == 0 && layer.settings.word("method") != "gaussian")
          fail("There is no surface, since no grid point is within it. Lower the spacing.");
        if (summary.triangles == 0) {
          fail(
              "There is no surface: the density reaches the isovalue {} at no grid "
              "point. Lower the "
              "isovalue or the spacing.",
              layer.settings.number("isovalue"));
        }
        io::write_mesh(file, surface.mesh(), job.progress);
        saved = summary;
      });
  return saved;
}

SurfaceSummary save_surface_table(const Job& job, const scene::Scene& scene,
                                  const scene::LayerItem& layer, io::OutputFile& file) {
  std::vector<SurfaceSummary> own;
  for_each_surface(
      job, scene, layer,
      [&](const pipeline::BufferedLayer&, const SurfaceSummary& row) { own.push_back(row); });
  std::vector<SurfaceSummary> rows = pipeline::joined_on_first(job.ranks, own);
  if (!job.ranks.is_first()) return {};
  std::ranges::sort(rows, {}, &SurfaceSummary::frame);

  dvec3 sums(0);
  file.write("frame,time,area,volume,triangles\n");
  for (const SurfaceSummary& row : rows) {
    file.write(text("{},{},{:.7g},{:.7g},{}\n", row.frame,
                    row.time ? text("{:.9g}", *row.time) : "", row.area, row.volume,
                    row.triangles));
    sums += dvec3(row.area, row.volume, row.triangles);
  }
  expect_particles(std::ranges::max(rows, {}, &SurfaceSummary::particles).particles,
                   layer.settings);
  const dvec3 means = sums / static_cast<double>(rows.size());
  return {
      .area = means.x, .volume = means.y, .triangles = static_cast<size_t>(std::llround(means.z))};
}

}  // namespace corpuscle::jobs
