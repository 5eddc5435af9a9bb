#include "render/gl/context.hpp"

#include <glad/glad.h>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/error.hpp"

namespace corpuscle::render {
namespace {

thread_local size_t errors_taken = 0;  // by thread, since each has its own context

template <class Function>
Function egl_function(const char* name) {
  return reinterpret_cast<Function>(eglGetProcAddress(name));
}

/// The device that CUDA uses comes first, so that the two can share buffers. Software comes last.
std::vector<EGLDeviceEXT> devices_by_preference() {
  const auto list = egl_function<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  const auto words = egl_function<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
  const auto attribute = egl_function<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT");
  std::vector<EGLDeviceEXT> devices(64);
  EGLint count = 0;
  if (list == nullptr || list(devices.size(), devices.data(), &count) == EGL_FALSE) return {};
  devices.resize(count);
  std::ranges::stable_sort(devices, {}, [&](EGLDeviceEXT device) {
    const char* extensions = words(device, EGL_EXTENSIONS);
    const auto has = [&](std::string_view name) {
      return extensions != nullptr && std::string_view(extensions).find(name) != std::string::npos;
    };
    EGLAttrib cuda_device = -1;
    if (has("EGL_NV_device_cuda")) attribute(device, EGL_CUDA_DEVICE_NV, &cuda_device);
    return cuda_device == 0 ? 0 : has("EGL_MESA_device_software") ? 2 : 1;
  });
  return devices;
}

}  // namespace

void load_opengl(void* (*find_function)(const char*)) {
  if (gladLoadGLLoader(find_function) == 0 || GLAD_GL_VERSION_4_5 == 0) {
    fail("The graphics driver does not offer OpenGL 4.5.");
  }
}

std::string opengl_renderer() {
  return reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

void finish_drawing() {
  glFinish();
}

unsigned take_opengl_error() {
  const GLenum error = glGetError();
  if (error != GL_NO_ERROR) ++errors_taken;
  return error;
}

size_t opengl_error_count() {
  take_opengl_error();
  return errors_taken;
}

HeadlessContext::HeadlessContext() {
  constexpr std::array<EGLint, 7> version{EGL_CONTEXT_MAJOR_VERSION,
                                          4,
                                          EGL_CONTEXT_MINOR_VERSION,
                                          5,
                                          EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                          EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                          EGL_NONE};
  for (EGLDeviceEXT device : devices_by_preference()) {
    display_ = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (eglInitialize(display_, nullptr, nullptr) == EGL_FALSE) continue;
    eglBindAPI(EGL_OPENGL_API);
    context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
    if (context_ != EGL_NO_CONTEXT &&
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE) {
      load_opengl(egl_function<void*>);
      return;
    }
    eglTerminate(display_);
  }
  fail(
      "No driver offers OpenGL 4.5. Install the driver for your graphics card. For software "
      "OpenGL, start Corpuscle with ./run, or add mesalib to its conda environment.");
}

void HeadlessContext::set_current(bool is_current) const {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, is_current ? context_ : EGL_NO_CONTEXT);
}

HeadlessContext::~HeadlessContext() {
  set_current(false);
  eglDestroyContext(display_, context_);
}

}  // namespace corpuscle::render
