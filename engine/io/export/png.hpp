#pragma once

#include "data/image.hpp"
#include "io/stream/output_file.hpp"

namespace corpuscle::io {

void write_png(OutputFile& file, const Image& image);

}  // namespace corpuscle::io
