#pragma once

#include "core/calls.hpp"

namespace corpuscle::python {

/// A scene of Python's, which may have a window.
class HeldScene {
 public:
  explicit HeldScene(const std::string& backend);
  HeldScene(const HeldScene&) = delete;
  HeldScene& operator=(const HeldScene&) = delete;
  ~HeldScene();

  /// Gives the result of work on a copy of the scene. If that succeeds, the edits that it has
  /// listed are repeated on the scene itself, where they take no time.
  template <class Work>
  auto change(const char* label, const Work& work) {
    return watched(label, [&](Progress& progress) {
      std::optional<std::invoke_result_t<Work, scene::Scene&, Edits&, Progress&>> result;
      use([&](scene::Scene& copy, Edits& made) { result.emplace(work(copy, made, progress)); },
          progress);
      return std::move(*result);
    });
  }
  /// For work that changes nothing.
  template <class Work>
  auto read(const char* label, const Work& work) {
    return change(label, [&](scene::Scene& copy, Edits&, Progress& progress) {
      return work(copy, progress);
    });
  }

  const app::WindowThread::Shared& shared() const { return shared_; }

 private:
  void use(const std::function<void(scene::Scene&, Edits&)>& work, Progress& progress);

  app::WindowThread::Shared shared_;
};

/// `target` is like "sources.#7". Throws if that has been removed.
const scene::SourceItem& source_named(const scene::Scene& scene, const std::string& target);

}  // namespace corpuscle::python
