#pragma once

#include <memory>
#include <span>

#include "render/overlays/overlay.hpp"
#include "scene/view.hpp"

namespace corpuscle::render {

/// Lays overlays over a picture in the window. It needs a current context.
class OverlayPass {
 public:
  OverlayPass();
  ~OverlayPass();

  void draw(std::span<const Overlay> overlays, const scene::Region& picture) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace corpuscle::render
