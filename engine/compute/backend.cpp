#include "compute/backend.hpp"

#include "compute/distributed/communicator.hpp"

namespace corpuscle {

Backend::Backend(std::string name, std::unique_ptr<Device> device)
    : name_(std::move(name)), device_(std::move(device)), ranks_(&alone()) {}

}  // namespace corpuscle
