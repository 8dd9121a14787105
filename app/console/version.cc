#include "app/console/version.hpp"

namespace traxlab::app {

std::string_view traxlab_version() { return TRAXLAB_VERSION; }

}  // namespace traxlab::app
