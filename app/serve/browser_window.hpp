#pragma once

#include <memory>

#include "app/serve/imgui_input.hpp"
#include "app/serve/inbox.hpp"
#include "app/serve/pacer.hpp"
#include "app/serve/patch_encoder.hpp"
#include "app/serve/saved_files.hpp"
#include "app/window/window.hpp"

namespace corpuscle::app::serve {

struct StreamOptions {
  /// In CSS pixels. Without one, the window fills the page.
  std::optional<glm::ivec2> size;
  double most_mbit_per_second = 50;
};

/// A window that is drawn under EGL and shown by a page, over any transport that feeds an Inbox.
/// Frames are drawn as on a screen of 60 Hz, and the latest leaves whenever the link has room.
class BrowserWindow : public Window {
 public:
  BrowserWindow(Inbox& inbox, SavedFiles& saved_files, const StreamOptions& options);
  ~BrowserWindow() override;

  void set_current(bool is_current) override;
  void attach_imgui() override { input_.attach(); }
  void detach_imgui() override {}
  void prepare_imgui() override;
  glm::ivec2 framebuffer_size() const override {
    return page_ && !page_->is_silent ? page_->size : glm::ivec2(0);
  }
  float content_scale() const override { return scale_; }
  void set_title(const std::string& title) override { title_ = title; }
  bool wait_for_events(std::optional<double> ms) override;
  std::optional<double> patience_ms() const override;
  void wake() override { inbox_.wake(); }
  bool is_remote() const override { return true; }
  void note_saved(const std::string& path) override { saved_files_.add(path); }
  void start_frame() override;
  void show_frame() override;

  /// The frame that was shown last.
  void read_frame(Image& image) const;

 private:
  struct Surface;
  /// What belongs to one connection.
  struct Page {
    Sender send;
    Pacer pacer;
    PatchEncoder encoder;
    glm::ivec2 size{0};
    bool has_new_frame = false;
    bool is_silent = false;  ///< Whether it has long stopped answering, and so counts as hidden.
    /// Counts of its inputs: all so far, those that the last frame follows, and those that the last
    /// update did.
    uint64_t inputs = 0;
    uint64_t drawn_inputs = 0;
    uint64_t sent_inputs = 0;
    std::optional<WindowState> sent_state;
  };

  /// Gives whether the window needs drawing.
  bool take(const Inbox::Mail& mail);
  void fit(const PageSize& room);
  /// Sends an update if one is due. Gives the time at which to try again, if no mail comes.
  double serve_page();

  Inbox& inbox_;
  SavedFiles& saved_files_;
  StreamOptions options_;
  std::unique_ptr<Surface> surface_;
  ImGuiInput input_;
  std::optional<Page> page_;
  Image buffer_;
  std::string title_;
  float scale_ = 1;
  double shown_at_ = 0;
  double serve_again_at_ = 0;
  Stopwatch since_frame_;
};

}  // namespace corpuscle::app::serve
