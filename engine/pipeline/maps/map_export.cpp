#include "base/strings.hpp"
#include "io/volume/map_files.hpp"
#include "pipeline/maps/map_report.hpp"

namespace corpuscle::pipeline {
namespace {

std::string energy_cell(const MapReport& report, std::optional<double> energy) {
  return energy ? text("{:.4f}", *energy * report.unit.per_kt) : "";
}

std::string point_cells(const MapReport& report, const MapPoint& point) {
  return text("{:.3f},{:.3f},{:.3f},{},{}", point.position.x, point.position.y, point.position.z,
              energy_cell(report, point.energy), energy_cell(report, point.error));
}

/// The title of a map file. It contains no user's text, since the formats cannot quote it.
std::string title(const MapReport& report, std::string_view quantity) {
  if (report.map.frames == 0) return "Map";
  return text("{} [kT], {}, {}", quantity, report.subject, counted(report.map.frames, "frame"));
}

void write_sites(io::OutputFile& file, const MapReport& report) {
  file.write(text("site,x,y,z,depth ({0}),error ({0}),volume,lining,buried\n", report.unit.name));
  for (size_t i = 0; i < report.sites.size(); ++i) {
    const MapSite& site = report.sites[i];
    file.write(text("{},{},{:.6g},{},{}\n", i + 1, point_cells(report, site), site.volume,
                    csv_cell(join(site.lining, " ")),
                    site.is_buried ? text("{:d}", *site.is_buried) : ""));
  }
}

void write_path(io::OutputFile& file, const MapReport& report) {
  file.write(text("distance,x,y,z,energy ({0}),error ({0})\n", report.unit.name));
  for (const PathPoint& point : report.path) {
    file.write(text("{:.3f},{}\n", point.distance, point_cells(report, point)));
  }
}

void write_convergence(io::OutputFile& file, const MapReport& report) {
  file.write(text("frames,region ({0}),site 1 ({0})\n", report.unit.name));
  for (const auto& [frames, region, voxel] : report.convergence) {
    file.write(text("{},{},{}\n", frames, energy_cell(report, region), energy_cell(report, voxel)));
  }
}

std::string no_obstacle(const MapReport& /*report*/) {
  return "";
}

}  // namespace

std::span<const MapExport> map_exports() {
  static constexpr MapExport all[] = {
      {"map", "The map, in kT (.dx, .mrc or .cube).", io::map_extensions, no_obstacle,
       [](io::OutputFile& file, const MapReport& report) {
         io::write_map(file, report.map.energies, title(report, "Free energy"));
       }},
      {"errors", "A map of each voxel's standard error, in kT (.dx, .mrc or .cube).",
       io::map_extensions,
       [](const MapReport& report) -> std::string {
         return report.map.errors.empty()
                    ? "Standard errors need an average over two or more blocks of frames."
                    : "";
       },
       [](io::OutputFile& file, const MapReport& report) {
         io::write_map(file, {report.map.energies.lattice, report.map.errors},
                       title(report, "Standard error"));
       }},
      {"sites", "A table of the minima (.csv).", "csv", no_obstacle, write_sites},
      {"path", "A table of the energy along the lowest-barrier path (.csv).", "csv",
       [](const MapReport& report) -> std::string {
         if (!report.path.empty()) return "";
         return report.path_problem.empty()
                    ? "There is no path, since it has no start. Set path_from."
                    : report.path_problem;
       },
       write_path},
      {"convergence", "A table of the average as frames are added (.csv).", "csv",
       [](const MapReport& report) -> std::string {
         return report.convergence.empty()
                    ? "This map is not an average over frames, so it has no convergence table."
                    : "";
       },
       write_convergence}};
  return all;
}

}  // namespace corpuscle::pipeline
