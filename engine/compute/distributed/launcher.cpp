#include <cstdlib>

#include "base/strings.hpp"
#include "compute/distributed/communicator.hpp"

namespace corpuscle {
namespace {

/// The value of the first of these environment variables that is set.
std::optional<int64_t> stated(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const char* value = std::getenv(name)) return parse_integer(value);
  }
  return std::nullopt;
}

}  // namespace

bool is_launched() {
  return stated({"PMIX_RANK", "PMI_RANK"}).has_value() && launched_count() != 1;
}

std::optional<int64_t> launched_count() {
  return stated({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"});
}

int place_on_node() {
  return static_cast<int>(
      stated({"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"}).value_or(0));
}

}  // namespace corpuscle
