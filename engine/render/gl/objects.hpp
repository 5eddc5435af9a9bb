// Owners of OpenGL objects. All need the context that made them to be current.
#pragma once

#include <glad/glad.h>

#include <glm/vec2.hpp>

#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace corpuscle::render::gl {

/// Owns one object, which `Traits::destroy` deletes.
template <class Traits>
class Handle {
 public:
  Handle() = default;
  explicit Handle(GLuint name) : name_(name) {}
  Handle(Handle&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(name_, other.name_);
    return *this;
  }
  ~Handle() {
    if (name_ != 0) Traits::destroy(name_);
  }
  operator GLuint() const { return name_; }

 private:
  GLuint name_ = 0;
};

/// For the kinds of object that OpenGL deletes by the array.
template <PFNGLDELETEBUFFERSPROC* Delete>
struct DeletedBy {
  static void destroy(GLuint name) { (*Delete)(1, &name); }
};
struct ProgramTraits {
  static void destroy(GLuint name) { glDeleteProgram(name); }
};

using Buffer = Handle<DeletedBy<&glDeleteBuffers>>;
using Framebuffer = Handle<DeletedBy<&glDeleteFramebuffers>>;
using Query = Handle<DeletedBy<&glDeleteQueries>>;
using Texture = Handle<DeletedBy<&glDeleteTextures>>;
using VertexArray = Handle<DeletedBy<&glDeleteVertexArrays>>;
using Program = Handle<ProgramTraits>;

/// `create<Buffer>(glCreateBuffers)`, and the like.
template <class Object, class Create, class... Target>
Object create(Create gl_create, Target... target) {
  GLuint name = 0;
  gl_create(target..., 1, &name);
  return Object(name);
}

/// One of the driver's limits, such as GL_MAX_TEXTURE_SIZE.
size_t limit(GLenum name);
/// Throws if `needed` passes such a limit. `what` is like "voxels along a map's side".
void check_limit(GLenum name, size_t needed, std::string_view what);
/// Lets shaders read the first `bytes` of a buffer, or throws if they cannot reach so far.
void bind_storage(GLuint index, GLuint buffer, size_t bytes);
/// For items that do not refer to each other: binds as many at a time as shaders can reach, and
/// calls `draw` with their number.
void in_storage_batches(GLuint index, GLuint buffer, size_t count, size_t item_bytes,
                        const std::function<void(size_t)>& draw);

Texture make_texture(GLenum format, glm::ivec2 size);

/// Each stage lists the files of shaders/ that make it up. The last one's ending gives its kind.
using Stages = std::vector<std::vector<const char*>>;
Program make_program(const Stages& stages, std::string_view prefix = "");

/// A program that is compiled for each setting of its switches, when that is first needed. Its
/// shaders see them as constants, since software OpenGL runs both sides of any other branch.
/// A uniform that a variant does not use must not be set.
class Variants {
 public:
  explicit Variants(Stages stages) : stages_(std::move(stages)) {}
  /// Every call lists the same switches in the same order.
  const Program& with(std::initializer_list<std::pair<const char*, bool>> switches) const;

 private:
  Stages stages_;
  mutable std::map<unsigned, Program> compiled_;
};

/// Runs a compute program of 8 x 8 threads a group over an image.
void dispatch(const Program& program, glm::ivec2 pixels);

/// Throws if OpenGL has recorded an error. `doing` completes "OpenGL failed while".
void check(std::string_view doing);

/// Times a stretch of commands without waiting for them, so its figure is from an earlier frame.
class Timer {
 public:
  void start();
  void stop();
  double ms();

 private:
  Query query_ = create<Query>(glCreateQueries, GLenum{GL_TIME_ELAPSED});
  bool running_ = false;
  bool pending_ = false;
  double ms_ = 0;
};

}  // namespace corpuscle::render::gl
