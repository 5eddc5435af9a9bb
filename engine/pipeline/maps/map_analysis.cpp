#include <algorithm>
#include <map>
#include <set>

#include "base/declare.hpp"
#include "base/strings.hpp"
#include "ils/landscape.hpp"
#include "neighbours/point_tree.hpp"
#include "pipeline/maps/enclosure.hpp"
#include "pipeline/maps/map_report.hpp"

namespace corpuscle::pipeline {
namespace {

constexpr float lining_distance = 4.5F;
constexpr float solvent_distance = 5;

/// Without a periodic cell, a solvent ends at a vacuum, and the dents in that edge are no sites.
void drop_minima_in_solvent(std::vector<ils::Basin>& basins, MapReport& report, const Frame& frame,
                            std::span<const uint32_t> atoms,
                            const std::vector<neighbours::SearchPoint>& solute) {
  if (frame.is_periodic() || solute.empty() || !is_solvated(frame, atoms, solute.size())) return;
  const neighbours::PointTree tree(solute, solvent_distance, frame.cell);
  const Lattice& lattice = report.map.energies.lattice;
  const size_t dropped = std::erase_if(basins, [&](const ils::Basin& basin) {
    return !tree.any_near(lattice.position(lattice.voxel(basin.voxel)) - frame.origin,
                          [](uint32_t, float) { return true; });
  });
  if (dropped > 0)
    report.notes.emplace_back(
        "There is no periodic cell, so minima in the solvent and at its edge are not listed.");
}

/// Moves the buried basins to the front, and gives their number. If there are very many basins,
/// only the deepest are tested.
size_t put_buried_first(std::vector<ils::Basin>& basins, const Lattice& lattice,
                        const Enclosure& enclosure) {
  constexpr size_t most = 20'000;
  std::vector<uint8_t> is_buried(basins.size());
#pragma omp parallel for schedule(dynamic, 16)
  for (size_t i = 0; i < std::min(basins.size(), most); ++i) {
    is_buried[i] =
        enclosure.at(lattice.position(lattice.voxel(basins[i].voxel))) >= Enclosure::buried ? 1 : 0;
  }
  std::vector<uint32_t> order = indices_below(basins.size());
  const size_t open =
      std::ranges::stable_partition(order, [&](uint32_t i) { return is_buried[i] != 0; }).size();
  basins = mapped(order, [&](uint32_t i) { return basins[i]; });
  return basins.size() - open;
}

/// Whether a residue's name and number are not enough to tell it from one in another part.
bool numbers_repeat(const Topology& topology, const std::vector<neighbours::SearchPoint>& solute,
                    const TextColumn& parts) {
  const std::vector<uint32_t>& names = topology.labels("resname").codes();
  std::map<std::pair<int32_t, uint32_t>, uint32_t> part_of;
  return parts.labels().size() > 1 &&
         std::ranges::any_of(solute, [&](const neighbours::SearchPoint& atom) {
           const uint32_t part = parts.codes()[atom.index];
           return part_of.try_emplace({topology.resid[atom.index], names[atom.index]}, part)
                      .first->second != part;
         });
}

void add_linings(std::vector<MapSite>& sites, const Frame& frame,
                 const std::vector<neighbours::SearchPoint>& solute) {
  const Topology& topology = *frame.topology;
  std::vector<neighbours::SearchPoint> centres;
  centres.reserve(sites.size());
  for (uint32_t i = 0; i < sites.size(); ++i)
    centres.push_back({sites[i].position - frame.origin, i});
  const neighbours::PointTree tree(std::move(centres), lining_distance, frame.cell);
  const TextColumn& residue_names = topology.labels("resname");
  const TextColumn& segments = topology.labels("segname");
  const TextColumn& parts = segments.labels().size() > 1 ? segments : topology.labels("chain");
  const bool has_parts = numbers_repeat(topology, solute, parts);

  std::set<std::pair<uint32_t, uint32_t>> listed;
  for (const auto& [position, i] : solute) {
    if (residue_names[i].empty()) continue;
    tree.any_near(position, [&, atom = i](uint32_t site, float) {
      if (listed.emplace(site, topology.residue[atom]).second) {
        sites[site].lining.push_back(
            text("{}{}{}{}", has_parts && !parts[atom].empty() ? parts[atom] + ":" : "",
                 residue_names[atom], topology.resid[atom], topology.labels("insertion")[atom]));
      }
      return false;
    });
  }
}

MapPoint point_at(const ils::AveragedMap& map, uint32_t voxel) {
  const Lattice& lattice = map.energies.lattice;
  return {lattice.position(lattice.voxel(voxel)), map.energies.values.host()[voxel],
          map.errors.empty() ? std::nullopt : std::optional<double>(map.errors.host()[voxel])};
}

std::optional<dvec3> parse_place(const std::string& name) {
  const std::vector<std::string> parts = split(name, ',');
  const auto is_number = [](const std::string& part) { return parse_number(part).has_value(); };
  if (parts.size() != 3 || !std::ranges::all_of(parts, is_number)) return std::nullopt;
  return dvec3(*parse_number(parts[0]), *parse_number(parts[1]), *parse_number(parts[2]));
}

bool is_solvent_name(const std::string& name) {
  return same_ignoring_case(trim(name), "solvent");
}

/// The voxel that a site's number or a position x,y,z names.
uint32_t voxel_named(const MapReport& report, std::string_view parameter, const std::string& name) {
  dvec3 position;
  if (const auto number = parse_integer(name)) {
    if (*number < 1 || *number > std::ssize(report.sites)) {
      fail("{} is site {}, but the map has {} sites, counted from 1.", parameter, *number,
           report.sites.size());
    }
    position = report.sites[*number - 1].position;
  } else {
    position = parse_place(name).value();
  }
  const Lattice& lattice = report.map.energies.lattice;
  const dvec3 voxel = glm::floor(glm::inverse(lattice.steps) * (position - lattice.origin) + 0.5);
  if (glm::clamp(voxel, dvec3(0), dvec3(lattice.counts - 1)) != voxel) {
    fail("{} is {}, which lies outside the map.", parameter, name);
  }
  return lattice.index(voxel);
}

std::vector<PathPoint> traced(const ils::AveragedMap& map, const std::vector<uint32_t>& voxels) {
  std::vector<PathPoint> path;
  for (const uint32_t voxel : voxels) {
    const MapPoint point = point_at(map, voxel);
    path.push_back({point, point.position});
  }
  for (int pass = 0; pass < 3; ++pass) {
    dvec3 before = path[0].smoothed;
    for (size_t i = 1; i + 1 < path.size(); ++i) {
      before = std::exchange(path[i].smoothed,
                             (before + 2.0 * path[i].smoothed + path[i + 1].smoothed) / 4.0);
    }
  }
  for (size_t i = 1; i < path.size(); ++i) {
    path[i].distance = path[i - 1].distance + glm::distance(path[i - 1].smoothed, path[i].smoothed);
  }
  return path;
}

std::vector<PathPoint> find_path(const MapReport& report, const Settings& settings,
                                 const Frame& frame, std::vector<neighbours::SearchPoint> solute,
                                 const Progress& progress) {
  const Grid& map = report.map.energies;
  check_path_ends(settings);
  const uint32_t start = voxel_named(report, "path_from", settings.word("path_from"));
  const std::string& end = settings.word("path_to");
  if (!is_solvent_name(end)) {
    const uint32_t goal = voxel_named(report, "path_to", end);
    return traced(report.map, ils::lowest_barrier_path(
                                  map, start, [&](uint32_t i) { return i == goal; }, progress));
  }
  const bool has_solute = !solute.empty();
  const neighbours::PointTree tree(std::move(solute), solvent_distance, frame.cell);
  const auto is_solvent = [&](uint32_t i) {
    const ivec3 voxel = map.lattice.voxel(i);
    if (!has_solute) return !map.lattice.holds(voxel - 1) || !map.lattice.holds(voxel + 1);
    return !tree.any_near(map.lattice.position(voxel) - frame.origin,
                          [](uint32_t, float) { return true; });
  };
  const std::vector<uint32_t> voxels = ils::lowest_barrier_path(map, start, is_solvent, progress);
  if (voxels.empty()) {
    fail(
        "No path leads to the solvent, since no voxel is {} Å from the solute. Enlarge the region.",
        solvent_distance);
  }
  return traced(report.map, voxels);
}

}  // namespace

Parameters site_parameters() {
  const Parameters all{
      declare::integer("most_sites", 200, {0, 10000}, {0, 200},
                       "The maximum number of sites (minima of the free energy) to list. Buried "
                       "sites come first, and each group is sorted from the deepest. With 0, there "
                       "is no search for sites."),
      declare::integer("numbered_sites", 6, {0, 500}, {0, 30},
                       "How many of the listed sites are labelled with their numbers in the view."),
      declare::number("site_level", -2, {}, {-15, 10},
                      "The energy threshold for sites. A site's minimum must lie below it, and the "
                      "site's volume is the part that lies below it.",
                      {.dimension = Dimension::energy}),
      declare::number("prominence", 1, {.low = 0}, {0, 10},
                      "A minimum counts as a separate site if a barrier at least this high "
                      "separates it from all deeper minima.",
                      {.dimension = Dimension::energy}),
      declare::text("path_from", "",
                    "The start of the lowest-barrier path: a site's number, or a position x,y,z. "
                    "If it is empty, no path is computed."),
      declare::text(
          "path_to", "solvent",
          "The end of the lowest-barrier path: a site's number, a position x,y,z, or solvent.")};
  return declare::group("Sites and paths", all);
}

void check_path_ends(const Settings& settings) {
  if (trim(settings.word("path_from")).empty()) return;
  for (const bool is_end : {false, true}) {
    const char* parameter = is_end ? "path_to" : "path_from";
    const std::string& name = settings.word(parameter);
    if (parse_integer(name) || parse_place(name) || (is_end && is_solvent_name(name))) continue;
    fail("{} must be {}a site's number or a place such as 1.5,0,-2, not {}.", parameter,
         is_end ? "solvent, " : "", excerpt(name));
  }
}

void analyse_map(MapReport& report, const Settings& settings, const Frame& frame,
                 std::span<const uint32_t> atoms, const Progress& progress) {
  const auto most = static_cast<size_t>(settings.integer("most_sites"));
  const bool wants_path = !trim(settings.word("path_from")).empty();
  if (most == 0 && !wants_path) return;
  std::vector<neighbours::SearchPoint> solute = solute_of(frame, atoms);
  const Grid& map = report.map.energies;
  if (most > 0) {
    std::vector<ils::Basin> basins =
        ils::find_basins(map, settings.as_float("site_level"), settings.as_float("prominence"));
    drop_minima_in_solvent(basins, report, frame, atoms, solute);
    const std::optional<Enclosure> enclosure = Enclosure::of(frame, solute);
    const size_t buried = enclosure ? put_buried_first(basins, map.lattice, *enclosure) : 0;
    if (basins.size() > most) {
      report.notes.push_back(
          text("The first {} of {} minima are listed.", most, with_commas(basins.size())));
      basins.resize(most);
    }
    for (const ils::Basin& basin : basins) {
      report.sites.push_back({point_at(report.map, basin.voxel),
                              static_cast<double>(basin.voxels) * map.lattice.voxel_volume()});
      if (enclosure) report.sites.back().is_buried = report.sites.size() <= buried;
    }
    if (!basins.empty()) report.deepest_voxel = basins[0].voxel;
    add_linings(report.sites, frame, solute);
  }
  try {
    if (wants_path) report.path = find_path(report, settings, frame, std::move(solute), progress);
  } catch (const Error& error) {
    report.warnings.push_back(report.path_problem = error.what());
  }
}

}  // namespace corpuscle::pipeline
