// The cells of a tissue, in full precision.
#pragma once

#include "data/frame.hpp"
#include "data/states/monolayer.hpp"
#include "io/stream/input_file.hpp"
#include "io/stream/output_file.hpp"

namespace corpuscle::io {

/// From any format that holds cells, checked. Of several frames, it takes the last.
Monolayer read_cells(const std::string& path, std::string_view format, const Warn& warn,
                     const Progress& progress);

Monolayer read_cellgpu_cells(const InputFile& file, const Warn& warn);
Monolayer read_extxyz_cells(const InputFile& file, const Warn& warn);
Monolayer read_table_cells(const InputFile& file, const Warn& warn);

/// Whether a file is HDF5 with cellGPU's datasets. Its name may be that of NetCDF.
bool is_cellgpu(const std::string& path);

/// Appends a frame that has rings, with all its columns.
void write_extxyz_cells(OutputFile& file, const Frame& frame);
/// The corners of the polygons are listed as the frame's rings list neighbours.
void write_vtk_cells(OutputFile& file, const Frame& frame, std::span<const dvec2> corners);

/// The columns of a tissue that hold whole numbers.
constexpr std::string_view whole_columns = "type neighbours pinned";

}  // namespace corpuscle::io
