// Who may use the studio. Any user of this computer can reach its port, and so can any web page
// that the user has open. docs/studio-files.md gives the rules.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace traxlab::studio {

/// What the guards look at. A header that is missing is empty.
struct RequestHead {
  std::string_view target;
  std::string_view host;
  std::string_view origin;
  std::string_view cookies;
  bool is_socket = false;
};

class Guards {
 public:
  /// With new secrets.
  explicit Guards(std::uint16_t port);

  /// It holds the token.
  std::string launch_url() const;
  /// Why it is refused; nothing if it is not.
  std::optional<std::string> objection(const RequestHead& request) const;
  /// For Set-Cookie, once a request has been let in.
  std::string cookie() const;
  std::string content_security_policy() const;

 private:
  std::string cookie_name() const;

  std::uint16_t port_;
  std::string token_;
  // Browsers send a cookie to every port of a host, so this opens only the page's own files.
  std::string page_key_;
};

/// The file of the page that a target such as "/studio.js?v=1" asks for; empty if it can be none.
std::string page_file_of(std::string_view target);
/// Empty for a kind of file that is not served.
std::string_view content_type_of(std::string_view file);

}  // namespace traxlab::studio
