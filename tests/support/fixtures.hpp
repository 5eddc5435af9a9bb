#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <memory>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "compute/backend.hpp"
#include "data/frame.hpp"
#include "data/image.hpp"

namespace corpuscle::test {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

/// Runs the calling test once for each back end. One that is absent is reported as skipped.
std::unique_ptr<Backend> each_backend();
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
