#include "render/gl/drawable.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "compute/buffer.hpp"
#include "render/gl/objects.hpp"

namespace corpuscle::render {

void InteropBuffer::reserve(size_t bytes) {
  if (bytes <= (capacity_ ? capacity_->bytes() : 0)) return;
  release();
  const size_t wanted = with_headroom(bytes);
  // A driver may grant more than it has, and fail only when the buffer is used.
  device_.expect_room(wanted, "The shapes to draw");
  capacity_.emplace(device_, wanted);
  glCreateBuffers(1, &name_);
  glNamedBufferData(name_, wanted, nullptr, GL_DYNAMIC_COPY);
  try {
    gl::check("making room for a layer");
  } catch (const Error&) {
    release();
    throw;
  }
}

void InteropBuffer::read(size_t offset, std::span<std::byte> bytes) const {
  glGetNamedBufferSubData(name_, static_cast<GLintptr>(offset),
                          static_cast<GLsizeiptr>(bytes.size()), bytes.data());
  gl::check("reading a layer's shapes");
}

void InteropBuffer::release() {
  if (name_ == 0) return;
  bridge_.forget(name_);
  glDeleteBuffers(1, &name_);
  name_ = 0;
  capacity_.reset();
}

void MapTexture::resize(ivec3 counts) {
  if (counts == counts_) return;
  glDeleteTextures(1, &name_);
  name_ = 0;
  counts_ = ivec3(0);
  charge_.reset();
  if (counts == ivec3(0)) return;
  gl::check_limit(GL_MAX_3D_TEXTURE_SIZE, std::max({counts.x, counts.y, counts.z}),
                  "voxels along a map's side");
  charge_.emplace(device_, Lattice{counts}.size() * sizeof(uint32_t));
  counts_ = counts;
  glCreateTextures(GL_TEXTURE_3D, 1, &name_);
  glTextureStorage3D(name_, 1, GL_RG16, counts.x, counts.y, counts.z);
  glTextureParameteri(name_, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
    glTextureParameteri(name_, axis, GL_CLAMP_TO_EDGE);
  }
  try {
    gl::check("making room for a map");
  } catch (const Error&) {
    resize(ivec3(0));
    throw;
  }
}

void MapTexture::fill(const InteropBuffer& texels) {
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, texels.name());
  glTextureSubImage3D(name_, 0, 0, 0, 0, counts_.x, counts_.y, counts_.z, GL_RG, GL_UNSIGNED_SHORT,
                      nullptr);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

void Drawable::reserve(const Geometry& next) {
  points.reserve(next.point_bytes());
  links.reserve(next.link_bytes());
  map.resize(next.has_texels() ? next.lattice->counts : ivec3(0));
  if (!next.marks) return;
  mark_balls.reserve(std::span(next.marks->balls).size_bytes());
  mark_sticks.reserve(std::span(next.marks->sticks).size_bytes());
}

void Drawable::show(const Geometry& next) {
  geometry = next;
  if (next.has_texels()) map.fill(points);
  if (!next.marks) return;
  const auto upload = [](const InteropBuffer& buffer, const auto& values) {
    if (!values.empty())
      glNamedBufferSubData(buffer.name(), 0, std::span(values).size_bytes(), values.data());
  };
  upload(mark_balls, next.marks->balls);
  upload(mark_sticks, next.marks->sticks);
}

}  // namespace corpuscle::render
