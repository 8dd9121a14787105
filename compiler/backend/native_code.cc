#include "compiler/backend/native_code.hpp"

#include <dlfcn.h>

#include <cassert>

#include "compiler/toolchain/compile.hpp"
#include "support/error.hpp"

namespace traxlab::backend {

NativeCode::NativeCode(const Code& code) {
  assert(code.language == Language::kCpp);
  const std::filesystem::path file =
      toolchain::compile_library(code.source, toolchain::LibraryFormat::kSharedObject);
  void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw InputError(fmt::format("cannot load the code: {}", dlerror()));
  library_.reset(library, dlclose);
}

void* NativeCode::address(const std::string& name) const {
  void* const found = dlsym(library_.get(), name.c_str());
  if (found == nullptr) throw InputError(fmt::format("the code has no function {}", name));
  return found;
}

}  // namespace traxlab::backend
