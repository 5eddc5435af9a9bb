#include "io/imd/address.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace corpuscle::io::imd {

constexpr std::string_view scheme = "imd://";

bool Address::is_named_by(std::string_view input) {
  return same_ignoring_case(trim(input).substr(0, scheme.size()), scheme);
}

Address Address::parse(std::string_view input) {
  std::string_view rest = trim(input);
  if (is_named_by(rest)) rest.remove_prefix(scheme.size());
  if (rest.ends_with('/')) rest.remove_suffix(1);
  const size_t bracket = rest.starts_with('[') ? rest.find(']') : 0;
  const size_t colon = rest.find(':', bracket);
  std::string_view host = rest.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const int64_t port = colon == std::string_view::npos
                           ? Address().port
                           : parse_integer(rest.substr(colon + 1)).value_or(0);
  const auto is_allowed = [](char c) {
    return is_letter(c) || is_digit(c) || std::string_view(".-_:%").find(c) != std::string::npos;
  };
  if (host.empty() || !std::ranges::all_of(host, is_allowed) || port < 1 || port > UINT16_MAX) {
    throw UsageError(
        text("{} is not the address of a job. Write imd://HOST:PORT, such as imd://localhost:8888.",
             excerpt(input)));
  }
  return {lower_case(host), static_cast<uint16_t>(port)};
}

std::string Address::name() const {
  return text("{}{}:{}", scheme, host.find(':') == std::string::npos ? host : "[" + host + "]",
              port);
}

}  // namespace corpuscle::io::imd
