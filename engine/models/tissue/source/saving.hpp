#pragma once

#include "io/stream/output_file.hpp"
#include "tissue/source/state.hpp"

namespace corpuscle::tissue {

/// In the format of the file's extension. `frame` is that of the tissue.
void write_tissue(io::OutputFile& file, Frame frame, const Tissue& tissue, bool has_own_v0);
/// As CSV.
void write_exchanges(io::OutputFile& file, std::span<const Exchange> exchanges, bool is_flat);

}  // namespace corpuscle::tissue
