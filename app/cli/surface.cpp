#include <nlohmann/json.hpp>

#include <algorithm>

#include "app/cli/scene_options.hpp"
#include "app/cli/terminal.hpp"
#include "base/strings.hpp"
#include "compute/distributed/device_exchange.hpp"
#include "io/export/mesh_files.hpp"
#include "io/formats.hpp"
#include "pipeline/chain_cursor.hpp"
#include "pipeline/layer_run.hpp"
#include "scene/registry.hpp"

namespace corpuscle {
namespace {

class SurfaceJob {
 public:
  SurfaceJob(const Scene& scene, const Scene::LayerItem& layer)
      : backend_(scene.backend()),
        layer_(layer),
        source_(scene.sources()[layer.source()]),
        run_(*layer.kind, scene.backend(), LayerRun::Purpose::measuring),
        buffers_(scene.backend().device()) {}

  Json write_mesh(size_t index, OutputFile& file, Progress& progress) {
    const Mesh mesh = build(source_.frame(index), progress);
    expect_particles(run_.particles().indices.size());
    if (mesh.triangles.empty()) {
      fail(
          "There is no surface: the density reaches the isovalue {} at no grid point. Lower the "
          "isovalue or the spacing.",
          layer_.settings.number("isovalue"));
    }
    corpuscle::write_mesh(file, mesh, progress);
    return {{"triangles", mesh.triangles.size()},
            {"vertices", mesh.vertices.size()},
            {"area", mesh.area()},
            {"volume", mesh.volume()}};
  }

  Json write_table(const std::vector<size_t>& frames, OutputFile& file, Communicator& ranks,
                   Progress& progress) {
    const auto stride =
        static_cast<int64_t>(frames.size() > 1 ? frames[1] - frames[0] : 0) * ranks.size();
    ChainCursor cursor(stride);
    std::vector<Row> own;
    ranks.deal(frames.size(), progress, [&](size_t place) {
      const FramePointer frame = cursor.frame(*source_.chain, frames[place], progress);
      Progress within_frame(&progress);
      const Mesh mesh = build(frame, within_frame);
      own.push_back({frames[place], frame->time, mesh.area(), mesh.volume(), mesh.triangles.size(),
                     run_.particles().indices.size()});
    });
    std::vector<Row> rows;
    constexpr uint64_t most_rows = 1 << 16;
    ranks.funnel(
        own.size(), most_rows,
        [&](IndexRange piece) {
          return std::string(bytes_of<Row>({&own[piece.begin], piece.size()}));
        },
        [&](std::string_view bytes) { append_values(bytes, rows); });
    if (!ranks.is_first()) return {};
    std::ranges::sort(rows, {}, &Row::frame);

    dvec3 sums(0);
    size_t most_particles = 0;
    file.write("frame,time,area,volume,triangles\n");
    for (const Row& row : rows) {
      file.write(text("{},{},{:.7g},{:.7g},{}\n", row.frame,
                      row.time ? text("{:.9g}", *row.time) : "", row.area, row.volume,
                      row.triangles));
      sums += dvec3(row.area, row.volume, row.triangles);
      most_particles = std::max(most_particles, row.particles);
    }
    expect_particles(most_particles);
    const dvec3 means = sums / static_cast<double>(frames.size());
    return {{"frames", frames.size()},
            {"triangles", std::llround(means.z)},
            {"area", means.x},
            {"volume", means.y}};
  }

 private:
  struct Row {
    size_t frame;
    std::optional<double> time;
    double area;
    double volume;
    size_t triangles;
    size_t particles;
  };

  Mesh build(const FramePointer& frame, Progress& progress) {
    const Geometry geometry = run_.compute(frame, layer_.settings, progress);
    GeometryMemory memory;
    try {
      memory = buffers_.room_for(geometry);
    } catch (const OutOfMemory&) {
      if (backend_.device().is_host()) throw;
      buffers_ = GeometryBuffers(backend_.device());
      return write_to_host(geometry);
    }
    run_.write(memory);
    return buffers_.download_mesh(geometry);
  }

  /// For a mesh that the GPU cannot hold.
  Mesh write_to_host(const Geometry& geometry) {
    const auto pinned = backend_.make<PinnedMemory>();
    auto* vertices =
        reinterpret_cast<Vertex*>(pinned->resize(geometry.point_bytes() + geometry.link_bytes()));
    auto* triangles = reinterpret_cast<Triangle*>(vertices + geometry.points);
    run_.write({vertices, triangles});
    return {{vertices, vertices + geometry.points},
            {triangles, triangles + geometry.links},
            geometry.origin};
  }

  void expect_particles(size_t count) const {
    if (count == 0) {
      fail("The selection {} chooses no atom.", excerpt(layer_.settings.word("selection")));
    }
  }

  Backend& backend_;
  const Scene::LayerItem& layer_;
  const Scene::SourceItem& source_;
  LayerRun run_;
  GeometryBuffers buffers_;
};

Json run_surface(const Invocation& invocation) {
  invocation.expect_extension(text("{} csv", mesh_extensions));
  const bool is_table = extension_of(invocation.output) == "csv";
  if (!is_table && invocation.flag("frames") != nullptr) {
    throw UsageError(
        "A mesh is of one frame. Use --frame, or write the areas and volumes of many to a .csv "
        "file.");
  }
  const auto backend = invocation.agreed_backend();
  Scene scene(*backend, say);
  open_scene(scene, invocation, Defaults::modifiers);
  const Scene::LayerItem& layer = layer_with_flags(scene, "surface", invocation);
  const std::vector sources{scene.sources()[layer.source()].source.get()};
  const bool is_one_frame =
      invocation.flag("frames") == nullptr && (!is_table || invocation.flag("frame") != nullptr);
  const std::vector frames = is_one_frame ? std::vector{chosen_frame(invocation, scene, sources)}
                                          : chosen_frames(invocation, sources);

  SurfaceJob job(scene, layer);
  Json result;
  run_watched("Building", [&](Progress& progress) {
    Communicator& ranks = *invocation.ranks;
    OutputFile file(invocation.output, ranks.is_first());
    if (is_table) result = job.write_table(frames, file, ranks, progress);
    if (!is_table && ranks.is_first()) result = job.write_mesh(frames[0], file, progress);
    file.commit();
  });
  result["length_unit"] = sources[0]->units().length;
  result["file"] = invocation.output;
  result["backend"] = backend->name();
  return result;
}

std::string describe_surface(const Json& result) {
  const std::string over = result.contains("frames") ? text(", as means over the frames ({})",
                                                            result["frames"].get<size_t>())
                                                     : "";
  const auto length = result["length_unit"].get<std::string>();
  const auto unit = [&](const char* power) { return length.empty() ? "" : " " + length + power; };
  return text("{}: {} triangles, area {:.6g}{}, volume {:.6g}{}{}\n",
              result["file"].get<std::string>(), with_commas(result["triangles"]),
              result["area"].get<double>(), unit("²"), result["volume"].get<double>(), unit("³"),
              over);
}

}  // namespace

Command surface_command() {
  Parameters flags{frame_flag(), frames_flag(), select_flag()};
  for (const Parameter& each : layer_kind("surface").parameters) {
    if (!is_one_of(each.name, "source visible selection opacity clipped plot"))
      flags.push_back(each);
  }
  flags = with_source_flags(flags);
  return {.name = "surface",
          .help = "Save a QuickSurf mesh, or a table of its area and volume by frame.",
          .arguments = Command::Arguments::inputs,
          .output = "A mesh (.obj, .ply, .stl or .glb) or a table (.csv).",
          .flags = flags,
          .run = run_surface,
          .describe = describe_surface,
          .splits_frames = true};
}

}  // namespace corpuscle
