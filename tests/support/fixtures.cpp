#include "support/fixtures.hpp"

#include <catch2/interfaces/catch_interfaces_capture.hpp>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include "app/backends.hpp"
#include "io/export/pictures.hpp"
#include "io/formats.hpp"

namespace corpuscle::test {

std::unique_ptr<Backend> cuda_backend() {
  try {
    return app::open_backend("cuda", ignore_warning);
  } catch (const Error& reason) {
    SKIP(reason.what());
  }
  return nullptr;
}

std::unique_ptr<Backend> backend_under_test() {
  const std::string test = Catch::getResultCapture().getCurrentTestName();
  if (test.ends_with("(CUDA)")) return cuda_backend();
  if (!test.ends_with("(CPU)")) FAIL("Declare this test with BACKEND_TEST_CASE.");
  return app::open_backend("cpu", ignore_warning);
}

Scratch::Scratch() : folder_(std::filesystem::temp_directory_path() / "corpuscle-test-XXXXXX") {
  REQUIRE(mkdtemp(folder_.data()) != nullptr);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, std::string_view content) const {
  std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

std::string Scratch::read(const std::string& name) const {
  std::ostringstream content;
  content << std::ifstream(path(name), std::ios::binary).rdbuf();
  return content.str();
}

std::vector<std::string> Scratch::names() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

std::vector<Frame> read_frames(const std::string& path, const Warn& warn) {
  const io::Format& format = io::choose_format(path, "auto");
  const auto file = std::make_shared<const io::InputFile>(path, Progress());
  if (format.role == io::Role::topology) return {Frame{format.read_topology(*file)}};
  const auto trajectory = format.open({file, warn});
  std::vector<Frame> frames(trajectory->find_frames(SIZE_MAX));
  for (size_t i = 0; i < frames.size(); ++i) frames[i] = trajectory->read(i);
  return frames;
}

Frame read_text(const std::string& name, std::string_view content) {
  return read_frames(Scratch().write(name, content))[0];
}

Image read_png(const std::string& path) {
  const io::InputFile file(path, Progress());
  return io::decode_png(file.read(0, file.size()));
}

std::vector<vec3> random_points(size_t count, float side, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<float> within(-side / 2, side / 2);
  std::vector<vec3> points(count);
  for (vec3& point : points) point = {within(random), within(random), within(random)};
  return points;
}

std::string argon_xyz(const std::vector<vec3>& positions, std::string_view keys) {
  std::string content = text("{}\nProperties=species:S:1:pos:R:3 {}\n", positions.size(), keys);
  for (const vec3& each : positions) content += text("Ar {} {} {}\n", each.x, each.y, each.z);
  return content;
}

const std::string_view peptide_pdb =
    "CRYST1   20.000   21.000   22.000  90.00  90.00 120.00 P 1           1\n"
    "ATOM      1  N   ALA A   1       0.000   0.000   0.000  1.00 10.00\n"
    "ATOM      2  CA  ALA A   1       1.458   0.000   0.000  1.00 20.00\n"
    "ATOM      3  C   ALA A   1       2.009   1.420   0.000  1.00 30.00\n"
    "ATOM      4  O   ALA A   1       1.251   2.390   0.000  1.00 40.00\n"
    "ATOM      5  CB AALA A   1       1.988  -0.773  -1.199  0.70 50.00\n"
    "ATOM      6  CB BALA A   1       1.988  -1.273  -0.599  0.30 50.00\n"
    "ATOM      7  N   GLY A   2       3.332   1.536   0.000  1.00 10.00\n"
    "ATOM      8  CA  GLY A   2       3.988   2.839   0.000  1.00 10.00\n"
    "ATOM      9  HA2 GLY A   2       3.700   3.400   0.890  1.00 10.00\n"
    "HETATM   10 CA    CA B 101       1.251   4.700   0.000  1.00 10.00\n"
    "HETATM   11  OH2 TIP3W   5      17.500   0.000   0.000  1.00 10.00\n"
    "END\n";

}  // namespace corpuscle::test
