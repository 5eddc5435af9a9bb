#pragma once

#include <string_view>

#include "base/progress.hpp"
#include "data/mesh.hpp"
#include "io/stream/output_file.hpp"

namespace corpuscle::io {

constexpr std::string_view mesh_extensions = "obj ply stl glb";

/// Writes in the format of the file's extension, with normals and, except in STL, colours.
void write_mesh(OutputFile& file, const Mesh& mesh, Progress& progress);

}  // namespace corpuscle::io
