#include "io/export/mesh_files.hpp"

#include <nlohmann/json.hpp>

#include <cstring>

#include "support/fixtures.hpp"

namespace corpuscle::test {
namespace {

/// A tetrahedron with a right-angled corner at (10, 0, 0).
std::string saved(const std::string& name) {
  Mesh mesh{{}, {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
  for (const vec3 corner : {vec3(10, 0, 0), vec3(11, 0, 0), vec3(10, 2, 0), vec3(10, 0, 3)}) {
    mesh.vertices.push_back({corner, pack_normal({0, 0, -1}), from_hex(0xff0033)});
  }
  CHECK_THAT(mesh.measures().volume, WithinAbs(1, 1e-12));
  CHECK_THAT(mesh.measures().area, WithinAbs(9, 1e-12));
  const Scratch scratch;
  io::OutputFile file(scratch.path(name));
  Progress progress;
  io::write_mesh(file, mesh, progress);
  file.commit();
  return scratch.read(name);
}

template <class T>
T at(const std::string& bytes, size_t offset) {
  REQUIRE(offset + sizeof(T) <= bytes.size());
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

}  // namespace

TEST_CASE("OBJ counts from 1, and has colours and normals", "[io]") {
  CHECK_THAT(saved("a.obj"),
             ContainsSubstring("\nv 10 2 0 1.000 0.000 0.200\nvn 0.000 0.000 -1.000\n") &&
                 ContainsSubstring("\nf 2//2 3//3 4//4\n"));
}

TEST_CASE("PLY holds what its header says", "[io]") {
  const std::string bytes = saved("a.PLY");
  const size_t body = bytes.find("end_header\n") + 11;
  CHECK(bytes.size() == body + 4 * 28 + 4 * 13);
  CHECK(at<vec3>(bytes, body + 28) == vec3(11, 0, 0));
  CHECK(at<Rgba>(bytes, body + 24) == 0xff3300ff);
  CHECK(at<Triangle>(bytes, body + 4 * 28 + 1) == Triangle(0, 2, 1));
}

TEST_CASE("STL has outward normals", "[io]") {
  const std::string bytes = saved("a.stl");
  CHECK(bytes.size() == 84 + 4 * 50);
  CHECK(at<uint32_t>(bytes, 80) == 4);
  CHECK(at<vec3>(bytes, 84) == vec3(0, 0, -1));
  CHECK(at<vec3>(bytes, 84 + 24) == vec3(10, 2, 0));
}

TEST_CASE("GLB's description leads to its data", "[io]") {
  const std::string bytes = saved("a.glb");
  CHECK(at<uint32_t>(bytes, 8) == bytes.size());
  const auto length = at<uint32_t>(bytes, 12);
  CHECK(length % 4 == 0);
  const auto gltf = nlohmann::json::parse(bytes.substr(20, length));
  const size_t buffer = 28 + length;
  CHECK(gltf["accessors"][0]["max"] == nlohmann::json{11, 2, 3});
  CHECK(at<vec3>(bytes, buffer + gltf["bufferViews"][0]["byteStride"].get<size_t>()) ==
        vec3(11, 0, 0));
  CHECK(at<Triangle>(bytes, buffer + gltf["bufferViews"][1]["byteOffset"].get<size_t>()) ==
        Triangle(0, 2, 1));
}

TEST_CASE("An output that is not committed leaves what was there", "[io]") {
  const Scratch scratch;
  io::OutputFile(scratch.write("a.obj", "old")).write("new");
  CHECK(scratch.names() == std::vector<std::string>{"a.obj"});
  CHECK(scratch.read("a.obj") == "old");
  CHECK_THROWS_WITH(io::OutputFile(scratch.path("missing/a.obj")),
                    ContainsSubstring("cannot be written"));
}

}  // namespace corpuscle::test
