#include "app/serve/access.hpp"

#include <openssl/crypto.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace corpuscle::app::serve {
namespace {

/// The host and port of an origin. It is empty unless that is of HTTP or HTTPS.
std::string_view authority_of(std::string_view origin) {
  for (const std::string_view scheme : {"http://", "https://"}) {
    if (origin.starts_with(scheme)) return origin.substr(scheme.size());
  }
  return {};
}

bool is_loopback(std::string_view host) {
  const size_t colon = host.rfind(':');
  if (colon != std::string_view::npos && std::ranges::all_of(host.substr(colon + 1), is_digit))
    host = host.substr(0, colon);
  return host == "127.0.0.1" || host == "localhost" || host == "[::1]";
}

}  // namespace

std::string new_secret() {
  std::array<unsigned char, 24> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) fail("The system gives no random numbers.");
  std::string secret;
  for (const unsigned char each : bytes) secret += text("{:02x}", each);
  return secret;
}

std::string_view query_value(std::string_view target, std::string_view key) {
  for (size_t mark = target.find('?'); mark != std::string_view::npos;
       mark = target.find('&', mark + 1)) {
    const std::string_view pair = target.substr(mark + 1, target.find('&', mark + 1) - mark - 1);
    if (pair.starts_with(key) && pair.substr(key.size()).starts_with('='))
      return pair.substr(key.size() + 1);
  }
  return {};
}

Access::Access(std::string_view proxy) : proxy_(lower_case(proxy)) {
  if (proxy.empty()) return;
  const std::string_view rest = authority_of(proxy_);
  const std::string_view authority = rest.substr(0, rest.find('/'));
  if (authority.empty())
    throw UsageError(text("--proxy {}: write it like https://hub.example.org.", excerpt(proxy)));
  // Users paste the whole address, but an origin has no path.
  proxy_.resize(proxy_.size() - rest.size() + authority.size());
}

bool Access::admits(std::string_view target, std::string_view host,
                    std::optional<std::string_view> origin) const {
  const std::string_view given = query_value(target, "token");
  if (given.size() != token_.size() ||
      CRYPTO_memcmp(given.data(), token_.data(), given.size()) != 0)
    return false;
  const std::string name = lower_case(host);
  const bool has_proxy = !proxy_.empty();
  const bool is_local = is_loopback(name);
  if (!is_local && !(has_proxy && name == authority_of(proxy_))) return false;
  return !origin || (is_local && authority_of(*origin) == name) || (has_proxy && *origin == proxy_);
}

}  // namespace corpuscle::app::serve
