#include "app/serve/patch_encoder.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstring>
#include <exception>

namespace corpuscle::app::serve {
namespace {

constexpr int tile_side = 16;  // that of JPEG's blocks, with colour at half the resolution
/// Patches lie in bands of so many rows of tiles. Each costs a header, and is one thread's work.
constexpr int band_rows = 8;
/// A gap of up to so many tiles costs fewer bytes than the header of another patch.
constexpr int widest_gap = 4;
constexpr double resting_ms = 250;
/// A change of up to so many pixels, as in a control, is first tried without loss.
constexpr size_t small_change_pixels = 1 << 16;
/// Bounds the time that one update spends on PNG, in patches of a band's height squared.
constexpr size_t most_rested_patches = 48;

/// Each rung takes about `rung_ratio` of the bytes of the one before.
constexpr std::array<JpegQuality, 18> ladder{{{92, 1},
                                              {90, 1},
                                              {88, 1},
                                              {82, 1},
                                              {73, 1},
                                              {60, 1},
                                              {44, 1},
                                              {31, 1},
                                              {22, 1},
                                              {65, 2},
                                              {48, 2},
                                              {33, 2},
                                              {22, 2},
                                              {65, 4},
                                              {45, 4},
                                              {28, 4},
                                              {50, 8},
                                              {25, 8}}};
constexpr double rung_ratio = 0.8;

size_t area_of(const Rectangle& place) {
  return size_t{1} * place.size.x * place.size.y;
}

/// A small patch is usually a number that changes, so it stays legible until the last two rungs.
JpegQuality quality_for(const Rectangle& place, size_t rung) {
  constexpr size_t line_of_text = 1 << 13;
  constexpr size_t legible_rung = 5;
  const bool is_spared = area_of(place) <= line_of_text && rung + 2 < ladder.size();
  return ladder[is_spared ? std::min(rung, legible_rung) : rung];
}

size_t bytes_in(const std::vector<Patch>& patches) {
  size_t bytes = 0;
  for (const Patch& patch : patches) bytes += patch.bytes.size();
  return bytes;
}

/// Encodes patches on all cores. It starts no further patch once `enough` bytes are made.
std::vector<Patch> encode_each(const std::vector<Rectangle>& places,
                               const std::function<Patch(const Rectangle&)>& encode,
                               size_t enough = SIZE_MAX) {
  std::vector<Patch> patches(places.size());
  std::atomic<size_t> bytes = 0;
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) if (places.size() > 1)
  for (size_t i = 0; i < places.size(); ++i) {
    try {
      if (bytes < enough) bytes += (patches[i] = encode(places[i])).bytes.size();
    } catch (...) {
#pragma omp critical
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
  std::erase_if(patches, [](const Patch& patch) { return patch.bytes.empty(); });
  return patches;
}

}  // namespace

void PatchEncoder::exchange(Image& picture) {
  std::swap(picture_, picture);
  if (picture.width != picture_.width || picture.height != picture_.height) {
    grid_ = (glm::ivec2(picture_.width, picture_.height) + tile_side - 1) / tile_side;
    tiles_.assign(size_t{1} * grid_.x * grid_.y, {});
    return;
  }
#pragma omp parallel for
  for (int row = 0; row < grid_.y; ++row) {
    for (int y = row * tile_side; y < std::min((row + 1) * tile_side, picture.height); ++y) {
      for (int x = 0; x < picture.width; x += tile_side) {
        Tile& tile = tiles_[row * grid_.x + x / tile_side];
        const size_t first = size_t{1} * y * picture.width + x;
        if (tile.copy != Tile::Copy::stale &&
            std::memcmp(&picture.pixels[first], &picture_.pixels[first],
                        std::min(tile_side, picture.width - x) * sizeof(Rgba)) != 0)
          tile.copy = Tile::Copy::stale;
      }
    }
  }
}

std::vector<Rectangle> PatchEncoder::cover(const std::function<bool(const Tile&)>& is_chosen,
                                           int widest) const {
  std::vector<Rectangle> places;  // in tiles, until the end
  for (int top = 0; top < grid_.y; top += band_rows) {
    const size_t earlier = places.size();
    for (int x = 0; x < grid_.x; ++x) {
      for (int y = top; y < std::min(top + band_rows, grid_.y); ++y) {
        if (!is_chosen(tiles_[y * grid_.x + x])) continue;
        if (places.size() == earlier || x - places.back().corner.x >= widest ||
            x - places.back().corner.x - places.back().size.x > widest_gap)
          places.push_back({{x, y}, {1, 1}});
        Rectangle& place = places.back();
        const glm::ivec2 end = glm::max(place.corner + place.size, {x + 1, y + 1});
        place.corner.y = std::min(place.corner.y, y);
        place.size = end - place.corner;
      }
    }
  }
  for (Rectangle& place : places) {
    place.corner *= tile_side;
    place.size = glm::min(place.size * tile_side,
                          glm::ivec2(picture_.width, picture_.height) - place.corner);
  }
  return places;
}

std::vector<Patch> PatchEncoder::encode_changes(size_t budget) {
  const std::vector<Rectangle> places =
      cover([](const Tile& tile) { return tile.copy == Tile::Copy::stale; }, grid_.x);
  size_t pixels = 0;
  for (const Rectangle& place : places) pixels += area_of(place);
  if (pixels <= small_change_pixels) {
    std::vector<Patch> patches =
        encode_each(places, std::bind_front(lossless_patch, std::cref(picture_)));
    if (bytes_in(patches) <= budget) return patches;
  }
  for (;;) {
    const size_t tried = rung_;
    std::vector<Patch> patches = encode_each(places, [&](const Rectangle& place) {
      return lossy_patch(picture_, place, quality_for(place, tried));
    });
    const double excess = static_cast<double>(bytes_in(patches)) / static_cast<double>(budget);
    // It climbs half as far as there seems to be room for, since the rungs are uneven.
    const double rungs = std::ceil(std::log(excess) / -std::log(rung_ratio));
    rung_ = static_cast<size_t>(
        std::clamp(static_cast<double>(tried) + (rungs > 0 ? rungs : std::floor(rungs / 2)), 0.0,
                   ladder.size() - 1.0));
    if (excess < 1 / rung_ratio || rung_ == tried) return patches;
  }
}

std::vector<Patch> PatchEncoder::encode_rested(size_t budget, double now) const {
  std::vector<Rectangle> places = cover(
      [&](const Tile& tile) {
        return tile.copy == Tile::Copy::lossy && now >= tile.sent_at + resting_ms;
      },
      band_rows);
  places.resize(std::min(places.size(), most_rested_patches));
  std::vector<Patch> patches =
      encode_each(places, std::bind_front(lossless_patch, std::cref(picture_)), budget);
  while (patches.size() > 1 && bytes_in(patches) > budget) patches.pop_back();
  return patches;
}

void PatchEncoder::note_sent(const std::vector<Patch>& patches, double now) {
  for (const auto& [place, is_lossless, bytes] : patches) {
    const glm::ivec2 first = place.corner / tile_side;
    const glm::ivec2 end = (place.corner + place.size + tile_side - 1) / tile_side;
    for (int y = first.y; y < end.y; ++y) {
      std::fill_n(&tiles_[y * grid_.x + first.x], end.x - first.x,
                  Tile{is_lossless ? Tile::Copy::exact : Tile::Copy::lossy, now});
    }
  }
}

std::vector<Patch> PatchEncoder::encode(size_t budget, double now) {
  // What rests has a share even while other things move, or the panels would stay blurred.
  const size_t share = budget / 4;
  std::vector<Patch> patches = encode_changes(budget - std::min(rested_bytes_, share));
  note_sent(patches, now);
  std::vector<Patch> rested = encode_rested(patches.empty() ? budget : share, now);
  note_sent(rested, now);
  rested_bytes_ = bytes_in(rested);
  std::ranges::move(rested, std::back_inserter(patches));
  return patches;
}

std::optional<double> PatchEncoder::refinement_due_at() const {
  std::optional<double> due;
  for (const Tile& tile : tiles_) {
    if (tile.copy == Tile::Copy::lossy)
      due = std::min(due.value_or(INFINITY), tile.sent_at + resting_ms);
  }
  return due;
}

bool PatchEncoder::is_exact() const {
  return !tiles_.empty() && std::ranges::all_of(tiles_, [](const Tile& tile) {
    return tile.copy == Tile::Copy::exact;
  });
}

}  // namespace corpuscle::app::serve
