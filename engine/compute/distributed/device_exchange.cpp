#include "compute/distributed/device_exchange.hpp"

#include <utility>

namespace corpuscle {

DeviceExchange::DeviceExchange(Backend& backend)
    : backend_(backend), device_(backend.device()), ranks_(backend.ranks()) {
  free_memory();
}

void DeviceExchange::free_memory() {
  if (!device_.is_host() && !ranks_.takes_device_memory()) pinned_ = backend_.make<PinnedMemory>();
}

void DeviceExchange::exchange(const std::vector<Communicator::Message>& sends,
                              const std::vector<Communicator::Message>& receives,
                              const Communicator::Work& meanwhile) {
  if (!pinned_) return ranks_.exchange(sends, receives, meanwhile);

  std::vector<Communicator::Message> staged = sends;
  staged.insert(staged.end(), receives.begin(), receives.end());
  size_t bytes = 0;
  for (const Communicator::Message& each : staged) bytes += each.bytes;
  std::byte* next = pinned_->resize(bytes);
  for (Communicator::Message& each : staged) each.data = std::exchange(next, next + each.bytes);

  const std::span arriving = std::span(staged).subspan(sends.size());
  for (size_t i = 0; i < sends.size(); ++i)
    device_.copy(staged[i].data, sends[i].data, sends[i].bytes);
  ranks_.exchange(std::span(staged).first(sends.size()), arriving, meanwhile);
  for (size_t i = 0; i < receives.size(); ++i)
    device_.copy(receives[i].data, arriving[i].data, receives[i].bytes);
}

}  // namespace corpuscle
