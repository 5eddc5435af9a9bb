#include "app/serve/messages.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace corpuscle::app::serve {

using nlohmann::json;

// NOLINTBEGIN(misc-use-internal-linkage): the library finds these beside the types
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Download, number, name, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WindowState, title, cursor, downloads)
// NOLINTEND(misc-use-internal-linkage)

namespace {

template <class T>
T number_within(const json& fields, const char* key, double low, double high) {
  const json& number = fields.at(key);
  if (!number.is_number() || number.get<double>() < low || number.get<double>() > high)
    fail("The page's {} is not a number from {} to {}.", key, low, high);
  return static_cast<T>(number.get<double>());
}

std::string text_within(const json& fields, const char* key, size_t most_bytes) {
  std::string words = fields.at(key);
  if (words.size() > most_bytes) fail("The page's {} is longer than {} bytes.", key, most_bytes);
  return words;
}

glm::vec2 pair_if_given(const json& fields, const char* x, const char* y, double bound) {
  return {fields.contains(x) ? number_within<float>(fields, x, -bound, bound) : 0,
          fields.contains(y) ? number_within<float>(fields, y, -bound, bound) : 0};
}

PageMessage read_fields(const json& fields) {
  constexpr double farthest = 1e5;
  const std::string type = fields.at("type");
  const auto input = [&](decltype(Input::action) action) {
    return Input{std::move(action), fields.value("ctrl", false), fields.value("shift", false),
                 fields.value("alt", false)};
  };
  if (type == "size") {
    return PageSize{{number_within<int>(fields, "width", 0, farthest),
                     number_within<int>(fields, "height", 0, farthest)},
                    number_within<float>(fields, "density", 0.05, 32)};
  }
  if (type == "painted") {
    return Painted{number_within<uint64_t>(fields, "number", 0, 1e15),
                   number_within<double>(fields, "ms", 0, 1e12)};
  }
  if (type == "pointer") {
    return input(PointerInput{fields.contains("x")
                                  ? std::optional(pair_if_given(fields, "x", "y", farthest))
                                  : std::nullopt,
                              number_within<unsigned>(fields, "buttons", 0, 7),
                              pair_if_given(fields, "wheel_x", "wheel_y", 100)});
  }
  if (type == "key") return input(KeyInput{text_within(fields, "name", 64)});
  if (type == "text") return input(TextInput{text_within(fields, "text", most_typed_bytes)});
  if (type == "paste") return input(TextInput{fields.at("text"), true});
  fail("The page's message has the unknown type {}.", excerpt(type));
}

}  // namespace

PageMessage parse_page_message(std::string_view message) {
  if (message.size() > most_message_bytes) fail("The page's message is too long.");
  try {
    return read_fields(json::parse(message));
  } catch (const json::exception&) {
    fail("The page's message is not JSON with the fields of its type.");
  }
}

std::string pack(const Update& update) {
  json header{{"number", update.number}, {"width", update.size.x},   {"height", update.size.y},
              {"inputs", update.inputs}, {"exact", update.is_exact}, {"patches", json::array()}};
  if (update.state) header["state"] = *update.state;
  if (update.copied) header["copied"] = *update.copied;
  for (const auto& [place, is_lossless, bytes] : update.patches) {
    header["patches"].push_back(
        {place.corner.x, place.corner.y, place.size.x, place.size.y, is_lossless, bytes.size()});
  }
  std::string message = header.dump(-1, ' ', false, json::error_handler_t::replace) + '\n';
  for (const Patch& patch : update.patches) message += patch.bytes;
  return message;
}

Update unpack(std::string_view message) {
  size_t start = message.find('\n') + 1;
  const json header = json::parse(message.substr(0, start));
  Update update{header.at("number"),
                {header.at("width").get<int>(), header.at("height").get<int>()},
                header.at("inputs"),
                header.at("exact")};
  if (header.contains("state")) update.state = header["state"].get<WindowState>();
  if (header.contains("copied")) update.copied = header["copied"].get<std::string>();
  for (const json& each : header.at("patches")) {
    const auto [x, y, width, height, is_lossless, bytes] =
        each.get<std::tuple<int, int, int, int, bool, size_t>>();
    update.patches.push_back(
        {{{x, y}, {width, height}}, is_lossless, std::string(message.substr(start, bytes))});
    start += bytes;
  }
  return update;
}

}  // namespace corpuscle::app::serve
