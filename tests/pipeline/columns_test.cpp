#include "data/rows.hpp"
#include "io/export/frame_files.hpp"
#include "molecule/fitting/fit.hpp"
#include "support/fixtures.hpp"
#include "support/selecting.hpp"

namespace corpuscle::test {

TEST_CASE("Whole numbers beyond a float's are selected and saved exactly", "[io]") {
  Frame frame = read_text("a.xyz", argon_xyz({{0, 0, 0}, {4, 0, 0}}));
  frame.columns["small"] = exact_column(std::vector<int32_t>{16'777'216, 16'777'217});
  frame.columns["large"] = exact_column(std::vector<int64_t>{1, 9'007'199'254'740'993});
  const std::vector<uint32_t> second{1};
  CHECK(select(frame, "small 16777217") == second);
  CHECK(std::get<Array<int32_t>>(take_rows(frame.columns, second).at("small").exact).host()[0] ==
        16'777'217);

  const Scratch scratch;
  io::OutputFile file(scratch.path("a.extxyz"));
  io::write_extxyz_frame(file, frame, second);
  file.commit();
  CHECK_THAT(scratch.read("a.extxyz"),
             ContainsSubstring("small:I:1") && ContainsSubstring(" 9007199254740993 "));
}

BACKEND_TEST_CASE("A fit turns a tensor with the atoms", "[molecule]") {
  const auto backend = backend_under_test();
  const Frame reference = read_text("a.xyz", argon_xyz({{0, 0, 0}, {3, 0, 0}, {0, 4, 0}}));
  Frame frame = read_text("b.xyz", argon_xyz({{0, 0, 0}, {0, 3, 0}, {-4, 0, 0}}));
  std::vector<float> stresses;
  for (int i = 0; i < 3; ++i) stresses.insert(stresses.end(), {1, 0, 5, 0, 2, 0, 0, 0, 3});
  frame.columns["stress"] = number_column(stresses, 9);
  molecule::Fit(*backend, "all", frame, reference).apply(frame);
  // The frame's y becomes x, and its x becomes -y.
  const std::array<float, 9> turned{2, 0, 0, 0, 1, -5, 0, 0, 3};
  for (size_t k = 0; k < turned.size(); ++k)
    CHECK_THAT(frame.column("stress")->values.host()[9 + k], WithinAbs(turned[k], 1e-5));
}

}  // namespace corpuscle::test
