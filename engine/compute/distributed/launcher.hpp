// What a launcher such as mpirun or srun tells a process through its environment.
#pragma once

#include <cstdint>
#include <optional>

namespace corpuscle {

/// Whether this process was started as one of several that MPI can join.
bool is_launched();
std::optional<int64_t> launched_count();
/// This process's number among the launch's processes on its node.
int place_on_node();

}  // namespace corpuscle
