#pragma once

#include <string_view>

namespace traxlab::app {

std::string_view traxlab_version();

}  // namespace traxlab::app
