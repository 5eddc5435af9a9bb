// Maps as OpenDX, MRC (CCP4) and Gaussian cube files. Each format has a file of its own here.
#pragma once

#include <string_view>
#include <vector>

#include "data/grid.hpp"
#include "io/stream/line_reader.hpp"
#include "io/stream/output_file.hpp"

namespace corpuscle::io {

constexpr std::string_view map_extensions = "dx mrc cube";

/// Writes in the format of the file's extension. The title is one line without quotes.
void write_map(OutputFile& file, const Grid& map, std::string_view title);

Grid read_cube(const InputFile& file, const Warn& warn);
Grid read_dx(const InputFile& file, const Warn& warn);
Grid read_mrc(const InputFile& file, const Warn& warn);
void write_cube(OutputFile& file, const Grid& map, std::string_view title);
void write_dx(OutputFile& file, const Grid& map, std::string_view title);
void write_mrc(OutputFile& file, const Grid& map, std::string_view title);

/// Throws if a file's counts of voxels pass the limits, or need more than `bytes` at `bytes_each`.
ivec3 checked_counts(const InputFile& file, dvec3 counts, uint64_t bytes, size_t bytes_each);
/// Makes a grid from values in a file's order, in which the axes `order` run from fastest to
/// slowest. An axis is reversed if that makes the lattice right-handed.
Grid arranged(const InputFile& file, Lattice lattice, ivec3 order,
              const std::vector<float>& values);
/// Reads that many numbers, however they are spread over lines.
std::vector<float> read_values(LineReader& lines, size_t count);
/// Writes a map's values as text, with z fastest. If `by_rows`, each row along z starts a line.
void write_values(OutputFile& file, const Grid& map, int in_a_line, bool by_rows);

}  // namespace corpuscle::io
