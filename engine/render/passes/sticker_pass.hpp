#pragma once

#include <memory>
#include <span>

#include "render/overlays/sticker.hpp"
#include "render/view.hpp"

namespace corpuscle {

/// Lays stickers over a picture in the window. It needs a current context.
class StickerPass {
 public:
  StickerPass();
  ~StickerPass();

  void draw(std::span<const Sticker> stickers, const Region& picture) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace corpuscle
