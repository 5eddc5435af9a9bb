// The jobs that Python runs on a scene. Those over frames take its first source.
#include "jobs/jobs.hpp"

#include <future>

#include "base/strings.hpp"
#include "core/frames.hpp"
#include "core/scenes.hpp"
#include "io/export/array_files.hpp"
#include "io/export/frame_files.hpp"
#include "io/export/pictures.hpp"
#include "io/formats.hpp"
#include "molecule/selection.hpp"
#include "pipeline/sources/imd/imd_source.hpp"
#include "render/offscreen_renderer.hpp"
#include "render/render_jobs.hpp"
#include "scene/movie_plan.hpp"
#include "scene/opening/inputs.hpp"
#include "scene/scene_file.hpp"

namespace corpuscle::python {
namespace {

/// `range` is like "0:100:10".
pipeline::FrameList frames_in(pipeline::Source& source, const std::string& range,
                              const Progress& progress) {
  const std::optional<pipeline::FrameRange> parsed = pipeline::FrameRange::parse(range);
  if (!parsed)
    fail("The frames {} are not a valid range. Frame numbers must rise, in steps of 1 or more.",
         range);
  if (source.access() == pipeline::Access::latest) return std::vector{source.frame_count() - 1};
  auto* job = dynamic_cast<pipeline::ImdSource*>(&source);
  if (job != nullptr && job->is_read_through()) return {*job, *parsed, progress};
  if (source.access() == pipeline::Access::replayable &&
      (parsed->counts_from_end() || parsed->end == INT64_MAX))
    fail("A simulation has no last frame. Give frames, such as range(100).");
  const size_t count =
      source.count_frames(parsed->counts_from_end() ? SIZE_MAX : parsed->end, progress);
  const std::vector<size_t> frames =
      parsed->from_start(std::max<size_t>(count, 1))
          .without_those_before(job != nullptr ? job->oldest_kept() : 0)
          .frames_among(std::max<size_t>(count, 1));
  if (frames.empty())
    throw nb::index_error(
        text("The range {} selects none of the input's {} frames, which are counted from 0.", range,
             count)
            .c_str());
  return frames;
}

const scene::SourceItem& only_source(const scene::Scene& scene) {
  if (scene.sources().size() != 1) {
    fail(
        "These inputs make {} sources, but this function works on one. Give one structure, or one "
        "topology "
        "with its trajectories.",
        scene.sources().size());
  }
  return scene.sources()[0];
}

/// Runs `work` on a thread of its own, since the caller's may have another library's OpenGL
/// context.
void draw_aside(const std::function<void()>& work, const Progress& progress) {
  std::future<void> done = std::async(std::launch::async, work);
  while (done.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready)
    progress.cancelled();
  done.get();
}

/// Saves an image or a movie, or without a path gives the bytes of a PNG.
nb::bytes render(HeldScene& held, const std::string& path, const Values& output) {
  const std::string png =
      held.change("Rendering", [&](scene::Scene& scene, Edits& made, Progress& progress) {
        if (!path.empty())
          io::expect_extension(path, text("png {} {}", io::movie_extensions, io::array_extensions));
        scene::spare_inputs(scene, path);
        scene.apply({Edit::Action::set, "output", "", assignments(output)});
        const bool needs_fitting = scene.camera().number("distance") == 0;
        const bool is_movie = is_one_of(io::extension_of(path), io::movie_extensions);
        const glm::ivec2 size = scene::output_size(scene);
        const std::shared_ptr<void> hold = scene::hold_frames(scene);
        std::string bytes;
        draw_aside(
            [&] {
              if (is_movie) {
                render::save_movie(scene, path, size, warn_python, alone(), progress);
              } else if (!path.empty()) {
                render::save_images(scene, {{scene.current_frame(), path}}, size, warn_python,
                                    alone(), progress);
              } else {
                render::OffscreenRenderer offscreen(scene, {scene.current_frame()}, size, 1,
                                                    ignore_warning);
                offscreen.go_to(0, progress);
                bytes = io::encode_png(
                    offscreen.draw(scene::camera_of(scene.camera()), "picture.png", progress));
              }
            },
            progress);
        // The next picture has the same camera, and a simulation stays where it has got to.
        if (needs_fitting && !path.empty())
          made.push_back(scene::move_camera(scene::camera_of(scene.camera())));
        if (is_movie && scene.simulation())
          made.push_back(Edit::set("timeline.frame", scene.timeline()["frame"]));
        return bytes;
      });
  return nb::bytes(png.data(), png.size());
}

nb::list series_to_python(std::span<const pipeline::TimeSeries> all_series) {
  nb::list all;
  const std::vector<std::string> names = pipeline::column_names(all_series);
  for (size_t k = 0; k < names.size(); ++k) {
    const pipeline::TimeSeries& each = all_series[k];
    all.append(nb::make_tuple(names[k], each.unit, to_numpy(each.frames), to_numpy(each.times),
                              to_numpy(each.values)));
  }
  return all;
}

nb::tuple analyse(HeldScene& held, const std::string& range, const std::string& path,
                  const Destination& destination) {
  jobs::AnalysisSummary summary = held.read("Analysing", [&](scene::Scene& scene,
                                                             Progress& progress) {
    const scene::SourceItem& item = only_source(scene);
    if (!path.empty()) io::expect_extension(path, scene.modifiers().back().kind->outputs);
    scene::spare_inputs(scene, path);
    if (item.kind->reads_files && is_one_of(io::extension_of(path), "extxyz xyz"))
      scene.apply(Edit::set("sources.0.every_digit", true));
    return jobs::analyse_frames({frames_in(*item.source, range, progress), progress, warn_python},
                                scene, scene.modifiers().back(), path);
  });
  return nb::make_tuple(
      HeldFrame{std::make_shared<const Frame>(std::move(summary.results)), destination},
      series_to_python(summary.by_frame));
}

nb::list measure(HeldScene& held, const std::string& range) {
  return series_to_python(held.read("Measuring", [&](const scene::Scene& scene,
                                                     Progress& progress) {
    const std::vector<pipeline::Plotted> plotted = scene.plotted();
    if (plotted.empty())
      fail(
          "Nothing is plotted. Add a layer of the kind measure, or set the parameter plot of "
          "another layer or modifier.");
    if (std::ranges::count(plotted, plotted[0].source, &pipeline::Plotted::source) <
        std::ssize(plotted))
      fail("The plots are of several sources. Hide the layers of all but one.");
    const scene::SourceItem& item = scene.sources()[plotted[0].source];
    if (item.run && held.shared()->is_shown())
      fail("Close the window first, since measuring runs its simulation again.");
    const std::shared_ptr<void> hold = scene::hold_frames(scene);
    return jobs::measure_frames({frames_in(*item.source, range, progress), progress, warn_python},
                                plotted, scene.backend());
  }));
}

size_t convert_frames(HeldScene& held, const std::string& range, const std::string& path,
                      const std::string& selection) {
  return held.read("Converting", [&](scene::Scene& scene, Progress& progress) {
    io::expect_extension(path, io::frame_extensions);
    scene::spare_inputs(scene, path);
    if (only_source(scene).run) fail("A simulation is saved by Simulation.save().");
    jobs::prepare_to_convert(scene, path, warn_python);
    const scene::SourceItem& item = scene.sources()[0];
    const pipeline::FrameList frames = frames_in(*item.source, range, progress);
    io::OutputFile file(path);
    jobs::convert_frames({frames, progress, warn_python}, *item.chain, selection, file);
    file.commit();
    return frames.size();
  });
}

HeldFrame frame_in(HeldScene& held, const std::string& range, const Destination& destination) {
  return held.read("Reading", [&](const scene::Scene& scene, Progress& progress) {
    const scene::SourceItem& item = only_source(scene);
    return HeldFrame{pipeline::ChainCursor().frame(
                         *item.chain, frames_in(*item.source, range, progress)[0], progress),
                     destination};
  });
}

nb::object select(const HeldFrame& held, const std::string& selection) {
  return watched("Selecting",
                 [&](Progress&) {
                   const std::vector<uint32_t> chosen = molecule::select(selection, *held.frame);
                   const std::vector<int64_t> indices(chosen.begin(), chosen.end());
                   return Result(std::span(indices), 1, *held.destination.backend,
                                 held.destination.is_device);
                 })
      .release();
}

struct HeldMap {
  std::shared_ptr<const pipeline::MapReport> report;
  Destination destination;
};

HeldMap average_ils(HeldScene& held, const std::string& range, const Destination& destination) {
  return held.read("Sampling", [&](const scene::Scene& scene, Progress& progress) {
    const scene::LayerItem& layer = scene.layers().back();
    pipeline::check_path_ends(layer.settings);
    const pipeline::FrameList frames = frames_in(*only_source(scene).source, range, progress);
    jobs::AveragedIls averaged = jobs::average_ils({frames, progress}, scene, layer).value();
    progress.check();
    for (const std::string* problem : {&averaged.failure, &averaged.report.path_problem}) {
      if (!problem->empty()) fail("{}", *problem);
    }
    std::ranges::for_each(averaged.account.warnings, warn_python);
    std::ranges::for_each(averaged.report.warnings, warn_python);
    averaged.report.notes.insert(averaged.report.notes.end(), averaged.account.notes.begin(),
                                 averaged.account.notes.end());
    averaged.report.notes.push_back(averaged.account.summary);
    return HeldMap{std::make_shared<const pipeline::MapReport>(std::move(averaged.report)),
                   destination};
  });
}

nb::dict describe_map(const HeldMap& held) {
  const pipeline::MapReport& report = *held.report;
  const ils::AveragedMap& map = report.map;
  const auto place = [](const pipeline::MapPoint& point) {
    return nb::make_tuple(point.position.x, point.position.y, point.position.z);
  };
  nb::list sites;
  for (const pipeline::MapSite& site : report.sites) {
    nb::list lining;
    for (const std::string& residue : site.lining) lining.append(to_python(residue));
    sites.append(
        nb::make_tuple(place(site), site.energy, site.error, site.volume, lining, site.is_buried));
  }
  std::vector<double> path;
  for (const pipeline::PathPoint& point : report.path)
    path.insert(path.end(), {point.position.x, point.position.y, point.position.z, point.energy});
  nb::dict all;
  all["energies"] = to_python(map.energies.values, map.energies.lattice, held.destination);
  all["errors"] = map.errors.empty()
                      ? nb::none()
                      : to_python(map.errors, map.energies.lattice, held.destination);
  all["lattice"] = to_python(map.energies.lattice);
  all["frames"] = map.frames;
  all["sites"] = sites;
  all["path"] = to_numpy(path, 4);
  all["excess_chemical_potential"] = report.excess_chemical_potential;
  all["notes"] = to_python(join(report.notes, "\n"));
  return all;
}

void save_map(const HeldMap& held, const std::string& path, const std::string& part) {
  run_watched("Saving", [&](Progress&) {
    const pipeline::MapExport* kind =
        find_by(pipeline::map_exports(), &pipeline::MapExport::name, part);
    if (kind == nullptr) {
      fail("A map has no part {}. Its parts are {}.", excerpt(part),
           join(mapped(pipeline::map_exports(),
                       [](const pipeline::MapExport& each) { return std::string(each.name); }),
                ", "));
    }
    io::expect_extension(path, kind->extensions);
    if (const std::string obstacle = kind->obstacle(*held.report); !obstacle.empty())
      fail("{}", obstacle);
    io::OutputFile file(path);
    kind->write(file, *held.report);
    file.commit();
  });
}

}  // namespace

void bind_jobs(nb::module_& module) {
  const nb::class_<Destination> opaque(module, "Destination");
  module.def("destination_of", [](const HeldFrame& held) { return held.destination; });
  module.def("host_destination", [](const std::string& backend) {
    return watched("Starting", [&](Progress&) { return Destination{&backend_named(backend)}; });
  });
  nb::class_<HeldMap>(module, "Map").def("describe", describe_map).def("save", save_map);
  module.def("render", render);
  module.def("analyse", analyse);
  module.def("measure", measure);
  module.def("convert", convert_frames);
  module.def("frame_in", frame_in);
  module.def("select", select);
  module.def("average_ils", average_ils);
  module.def("save_scene", [](HeldScene& held, const std::string& path) {
    held.read("Saving", [&](const scene::Scene& scene, Progress& progress) {
      io::expect_extension(path, "toml");
      scene::spare_inputs(scene, path);
      for (const scene::SourceItem& item : scene.sources()) {
        item.source->seek(scene.frame_of(item));
        item.source->wait(progress);
      }
      scene::save_scene(scene, path);
      return true;
    });
  });
}

}  // namespace corpuscle::python
