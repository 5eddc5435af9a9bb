#include "app/window/desktop_window.hpp"

#include <glad/glad.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>

#include <cstdlib>

#include "render/gl/context.hpp"

namespace corpuscle::app {
namespace {

int open_windows = 0;  // GLFW is for one thread alone

DesktopWindow& owner(GLFWwindow* handle) {
  return *static_cast<DesktopWindow*>(glfwGetWindowUserPointer(handle));
}

}  // namespace

DesktopWindow::DesktopWindow(glm::ivec2 size) {
  // Left to itself, GLFW tries Wayland first, whose library complains aloud where there is none.
  if (std::getenv("WAYLAND_DISPLAY") == nullptr) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
  if (glfwInit() == GLFW_FALSE) throw NoDisplay("There is no display");
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "corpuscle");
  // Software OpenGL from a prefix of its own is reached through EGL alone.
  for (const int api : {GLFW_NATIVE_CONTEXT_API, GLFW_EGL_CONTEXT_API}) {
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, api);
    if (handle_ == nullptr) {
      handle_ = glfwCreateWindow(size.x, size.y, "Corpuscle", nullptr, nullptr);
    }
  }
  if (handle_ == nullptr) {
    if (open_windows == 0) glfwTerminate();
    throw NoDisplay("The display does not offer OpenGL 4.5");
  }
  glfwSetWindowSizeLimits(handle_, smallest_window.x, smallest_window.y, GLFW_DONT_CARE,
                          GLFW_DONT_CARE);
  glfwMakeContextCurrent(handle_);
  glfwSwapInterval(1);
  render::load_opengl(
      [](const char* name) { return reinterpret_cast<void*>(glfwGetProcAddress(name)); });
  listen();
  ++open_windows;
}

DesktopWindow::~DesktopWindow() {
  glfwDestroyWindow(handle_);
  if (--open_windows == 0) glfwTerminate();
}

void DesktopWindow::set_current(bool is_current) {
  glfwMakeContextCurrent(is_current ? handle_ : nullptr);
}

void DesktopWindow::listen() {
  // The panels read the input itself, through callbacks that go on to call these.
  const auto stir = [](GLFWwindow* handle, auto...) { owner(handle).stirred_ = true; };
  glfwSetWindowUserPointer(handle_, this);
  glfwSetCharCallback(handle_, stir);
  glfwSetCursorEnterCallback(handle_, stir);
  glfwSetCursorPosCallback(handle_, stir);
  glfwSetFramebufferSizeCallback(handle_, stir);
  glfwSetKeyCallback(handle_, stir);
  glfwSetMouseButtonCallback(handle_, stir);
  glfwSetScrollCallback(handle_, stir);
  glfwSetWindowCloseCallback(handle_, stir);
  glfwSetWindowFocusCallback(handle_, stir);
  glfwSetWindowRefreshCallback(handle_, stir);
  glfwSetDropCallback(handle_, [](GLFWwindow* handle, int count, const char** paths) {
    owner(handle).dropped_.assign(paths, paths + count);
    owner(handle).stirred_ = true;
  });
}

void DesktopWindow::attach_imgui() {
  ImGui_ImplGlfw_InitForOpenGL(handle_, true);
}

void DesktopWindow::detach_imgui() {
  ImGui_ImplGlfw_Shutdown();
}

void DesktopWindow::prepare_imgui() {
  ImGui_ImplGlfw_NewFrame();
}

float DesktopWindow::content_scale() const {
  return ImGui_ImplGlfw_GetContentScaleForWindow(handle_);
}

bool DesktopWindow::take_close_request() {
  if (glfwWindowShouldClose(handle_) == 0) return false;
  glfwSetWindowShouldClose(handle_, GLFW_FALSE);
  if (glfwGetWindowAttrib(handle_, GLFW_ICONIFIED) != 0) glfwRestoreWindow(handle_);
  stirred_ = true;
  return true;
}

void DesktopWindow::wake_all() {
  glfwPostEmptyEvent();
}

glm::ivec2 DesktopWindow::framebuffer_size() const {
  glm::ivec2 size(0);
  if (glfwGetWindowAttrib(handle_, GLFW_ICONIFIED) == 0) {
    glfwGetFramebufferSize(handle_, &size.x, &size.y);
  }
  return size;
}

void DesktopWindow::set_title(const std::string& title) {
  if (title != title_) glfwSetWindowTitle(handle_, (title_ = title).c_str());
}

void DesktopWindow::wait_for_any(std::optional<double> ms) {
  if (ms && *ms <= 0) {
    glfwPollEvents();
  } else if (ms) {
    glfwWaitEventsTimeout(*ms / 1000);
  } else {
    glfwWaitEvents();
  }
}

bool DesktopWindow::wait_for_events(std::optional<double> ms) {
  wait_for_any(stirred_ ? 0 : ms);
  return std::exchange(stirred_, false);
}

void DesktopWindow::start_frame() {
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glClearColor(0, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

void DesktopWindow::show_frame() {
  glfwSwapBuffers(handle_);
}

}  // namespace corpuscle::app
