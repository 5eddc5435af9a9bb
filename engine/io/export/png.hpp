#pragma once

#include "data/image.hpp"
#include "io/stream/output_file.hpp"

namespace corpuscle {

void write_png(OutputFile& file, const Image& image);

}  // namespace corpuscle
