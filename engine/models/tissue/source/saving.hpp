#pragma once

#include "io/stream/output_file.hpp"
#include "tissue/source/state.hpp"

namespace corpuscle::tissue {

/// Writes the cells in the format of the file's extension. `frame` must be the tissue's own.
void write_tissue(io::OutputFile& file, Frame frame, const Tissue& tissue, bool has_own_v0);
/// Writes the neighbour exchanges as CSV.
void write_exchanges(io::OutputFile& file, std::span<const Exchange> exchanges, bool is_flat);

}  // namespace corpuscle::tissue
