#pragma once

#include "core/image.hpp"
#include "io/output_file.hpp"

namespace corpuscle {

void write_png(OutputFile& file, const Image& image);

}  // namespace corpuscle
