#include "render/gl/context.hpp"
#include "render/gl/objects.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {

TEST_CASE("Items past the driver's limit are bound in batches, or refused by name", "[render]") {
  const render::HeadlessContext context;
  constexpr size_t item_bytes = 24;
  const size_t reach = render::gl::limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE);
  const auto buffer = render::gl::create<render::gl::Buffer>(glCreateBuffers);
  const size_t count = 5 * reach / 2 / item_bytes;
  size_t drawn = 0;
  render::gl::in_storage_batches(0, buffer, count, item_bytes, [&](size_t batch) {
    GLint64 start = -1;
    glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, 0, &start);
    CHECK(std::cmp_equal(start, drawn * item_bytes));
    CHECK(batch * item_bytes <= reach);
    drawn += batch;
  });
  CHECK(drawn == count);
  CHECK_NOTHROW(render::gl::check("binding"));
  CHECK_THROWS_WITH(render::gl::bind_storage(0, buffer, reach + 1),
                    ContainsSubstring("OpenGL driver allows"));
  const auto side = static_cast<int>(render::gl::limit(GL_MAX_TEXTURE_SIZE));
  CHECK_THROWS_WITH(render::gl::make_texture(GL_R8, {side + 1, 1}),
                    ContainsSubstring("pixels along a side"));
}

}  // namespace corpuscle::test
