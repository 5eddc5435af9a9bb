#include "app/serve/browser_window.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>

#include "render/gl/context.hpp"
#include "render/gl/objects.hpp"

namespace corpuscle::app::serve {
namespace {

namespace gl = render::gl;

constexpr double refresh_ms = 1000.0 / 60;
constexpr double longest_silence_ms = 30'000;
constexpr double never = INFINITY;

}  // namespace

struct BrowserWindow::Surface {
  struct Target {
    void resize(glm::ivec2 size) {
      texture = gl::make_texture(GL_RGBA8, size);
      glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, texture, 0);
    }

    gl::Framebuffer framebuffer = gl::create<gl::Framebuffer>(glCreateFramebuffers);
    gl::Texture texture;
  };

  render::HeadlessContext context;
  glm::ivec2 size{0};
  Target drawn;
  Target shown;  ///< The last whole frame, with its top row first.
};

BrowserWindow::BrowserWindow(Inbox& inbox, SavedFiles& saved_files, const StreamOptions& options)
    : inbox_(inbox), saved_files_(saved_files), options_(options), surface_(new Surface()) {}

BrowserWindow::~BrowserWindow() = default;

void BrowserWindow::set_current(bool is_current) {
  surface_->context.set_current(is_current);
}

std::optional<double> BrowserWindow::patience_ms() const {
  if (serve_again_at_ == never) return std::nullopt;
  return std::max(serve_again_at_ - inbox_.now(), 0.0);
}

void BrowserWindow::prepare_imgui() {
  ImGuiIO& io = ImGui::GetIO();
  const glm::vec2 size = framebuffer_size();
  io.DisplaySize = {size.x, size.y};
  io.DeltaTime = static_cast<float>(std::max(since_frame_.lap_ms(), 0.01) / 1000);
}

void BrowserWindow::start_frame() {
  if (const glm::ivec2 size = framebuffer_size(); std::exchange(surface_->size, size) != size) {
    surface_->drawn.resize(size);
    surface_->shown.resize(size);
  }
  glBindFramebuffer(GL_FRAMEBUFFER, surface_->drawn.framebuffer);
  glClearColor(0, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

void BrowserWindow::show_frame() {
  const glm::ivec2 size = surface_->size;
  glBlitNamedFramebuffer(surface_->drawn.framebuffer, surface_->shown.framebuffer, 0, 0, size.x,
                         size.y, 0, size.y, size.x, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  render::finish_drawing();  // or frames that are never read would pile up in the driver
  shown_at_ = inbox_.now() - since_frame_.ms();
  page_->has_new_frame = true;
  if (!ImGuiInput::is_queued()) page_->drawn_inputs = page_->inputs;
  serve_again_at_ = serve_page();
}

void BrowserWindow::read_frame(Image& image) const {
  image.width = surface_->size.x;
  image.height = surface_->size.y;
  image.pixels.resize(size_t{1} * image.width * image.height);
  glGetTextureImage(surface_->shown.texture, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                    image.pixels.size() * sizeof(Rgba), image.pixels.data());
}

bool BrowserWindow::wait_for_events(std::optional<double> ms) {
  // Input is answered at once. Anything else waits for the next refresh, as on a screen.
  const bool is_behind = framebuffer_size().y > 0 && ImGuiInput::is_queued();
  const double end =
      is_behind ? 0 : std::max(inbox_.now() + ms.value_or(never), shown_at_ + refresh_ms);
  for (;;) {
    const Inbox::Mail mail = inbox_.take(std::min(end, serve_page()));
    const bool is_stirred = take(mail);
    if (!is_stirred && !mail.is_woken && !mail.connection && inbox_.now() < end) continue;
    // After input, the link is left for the frame that answers it.
    serve_again_at_ = is_stirred ? 0 : serve_page();
    return is_stirred;
  }
}

bool BrowserWindow::take(const Inbox::Mail& mail) {
  if (mail.connection) {
    input_.release();
    input_.copied.reset();
    page_.reset();
    if (*mail.connection) page_ = {*mail.connection, Pacer(options_.most_mbit_per_second)};
  }
  if (!page_) return false;
  bool is_stirred = false;
  for (const auto& [message, at] : mail.arrivals) {
    if (const auto* reply = std::get_if<Painted>(&message)) {
      page_->pacer.note_painted(*reply, at);
      continue;
    }
    is_stirred = true;
    if (const auto* room = std::get_if<PageSize>(&message)) {
      fit(*room);
    } else {
      input_.give(std::get<Input>(message));
      ++page_->inputs;
    }
  }
  if (mail.excuses_replies) page_->pacer.excuse_replies(inbox_.now());
  const bool was_silent =
      std::exchange(page_->is_silent, page_->pacer.waiting_ms(inbox_.now()) > longest_silence_ms);
  return is_stirred || (was_silent && !page_->is_silent);
}

void BrowserWindow::fit(const PageSize& room) {
  glm::vec2 size = glm::min(room.pixels, longest_window_side);
  float scale = room.density;
  // What does not fit in the page is made smaller, so that all of it stays within reach.
  const auto make_room_for = [&](glm::vec2 wanted) {
    scale = std::min({scale, size.x / wanted.x, size.y / wanted.y});
  };
  if (options_.size) {
    make_room_for(*options_.size);
    size = glm::round(scale * glm::vec2(*options_.size));
  }
  make_room_for(smallest_window);
  // Text is illegible below smallest_scale, and the panels overlap below smallest_shown_scale.
  constexpr float smallest_scale = 0.5F;
  constexpr float smallest_shown_scale = smallest_scale / 3;
  scale_ = std::max(scale, smallest_scale);
  page_->size = scale < smallest_shown_scale ? glm::ivec2(0) : glm::ivec2(size);
}

double BrowserWindow::serve_page() {
  const std::optional<double> free_at = page_ ? page_->pacer.free_at() : std::nullopt;
  if (!free_at) return never;
  const double now = inbox_.now();
  if (now < *free_at) return *free_at;
  Page& page = *page_;
  const bool has_input = page.drawn_inputs != page.sent_inputs;
  Update update{page.pacer.next_number()};
  // The first update has no pixels, so that its reply gives the round trip of an empty link.
  if (update.number > 0 && page.size.y > 0) {
    if (std::exchange(page.has_new_frame, false)) {
      read_frame(buffer_);
      page.encoder.exchange(buffer_);
    }
    update.patches = page.encoder.encode(page.pacer.budget(has_input), now);
  }
  const WindowState state{title_, ImGuiInput::cursor(), saved_files_.list()};
  const bool has_news = state != page.sent_state || input_.copied || has_input;
  // News without pixels leaves one place on the link free for the next picture.
  if (update.patches.empty() && !(has_news && page.pacer.is_idle()))
    return page.size.y > 0 ? page.encoder.refinement_due_at().value_or(never) : never;

  update.size = {page.encoder.picture().width, page.encoder.picture().height};
  if (!page.has_new_frame) page.sent_inputs = page.drawn_inputs;
  update.inputs = page.sent_inputs;
  update.is_exact = page.encoder.is_exact();
  if (std::exchange(page.sent_state, state) != state) update.state = state;
  update.copied = std::exchange(input_.copied, std::nullopt);
  std::string message = pack(update);
  page.pacer.note_sent(message.size(), inbox_.now());
  page.send(std::move(message));
  return now;
}

}  // namespace corpuscle::app::serve
