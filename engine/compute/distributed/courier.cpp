#include "compute/distributed/courier.hpp"

#include <utility>

namespace corpuscle {

Courier::Courier(Backend& backend)
    : backend_(backend), device_(backend.device()), ranks_(backend.ranks()) {
  free_memory();
}

void Courier::free_memory() {
  if (!device_.is_host() && !ranks_.takes_device_memory()) pinned_ = backend_.make<PinnedMemory>();
}

void Courier::exchange(const std::vector<Ranks::Message>& sends,
                       const std::vector<Ranks::Message>& receives, const Ranks::Work& meanwhile) {
  if (!pinned_) return ranks_.exchange(sends, receives, meanwhile);

  std::vector<Ranks::Message> staged = sends;
  staged.insert(staged.end(), receives.begin(), receives.end());
  size_t bytes = 0;
  for (const Ranks::Message& each : staged) bytes += each.bytes;
  std::byte* next = pinned_->resize(bytes);
  for (Ranks::Message& each : staged) each.data = std::exchange(next, next + each.bytes);

  const std::span arriving = std::span(staged).subspan(sends.size());
  for (size_t i = 0; i < sends.size(); ++i)
    device_.copy(staged[i].data, sends[i].data, sends[i].bytes);
  ranks_.exchange(std::span(staged).first(sends.size()), arriving, meanwhile);
  for (size_t i = 0; i < receives.size(); ++i)
    device_.copy(receives[i].data, arriving[i].data, receives[i].bytes);
}

}  // namespace corpuscle
