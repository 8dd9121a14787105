#include "workloads/frame/native_render.hpp"

#include "workloads/scene/layout.hpp"

namespace traxlab::frame {

NativeRender render_natively(Renderer& renderer, const toolchain::NativeOptions& native,
                             const AfterPass& after_pass) {
  const toolchain::CompiledProgram program =
      toolchain::compile(renderer.program(toolchain::Target::kNative));
  scene::LayoutOptions layout = renderer.options().layout;
  layout.width = layout.height = 1;  // the picture is a target
  isa::MemoryImage image = scene::lay_out(nullptr, layout);
  renderer.reserve(image);
  toolchain::NativeMemory memory(image);
  renderer.start(memory.words());

  NativeRender render;
  std::uint32_t frame = renderer.starting_frame();
  const auto launch = [&](const Pass& pass, const pass_format::Target&) {
    render.result = toolchain::run_native(program.executable, memory, native);
    if (after_pass) after_pass(frame, pass);
    return !render.result.fault && !render.result.interrupted;
  };
  while (frame < renderer.end_frame() && renderer.render(frame, launch)) ++frame;
  render.picture = renderer.picture();
  return render;
}

}  // namespace traxlab::frame
