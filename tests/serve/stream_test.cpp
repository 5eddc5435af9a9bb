// The encoder and the pacer, against a link and a clock that are only arithmetic.
#include <catch2/generators/catch_generators.hpp>

#include <random>

#include "app/serve/inbox.hpp"
#include "app/serve/pacer.hpp"
#include "app/serve/patch_encoder.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {
namespace {

using namespace app::serve;

/// Shaded discs, which JPEG finds about as hard as atoms, right of a strip of noise that never
/// moves.
Image moving_picture(glm::ivec2 size, int frame) {
  Image image{size.x, size.y};
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const vec2 place = vec2(x + 3 * frame, y + frame) / 7.0F;
      const float shade = std::max(1 - 2 * glm::length(glm::fract(place) - 0.5F), 0.0F);
      const auto disc = static_cast<size_t>(place.x) * 7 + static_cast<size_t>(place.y) * 5;
      image.pixels.push_back(x < 32 ? category_colour(x * x + y * y * 7)
                                    : pack_colour(shade * unpack_colour(category_colour(disc))));
    }
  }
  return image;
}

struct Stream {
  void show(Image picture) { encoder.exchange(picture); }
  /// Through the bytes that a page would get.
  Update send(size_t budget, double now) {
    const std::string message = pack({.size = {encoder.picture().width, encoder.picture().height},
                                      .patches = encoder.encode(budget, now)});
    bytes = message.size();
    Update update = unpack(message);
    paint(update, canvas);
    return update;
  }
  double error() const {
    double sum = 0;
    for (size_t i = 0; i < canvas.pixels.size(); ++i)
      sum += glm::distance(unpack_colour(canvas.pixels[i]),
                           unpack_colour(encoder.picture().pixels[i]));
    return sum / static_cast<double>(canvas.pixels.size());
  }

  PatchEncoder encoder;
  Image canvas;
  size_t bytes = 0;
};

}  // namespace

TEST_CASE("Whatever has changed, a picture that rests arrives without loss", "[serve]") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  Stream stream;
  double now = 0;
  for (int round = 0; round < 12; ++round) {
    Image picture = moving_picture({1 + below(400), 1 + below(300)}, round);
    for (int change = 0; change < 6; ++change) {
      for (int dot = below(30); dot > 0; --dot)
        picture.pixels[below(picture.width * picture.height)] ^= 1;
      stream.show(picture);
      if (below(3) > 0) stream.send(500 + below(20000), now += below(200));
    }
    for (int update = 0; update < 200 && !stream.encoder.is_exact(); ++update)
      stream.send(4096, now += 100);
    REQUIRE(stream.encoder.is_exact());
    REQUIRE((stream.canvas.pixels == picture.pixels));
    stream.show(picture);
    CHECK(stream.send(4096, now += 1000).patches.empty());
  }
}

TEST_CASE("Only changed tiles are sent, and quality follows the budget", "[serve]") {
  const glm::ivec2 size(640, 360);
  double earlier_error = 0;
  for (const size_t budget : {200'000, 40'000, 15'000, 5'000}) {
    Stream stream;
    for (int frame = 0; frame < 30; ++frame) {
      stream.show(moving_picture(size, frame));
      const Update update = stream.send(budget, 33.0 * frame);
      CHECK(stream.bytes < 1.25 * budget + 4096);
      for (const Patch& patch : update.patches)
        CHECK((frame == 0 || patch.is_lossless == (patch.place.corner.x < 32)));
    }
    CHECK(stream.error() > earlier_error);
    CHECK(stream.error() < (budget > 100'000 ? 0.05 : 0.4));
    earlier_error = stream.error();
    // The strip has become sharp, although the rest never stopped.
    for (int y = 0; y < size.y; ++y)
      REQUIRE(stream.canvas.at(y % 32, y) == stream.encoder.picture().at(y % 32, y));
  }
}

TEST_CASE("On any link the lag stays bounded, and the link is used", "[serve]") {
  const double round_trip_ms = GENERATE(0.1, 20.0, 100.0);
  const double painting_ms = GENERATE(2.0, 25.0);
  Pacer pacer(50);
  struct Reply {
    double at;
    uint64_t number;
  };
  std::deque<Reply> replies;
  double now = 0;
  double link_free_at = 0;
  // The link's rate changes under it.
  for (const double mbit_per_second : {5.0, 1000.0, 2.0, 20.0}) {
    INFO(mbit_per_second << " Mbit/s, " << round_trip_ms << " ms, painting in " << painting_ms);
    double longest_ms = 0;
    double bits = 0;
    const double start = now + 5000;
    while (now < start + 10000) {
      now += 0.5;
      for (; !replies.empty() && replies[0].at <= now; replies.pop_front())
        pacer.note_painted({replies[0].number, painting_ms}, replies[0].at);
      if (pacer.free_at().value_or(INFINITY) > now) continue;
      const size_t bytes = pacer.next_number() == 0 ? 100 : pacer.budget();
      link_free_at =
          std::max(link_free_at, now) + 8e-3 * static_cast<double>(bytes) / mbit_per_second;
      replies.push_back({link_free_at + round_trip_ms + painting_ms, pacer.next_number()});
      pacer.note_sent(bytes, now);
      REQUIRE(replies.size() <= 2);
      if (now < start) continue;
      longest_ms = std::max(longest_ms, link_free_at - now);
      bits += 8.0 * static_cast<double>(bytes);
    }
    CHECK(longest_ms < 2.2 * std::max(30.0, round_trip_ms / 2));
    CHECK(bits / 1e7 <= 50);
    CHECK(bits / 1e7 > 0.5 * std::min(mbit_per_second, 50.0));
  }
}

TEST_CASE("A page's messages are read whole or refused, and cannot pile up", "[serve]") {
  const auto input = std::get<Input>(parse_page_message(
      R"({"type": "pointer", "x": -3, "y": 4.5, "buttons": 5, "wheel_y": 1, "ctrl": true})"));
  const auto& pointer = std::get<PointerInput>(input.action);
  CHECK((pointer.place == vec2(-3, 4.5) && pointer.buttons == 5 && pointer.wheel == vec2(0, 1) &&
         input.ctrl && !input.shift));
  for (const char* message :
       {"", "[]", "7", R"({"type": 7})", R"({"type": "open"})", R"({"type": "pointer"})",
        R"({"type": "pointer", "buttons": 8})", R"({"type": "pointer", "buttons": 0, "x": 1e999})",
        R"({"type": "pointer", "buttons": 0, "ctrl": "yes"})",
        R"({"type": "size", "width": -1, "height": 1, "density": 1})",
        R"({"type": "size", "width": 1, "height": 1, "density": 0})",
        R"({"type": "painted", "number": "0", "ms": 0})", R"({"type": "text", "text": null})",
        "{\"type\": \"text\", \"text\": \"\xff\"}"}) {
    INFO(message);
    CHECK_THROWS_AS(parse_page_message(message), Error);
  }

  Inbox inbox;
  const auto flood = [&] {
    for (int i = 0; i < 100'000; ++i) inbox.deliver(R"({"type": "key", "name": "A"})");
  };
  CHECK_THROWS_WITH(flood(), ContainsSubstring("more than the window can take"));
  inbox.connect(nullptr);
  CHECK(inbox.take(0).arrivals.empty());
}

}  // namespace corpuscle::test
