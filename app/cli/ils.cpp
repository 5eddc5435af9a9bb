#include <nlohmann/json.hpp>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <set>

#include "app/cli/scene_options.hpp"
#include "app/cli/terminal.hpp"
#include "base/declare.hpp"
#include "base/strings.hpp"
#include "jobs/jobs.hpp"
#include "pipeline/maps/map_report.hpp"
#include "pipeline/sources/imd/imd_source.hpp"
#include "scene/registry.hpp"

namespace corpuscle::app {
namespace {

/// The files that were asked for. They are opened before the work, which a bad name would waste.
class Outputs {
 public:
  explicit Outputs(const Invocation& invocation) {
    for (const pipeline::MapExport& kind : pipeline::map_exports()) {
      const auto path = kind.name == "map" ? invocation.output : invocation.word(kind.name);
      if (!path) continue;
      io::expect_extension(*path, kind.extensions);
      for (const auto& [other, earlier] : wanted_) {
        if (io::is_same_path(earlier, *path))
          throw UsageError(
              text("{} is named for both the {} and the {}.", *path, other->name, kind.name));
      }
      wanted_.emplace_back(&kind, *path);
    }
    for (const auto& [kind, path] : wanted_)
      files_.emplace_back(path, invocation.ranks->is_first());
  }

  void spare_inputs_of(const scene::Scene& scene) const {
    for (const auto& [kind, path] : wanted_) scene::spare_inputs(scene, path);
  }

  bool wants(std::string_view name) const {
    return std::ranges::any_of(wanted_, [&](const auto& each) { return each.first->name == name; });
  }

  /// Saves all that the report can give, and then throws if there was any that it could not.
  void save(const pipeline::MapReport& report) {
    std::string missing;
    bool has_map = true;
    for (size_t i = 0; i < wanted_.size(); ++i) {
      const auto& [kind, path] = wanted_[i];
      if (const std::string obstacle = kind->obstacle(report); !obstacle.empty()) {
        missing += text("{} was not written. {} ", path, obstacle);
        continue;
      }
      try {
        kind->write(files_[i], report);
        files_[i].commit();
      } catch (const Error& failure) {
        missing += text("{} ", failure.what());
        has_map = has_map && i > 0;
      }
    }
    if (!has_map) fail("{}", trim(missing));
    if (!missing.empty()) fail("{}The map itself is in {}.", missing, wanted_[0].second);
  }

 private:
  std::vector<std::pair<const pipeline::MapExport*, std::string>> wanted_;
  std::deque<io::OutputFile> files_;
};

/// Saves an incomplete average and throws. The file gets a new name, so that it replaces nothing
/// and is not mistaken for the full average.
[[noreturn]] void keep_partial(const pipeline::MapReport& report, const std::string& output,
                               size_t wanted, bool are_first, std::string_view cause) {
  const size_t dot = output.rfind('.');
  io::OutputFile file(io::unused_path(output.substr(0, dot) + ".partial", output.substr(dot)));
  pipeline::map_exports()[0].write(file, report);
  file.commit();
  fail("{} The average of {}{} of {} frames is in {}.", cause, are_first ? "the first " : "",
       report.map.frames, wanted, file.path());
}

Json to_json(const pipeline::MapReport& report, const molecule::AtomValues::Account& account) {
  using Origin = molecule::AtomValues::Origin;
  const auto three = [](dvec3 v) { return Json{v.x, v.y, v.z}; };
  const auto energy = [&](std::optional<double> kt) {
    return kt ? Json(*kt * report.unit.per_kt) : Json();
  };
  const Lattice& lattice = report.map.energies.lattice;
  Json result{{"frames", report.map.frames},
              {"blocks", report.map.blocks},
              {"voxels", {lattice.counts.x, lattice.counts.y, lattice.counts.z}},
              {"origin", three(lattice.origin)},
              {"res", lattice.steps[0].x},
              {"unit", report.unit.name},
              {"length_unit", report.length_unit},
              {"minimum", energy(std::ranges::min(report.map.energies.values.host()))},
              {"region_energy", energy(report.convergence.back().region)},
              {"excess_chemical_potential", energy(report.excess_chemical_potential)},
              {"values_from",
               {{"files", account.from(Origin::files)},
                {"input", account.from(Origin::input)},
                {"charmm36_type", account.from(Origin::charmm_type)},
                {"charmm36_name", account.from(Origin::charmm_name)},
                {"virtual_site", account.from(Origin::virtual_site)},
                {"element", account.from(Origin::element)}}},
              {"warnings", report.warnings},
              {"sites", Json::array()},
              {"path", nullptr}};
  for (const pipeline::MapSite& site : report.sites) {
    result["sites"].push_back({{"position", three(site.position)},
                               {"depth", energy(site.energy)},
                               {"error", energy(site.error)},
                               {"volume", site.volume},
                               {"lining", site.lining},
                               {"buried", site.is_buried ? Json(*site.is_buried) : Json()}});
  }
  if (!report.path.empty()) {
    result["path"] = {{"length", report.path.back().distance},
                      {"barrier", energy(report.saddle().energy - report.path[0].energy)},
                      {"saddle", three(report.saddle().position)}};
  }
  return result;
}

Json average(const scene::Scene& scene, const scene::LayerItem& layer,
             const pipeline::FrameList& frames, Outputs& outputs, const std::string& output,
             Communicator& ranks, Progress& progress) {
  std::set<std::string> said;
  const Warn say_once = [&](const std::string& message) {
    if (said.insert(message).second) say(message);
  };
  const auto averaged = jobs::average_ils({frames, progress, say_once, ranks}, scene, layer);
  if (!averaged) return {};
  const pipeline::MapReport& whole = averaged->report;
  if (!averaged->failure.empty())
    keep_partial(whole, output,
                 frames.stream() != nullptr ? frames.stream()->frame_count() : frames.size(),
                 ranks.is_alone(), averaged->failure);
  std::ranges::for_each(whole.notes, say_once);
  if (whole.path_problem.empty()) std::ranges::for_each(whole.warnings, say_once);
  outputs.save(whole);
  if (!whole.path_problem.empty()) fail("{} The map itself is in {}.", whole.path_problem, output);
  return to_json(whole, averaged->account);
}

/// A scene with a map of its own says how that is fitted. One frame cannot tumble, and the cell as
/// a region must not turn.
bool fits_by_default(const scene::Scene& scene, const Invocation& invocation) {
  return scene.sources().size() == 1 && scene.sources()[0].chain->alignment() == nullptr &&
         std::ranges::count(scene.layers(), &scene::layer_kind("ils"), &scene::LayerItem::kind) ==
             0 &&
         invocation.flag("frame") == nullptr &&
         !same_ignoring_case(trim(invocation.word("around").value_or("")), "cell") &&
         scene.sources()[0].source->count_frames(2, Progress()) > 1;
}

Json run_ils(const Invocation& invocation) {
  Outputs outputs(invocation);
  const auto backend = invocation.agreed_backend();
  scene::Scene scene(*backend, say);
  open_scene(scene, invocation, Defaults::modifiers);
  if (fits_by_default(scene, invocation)) scene.apply(Edit::set("sources.0.align", "auto"));
  const scene::LayerItem& layer = layer_with_flags(scene, "ils", invocation);
  outputs.spare_inputs_of(scene);
  if (outputs.wants("path") && trim(layer.settings.word("path_from")).empty()) {
    throw UsageError("--path needs --path-from, such as 1 for the deepest site.");
  }
  pipeline::check_path_ends(layer.settings);
  pipeline::Source& source = *scene.sources()[layer.source()].source;
  // A topology alone goes on, to be refused for its lack of coordinates.
  const pipeline::FrameList frames =
      source.frame_count() == 0 && invocation.flag("frames") == nullptr
          ? pipeline::FrameList(std::vector{chosen_frame(invocation, scene, {&source})})
          : frame_or_frames(invocation, scene, source);
  if (outputs.wants("errors") && frames.size() < 2)
    fail("Standard errors need two frames or more.");

  Json result;
  run_over_frames("Sampling", frames, [&](Progress& progress) {
    result = average(scene, layer, frames, outputs, invocation.output, *invocation.ranks, progress);
  });
  result["file"] = invocation.output;
  result["backend"] = backend->name();
  return result;
}

std::string describe_ils(const Json& result) {
  constexpr size_t most_shown = 8;
  const auto unit = result["unit"].get<std::string>();
  const auto place = [](const Json& p) {
    return text("{:.1f},{:.1f},{:.1f}", p[0].get<double>(), p[1].get<double>(), p[2].get<double>());
  };
  const Json& voxels = result["voxels"];
  std::string lines = text(
      "{}: {} x {} x {} voxels over {}, down to {:.2f} {}\n", result["file"].get<std::string>(),
      voxels[0].get<int>(), voxels[1].get<int>(), voxels[2].get<int>(),
      counted(result["frames"], "frame"), result["minimum"].get<double>(), unit);
  if (const Json& excess = result["excess_chemical_potential"]; !excess.is_null()) {
    lines += text("excess chemical potential {:.4f} {}\n", excess.get<double>(), unit);
  }
  for (size_t i = 0; i < std::min(result["sites"].size(), most_shown); ++i) {
    const Json& site = result["sites"][i];
    lines += text("site {} {:7.2f}{} {} at {:18} {}{}\n", i + 1, site["depth"].get<double>(),
                  site["error"].is_null() ? "" : text(" ± {:.2f}", site["error"].get<double>()),
                  unit, place(site["position"]),
                  site["buried"].is_null() ? ""
                  : site["buried"] == true ? "buried:  "
                                           : "surface: ",
                  join(site["lining"].get<std::vector<std::string>>(), " "));
  }
  if (const Json& path = result["path"]; !path.is_null()) {
    lines += text("path of {:.1f} {}, with a barrier of {:.2f} {} at {}\n",
                  path["length"].get<double>(), result["length_unit"].get<std::string>(),
                  path["barrier"].get<double>(), unit, place(path["saddle"]));
  }
  return lines;
}

}  // namespace

Command ils_command() {
  Parameters flags{frame_flag(), frames_flag(), select_flag()};
  flags[0].help = "Use only this frame, counted from 0. -1 is the last.";
  for (const Parameter& each : scene::layer_kind("ils").parameters) {
    if (each.group.empty() ? is_one_of(each.name, "probe unit")
                           : !is_one_of(each.name, "name numbered_sites clipped"))
      flags.push_back(each);
  }
  flags = with_source_flags(flags);
  for (const pipeline::MapExport& kind : pipeline::map_exports().subspan(1)) {
    flags.push_back(declare::text(std::string(kind.name), "", std::string(kind.help)));
  }
  return {.name = "ils",
          .help =
              "Run implicit ligand sampling, and save the free-energy map of a gas, averaged over "
              "frames, with its sites and paths.",
          .example = "ils system.psf run.dcd --probe xe -o xenon.dx",
          .arguments = Command::Arguments::inputs,
          .output = std::string(pipeline::map_exports()[0].help),
          .takes_modifiers = true,
          .flags = flags,
          .run = run_ils,
          .describe = describe_ils,
          .splits_frames = true};
}

}  // namespace corpuscle::app
