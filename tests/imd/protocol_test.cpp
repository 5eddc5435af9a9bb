// The messages of IMD, apart from any socket.
#include "io/imd/protocol.hpp"

#include <catch2/generators/catch_generators.hpp>

#include "io/imd/address.hpp"
#include "support/fake_engine.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {
namespace {

std::vector<io::imd::Snapshot> snapshots_in(const std::string& bytes, io::imd::Scales scales = {}) {
  size_t place = 0;
  const io::imd::Read read = [&](std::span<char> into, bool /*is_due*/) {
    const size_t count = bytes.copy(into.data(), into.size(), place);
    place += count;
    return count;
  };
  const io::imd::Session session = io::imd::read_greeting(read);
  std::vector<io::imd::Snapshot> all;
  while (const auto next = io::imd::read_snapshot(read, session, 2, scales)) all.push_back(*next);
  return all;
}

std::vector<float> numbers_in(const Array<float>& array) {
  return {array.host().begin(), array.host().end()};
}

}  // namespace

TEST_CASE("IMD is read in both versions and both byte orders", "[imd]") {
  const EngineSpeech speech{GENERATE(2, 3), GENERATE(std::endian::little, std::endian::big)};
  const auto all =
      snapshots_in(speech.greeting() + speech.frame(0, 2) + speech.frame(6, 2), {2, 10, 3, 4});
  REQUIRE(all.size() == 2);
  const io::imd::Snapshot& last = all[1];
  CHECK(numbers_in(last.positions) == std::vector<float>{3, 0, 2, 3, 6, 2});
  CHECK(last.head.step == 60);
  CHECK(last.head.energies == std::array<float, 9>{306, -1, -2, -3, -4, 5, 6, 7, 8});
  if (speech.version == 2) {
    CHECK((!last.head.time && !last.head.box && last.velocities.empty() && last.forces.empty()));
    return;
  }
  CHECK(last.head.time == 30);
  CHECK(last.head.box == std::array<double, 9>{40, 0, 0, 0, 40, 0, 0, 0, 40});
  CHECK(numbers_in(last.velocities) == std::vector<float>{3, 6, 0, 3, 6, 3});
  CHECK(numbers_in(last.forces) == std::vector<float>{0, -4, 24, 4, -4, 24});
}

TEST_CASE("An IMD stream that is cut anywhere gives no part of a frame", "[imd]") {
  const EngineSpeech speech{GENERATE(2, 3)};
  const std::string whole = speech.greeting() + speech.frame(0, 2);
  constexpr size_t energies = 48;  // which in version 2 are a message by themselves
  for (size_t size = 0; size < whole.size(); ++size) {
    CAPTURE(size);
    const size_t greeting = speech.greeting().size();
    if (size == greeting || (speech.version == 2 && size == greeting + energies)) {
      CHECK(snapshots_in(whole.substr(0, size)).empty());
    } else {
      CHECK_THROWS_AS(snapshots_in(whole.substr(0, size)), Error);
    }
  }
}

TEST_CASE("What is not sound IMD is refused by name", "[imd]") {
  const EngineSpeech two{2};
  const EngineSpeech three{3};
  const auto header = EngineSpeech::header;
  const std::string handshake = three.greeting().substr(0, 8);
  const std::pair<std::string, const char*> cases[] = {
      {"SSH-2.0-OpenSSH_9.6\r\n", "does not speak IMD: it began with 'SSH-2.0-'"},
      {"", "without a greeting"},
      {EngineSpeech{4}.greeting(), "version 4"},
      {handshake + header(2, 2), "no session info"},
      {handshake + header(10, 1 << 30), "absurd length 1073741824"},
      {handshake + header(10, 7) + std::string("\1\1\1\0\1\1\1", 7), "no coordinates"},
      {two.greeting() + header(2, INT32_MAX), "absurd length of 2147483647 atoms"},
      {two.greeting() + header(2, -2), "absurd length of -2 atoms"},
      {two.greeting() + two.frame(0, 3), "it sends 3 atoms, where 2 are expected"},
      {two.greeting() + header(1, 5000), "absurd length 5000"},
      {two.greeting() + header(14, 2), "type 14"},
      {two.greeting() + header(-70, 2), "type -70"},
      {three.greeting() + three.frame(0, 2).substr(0, 32) + three.frame(1, 2), "type 12"},
      {two.greeting() + header(2, 2) + two.body<float>({0, 0, 0, 0, NAN, 0}), "not finite"}};
  for (const auto& [bytes, cause] : cases)
    CHECK_THROWS_WITH(snapshots_in(bytes), ContainsSubstring(cause));
}

TEST_CASE("A job's address is read as users type it", "[imd]") {
  const auto name = [](const char* typed) { return io::imd::Address::parse(typed).name(); };
  CHECK(name(" IMD://Node-7.example:1234/ ") == "imd://node-7.example:1234");
  CHECK(name("imd://localhost") == "imd://localhost:8888");
  CHECK(name("imd://[::1]:99") == "imd://[::1]:99");
  for (const char* wrong : {"imd://", "imd://a:0", "imd://a:65536", "imd://a:b", "imd://../a:1",
                            "imd://[::1", "imd://a b:1"})
    CHECK_THROWS_WITH(name(wrong), ContainsSubstring("Write imd://HOST:PORT"));
}

}  // namespace corpuscle::test
