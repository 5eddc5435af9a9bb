#include "base/task.hpp"

namespace corpuscle {

Task::Task(std::string label, std::function<void(Progress&)> work)
    : label_(std::move(label)), thread_([this, work = std::move(work)] {
        try {
          work(progress_);
        } catch (...) {
          failure_ = std::current_exception();
        }
        done_ = true;
      }) {}

Task::~Task() {
  progress_.cancel();
}

void Task::finish() {
  if (thread_.joinable()) thread_.join();
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace corpuscle
