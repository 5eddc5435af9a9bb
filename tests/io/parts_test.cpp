#include <catch2/generators/catch_generators.hpp>

#include "gravity/models.hpp"
#include "io/checkpoint.hpp"
#include "io/nbody/body_files.hpp"
#include "support/fixtures.hpp"
#include "support/thread_ranks.hpp"

namespace corpuscle::test {
namespace {

Bodies read(const std::string& path, Part part = {}) {
  return io::read_bodies(path, "auto", ignore_warning, Progress(), part);
}

template <class T>
std::string raw(const std::vector<T>& values) {
  return std::string(bytes_of<T>(values));
}

}  // namespace

TEST_CASE("Parts and pieces tile counts beyond 32 bits", "[ranks]") {
  CHECK(Part{2, 3}.of(10'000'000'001) == IndexRange{6'666'666'668, 10'000'000'001});
  const uint64_t total = GENERATE(0, 2, (1ULL << 31) + 1, (1ULL << 32) + 5, UINT64_MAX / 3);
  const uint64_t count = GENERATE(1, 3, 64, 1000);
  uint64_t reached = 0;
  for (uint64_t number = 0; number < count; ++number) {
    const IndexRange own = Part{number, count}.of(total);
    REQUIRE((own.begin == reached && own.size() - total / count <= 1));
    reached = own.end;
  }
  CHECK(reached == total);

  constexpr uint64_t gib = 1 << 30;
  CHECK(IndexRange{3 * gib, 5 * gib + 7}.pieces(gib) ==
        std::vector<IndexRange>{{3 * gib, 4 * gib}, {4 * gib, 5 * gib}, {5 * gib, 5 * gib + 7}});
  CHECK(IndexRange{5 * gib, 9 * gib}.among(8 * gib, 4 * gib) == IndexRange{0, gib});
  CHECK(IndexRange{5 * gib, 9 * gib}.among(0, 4 * gib) == IndexRange{4 * gib, 4 * gib});
}

TEST_CASE("Ranks make and write the bodies of one process, and read them back by parts",
          "[ranks]") {
  const Scratch scratch;
  const std::string path = scratch.path(GENERATE("a.extxyz", "a.hdf5"));
  const int count = GENERATE(3, 7);
  constexpr size_t bodies = 101;
  on_ranks(count, [&](Communicator& ranks) {
    Bodies own = gravity::galaxy_merger(bodies, 1, {}, ranks);
    if (own.size() != ranks.part().of(bodies).size()) fail("A rank holds more than its part.");
    own.fields.resize(own.size(), vec4(1));
    io::OutputFile file(path, ranks.is_first());
    path.ends_with("xyz") ? io::write_extxyz_bodies(file, own, 0, ranks)
                          : io::write_gadget_bodies(file, own, ranks);
    file.commit();
  });
  const Bodies whole = gravity::galaxy_merger(bodies, 1, {});
  size_t place = 0;
  for (uint64_t number = 0; number < 4; ++number) {
    const Bodies part = read(path, {number, 4});
    CHECK((part.before == place && part.whole_size() == bodies));
    for (size_t i = 0; i < part.size(); ++i, ++place) {
      REQUIRE(glm::distance(part.positions[i], whole.positions[place]) < 1e-13);
      REQUIRE(glm::distance(part.velocities[i], whole.velocities[place]) < 1e-13);
      REQUIRE(std::tie(part.masses[i], part.ids[i], part.components[i]) ==
              std::tie(whole.masses[place], whole.ids[place], whole.components[place]));
    }
  }
  CHECK(place == bodies);
}

TEST_CASE("Every part of a table takes its columns as the whole table shows them", "[ranks]") {
  const Scratch scratch;
  const std::string path = scratch.write("a.txt", "a title\n1 2 3 4\n\n5 6 7 8\n9 10 11 -12\n");
  const Bodies first = read(path, {0, 2});
  CHECK((first.masses == std::vector{1.0, 5.0} && first.after == 1));
  const Bodies second = read(path, {1, 2});
  CHECK((second.positions == std::vector{dvec3(10, 11, -12)} && second.ids[0] == 2));
  CHECK(read(path, {4, 5}).size() == 0);
}

// The files are sparse, so they take no room.
TEST_CASE("The last of billions of bodies are at their places in HDF5 and tipsy", "[ranks]") {
  const Scratch scratch;
  constexpr Part last{9'999'999, 10'000'000};
  constexpr uint64_t halo = 2'500'000'000;
  constexpr uint64_t disc = 4'500'000'000;
  io::OutputFile gadget(scratch.path("a.hdf5"));
  const std::vector<uint64_t> offsets =
      io::lay_out_gadget_file(gadget, {}, {0, halo, disc, 0, 0, 0});
  REQUIRE(offsets.size() == 12);
  gadget.overwrite(offsets[6] + (disc - 1) * sizeof(dvec3), raw(std::vector{1.0, 2.0, 3.0}));
  gadget.overwrite(offsets[9] + (disc - 1) * sizeof(uint64_t), raw(std::vector{halo + disc}));
  gadget.commit();
  Bodies bodies = read(gadget.path(), last);
  CHECK((bodies.size() == 700 && bodies.before == halo + disc - 700));
  CHECK((bodies.positions.back() == dvec3(1, 2, 3) && bodies.ids.back() == halo + disc));
  CHECK(bodies.components.back() == Component::disc);

  constexpr uint32_t dark = 3'000'000'000;
  constexpr uint32_t stars = 100;
  io::OutputFile tipsy(scratch.path("a.tipsy"));
  tipsy.write(raw(std::vector<uint32_t>{0, 0, dark + stars, 3, 0, dark, stars, 0}));
  tipsy.overwrite(32 + 36 * uint64_t{dark} + 44 * uint64_t{stars - 1},
                  raw(std::vector<float>{9, 1, 2, 3, 4, 5, 6, 0, 0, 0, 0}));
  tipsy.commit();
  bodies = read(tipsy.path(), last);
  CHECK((bodies.size() == 300 && bodies.ids.back() == int64_t{dark} + stars - 1));
  CHECK((bodies.masses.back() == 9 && bodies.velocities.back() == dvec3(4, 5, 6)));
  CHECK((bodies.components[199] == Component::halo && bodies.components[200] == Component::stars));
}

TEST_CASE("A checkpoint has the same bytes from any ranks, and damage to any part is found",
          "[ranks]") {
  const Scratch scratch;
  const io::DividedArrays divided{{"values", sizeof(int)}};
  const auto save = [&](const char* name, Communicator& ranks) {
    const IndexRange own = ranks.part().of(4);
    std::vector<int> values(own.size());
    std::iota(values.begin(), values.end(), 100 + own.begin);
    io::Checkpoint checkpoint{.settings = "some", .divided = divided};
    checkpoint.put("values", values);
    checkpoint.put("clock", std::vector{0.5});
    io::OutputFile file(scratch.path(name), ranks.is_first());
    io::write_checkpoint(file, checkpoint, ranks);
    file.commit();
  };
  save("one.ckpt", alone());
  on_ranks(6, [&](Communicator& ranks) { save("six.ckpt", ranks); });
  std::string bytes = scratch.read("six.ckpt");
  CHECK(bytes == scratch.read("one.ckpt"));

  std::vector<std::vector<int>> parts(3);
  const auto resume = [&](Communicator& ranks) {
    parts[ranks.rank()] = io::read_checkpoint_part(
                              io::InputFile(scratch.path("six.ckpt"), Progress()), divided, ranks)
                              .get<int>("values");
  };
  on_ranks(3, resume);
  CHECK(parts == std::vector<std::vector<int>>{{100, 101}, {102}, {103}});
  bytes[bytes.rfind(static_cast<char>(103))] = 0;
  scratch.write("six.ckpt", bytes);
  CHECK_THROWS_WITH(on_ranks(3, resume), ContainsSubstring("damaged, in 'values'"));
}

}  // namespace corpuscle::test
