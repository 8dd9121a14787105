// A graph's picture, or that of any node or pass of it, from this computer's own processors.
#pragma once

#include "compiler/toolchain/native.hpp"
#include "workloads/frame/renderer.hpp"

namespace traxlab::frame {

/// While it runs, `Renderer::picture(pass.target)` is what the pass has left.
using AfterPass = std::function<void(std::uint32_t frame, const Pass& pass)>;

struct NativeRender {
  scene::Picture picture;  ///< of the last frame, in linear light
  /// Of the last launch. The kernels run in other processes, so a crash is only a `fault`.
  toolchain::NativeResult result;
};

/// Compiles and runs all its frames, to the same bits as the simulated chip gives. Its `picture`
/// cannot be asked for afterwards. Throws InputError.
NativeRender render_natively(Renderer& renderer, const toolchain::NativeOptions& native = {},
                             const AfterPass& after_pass = {});

}  // namespace traxlab::frame
