#pragma once

#include <functional>

#include "app/serve/patches.hpp"

namespace corpuscle::app::serve {

/// Knows which tiles of the window a page lacks, and encodes them within a budget of bytes: as JPEG
/// while they change, and as PNG once they rest. Times are in milliseconds, by any one clock.
class PatchEncoder {
 public:
  /// Takes the window's latest picture, and leaves the one before, as a buffer for the next.
  void exchange(Image& picture);
  const Image& picture() const { return picture_; }

  /// All that has changed, with some of what has come to rest. It exceeds the budget only if the
  /// lowest quality does, or by a little.
  std::vector<Patch> encode(size_t budget, double now);
  /// When a tile will have rested long enough to be sent without loss, if any needs that.
  std::optional<double> refinement_due_at() const;
  bool is_exact() const;

 private:
  struct Tile {
    /// What the page has: these pixels, a JPEG of them, or earlier ones.
    enum class Copy { exact, lossy, stale } copy = Copy::stale;
    double sent_at = 0;
  };

  /// Rectangles that hold every chosen tile, and a few others. None is more than `widest` tiles
  /// wide.
  std::vector<Rectangle> cover(const std::function<bool(const Tile&)>& is_chosen, int widest) const;
  std::vector<Patch> encode_changes(size_t budget);
  std::vector<Patch> encode_rested(size_t budget, double now) const;
  void note_sent(const std::vector<Patch>& patches, double now);

  Image picture_;
  glm::ivec2 grid_{0};       ///< The number of tiles across and down.
  std::vector<Tile> tiles_;  ///< By rows, from the top.
  size_t rung_ = 0;          ///< The place in the ladder of qualities that suited the last change.
  size_t rested_bytes_ = 0;  ///< What the tiles at rest took of the last update.
};

}  // namespace corpuscle::app::serve
