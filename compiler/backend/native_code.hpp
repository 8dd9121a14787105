#pragma once

#include <memory>
#include <string>

#include "compiler/backend/link_unit.hpp"
#include "compiler/backend/target/mdl_types.h"

namespace traxlab::backend {

/// Generated C++, compiled for this computer and loaded into this process. Any number of threads
/// may call its functions.
class NativeCode {
 public:
  /// Accessors, inputs and runtime functions that the code does not include must be exported by
  /// the program; if one is not, this throws an InputError that names it.
  explicit NativeCode(const Code& code);

  /// By the name of its EntryPoint. It may be called for as long as a copy of this lives.
  /// For a Distribution's, name the type: `function<MdlInitFunction>(bsdf.init)`.
  template <class Function = MdlFunction>
  Function* function(const std::string& name) const {
    return reinterpret_cast<Function*>(address(name));
  }

 private:
  void* address(const std::string& name) const;

  std::shared_ptr<void> library_;
};

}  // namespace traxlab::backend
