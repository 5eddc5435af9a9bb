#include "render/gl/objects.hpp"

#include <algorithm>
#include <array>

#include "base/assets.hpp"
#include "base/error.hpp"
#include "base/ranges.hpp"
#include "base/strings.hpp"
#include "compute/distributed/part.hpp"
#include "render/gl/context.hpp"

namespace corpuscle::render::gl {

size_t limit(GLenum name) {
  GLint64 value = 0;
  glGetInteger64v(name, &value);
  return value;
}

void check_limit(GLenum name, size_t needed, std::string_view what) {
  if (needed > limit(name))
    fail("Drawing this needs {} {}, and the OpenGL driver allows {}.", with_commas(needed), what,
         with_commas(limit(name)));
}

void bind_storage(GLuint index, GLuint buffer, size_t bytes) {
  check_limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, bytes, "bytes in one buffer");
  glBindBufferRange(GL_SHADER_STORAGE_BUFFER, index, buffer, 0, static_cast<GLsizeiptr>(bytes));
}

void in_storage_batches(GLuint index, GLuint buffer, size_t count, size_t item_bytes,
                        const std::function<void(size_t)>& draw) {
  // A batch of a multiple of the alignment starts on it, whatever the size of an item.
  const size_t alignment = limit(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT);
  const size_t reach = std::min<size_t>(limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE), INT32_MAX);
  for (const IndexRange batch :
       IndexRange{0, count}.pieces(reach / item_bytes / alignment * alignment)) {
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, index, buffer,
                      static_cast<GLintptr>(batch.begin * item_bytes),
                      static_cast<GLsizeiptr>(batch.size() * item_bytes));
    draw(batch.size());
  }
}

Texture make_texture(GLenum format, glm::ivec2 size) {
  check_limit(GL_MAX_TEXTURE_SIZE, std::max(size.x, size.y), "pixels along a side");
  auto texture = create<Texture>(glCreateTextures, GLenum{GL_TEXTURE_2D});
  glTextureStorage2D(texture, 1, format, size.x, size.y);
  glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTextureParameteri(texture, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  return texture;
}

Program make_program(const Stages& stages, std::string_view prefix) {
  Program program(glCreateProgram());
  std::array<char, 4096> log{};
  GLint succeeded = 0;
  for (const auto& files : stages) {
    std::string source = "#version 450 core\n";
    source.append(prefix).append(asset("shaders/view.glsl"));
    for (const std::string_view file : files) {
      source.append("#line 1\n").append(asset(text("shaders/{}", file)));
    }

    const std::string_view name = files.back();
    const GLuint shader = glCreateShader(name.ends_with(".vert")   ? GL_VERTEX_SHADER
                                         : name.ends_with(".frag") ? GL_FRAGMENT_SHADER
                                                                   : GL_COMPUTE_SHADER);
    const char* characters = source.c_str();
    glShaderSource(shader, 1, &characters, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);  // it now lives as long as the program
    glGetShaderiv(shader, GL_COMPILE_STATUS, &succeeded);
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    if (succeeded == 0) fail("The OpenGL driver cannot compile {}: {}", name, log.data());
  }
  glLinkProgram(program);
  glGetProgramiv(program, GL_LINK_STATUS, &succeeded);
  glGetProgramInfoLog(program, log.size(), nullptr, log.data());
  if (succeeded == 0) fail("The OpenGL driver cannot link a shader program: {}", log.data());
  return program;
}

const Program& Variants::with(std::initializer_list<std::pair<const char*, bool>> switches) const {
  unsigned bits = 0;
  for (const auto& each : switches) bits = 2 * bits + (each.second ? 1 : 0);
  if (const auto* found = find_in(compiled_, bits)) return *found;
  std::string prefix;
  for (const auto& [name, is_on] : switches) prefix += text("const bool {} = {};\n", name, is_on);
  return compiled_.emplace(bits, make_program(stages_, prefix)).first->second;
}

void dispatch(const Program& program, glm::ivec2 pixels) {
  constexpr int group_side = 8;
  const glm::ivec2 groups = (pixels + group_side - 1) / group_side;
  glUseProgram(program);
  glDispatchCompute(groups.x, groups.y, 1);
}

void check(std::string_view doing) {
  const GLenum error = take_opengl_error();
  if (error == GL_OUT_OF_MEMORY) {
    throw OutOfMemory(text("OpenGL ran out of memory while {}.", doing));
  }
  if (error != GL_NO_ERROR) fail("OpenGL failed while {}, with error {:#x}.", doing, error);
}

void Timer::start() {
  stop();  // in case the commands before it threw
  ms();
  running_ = !pending_;
  if (running_) glBeginQuery(GL_TIME_ELAPSED, query_);
}

void Timer::stop() {
  if (!running_) return;
  glEndQuery(GL_TIME_ELAPSED);
  running_ = false;
  pending_ = true;
}

double Timer::ms() {
  GLint ready = 0;
  if (pending_) glGetQueryObjectiv(query_, GL_QUERY_RESULT_AVAILABLE, &ready);
  if (ready != 0) {
    GLuint64 nanoseconds = 0;
    glGetQueryObjectui64v(query_, GL_QUERY_RESULT, &nanoseconds);
    ms_ = static_cast<double>(nanoseconds) * 1e-6;
    pending_ = false;
  }
  return ms_;
}

}  // namespace corpuscle::render::gl
