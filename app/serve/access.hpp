#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace corpuscle::app::serve {

/// 192 bits from the system's source of secrets, in hexadecimal.
std::string new_secret();

/// The value of a key in the query of a request's target, as it is spelt there, or else nothing.
std::string_view query_value(std::string_view target, std::string_view key);

/// Who may use the server. Other users of the machine can reach its port, and so can any site that
/// the user's browser visits.
class Access {
 public:
  /// `proxy` is empty, or the origin under which a proxy shows the page, such as
  /// "https://hub.example.org". Throws UsageError if it is no origin.
  explicit Access(std::string_view proxy);

  const std::string& token() const { return token_; }
  /// Whether a request has the token, names this machine or the proxy as its host, and comes from
  /// no other site's page. Any port will do, since a tunnel may change it.
  bool admits(std::string_view target, std::string_view host,
              std::optional<std::string_view> origin) const;

 private:
  std::string token_ = new_secret();
  std::string proxy_;
};

}  // namespace corpuscle::app::serve
