#include "app/window/steering.hpp"

#include "pipeline/sources/imd/imd_source.hpp"

namespace corpuscle::app {
namespace {

void give_order(pipeline::ImdSource& job, JobOrder order) {
  switch (order) {
    case JobOrder::pause:
    case JobOrder::resume:
      return job.set_paused(order == JobOrder::pause);
    case JobOrder::detach:
      return job.detach();
    case JobOrder::connect_again:
      return job.connect_again();
    case JobOrder::end:
      return job.end_job();
  }
}

}  // namespace

void Steering::steer(const scene::Scene& scene, const UiRequests& requests, Notices& notices) {
  for (const scene::SourceItem& item : scene.sources()) {
    for (const auto& [id, order] : requests.job_orders) {
      if (id == item.id && item.imd() != nullptr) give_order(*item.imd(), order);
    }
    for (const auto& each : requests.pulls) {
      if (each.first != item.id) continue;
      notices.attempt([&] { item.source->pull(each.second); });
      pulled_ = each.second.atoms.empty() ? nullptr : item.source;
    }
  }
}

void Steering::release() {
  if (const auto source = std::exchange(pulled_, {}).lock()) source->pull({});
}

}  // namespace corpuscle::app
