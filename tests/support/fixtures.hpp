#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "base/error.hpp"
#include "compute/backend.hpp"
#include "data/frame.hpp"
#include "data/image.hpp"

/// Declares two tests with one body: one on the CPU, tagged [cpu], and one on CUDA, tagged [gpu].
#define BACKEND_TEST_CASE(name, tags) BACKEND_TEST_CASE_METHOD(std::monostate, name, tags)
#define BACKEND_TEST_CASE_METHOD(Fixture, name, tags) \
  BACKEND_TEST_CASES(INTERNAL_CATCH_UNIQUE_NAME(BackendTest), Fixture, name, tags)
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and literals to be joined
#define BACKEND_TEST_CASES(Body, Fixture, name, tags)    \
  namespace {                                            \
  struct Body : Fixture {                                \
    void run_body();                                     \
  };                                                     \
  }                                                      \
  TEST_CASE_METHOD(Body, name " (CPU)", tags "[cpu]") {  \
    run_body();                                          \
  }                                                      \
  TEST_CASE_METHOD(Body, name " (CUDA)", tags "[gpu]") { \
    run_body();                                          \
  }                                                      \
  void Body::run_body()
// NOLINTEND(bugprone-macro-parentheses)

namespace corpuscle::test {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

/// The back end of the calling BACKEND_TEST_CASE. Without a GPU, its CUDA twin is skipped.
std::unique_ptr<Backend> backend_under_test();
/// Skips the calling test if there is no GPU.
std::unique_ptr<Backend> cuda_backend();

/// A folder that is removed, with all in it, when the test ends.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::string& folder() const { return folder_; }
  std::string path(const std::string& name) const { return folder_ + "/" + name; }
  /// Gives the path.
  std::string write(const std::string& name, std::string_view content) const;
  std::string read(const std::string& name) const;
  /// Sorted, with hidden files too.
  std::vector<std::string> names() const;

 private:
  std::string folder_;
};

/// Every frame of a file, as its reader gives them.
std::vector<Frame> read_frames(const std::string& path, const Warn& warn = ignore_warning);
Frame read_text(const std::string& name, std::string_view content);
Image read_png(const std::string& path);

/// Seeded, and uniform within a cube about 0.
std::vector<vec3> random_points(size_t count, float side, unsigned seed);
/// Argon atoms at these places, as a frame of extended XYZ.
std::string argon_xyz(const std::vector<vec3>& positions, std::string_view keys = "");

/// Alanine and glycine in chain A, with two locations for CB, then a calcium ion and a water.
extern const std::string_view peptide_pdb;

}  // namespace corpuscle::test
