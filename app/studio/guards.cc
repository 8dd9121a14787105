#include "app/studio/guards.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <system_error>

#include "support/text.hpp"

namespace traxlab::studio {
namespace {

constexpr std::pair<std::string_view, std::string_view> kContentTypes[] = {
    {".html", "text/html; charset=utf-8"}, {".js", "text/javascript; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},   {".svg", "image/svg+xml"},
    {".txt", "text/plain; charset=utf-8"}, {".png", "image/png"},
    {".map", "application/json"},          {".woff2", "font/woff2"},
};

std::string new_secret() {
  std::array<unsigned char, 16> bytes;
  if (getentropy(bytes.data(), bytes.size()) != 0) {
    throw std::system_error(errno, std::generic_category(), "getentropy");
  }
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

/// Takes as long wherever they differ.
bool is_secret(std::string_view given, std::string_view secret) {
  if (given.size() != secret.size()) return false;
  volatile unsigned difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) difference = difference | (given[i] ^ secret[i]);
  return difference == 0;
}

/// Whether a list such as "a=1&b=2" has NAME=SECRET.
bool has_secret(std::string_view list, char separator, const std::string& name,
                std::string_view secret) {
  while (!list.empty()) {
    const std::string_view item = list.substr(0, list.find(separator));
    list.remove_prefix(std::min(item.size() + 1, list.size()));
    const std::string_view pair = trim(item);
    if (pair.starts_with(name + '=') && is_secret(pair.substr(name.size() + 1), secret))
      return true;
  }
  return false;
}

}  // namespace

Guards::Guards(std::uint16_t port) : port_(port), token_(new_secret()), page_key_(new_secret()) {}

std::string Guards::launch_url() const {
  return fmt::format("http://127.0.0.1:{}/?token={}", port_, token_);
}

std::optional<std::string> Guards::objection(const RequestHead& request) const {
  const std::string host = lower_case(request.host);
  if (host != fmt::format("127.0.0.1:{}", port_) && host != fmt::format("localhost:{}", port_)) {
    return fmt::format("The studio answers only as 127.0.0.1:{0} or localhost:{0}.", port_);
  }
  if ((request.is_socket || !request.origin.empty()) && request.origin != "http://" + host) {
    return "The studio answers only its own page.";
  }
  const std::size_t mark = request.target.find('?');
  if (mark != std::string_view::npos &&
      has_secret(request.target.substr(mark + 1), '&', "token", token_)) {
    return std::nullopt;
  }
  const bool is_part_of_page = !request.is_socket && page_file_of(request.target) != "index.html";
  if (is_part_of_page && has_secret(request.cookies, ';', cookie_name(), page_key_))
    return std::nullopt;
  return "Open the address that 'traxlab studio' printed, with its token. Each start has a new "
         "one.";
}

std::string Guards::cookie_name() const { return fmt::format("traxlab_studio_{}", port_); }

std::string Guards::cookie() const {
  return fmt::format("{}={}; Path=/; HttpOnly; SameSite=Strict", cookie_name(), page_key_);
}

std::string Guards::content_security_policy() const {
  // Not every browser takes 'self' to cover sockets.
  return fmt::format(
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
      "font-src 'self'; worker-src 'self'; connect-src 'self' ws://127.0.0.1:{0} "
      "ws://localhost:{0}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
      port_);
}

std::string page_file_of(std::string_view target) {
  const std::string_view path = target.substr(0, target.find('?'));
  if (path == "/") return "index.html";
  const auto is_plain = [](char c) {
    return std::isalnum(c & 0xff) != 0 || c == '.' || c == '-' || c == '_';
  };
  if (!path.starts_with('/') || path[1] == '.' || !std::ranges::all_of(path.substr(1), is_plain))
    return "";
  return std::string(path.substr(1));
}

std::string_view content_type_of(std::string_view file) {
  for (const auto& [ending, type] : kContentTypes) {
    if (file.ends_with(ending)) return type;
  }
  return "";
}

}  // namespace traxlab::studio
