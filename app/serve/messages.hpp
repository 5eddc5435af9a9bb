// What a page and its window tell each other. assets/browser/window.js is the other side.
// Places and sizes are in pixels of the user's screen, from the top left corner.
#pragma once

#include <glm/vec2.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace corpuscle::app::serve {

/// The size limit of one message from a page. Only pasted text comes near it.
constexpr size_t most_message_bytes = 256 << 10;
constexpr size_t most_typed_bytes = 1024;
constexpr int longest_window_side = 8192;

/// The room that the page has, which is 0 while it is hidden.
struct PageSize {
  glm::ivec2 pixels{0};
  float density = 1;  ///< The screen's pixels for each CSS pixel.
};

/// The page has shown an update.
struct Painted {
  uint64_t number = 0;
  double ms = 0;  ///< How long it took the page, from the update's arrival.
};

struct PointerInput {
  std::optional<glm::vec2> place;  ///< Empty once the pointer has left the window.
  unsigned buttons = 0;            ///< Bits for the left, right and middle ones that are held.
  glm::vec2 wheel{0};              ///< In notches, to the left and up.
};

/// A press and its release. They travel together, so that a late release repeats no key.
struct KeyInput {
  std::string name;  ///< ImGui's, such as "A" or "LeftArrow". Any other name presses nothing.
};

struct TextInput {
  std::string text;
  bool is_pasted = false;
};

struct Input {
  std::variant<PointerInput, KeyInput, TextInput> action;
  bool ctrl = false;
  bool shift = false;
  bool alt = false;
};

using PageMessage = std::variant<PageSize, Painted, Input>;

/// From JSON. Throws unless it is a whole message with values in their ranges.
PageMessage parse_page_message(std::string_view message);

struct Rectangle {
  glm::ivec2 corner{0};
  glm::ivec2 size{0};
};

/// A part of the window. A JPEG may have fewer pixels than its place, and is then stretched.
struct Patch {
  Rectangle place;
  bool is_lossless = false;
  std::string bytes;  ///< A PNG if it is lossless, and else a JPEG.
};

struct Download {
  uint64_t number = 0;
  std::string name;
  int64_t bytes = 0;

  bool operator==(const Download&) const = default;
};

/// What a page shows beside the pixels.
struct WindowState {
  std::string title;
  std::string cursor;  ///< As CSS names it.
  std::vector<Download> downloads;

  bool operator==(const WindowState&) const = default;
};

/// The one kind of message to a page.
struct Update {
  uint64_t number = 0;
  glm::ivec2 size{0};     ///< Of the window.
  uint64_t inputs = 0;    ///< How many of this connection's inputs the picture follows.
  bool is_exact = false;  ///< Whether the page now has every pixel without loss.
  std::vector<Patch> patches;
  std::optional<WindowState> state;   ///< If it has changed.
  std::optional<std::string> copied;  ///< Text for the user's clipboard.
};

/// A line of JSON, and then the bytes of the patches.
std::string pack(const Update& update);
Update unpack(std::string_view message);

}  // namespace corpuscle::app::serve
