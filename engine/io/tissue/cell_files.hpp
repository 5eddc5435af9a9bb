// The cells of a tissue, in full precision.
#pragma once

#include "data/frame.hpp"
#include "data/states/cell_centres.hpp"
#include "io/stream/input_file.hpp"
#include "io/stream/output_file.hpp"

namespace corpuscle::io {

/// Reads and checks any format that holds cells. Of several frames, it takes the last.
CellCentres read_cells(const std::string& path, std::string_view format, const Warn& warn,
                       const Progress& progress);

CellCentres read_cellgpu_cells(const InputFile& file, const Warn& warn);
CellCentres read_extxyz_cells(const InputFile& file, const Warn& warn);
CellCentres read_table_cells(const InputFile& file, const Warn& warn);

/// Whether a file is HDF5 with cellGPU's datasets. Its name may be that of NetCDF.
bool is_cellgpu(const std::string& path);

/// Appends a frame that has a cell and exact positions, with all its columns.
void write_extxyz_cells(OutputFile& file, const Frame& frame);

/// The faces of a frame's cells, one cell after another. A flat cell has one.
struct CellFaces {
  std::vector<dvec3> corners;
  std::vector<std::vector<std::vector<uint64_t>>> faces;  ///< Each lists its corners anticlockwise.
};
void write_vtk_cells(OutputFile& file, const Frame& frame, const CellFaces& cells);

/// The columns of a tissue that hold whole numbers.
constexpr std::string_view whole_columns = "type neighbours pinned";

}  // namespace corpuscle::io
