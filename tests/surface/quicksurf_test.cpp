#include "surface/quicksurf.hpp"

#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>
#include <numeric>
#include <set>

#include "scene/registry.hpp"
#include "support/fixtures.hpp"
#include "support/meshes.hpp"
#include "surface/marching_cubes.hpp"
#include "surface/mesh_measurer.hpp"

namespace corpuscle::test {
namespace {

struct Atoms {
  std::vector<vec3> positions;
  std::vector<float> radii = std::vector<float>(positions.size(), 1.5F);
  std::vector<Rgba> colours = std::vector<Rgba>(positions.size(), from_hex(0x804020));
  dvec3 origin{0};
};

/// With radii from 1 to 2, and all colours.
Atoms random_atoms(size_t count, float side, unsigned seed) {
  Atoms atoms{random_points(count, side, seed)};
  const std::vector<vec3> dice = random_points(count, 1, seed + 1);
  for (size_t i = 0; i < count; ++i) {
    atoms.radii[i] = 1.5F + dice[i].x;
    atoms.colours[i] = pack_colour(dice[i] + 0.5F);
  }
  return atoms;
}

Mesh build(surface::QuickSurf& builder, Device& device, const Atoms& atoms,
           const surface::QuickSurfOptions& options) {
  std::vector<uint32_t> all(atoms.positions.size());
  std::iota(all.begin(), all.end(), 0);
  const Array positions(atoms.positions);
  const Array radii(atoms.radii);
  const Array colours(atoms.colours);
  const Array indices(all);
  Progress progress;
  const surface::MeshSize size = builder.sample(
      {static_cast<uint32_t>(all.size()), positions.on(device).data(), radii.on(device).data(),
       indices.on(device).data(), colours.on(device).data(), atoms.origin},
      options, progress);
  // Poisoned, so that anything left unwritten fails the checks.
  Buffer<Vertex> vertices(device);
  Buffer<Triangle> triangles(device);
  vertices.upload(std::vector<Vertex>(size.vertices, {vec3(NAN), 0, 0}));
  triangles.upload(std::vector<Triangle>(size.triangles, Triangle(UINT32_MAX)));
  builder.write(vertices.data(), triangles.data());
  Mesh mesh{vertices.download(), triangles.download(), atoms.origin};
  vertices.recycle();
  triangles.recycle();
  return mesh;
}

Mesh build(const Backend& backend, const Atoms& atoms,
           const surface::QuickSurfOptions& options = {}) {
  return build(*backend.make<surface::QuickSurf>(), backend.device(), atoms, options);
}

struct Exact {
  double density = 0;
  dvec3 downhill{0};
  dvec3 colour{0};
};

/// The untruncated sum in float64.
Exact direct_sum(const Atoms& atoms, dvec3 point, double radius_scale) {
  Exact sum;
  for (size_t i = 0; i < atoms.positions.size(); ++i) {
    const dvec3 offset = point - dvec3(atoms.positions[i]);
    const double variance = std::pow(atoms.radii[i] * radius_scale, 2);
    const double weight = std::exp(-glm::dot(offset, offset) / (2 * variance));
    sum.density += weight;
    sum.downhill += weight / variance * offset;
    sum.colour += weight * dvec3(unpack_colour(atoms.colours[i]));
  }
  return {sum.density, glm::normalize(sum.downhill), sum.colour / sum.density};
}

}  // namespace

TEST_CASE("Each cube's triangles use exactly the edges that cross", "[surface]") {
  for (int inside = 0; inside < 256; ++inside) {
    std::set<int> crossing;
    for (int edge = 0; edge < 12; ++edge) {
      if ((inside >> surface::edge_start(edge) & 1) !=
          (inside >> (surface::edge_start(edge) | 1 << edge / 4) & 1)) {
        crossing.insert(edge);
      }
    }
    const surface::CubeCase cube = surface::cube_cases()[inside];
    std::set<int> used;
    for (uint32_t i = 0; i < 3 * surface::triangle_count(cube); ++i)
      used.insert(cube >> (4 * i) & 15);
    REQUIRE(surface::triangle_count(cube) <= 5);
    REQUIRE(used == crossing);
  }
}

BACKEND_TEST_CASE("One atom gives the sphere of the closed form", "[surface]") {
  const auto backend = backend_under_test();
  const double isovalue = GENERATE(0.5, 0.9, 1e-4);
  const double radius = 1.5 * 1.2 * std::sqrt(-2 * std::log(isovalue));
  const Mesh mesh = build(*backend, {{{0.31F, -7.2F, 3.9F}}}, {1.2, isovalue, radius / 40});
  CHECK(is_closed(mesh));
  CHECK_THAT(mesh.measures().area, WithinRel(4 * std::numbers::pi * radius * radius, 0.003));
  CHECK_THAT(mesh.measures().volume,
             WithinRel(4 * std::numbers::pi * std::pow(radius, 3) / 3, 0.004));
  CHECK(mesh.vertices[0].colour == from_hex(0x804020));
}

BACKEND_TEST_CASE("Vertices, normals and colours match the untruncated float64 sum", "[surface]") {
  const auto backend = backend_under_test();
  const surface::QuickSurfOptions options =
      GENERATE(surface::QuickSurfOptions{}, surface::QuickSurfOptions{0.7, 0.2, 0.6},
               surface::QuickSurfOptions{2, 8, 2});
  const Atoms atoms = random_atoms(200, 16, 1);
  const Mesh mesh = build(*backend, atoms, options);
  REQUIRE(mesh.vertices.size() > 100);
  dvec3 squared_errors(0);
  for (const Vertex& vertex : mesh.vertices) {
    // The density, interpolated along the vertex's edge of the grid, should be the isovalue.
    const dvec3 place = dvec3(vertex.position) / options.spacing;
    const dvec3 low = glm::floor(place + 1e-4);
    const dvec3 high = glm::ceil(place - 1e-4);
    const auto density = [&](dvec3 point) {
      return direct_sum(atoms, point * options.spacing, options.radius_scale).density;
    };
    const double interpolated = std::lerp(density(low), density(high), glm::distance(low, place));
    const Exact exact = direct_sum(atoms, vertex.position, options.radius_scale);
    const dvec3 errors(interpolated / options.isovalue - 1,
                       glm::distance(dvec3(unpack_normal(vertex.normal)), exact.downhill),
                       glm::distance(dvec3(unpack_colour(vertex.colour)), exact.colour));
    squared_errors += errors * errors;
  }
  const dvec3 rms = glm::sqrt(squared_errors / static_cast<double>(mesh.vertices.size()));
  CHECK(rms.x < 0.003);
  CHECK(rms.y < 0.02);
  CHECK(rms.z < 0.005);
}

BACKEND_TEST_CASE("The mesh is closed and wound outward, whatever the parameters", "[surface]") {
  const auto backend = backend_under_test();
  // The first is noise on the scale of the grid, in which every ambiguous cube occurs.
  const surface::QuickSurfOptions options =
      GENERATE(surface::QuickSurfOptions{0.25, 0.2, 1}, surface::QuickSurfOptions{1, 1e-5, 1.5},
               surface::QuickSurfOptions{1, 15, 1}, surface::QuickSurfOptions{0.3, 0.01, 9});
  const Mesh mesh = build(*backend, random_atoms(4000, 24, 2), options);
  CHECK(is_closed(mesh));
  CHECK(mesh.measures().volume > 0);
}

BACKEND_TEST_CASE("A pile of atoms, whose tails alone pass the isovalue, leaves no hole",
                  "[surface]") {
  const auto backend = backend_under_test();
  const Mesh mesh = build(*backend, {std::vector<vec3>(3000, vec3(2.75F, 5.25F, -2.7F))});
  CHECK(is_closed(mesh));
  CHECK(mesh.measures().volume > 0);
}

BACKEND_TEST_CASE("A cavity adds to the area and not to the volume", "[surface]") {
  const auto backend = backend_under_test();
  std::vector<vec3> shell = random_points(6000, 2, 3);
  for (vec3& point : shell) point = 12.0F * glm::normalize(point);
  const Mesh mesh = build(*backend, {shell});
  double outer = 0;
  double inner = HUGE_VAL;
  for (const Vertex& vertex : mesh.vertices) {
    outer = std::max<double>(outer, glm::length(vertex.position));
    inner = std::min<double>(inner, glm::length(vertex.position));
  }
  CHECK(inner > 6);
  CHECK_THAT(mesh.measures().area,
             WithinRel(4 * std::numbers::pi * (outer * outer + inner * inner), 0.06));
  CHECK_THAT(mesh.measures().volume,
             WithinRel(4 * std::numbers::pi * (std::pow(outer, 3) - std::pow(inner, 3)) / 3, 0.15));
}

BACKEND_TEST_CASE("The grid is anchored to the world", "[surface]") {
  const auto backend = backend_under_test();
  const Atoms atoms = random_atoms(50, 10, 4);
  const Mesh alone = build(*backend, atoms);
  SECTION("whatever else is in the frame") {
    Atoms more = atoms;
    more.positions.emplace_back(-50.37F, -20.11F, 300.7F);
    more.radii.push_back(1);
    more.colours.push_back(0);
    const Mesh mesh = build(*backend, more);
    CHECK(std::memcmp(mesh.vertices.data(), alone.vertices.data(),
                      alone.vertices.size() * sizeof(Vertex)) == 0);
  }
  SECTION("wherever the frame's origin is") {
    Atoms moved = atoms;
    moved.origin = {1e9 + 0.25, -3.5, 0.125};
    for (vec3& position : moved.positions) position -= vec3(0.25F, -3.5F, 0.125F);
    const Mesh mesh = build(*backend, moved);
    CHECK(mesh.triangles.size() == alone.triangles.size());
    CHECK_THAT(mesh.measures().volume, WithinRel(alone.measures().volume, 1e-5));
  }
}

BACKEND_TEST_CASE("Memory follows the occupied space", "[surface]") {
  const auto backend = backend_under_test();
  const auto cost = [&](float gap) {
    Atoms atoms = random_atoms(2000, 30, 5);
    for (size_t i = 0; i < 1000; ++i) atoms.positions[i] += gap;
    backend->device().reset_peak();
    const Mesh mesh = build(*backend, atoms);
    CHECK(is_closed(mesh));
    return std::pair(static_cast<double>(backend->device().peak()), mesh.measures().volume);
  };
  const auto [near_bytes, near_volume] = cost(64);
  const auto [far_bytes, far_volume] =
      cost(GENERATE(10000.0F, 32768.0F));  // the second needs 64-bit keys
  CHECK(far_bytes < 1.3 * near_bytes);
  CHECK_THAT(far_volume, WithinRel(near_volume, 1e-3));
}

BACKEND_TEST_CASE("One huge radius leaves the other atoms' surface as it was", "[surface]") {
  const auto backend = backend_under_test();
  Atoms atoms = random_atoms(300, 20, 6);
  const double small = build(*backend, atoms).measures().volume;
  atoms.positions.emplace_back(100, 0, 0);
  atoms.radii.push_back(15);
  atoms.colours.push_back(0);
  const double ball = 4 * std::numbers::pi / 3 * std::pow(15 * std::sqrt(2 * std::log(2)), 3);
  CHECK_THAT(build(*backend, atoms).measures().volume, WithinRel(small + ball, 0.002));
}

BACKEND_TEST_CASE("Nothing to enclose gives an empty mesh", "[surface]") {
  const auto backend = backend_under_test();
  CHECK(build(*backend, {}).vertices.empty());
  CHECK(build(*backend, {{vec3(0)}, {0.0F}}).vertices.empty());
  CHECK(build(*backend, {{vec3(0)}}, {1, 2, 1}).vertices.empty());
}

BACKEND_TEST_CASE("A builder repeats its bits, and then allocates nothing", "[surface]") {
  const auto backend = backend_under_test();
  Device& device = backend->device();
  const auto builder = backend->make<surface::QuickSurf>();
  const Atoms atoms = random_atoms(3000, 40, 7);
  const Mesh first = build(*builder, device, atoms, {});
  build(*builder, device, random_atoms(3000, 20, 8), {});
  const uint64_t allocations = device.allocation_count();
  const Mesh again = build(*builder, device, atoms, {});
  CHECK(device.allocation_count() == allocations);
  REQUIRE(again.triangles == first.triangles);
  CHECK(std::memcmp(again.vertices.data(), first.vertices.data(),
                    first.vertices.size() * sizeof(Vertex)) == 0);
}

BACKEND_TEST_CASE("A grid that is built in slabs gives the same bits", "[surface]") {
  const auto backend = backend_under_test();
  Atoms atoms = random_atoms(1500, 50, 11);
  // A column with a gap in it, so that some slabs are empty.
  for (vec3& position : atoms.positions) position.z = 12 * position.z + (position.z > 5 ? 200 : 0);
  surface::QuickSurfOptions options;
  if (GENERATE(false, true)) options.within = Cell::from_lengths({20, 20, 400}, {90, 90, 80});
  const Mesh whole = build(*backend, atoms, options);

  Device& device = backend->device();
  device.set_cap(device.peak() * 3 / 4);
  device.reset_peak();
  const auto builder = backend->make<surface::QuickSurf>();
  for (int again = 0; again < 2; ++again) {
    const Mesh parts = build(*builder, device, atoms, options);
    REQUIRE(parts.triangles == whole.triangles);
    CHECK(std::memcmp(parts.vertices.data(), whole.vertices.data(),
                      whole.vertices.size() * sizeof(Vertex)) == 0);
  }
}

BACKEND_TEST_CASE("A grid too large even for slabs is refused, and the builder goes on working",
                  "[surface]") {
  const auto backend = backend_under_test();
  Device& device = backend->device();
  device.set_cap(64 << 20);
  const auto builder = backend->make<surface::QuickSurf>();
  const Atoms atoms = random_atoms(40, 200, 9);
  for (const double spacing : {1e-9, 1e-4, 0.005, 0.02}) {
    CHECK_THROWS_WITH(build(*builder, device, atoms, {1, 0.5, spacing}),
                      ContainsSubstring("spacing"));
  }
  CHECK_THROWS_AS(build(*builder, device, {{vec3(1e30F)}}, {}), OutOfMemory);
  CHECK(is_closed(build(*builder, device, atoms, {})));
}

TEST_CASE("The GPU and the CPU give the same surface", "[surface][gpu]") {
  const auto gpu = cuda_backend();
  Atoms atoms = random_atoms(3000, 45, 10);
  // The GPU sorts the atoms of a chain in bundles, and scattered ones singly.
  const size_t chained = GENERATE(0, 2700, 3000);
  CAPTURE(chained);
  for (size_t i = 1; i < chained; ++i) {
    atoms.positions[i] =
        0.995F * atoms.positions[i - 1] + 1.5F * glm::normalize(atoms.positions[i]);
    if (i % 50 == 0 || i / 32 == 7) atoms.radii[i] = 0;
  }
  const Mesh wanted = build(*scene::make_cpu_backend(), atoms);
  const Mesh found = build(*gpu, atoms);
  REQUIRE(found.triangles == wanted.triangles);
  vec3 worst(0);
  for (size_t i = 0; i < found.vertices.size(); ++i) {
    const Vertex& a = found.vertices[i];
    const Vertex& b = wanted.vertices[i];
    worst = glm::max(worst, {glm::distance(a.position, b.position),
                             glm::distance(unpack_colour(a.colour), unpack_colour(b.colour)), 0});
  }
  CHECK(worst.x < 0.01);
  CHECK(worst.y < 0.02);
}

BACKEND_TEST_CASE("The area and the volume of a mesh are summed where it lies", "[surface]") {
  const auto backend = backend_under_test();
  const vec3 corner(100, -40, 7);
  Buffer<Vertex> vertices(backend->device());
  vertices.upload(std::vector<Vertex>{
      {corner}, {corner + vec3(2, 0, 0)}, {corner + vec3(0, 2, 0)}, {corner + vec3(0, 0, 2)}});
  Buffer<Triangle> triangles(backend->device());
  triangles.upload(std::vector<Triangle>{{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}});
  const auto measurer = backend->make<surface::MeshMeasurer>();
  const auto [area, volume] = measurer->measure(vertices.data(), triangles.data(), 4);
  CHECK_THAT(area, WithinRel(6 + 2 * std::sqrt(3.0), 1e-12));
  CHECK_THAT(volume, WithinRel(8.0 / 6, 1e-12));
  CHECK(measurer->measure(nullptr, nullptr, 0).area == 0);
}

}  // namespace corpuscle::test
