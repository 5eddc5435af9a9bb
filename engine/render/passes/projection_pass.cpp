#include "render/passes/projection_pass.hpp"

#include <algorithm>

#include "compute/backend.hpp"

namespace corpuscle::render {
namespace {

constexpr GLuint backdrop_unit = 12;  // as shaders/shade.comp has it

Rgba laid_over(Rgba front, Rgba back) {
  const float covered = static_cast<float>(front >> 24) / 255;
  const float through = (1 - covered) * static_cast<float>(back >> 24) / 255;
  if (through == 0) return front;
  const vec3 colour =
      glm::mix(unpack_colour(front), unpack_colour(back), through / (covered + through));
  return (pack_colour(colour) & 0xffffffU) |
         static_cast<Rgba>(std::lround(255 * (covered + through))) << 24;
}

}  // namespace

bool ProjectionPass::draw(Drawables drawables, const scene::View& view) {
  size_t count = 0;
  for (const Drawable* drawable : drawables) {
    if (!drawable->geometry.projection) continue;
    if (count == pictures_.size()) pictures_.emplace_back();
    update(pictures_[count++], *drawable, view);
  }
  if (count < pictures_.size()) uploaded_.reset();
  pictures_.resize(count);
  if (count == 0) projector_.reset();
  if (std::ranges::none_of(pictures_, [](const Picture& each) { return each.ends.has_value(); })) {
    backdrop_.reset();
    return false;
  }
  if (uploaded_ != view.region) upload(view);
  glBindTextureUnit(backdrop_unit, backdrop_.value().texture);
  return true;
}

void ProjectionPass::update(Picture& picture, const Drawable& drawable, const scene::View& view) {
  const std::shared_ptr<const Projection>& projection = drawable.geometry.projection;
  const scene::View whole{view.camera,
                          {.clip = drawable.geometry.is_clipped ? view.look.clip : std::nullopt},
                          view.image};
  if (picture.projection.lock() != projection || picture.view != whole) {
    picture.projection.reset();
    uploaded_.reset();
    if (!projector_) projector_ = drawable.backend->make<Projector>();
    projector_->project(*projection, whole);
    const std::optional<ProjectionScale> scale = scale_for(*projection, *projector_);
    if (scale) projector_->colour(*scale, picture.pixels);
    picture.ends = scale ? std::optional(scale->ends) : std::nullopt;
    picture.view = whole;
    picture.projection = projection;
  }
  projection->drawn_ends = picture.ends;
}

void ProjectionPass::upload(const scene::View& view) {
  const glm::ivec2 corner = view.region.corner;
  const glm::ivec2 size = view.region.size;
  if (!backdrop_ || backdrop_->size != size) backdrop_.emplace(device_, size);
  const size_t first = size_t{1} * corner.y * view.image.x + corner.x;
  const Rgba* rows = nullptr;
  size_t row_length = view.image.x;
  std::vector<Rgba> mixed;
  for (const Picture& picture : pictures_) {
    if (!picture.ends) continue;
    const Rgba* own = picture.pixels.data() + first;
    if (rows == nullptr) {
      rows = own;
      continue;
    }
    mixed.resize(size_t{1} * size.x * size.y);
#pragma omp parallel for
    for (int row = 0; row < size.y; ++row) {
      const size_t y = row;
      for (int x = 0; x < size.x; ++x)
        mixed[y * size.x + x] = laid_over(own[y * view.image.x + x], rows[y * row_length + x]);
    }
    rows = mixed.data();
    row_length = size.x;
  }
  glPixelStorei(GL_UNPACK_ROW_LENGTH, static_cast<GLint>(row_length));
  glTextureSubImage2D(backdrop_->texture, 0, 0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, rows);
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
  uploaded_ = view.region;
}

}  // namespace corpuscle::render
