#pragma once

#include <optional>

#include "data/columns.hpp"
#include "io/stream/output_file.hpp"

namespace corpuscle::io {

/// As CSV. With a frame's number, that is the first column, so that the tables of several frames
/// can follow each other under the headings of the first.
void write_data_table(OutputFile& file, const DataTable& table,
                      std::optional<size_t> frame = std::nullopt, bool with_headings = true);

}  // namespace corpuscle::io
