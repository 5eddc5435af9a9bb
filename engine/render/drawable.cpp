#include "render/drawable.hpp"

#include "core/buffer.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"
#include "render/gl_objects.hpp"

namespace corpuscle {

void SharedBuffer::reserve(size_t bytes) {
  if (bytes <= capacity_) return;
  release();
  const size_t wanted = with_headroom(bytes);
  // A driver may grant more than it has, and fail only when the buffer is used.
  if (wanted > device_.available()) {
    throw OutOfMemory(text("{} is needed to draw this, and {} has {} free.", size_in_words(wanted),
                           device_.name(), size_in_words(device_.available())));
  }
  device_.charge(wanted);
  capacity_ = wanted;
  glCreateBuffers(1, &name_);
  glNamedBufferData(name_, wanted, nullptr, GL_DYNAMIC_COPY);
  try {
    gl::check("making room for a layer");
  } catch (const Error&) {
    release();
    throw;
  }
}

void SharedBuffer::release() {
  if (name_ == 0) return;
  bridge_.forget(name_);
  glDeleteBuffers(1, &name_);
  device_.refund(capacity_);
  name_ = 0;
  capacity_ = 0;
}

}  // namespace corpuscle
