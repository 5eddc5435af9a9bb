#pragma once

#include <string>

namespace corpuscle::render {

/// Loads OpenGL's functions for the current context, which must be of version 4.5 or later.
void load_opengl(void* (*find_function)(const char*));
/// What draws, such as "NVIDIA H100/PCIe/SSE2" or "llvmpipe (LLVM 15.0.6, 256 bits)".
std::string opengl_renderer();
/// Waits until everything is drawn.
void finish_drawing();
/// Takes the error that OpenGL has recorded, which is 0 for none, and counts it.
unsigned take_opengl_error();
/// How many errors OpenGL has recorded on this thread, whether or not they were thrown.
size_t opengl_error_count();

/// An OpenGL 4.5 context without a window or a display, current on the thread that made it.
/// It is on an EGL device, since GLFW's null platform fails on NVIDIA's driver.
class HeadlessContext {
 public:
  HeadlessContext();
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();

  /// For a thread that has several contexts.
  void set_current(bool is_current) const;

 private:
  void* display_ = nullptr;
  void* context_ = nullptr;
};

}  // namespace corpuscle::render
