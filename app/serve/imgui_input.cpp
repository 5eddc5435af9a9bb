#include "app/serve/imgui_input.hpp"

#include <imgui.h>
#include <imgui_internal.h>

#include <cfloat>

namespace corpuscle::app::serve {
namespace {

/// Input that comes while ImGui has so many events waiting is dropped. No hand is that fast.
constexpr int most_queued_events = 4096;

void strike(ImGuiKey key) {
  ImGui::GetIO().AddKeyEvent(key, true);
  ImGui::GetIO().AddKeyEvent(key, false);
}

void give_key(const KeyInput& input) {
  for (int key = ImGuiKey_NamedKey_BEGIN; key < ImGuiKey_GamepadStart; ++key) {
    if (input.name == ImGui::GetKeyName(static_cast<ImGuiKey>(key)))
      strike(static_cast<ImGuiKey>(key));
  }
}

void give_pointer(const PointerInput& input) {
  ImGuiIO& io = ImGui::GetIO();
  const glm::vec2 place = input.place.value_or(glm::vec2(-FLT_MAX));
  io.AddMousePosEvent(place.x, place.y);
  for (const int button : {ImGuiMouseButton_Left, ImGuiMouseButton_Right, ImGuiMouseButton_Middle})
    io.AddMouseButtonEvent(button, (input.buttons >> button & 1) != 0);
  io.AddMouseWheelEvent(input.wheel.x, input.wheel.y);
}

void give_any(const Input& input, std::string& clipboard) {
  ImGuiIO& io = ImGui::GetIO();
  const auto* text = std::get_if<TextInput>(&input.action);
  const bool pastes = text != nullptr && text->is_pasted;
  io.AddKeyEvent(ImGuiMod_Ctrl, input.ctrl || pastes);
  io.AddKeyEvent(ImGuiMod_Shift, input.shift && !pastes);
  io.AddKeyEvent(ImGuiMod_Alt, input.alt && !pastes);
  if (pastes) {
    clipboard = text->text;
    strike(ImGuiKey_V);
    io.AddKeyEvent(ImGuiMod_Ctrl, input.ctrl);
  } else if (text != nullptr) {
    io.AddInputCharactersUTF8(text->text.c_str());
  } else if (const auto* key = std::get_if<KeyInput>(&input.action)) {
    give_key(*key);
  } else {
    give_pointer(std::get<PointerInput>(input.action));
  }
}

}  // namespace

void ImGuiInput::attach() {
  static constexpr auto self = [] {
    return static_cast<ImGuiInput*>(ImGui::GetPlatformIO().Platform_ClipboardUserData);
  };
  ImGuiPlatformIO& platform = ImGui::GetPlatformIO();
  platform.Platform_ClipboardUserData = this;
  platform.Platform_GetClipboardTextFn = [](ImGuiContext*) { return self()->clipboard_.c_str(); };
  platform.Platform_SetClipboardTextFn = [](ImGuiContext*, const char* text) {
    self()->copied = text;
  };
}

void ImGuiInput::give(const Input& input) {
  if (ImGui::GetCurrentContext()->InputEventsQueue.size() < most_queued_events)
    give_any(input, clipboard_);
}

void ImGuiInput::release() {
  give_any({PointerInput()}, clipboard_);
}

bool ImGuiInput::is_queued() {
  return !ImGui::GetCurrentContext()->InputEventsQueue.empty();
}

std::string ImGuiInput::cursor() {
  switch (ImGui::GetMouseCursor()) {
    case ImGuiMouseCursor_TextInput:
      return "text";
    case ImGuiMouseCursor_ResizeNS:
      return "ns-resize";
    case ImGuiMouseCursor_ResizeEW:
      return "ew-resize";
    case ImGuiMouseCursor_Hand:
      return "pointer";
    default:
      return "default";
  }
}

}  // namespace corpuscle::app::serve
