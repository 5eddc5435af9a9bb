// Snapshots of gravitating bodies, in full precision. Each format has a file of its own here.
#pragma once

#include <string>
#include <string_view>

#include "core/bodies.hpp"
#include "io/input_file.hpp"
#include "io/output_file.hpp"

namespace corpuscle {

/// From any format that holds bodies, checked. Of several frames, it takes the last.
Bodies read_bodies(const std::string& path, std::string_view format, const Warn& warn,
                   const Progress& progress);

Bodies read_extxyz_bodies(const InputFile& file, const Warn& warn);
/// Gadget, SWIFT, AREPO or milupHPC. A snapshot in several files is read whole, from any of them.
Bodies read_hdf5_bodies(const InputFile& input, const Warn& warn);
Bodies read_table_bodies(const InputFile& file, const Warn& warn);
Bodies read_tipsy_bodies(const InputFile& file, const Warn& warn);

/// Whether a file starts as tipsy does. Such files have any name.
bool is_tipsy(const std::string& path);
/// Whether a file is the second or a later part of a snapshot.
bool is_later_part(const std::string& path);

/// Appends a frame.
void write_extxyz_bodies(OutputFile& file, const Bodies& bodies, int64_t step);
void write_gadget_bodies(OutputFile& output, const Bodies& bodies);

}  // namespace corpuscle
