#include "app/bench/mesh_check.hpp"

#include <catch2/generators/catch_generators.hpp>

#include "pipeline/buffered_layer.hpp"
#include "scene/registry.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {

TEST_CASE("Benchmarks pass a true mesh, and notice each way to spoil it", "[bench]") {
  const std::string name = GENERATE("surface", "cartoon");
  const auto backend = scene::make_cpu_backend();
  Frame given = read_frames("builtin:demo/lysozyme.xtc")[0];
  given.topology = read_frames("builtin:demo/lysozyme.prmtop.gz")[0].topology;
  const pipeline::LayerKind& kind = scene::layer_kind(name);
  pipeline::BufferedLayer layer(kind, Settings(kind.parameters), nullptr, *backend);
  const pipeline::LayerStatus& status =
      layer.evaluate(std::make_shared<const Frame>(given), unwatched());
  const app::MeshView whole = app::MeshView::of(status.geometry, layer.memory(), backend->device());
  const auto accuracy = [&](const app::MeshView& mesh) {
    app::BenchmarkResult result;
    (name == "surface" ? app::judge_surface : app::judge_cartoon)(mesh, *status.frame, result);
    return result.accuracy;
  };
  const auto with_vertices = [&](auto spoil) {
    app::MeshView mesh = whole;
    mesh.vertex = [&, spoil](size_t i) {
      Vertex vertex = whole.vertex(i);
      spoil(vertex);
      return vertex;
    };
    return mesh;
  };

  CHECK(accuracy(whole) < 0.02);
  CHECK_THROWS_WITH(accuracy({}), ContainsSubstring("no mesh"));
  app::MeshView mesh = whole;
  mesh.triangle = [&](size_t i) {
    return Triangle(whole.triangle(i).y, whole.triangle(i).x, whole.triangle(i).z);
  };
  CHECK_THROWS_WITH(accuracy(mesh), ContainsSubstring("wound"));
  mesh.triangle = [&](size_t i) { return Triangle(0, whole.triangle(i).y, whole.triangle(i).z); };
  CHECK_THROWS_WITH(accuracy(mesh), ContainsSubstring("far apart"));
  CHECK_THROWS(accuracy(with_vertices([](Vertex& each) { each.position += 7.0F; })));
  CHECK_THROWS(accuracy(with_vertices([](Vertex& each) { each.normal = pack_normal({0, 0, 1}); })));
  if (name == "surface")
    CHECK_THROWS_WITH(accuracy(with_vertices([](Vertex& each) { each.colour = 0; })),
                      ContainsSubstring("colours"));
}

}  // namespace corpuscle::test
