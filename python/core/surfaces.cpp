// Surfaces, which stay in the back end's memory until Python asks for a part of them.
#include "core/calls.hpp"
#include "core/frames.hpp"
#include "io/export/mesh_files.hpp"
#include "io/formats.hpp"
#include "pipeline/buffered_layer.hpp"
#include "scene/registry.hpp"

namespace corpuscle::python {
namespace {

struct HeldMesh {
  HeldMesh(Geometry shape, pipeline::GeometryBuffers memory, const Destination& to)
      : geometry(std::move(shape)), buffers(std::move(memory)), destination(to) {}
  HeldMesh(HeldMesh&&) = default;
  ~HeldMesh() {
    if (buffers.points.device().is_host()) return;
    buffers.points.recycle();
    buffers.links.recycle();
  }

  const Vertex* vertices() const { return reinterpret_cast<const Vertex*>(buffers.points.data()); }
  const Triangle* triangles() const {
    return reinterpret_cast<const Triangle*>(buffers.links.data());
  }

  /// Three numbers from each vertex, from a byte of it on, in units of `bytes`.
  HeldArray part(size_t offset, arrays::NumberType type, int64_t bytes) const {
    return {{buffers.points.data() + (geometry.points > 0 ? offset : 0), type, geometry.points, 3,
             static_cast<int64_t>(sizeof(Vertex)) / bytes},
            destination.backend};
  }
  nb::object to_python(const HeldArray& array) const {
    return make_result([&] { return Result(array, destination.is_device); });
  }

  Geometry geometry;
  pipeline::GeometryBuffers buffers;
  Destination destination;
};

/// What a loop would otherwise make anew for each surface: the topology, its colours, and the
/// method's scratch memory.
struct Workshop {
  std::mutex mutex;
  std::optional<pipeline::BufferedLayer> layer;
  std::optional<Settings> settings;
  Backend* backend = nullptr;
};

Workshop& workshop() {
  static auto* const only = new Workshop();
  return *only;
}

HeldMesh make_surface(const HeldFrame& held, const Values& values) {
  return watched("Computing the surface", [&](Progress& progress) {
    const pipeline::LayerKind& kind = scene::layer_kind("surface");
    const Settings settings = assigned(Settings(kind.parameters), assignments(values));
    Backend& backend = *held.destination.backend;
    Workshop& own = workshop();
    const std::scoped_lock lock(own.mutex);
    if (own.settings != settings || own.backend != &backend) {
      own.layer.emplace(kind, settings, nullptr, backend);
      own.settings = settings;
      own.backend = &backend;
    }
    // To the layer a copy is a new frame, so it computes even what it has handed over before.
    const Geometry geometry =
        own.layer->evaluate(std::make_shared<const Frame>(*held.frame), progress).geometry;
    return HeldMesh(geometry, own.layer->take_buffers(), held.destination);
  });
}

std::pair<double, double> area_and_volume(const HeldMesh& mesh) {
  return watched("Measuring", [&](Progress&) {
    const auto [area, volume] = mesh.destination.backend->make<surface::MeshMeasurer>()->measure(
        mesh.vertices(), mesh.triangles(), mesh.geometry.links);
    return std::pair(area, volume);
  });
}

void save_mesh(const HeldMesh& held, const std::string& path) {
  run_watched("Saving", [&](Progress& progress) {
    io::expect_extension(path, io::mesh_extensions);
    if (held.geometry.links == 0) fail("The surface has no triangles to save.");
    io::OutputFile file(path);
    Mesh mesh{std::vector<Vertex>(held.geometry.points), std::vector<Triangle>(held.geometry.links),
              held.geometry.origin};
    Device& device = held.buffers.points.device();
    device.copy(mesh.vertices.data(), held.vertices(), held.geometry.point_bytes());
    device.copy(mesh.triangles.data(), held.triangles(), held.geometry.link_bytes());
    io::write_mesh(file, mesh, progress);
    file.commit();
  });
}

}  // namespace

void bind_surfaces(nb::module_& module) {
  using arrays::NumberType;
  module.def("surface", make_surface);
  module.def("forget_surfaces", [] {
    run_briefly([] {
      const std::scoped_lock lock(workshop().mutex);
      workshop().layer.reset();
      workshop().settings.reset();
    });
  });
  nb::class_<HeldMesh>(module, "Mesh")
      .def_prop_ro(
          "counts",
          [](const HeldMesh& mesh) { return std::pair(mesh.geometry.points, mesh.geometry.links); })
      .def("vertices",
           [](const HeldMesh& mesh) {
             HeldArray array = mesh.part(offsetof(Vertex, position), NumberType::float32, 4);
             array.conversion.shift = mesh.geometry.origin;
             array.as_doubles = mesh.destination.takes_doubles;
             return mesh.to_python(array);
           })
      .def("normals",
           [](const HeldMesh& mesh) {
             return mesh.to_python(
                 mesh.part(offsetof(Vertex, normal), NumberType::packed_normal, 4));
           })
      .def("colours",
           [](const HeldMesh& mesh) {
             HeldArray array = mesh.part(offsetof(Vertex, colour), NumberType::uint8, 1);
             array.conversion.scale = 1.0 / 255;
             return mesh.to_python(array);
           })
      .def("triangles",
           [](const HeldMesh& mesh) {
             const std::span corners(reinterpret_cast<const int32_t*>(mesh.triangles()),
                                     3 * mesh.geometry.links);
             return make_result([&] {
               return Result(corners, 3, *mesh.destination.backend, mesh.destination.is_device);
             });
           })
      .def("area_and_volume", area_and_volume)
      .def("save", save_mesh);
}

}  // namespace corpuscle::python
