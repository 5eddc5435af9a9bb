#pragma once

#include <memory>

#include "app/panels/context.hpp"

namespace corpuscle::app {

/// Passes the user's orders and pulls to running jobs and simulations. They are no edits of the
/// scene. A pull that is still held ends when this is destroyed.
class Steering {
 public:
  Steering() = default;
  Steering(const Steering&) = delete;
  Steering& operator=(const Steering&) = delete;
  ~Steering() { release(); }

  void steer(const scene::Scene& scene, const UiRequests& requests, Notices& notices);
  /// Ends any pull. A hidden window takes no input, so it would never learn that the button is up.
  void release();

 private:
  std::weak_ptr<pipeline::Source> pulled_;
};

}  // namespace corpuscle::app
