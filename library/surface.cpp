#include "corpuscle/surface.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/ranges.hpp"
#include "compute/buffer.hpp"
#include "io/export/mesh_files.hpp"
#include "surface/quicksurf.hpp"

#ifdef CORPUSCLE_WITH_CUDA
#include "cuda/factories.hpp"
#endif

namespace corpuscle::engine {
namespace {

constexpr Rgba grey = from_hex(0xb4bcc4);

dvec3 to_glm(const Vector& vector) {
  return {vector[0], vector[1], vector[2]};
}

Vector from_glm(dvec3 vector) {
  return {vector.x, vector.y, vector.z};
}

/// Floats keep their digits when they are measured from the middle of their points.
struct CentredPoints {
  CentredPoints(const std::vector<Vector>& points, std::string_view name) {
    if (points.empty()) return;
    dvec3 low = to_glm(points[0]);
    dvec3 high = low;
    for (size_t i = 0; i < points.size(); ++i) {
      if (!std::ranges::all_of(points[i], [](float each) { return std::isfinite(each); }))
        fail("The position of {} {} is not finite.", name, i);
      low = glm::min(low, to_glm(points[i]));
      high = glm::max(high, to_glm(points[i]));
    }
    origin = (low + high) / 2.0;
    for (const Vector& point : points) offsets.emplace_back(to_glm(point) - origin);
  }

  dvec3 origin{0};
  std::vector<vec3> offsets;
};

std::vector<float> checked_radii(const Particles& particles) {
  if (particles.radii.size() != particles.positions.size()) {
    fail("There are {} positions and {} radii. Give a radius for each position.",
         particles.positions.size(), particles.radii.size());
  }
  const std::vector<float> radii(particles.radii.begin(), particles.radii.end());
  for (size_t i = 0; i < radii.size(); ++i) {
    if (!std::isfinite(radii[i]) || radii[i] < 0)
      fail("The radius of particle {} is {}. It must be finite, and not negative.", i, radii[i]);
  }
  return radii;
}

/// The ranges are those of the surface layer's parameters.
surface::QuickSurfOptions checked_options(const SurfaceOptions& options) {
  const auto within = [](std::string_view name, double value, double low, double high) {
    if (value >= low && value <= high) return value;
    fail("{} is {:g}. It must be from {:g} to {:g}.", name, value, low, high);
  };
  return {within("radius_scale", options.radius_scale, 0.001, 1000),
          within("isovalue", options.isovalue, 1e-6, 1e9),
          within("spacing", options.spacing, 1e-9, 1e9)};
}

Surface to_surface(const Mesh& mesh) {
  const MeshMeasures measures = mesh.measures();
  Surface surface{.area = measures.area, .volume = measures.volume};
  for (uint32_t i = 0; i < mesh.vertices.size(); ++i) {
    surface.vertices.push_back(from_glm(mesh.position(i)));
    surface.normals.push_back(from_glm(unpack_normal(mesh.vertices[i].normal)));
  }
  for (const Triangle& each : mesh.triangles) surface.triangles.push_back({each.x, each.y, each.z});
  return surface;
}

Mesh to_mesh(const Surface& surface) {
  const size_t count = surface.vertices.size();
  if (surface.normals.size() != count)
    fail("There are {} vertices and {} normals. Give a normal for each vertex.", count,
         surface.normals.size());
  const CentredPoints points(surface.vertices, "vertex");
  Mesh mesh{.origin = points.origin};
  for (size_t i = 0; i < count; ++i)
    mesh.vertices.push_back({points.offsets[i], pack_normal(to_glm(surface.normals[i])), grey});
  for (const auto& each : surface.triangles) {
    if (std::ranges::max(each) >= count)
      fail("A triangle has the vertex {}, and there are only {}.", std::ranges::max(each), count);
    mesh.triangles.emplace_back(each[0], each[1], each[2]);
  }
  return mesh;
}

}  // namespace

struct SurfaceBuilder::State {
  std::unique_ptr<Device> device;
  std::unique_ptr<surface::QuickSurf> quicksurf;  ///< holds the device's memory, and so comes last
};

SurfaceBuilder::SurfaceBuilder(Backend backend, const Warn& warn)
    : state_(std::make_unique<State>()) {
  if (backend != Backend::cpu) {
    try {
#ifdef CORPUSCLE_WITH_CUDA
      state_->device = cuda::make_device();
      state_->quicksurf = cuda::make_quicksurf(*state_->device);
      return;
#else
      fail("this library was built without CUDA");
#endif
    } catch (const Error& reason) {
      if (backend == Backend::cuda) fail("The CUDA back end cannot run: {}.", reason.what());
      if (warn) warn(text("Computing on the CPU, since {}.", reason.what()));
    }
  }
  state_->device = make_host_device();
  state_->quicksurf = surface::make_cpu_quicksurf(*state_->device);
}

SurfaceBuilder::SurfaceBuilder(SurfaceBuilder&&) noexcept = default;
SurfaceBuilder& SurfaceBuilder::operator=(SurfaceBuilder&&) noexcept = default;
SurfaceBuilder::~SurfaceBuilder() = default;

Backend SurfaceBuilder::backend() const {
  return state_->device->is_host() ? Backend::cpu : Backend::cuda;
}

Surface SurfaceBuilder::build(const Particles& particles, const SurfaceOptions& options) {
  Device& device = *state_->device;
  const CentredPoints points(particles.positions, "particle");
  std::vector<uint32_t> all = indices_below(points.offsets.size());
  Buffer<vec3> positions(device);
  Buffer<float> radii(device);
  Buffer<uint32_t> indices(device);
  Buffer<Rgba> colours(device);
  positions.upload(points.offsets);
  radii.upload(checked_radii(particles));
  indices.upload(all);
  colours.upload(std::vector(all.size(), grey));

  const surface::MeshSize size =
      state_->quicksurf->sample({.count = static_cast<uint32_t>(all.size()),
                                 .positions = positions.data(),
                                 .radii = radii.data(),
                                 .indices = indices.data(),
                                 .colours = colours.data(),
                                 .origin = points.origin},
                                checked_options(options), unwatched());
  if (size.triangles == 0) return {};
  Buffer<Vertex> vertices(device);
  Buffer<Triangle> triangles(device);
  state_->quicksurf->write(vertices.resize(size.vertices), triangles.resize(size.triangles));
  return to_surface({vertices.download(), triangles.download(), points.origin});
}

void save(const Surface& surface, const std::string& path) {
  if (surface.triangles.empty()) fail("{}: the surface is empty, so it was not saved.", path);
  io::OutputFile file(path);
  io::write_mesh(file, to_mesh(surface), unwatched());
  file.commit();
}

}  // namespace corpuscle::engine
