// The values of parameters as TOML.
#pragma once

#include <toml++/toml.h>

#include "base/parameter.hpp"

namespace corpuscle::io {

/// Text that reads back as the same value. Throws if there is none.
std::string value_to_toml(const Value& value);
/// `key` and `name` are for messages.
Value from_toml(const toml::node& node, std::string_view key);
toml::table parse_toml(std::string_view content, std::string_view name);

}  // namespace corpuscle::io
