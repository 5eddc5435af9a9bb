#include "app/bench/mesh_check.hpp"

#include <array>
#include <numbers>
#include <numeric>

#include "base/error.hpp"
#include "molecule/attributes.hpp"
#include "molecule/chemistry/backbone.hpp"
#include "molecule/colouring.hpp"

namespace corpuscle::app {
namespace {

constexpr size_t sample_count = 200;

/// By the golden ratio, since even steps would meet the same few places of a mesh that repeats.
size_t sampled(size_t sample, size_t count) {
  return static_cast<size_t>(std::fmod(static_cast<double>(sample) * std::numbers::phi, 1) *
                             static_cast<double>(count));
}

std::vector<Vertex> sample_vertices(const MeshView& mesh) {
  if (mesh.geometry.points == 0) fail("The input gives no mesh.");
  return mapped(indices_below(sample_count),
                [&](size_t i) { return mesh.vertex(i * mesh.geometry.points / sample_count); });
}

/// Throws unless triangles are small, and wound as their normals say.
void check_triangles(const MeshView& mesh, float longest_edge) {
  if (mesh.geometry.links == 0) fail("The mesh has no triangles.");
  size_t outward = 0;
  for (size_t i = 0; i < sample_count; ++i) {
    const Triangle corners = mesh.triangle(sampled(i, mesh.geometry.links));
    if (std::max({corners.x, corners.y, corners.z}) >= mesh.geometry.points)
      fail("A triangle of the mesh names a vertex that it lacks.");
    const Vertex first = mesh.vertex(corners.x);
    const vec3 u = mesh.vertex(corners.y).position - first.position;
    const vec3 v = mesh.vertex(corners.z).position - first.position;
    if (!(std::max(glm::length(u), glm::length(v)) < longest_edge))
      fail("A triangle of the mesh joins vertices that lie far apart.");
    outward += glm::dot(glm::cross(u, v), unpack_normal(first.normal)) > 0 ? 1 : 0;
  }
  if (outward < sample_count * 3 / 4) fail("The mesh's triangles are not wound outward.");
}

/// The squares of the errors of a vertex's place, normal and colour. They are 0 for a vertex that
/// is too near a grid point to tell its edge, and else followed by a 1.
glm::dvec4 vertex_errors(const Vertex& vertex, const Frame& frame, std::span<const Rgba> colours) {
  constexpr double isovalue = 0.5;
  const std::span<const vec3> positions = frame.positions.host();
  const std::span<const float> radii = frame.column("radius")->values.host();
  const dvec3 point = frame.origin + dvec3(vertex.position);
  const dvec3 off_grid = glm::abs(point - glm::round(point));
  const int axis = std::ranges::max({0, 1, 2}, {}, [&](int each) { return off_grid[each]; });
  if (off_grid[axis] < 0.01) return glm::dvec4(0);
  std::array places{glm::round(point), glm::round(point), point};
  places[0][axis] = std::floor(point[axis]);
  places[1][axis] = places[0][axis] + 1;

  std::array<double, 3> density{};
  dvec3 downhill(0);
  dvec3 colour(0);
  for (size_t i = 0; i < positions.size(); ++i) {
    for (size_t k = 0; k < places.size(); ++k) {
      const dvec3 offset = places[k] - frame.origin - dvec3(positions[i]);
      const double variance = double{radii[i]} * radii[i];
      const double exponent = glm::dot(offset, offset) / (2 * variance);
      if (exponent > 50) break;  // which is below rounding at all three
      const double weight = std::exp(-exponent);
      density[k] += weight;
      if (k < 2) continue;
      downhill += weight / variance * offset;
      colour += weight * dvec3(unpack_colour(colours[i]));
    }
  }
  const dvec3 errors(
      places[0][axis] + (isovalue - density[0]) / (density[1] - density[0]) - point[axis],
      glm::distance(glm::normalize(downhill), dvec3(unpack_normal(vertex.normal))),
      glm::distance(colour / density[2], dvec3(unpack_colour(vertex.colour))));
  return {errors * errors, 1};
}

}  // namespace

MeshView MeshView::of(const render::Drawable& drawable) {
  const auto read = []<class T>(const render::InteropBuffer& buffer, size_t place, T value) {
    buffer.read(place * sizeof(T), std::as_writable_bytes(std::span(&value, 1)));
    return value;
  };
  return {drawable.geometry,
          [=, &drawable](size_t i) { return read(drawable.points, i, Vertex{}); },
          [=, &drawable](size_t i) { return read(drawable.links, i, Triangle{}); }};
}

MeshView MeshView::of(const Geometry& geometry, GeometryMemory memory, Device& device) {
  const auto read = [&device]<class T>(const T* place) {
    T value{};
    device.copy(&value, place, sizeof value);
    return value;
  };
  return {geometry, [=](size_t i) { return read(static_cast<const Vertex*>(memory.points) + i); },
          [=](size_t i) { return read(static_cast<const Triangle*>(memory.links) + i); }};
}

void judge_surface(const MeshView& mesh, const Frame& frame, BenchmarkResult& result) {
  constexpr double most_error = 0.05;  // of a unit normal, or of a colour from 0 to 1
  const std::vector<Vertex> vertices = sample_vertices(mesh);
  check_triangles(mesh, 1.74F);  // the diagonal of a voxel
  const std::vector<Rgba> colours =
      molecule::colour_particles(frame, indices_below(frame.count()), {});
  std::vector<glm::dvec4> each(sample_count);
#pragma omp parallel for
  for (size_t i = 0; i < sample_count; ++i) each[i] = vertex_errors(vertices[i], frame, colours);
  const glm::dvec4 sums = std::accumulate(each.begin(), each.end(), glm::dvec4(0));
  const dvec3 errors = glm::sqrt(dvec3(sums) / sums.w);
  if (!glm::all(glm::lessThan(dvec2(errors.y, errors.z), dvec2(most_error))))
    fail("The surface's normals are off by {:.2g}, and its colours by {:.2g}.", errors.y, errors.z);
  result.accuracy = errors.x;
  result.accuracy_measure = "rms error of vertices, in Å, against the untruncated sum";
  result.details.insert(result.details.end(),
                        {{"atoms", static_cast<int64_t>(frame.count())},
                         {"triangles", static_cast<int64_t>(mesh.geometry.links)},
                         {"normal_error", errors.y},
                         {"colour_error", errors.z}});
}

void judge_excluded(const MeshView& mesh, const Frame& frame, BenchmarkResult& result) {
  constexpr double probe = 1.4;
  const std::vector<Vertex> vertices = sample_vertices(mesh);
  check_triangles(mesh, 0.87F);  // the diagonal of a voxel
  const std::span<const vec3> positions = frame.positions.host();
  const std::span<const float> radii = frame.column("radius")->values.host();
  std::vector<double> gaps(sample_count, HUGE_VAL);
#pragma omp parallel for
  for (size_t k = 0; k < sample_count; ++k) {
    const dvec3 centre =
        dvec3(vertices[k].position) + probe * dvec3(unpack_normal(vertices[k].normal));
    for (size_t i = 0; i < positions.size(); ++i)
      gaps[k] = std::min(gaps[k], glm::distance(centre, dvec3(positions[i])) - radii[i] - probe);
  }
  result.accuracy =
      std::sqrt(std::inner_product(gaps.begin(), gaps.end(), gaps.begin(), 0.0) / sample_count);
  result.accuracy_measure = "rms gap, in Å, between a probe laid on a vertex and the nearest atom";
  result.details.insert(result.details.end(),
                        {{"atoms", static_cast<int64_t>(frame.count())},
                         {"triangles", static_cast<int64_t>(mesh.geometry.links)}});
}

void judge_cartoon(const MeshView& mesh, const Frame& frame, BenchmarkResult& result) {
  constexpr float farthest = 4;  // in Å, from the nearest trace atom
  const std::span<const vec3> positions = frame.positions.host();
  const std::vector<molecule::Monomer> monomers = molecule::find_monomers(*frame.topology);
  for (const Vertex& vertex : sample_vertices(mesh)) {
    if (std::ranges::none_of(monomers, [&](const molecule::Monomer& each) {
          return glm::distance(positions[each.trace], vertex.position) < farthest;
        }))
      fail("The cartoon strays from the chains.");
  }
  check_triangles(mesh, farthest);
  const std::span<const float> found = frame.column("structure")->values.host();
  const std::vector<double> wanted = molecule::derive_numbers(frame, "structure");
  const auto differing = std::ranges::count_if(monomers, [&](const molecule::Monomer& each) {
    return found[each.trace] != wanted[each.trace];
  });
  result.accuracy = static_cast<double>(differing) / static_cast<double>(monomers.size());
  result.accuracy_measure = "share of residues whose structure differs from the host's";
  result.details.insert(result.details.end(),
                        {{"atoms", static_cast<int64_t>(frame.count())},
                         {"triangles", static_cast<int64_t>(mesh.geometry.links)}});
}

}  // namespace corpuscle::app
