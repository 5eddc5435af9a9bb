#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/panels/controls.hpp"

namespace corpuscle::app {

/// The rows of a dialog that set the size of an image, or all about a movie.
class OutputOptions {
 public:
  /// `shape` is the picture's width over its height.
  void draw(PanelContext& context, bool is_movie, float shape);
  static int rows(bool is_movie) { return is_movie ? 5 : 2; }

 private:
  bool keeps_shape_ = true;
};

/// Chooses files to open, or a name to save under.
class FileDialog {
 public:
  enum class Purpose { open, save_scene, save_image, save_data, save_movie, choose, find, record };

  void show(Purpose purpose);
  /// Asks where `write` should save. A name without one of the extensions gets the first.
  void show_export(std::string subject, std::string_view extensions, io::FileWriter write);
  /// The dialog that opens files, with a job's usual address typed into it.
  void show_address();
  /// Asks for the file in which to record a job. `target` names its source.
  void show_recording(std::string target);
  /// It also opens by itself, for a lost file or a parameter. `shape` is the picture's width over
  /// its height.
  void draw(PanelContext& context, float shape);

 private:
  struct Entry {
    std::string name;
    bool is_folder = false;
    bool chosen = false;
  };

  void enter(const std::filesystem::path& folder);
  /// Gives whether a file was double-clicked.
  bool draw_entries(PanelContext& context);
  /// Gives whether the dialog has done its job.
  bool accept(PanelContext& context);
  /// Gives whether one was clicked.
  static bool draw_recent(PanelContext& context);
  bool reads() const {
    return purpose_ == Purpose::open || purpose_ == Purpose::choose || purpose_ == Purpose::find;
  }
  int option_rows() const;
  bool has_extension(const std::string& name) const;

  Purpose purpose_ = Purpose::open;
  std::string subject_;
  std::string recorded_;  ///< The target of the source that is to be recorded.
  std::vector<std::string> extensions_;
  io::FileWriter write_;
  OutputOptions options_;
  bool opening_ = false;
  bool wants_keyboard_ = false;
  std::filesystem::path folder_;
  std::vector<Entry> entries_;
  std::string typed_;
  std::string problem_;
  /// A file that exists, and that the user has been asked about.
  std::filesystem::path to_replace_;
};

}  // namespace corpuscle::app
