#pragma once

#include "molecule/column_colourer.hpp"

namespace corpuscle::cuda {

std::unique_ptr<ColumnColourer> make_column_colourer(Device& device);

}  // namespace corpuscle::cuda
