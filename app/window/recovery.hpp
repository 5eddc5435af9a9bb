#pragma once

#include <filesystem>

#include "scene/scene.hpp"

namespace corpuscle {

/// Keeps a copy of a window's scene, in a folder that is locked while the window lives, and removed
/// when it closes. So a folder that nobody locks was left by a crash.
class Recovery {
 public:
  Recovery();
  Recovery(const Recovery&) = delete;
  Recovery& operator=(const Recovery&) = delete;
  ~Recovery();

  void keep(const Scene& scene);
  /// The scene that a crash left, or an empty path.
  std::filesystem::path left_scene() const;
  void discard_left_scene();

 private:
  struct Folder {
    std::filesystem::path path;
    int lock = -1;

    bool take(const std::filesystem::path& wanted);
    void release(bool removes);
  };

  Folder own_;
  Folder left_;
};

}  // namespace corpuscle
