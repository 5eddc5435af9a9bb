#include "io/export/mesh_files.hpp"

#include <glm/exponential.hpp>
#include <nlohmann/json.hpp>

#include <array>
#include <charconv>

#include "data/bounds.hpp"
#include "io/formats.hpp"

namespace corpuscle::io {
namespace {

/// Calls `write` for each index, as the part from `from` to `to` of the whole job.
template <class Write>
void for_each_index(size_t count, Progress& progress, double from, double to, Write write) {
  for (uint32_t i = 0; i < count; ++i) {
    if (i % 65536 == 0) progress.report(from + (to - from) * i / static_cast<double>(count));
    write(i);
  }
}

/// Builds a line of numbers without the cost of a format string.
class Line {
 public:
  Line& operator<<(std::string_view word) {
    end_ += word.copy(end_, word.size());
    return *this;
  }
  template <class T, class... Style>
  Line& number(T value, Style... style) {
    end_ = std::to_chars(end_, characters_.end(), value, style...).ptr;
    return *this;
  }
  template <class T, class... Style>
  Line& triple(glm::vec<3, T> values, Style... style) {
    for (int axis = 0; axis < 3; ++axis) (*this << " ").number(values[axis], style...);
    return *this;
  }
  std::string_view view() const { return {characters_.data(), end_}; }

 private:
  std::array<char, 256> characters_;
  char* end_ = characters_.data();
};

void write_obj(OutputFile& file, const Mesh& mesh, Progress& progress) {
  file.write("# Corpuscle surface. A vertex has x y z, then red green blue.\n");
  for_each_index(mesh.vertices.size(), progress, 0, 0.5, [&](uint32_t i) {
    const Vertex& vertex = mesh.vertices[i];
    Line line;
    line << "v";
    mesh.origin == dvec3(0) ? line.triple(vertex.position) : line.triple(mesh.position(i));
    line.triple(unpack_colour(vertex.colour), std::chars_format::fixed, 3) << "\nvn";
    line.triple(unpack_normal(vertex.normal), std::chars_format::fixed, 3) << "\n";
    file.write(line.view());
  });
  for_each_index(mesh.triangles.size(), progress, 0.5, 1, [&](uint32_t i) {
    Line line;
    line << "f";
    for (int corner = 0; corner < 3; ++corner) {
      const uint32_t number = mesh.triangles[i][corner] + 1;
      ((line << " ").number(number) << "//").number(number);
    }
    file.write((line << "\n").view());
  });
}

void write_ply(OutputFile& file, const Mesh& mesh, Progress& progress) {
  const bool needs_doubles = mesh.origin != dvec3(0);
  file.write(
      text("ply\nformat binary_little_endian 1.0\ncomment Corpuscle surface\nelement vertex {0}\n"
           "property {2} x\nproperty {2} y\nproperty {2} z\n"
           "property float nx\nproperty float ny\nproperty float nz\n"
           "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n"
           "element face {1}\nproperty list uchar uint vertex_indices\nend_header\n",
           mesh.vertices.size(), mesh.triangles.size(), needs_doubles ? "double" : "float"));
  for_each_index(mesh.vertices.size(), progress, 0, 0.5, [&](uint32_t i) {
    needs_doubles ? file.write_raw(mesh.position(i)) : file.write_raw(mesh.vertices[i].position);
    file.write_raw(unpack_normal(mesh.vertices[i].normal));
    file.write_raw(mesh.vertices[i].colour);
  });
  for_each_index(mesh.triangles.size(), progress, 0.5, 1, [&](uint32_t i) {
    file.write_raw(uint8_t{3});
    file.write_raw(mesh.triangles[i]);
  });
}

void write_stl(OutputFile& file, const Mesh& mesh, Progress& progress) {
  file.write(text("{:80}", "Corpuscle surface"));
  file.write_raw(static_cast<uint32_t>(mesh.triangles.size()));
  for_each_index(mesh.triangles.size(), progress, 0, 1, [&](uint32_t i) {
    const Triangle& triangle = mesh.triangles[i];
    const std::array corners{mesh.position(triangle.x), mesh.position(triangle.y),
                             mesh.position(triangle.z)};
    const dvec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    file.write_raw(vec3(normal == dvec3(0) ? normal : glm::normalize(normal)));
    for (const dvec3& corner : corners) file.write_raw(vec3(corner));
    file.write_raw(uint16_t{0});
  });
}

/// The description of a glTF file whose buffer holds interleaved vertices and then triangles.
std::string describe_gltf(const Mesh& mesh, size_t vertex_size) {
  const auto [low, high] = Bounds::of(mesh.vertices | std::views::transform(&Vertex::position));
  constexpr int float_type = 5126;
  constexpr int index_type = 5125;
  constexpr int vertex_target = 34962;
  constexpr int index_target = 34963;
  const size_t vertex_bytes = mesh.vertices.size() * vertex_size;
  const size_t index_bytes = mesh.triangles.size() * sizeof(Triangle);

  nlohmann::json gltf = nlohmann::json::parse(R"({
    "asset": {"version": "2.0", "generator": "Corpuscle"},
    "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "name": "QuickSurf"}],
    "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.6}}],
    "meshes": [{"primitives": [
      {"attributes": {"POSITION": 0, "NORMAL": 1, "COLOR_0": 2}, "indices": 3, "material": 0}]}]})");
  gltf["nodes"][0]["translation"] = {mesh.origin.x, mesh.origin.y, mesh.origin.z};
  gltf["buffers"][0]["byteLength"] = vertex_bytes + index_bytes;
  gltf["bufferViews"] = {{{"buffer", 0},
                          {"byteLength", vertex_bytes},
                          {"byteStride", vertex_size},
                          {"target", vertex_target}},
                         {{"buffer", 0},
                          {"byteOffset", vertex_bytes},
                          {"byteLength", index_bytes},
                          {"target", index_target}}};
  for (size_t i = 0; i < 3; ++i) {
    gltf["accessors"][i] = {{"bufferView", 0},
                            {"byteOffset", i * sizeof(vec3)},
                            {"componentType", float_type},
                            {"count", mesh.vertices.size()},
                            {"type", "VEC3"}};
  }
  gltf["accessors"][0]["min"] = {low.x, low.y, low.z};
  gltf["accessors"][0]["max"] = {high.x, high.y, high.z};
  gltf["accessors"][3] = {{"bufferView", 1},
                          {"componentType", index_type},
                          {"count", 3 * mesh.triangles.size()},
                          {"type", "SCALAR"}};
  return gltf.dump();
}

void write_glb(OutputFile& file, const Mesh& mesh, Progress& progress) {
  constexpr size_t vertex_size = 3 * sizeof(vec3);
  if (mesh.vertices.empty()) fail("{}: a GLB file cannot hold an empty mesh.", file.path());
  std::string description = describe_gltf(mesh, vertex_size);
  description.resize((description.size() + 3) / 4 * 4, ' ');
  const size_t buffer_size =
      mesh.vertices.size() * vertex_size + mesh.triangles.size() * sizeof(Triangle);
  const size_t total = 28 + description.size() + buffer_size;
  if (total > UINT32_MAX) {
    fail("{}: a GLB file holds 4 GiB at most. Write this mesh as PLY.", file.path());
  }

  file.write("glTF");
  file.write_raw(
      std::array{2U, static_cast<uint32_t>(total), static_cast<uint32_t>(description.size())});
  file.write("JSON" + description);
  file.write_raw(static_cast<uint32_t>(buffer_size));
  file.write({"BIN\0", 4});
  for_each_index(mesh.vertices.size(), progress, 0, 0.7, [&](uint32_t i) {
    const Vertex& vertex = mesh.vertices[i];
    const vec3 linear_colour = glm::pow(unpack_colour(vertex.colour), vec3(2.2F));
    file.write_raw(std::array{vertex.position, unpack_normal(vertex.normal), linear_colour});
  });
  for_each_index(mesh.triangles.size(), progress, 0.7, 1,
                 [&](uint32_t i) { file.write_raw(mesh.triangles[i]); });
}

}  // namespace

void write_mesh(OutputFile& file, const Mesh& mesh, Progress& progress) {
  const std::string extension = extension_of(file.path());
  if (extension == "obj") return write_obj(file, mesh, progress);
  if (extension == "ply") return write_ply(file, mesh, progress);
  if (extension == "stl") return write_stl(file, mesh, progress);
  if (extension == "glb") return write_glb(file, mesh, progress);
  fail("{}: the name of a mesh file must end in one of {}.", file.path(), mesh_extensions);
}

}  // namespace corpuscle::io
