#include "offscreen.hpp"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include <stdexcept>

namespace {

/// One triangle that covers the picture. `place` runs from 0 to 1 across it.
constexpr const char* kCoveringShader = R"(#version 430 core
out vec2 place;
void main() {
  place = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
  gl_Position = vec4(2.0 * place - 1.0, 0.0, 1.0);
})";

/// It is current while it lives, and takes every OpenGL object with it.
class Context {
 public:
  Context() : display_(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr)) {
    constexpr EGLint kVersion[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 3,
                                   EGL_NONE};
    eglInitialize(display_, nullptr, nullptr);
    eglBindAPI(EGL_OPENGL_API);
    EGLContext context = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, kVersion);
    if (context == EGL_NO_CONTEXT)
      throw std::runtime_error("EGL gives no OpenGL 4.3 without a window");
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
  }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display_);
  }

 private:
  EGLDisplay display_;
};

void use_shaders(const char* vertex, const char* fragment) {
  const GLuint program = glCreateProgram();
  std::string log;
  for (const auto& [stage, source] :
       {std::pair(GL_VERTEX_SHADER, vertex), {GL_FRAGMENT_SHADER, fragment}}) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    char text[4096] = {};
    glGetShaderInfoLog(shader, sizeof text, nullptr, text);
    log += text;
  }
  glLinkProgram(program);
  GLint is_linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
  if (is_linked == 0) throw std::runtime_error("the shader does not build:\n" + log);
  glUseProgram(program);
}

GLuint new_object(void (*generate)(GLsizei, GLuint*)) {
  GLuint object = 0;
  generate(1, &object);
  return object;
}

void bind_environment(const traxlab::shading::Environment& environment) {
  glBindTexture(GL_TEXTURE_2D, new_object(glGenTextures));
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, static_cast<GLsizei>(environment.width),
               static_cast<GLsizei>(environment.height), 0, GL_RGB, GL_FLOAT,
               environment.texels.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

}  // namespace

traxlab::scene::Picture draw_offscreen(const std::string& fragment_shader, int side,
                                       const std::vector<std::vector<std::uint32_t>>& buffers,
                                       const traxlab::shading::Environment& environment) {
  const Context context;
  use_shaders(kCoveringShader, fragment_shader.c_str());
  bind_environment(environment);
  for (GLuint i = 0; i < buffers.size(); ++i) {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, new_object(glGenBuffers));
    glBufferData(GL_SHADER_STORAGE_BUFFER, 4 * std::ssize(buffers[i]), buffers[i].data(),
                 GL_STATIC_DRAW);
  }
  const GLuint target = new_object(glGenRenderbuffers);
  glBindRenderbuffer(GL_RENDERBUFFER, target);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32F, side, side);
  glBindFramebuffer(GL_FRAMEBUFFER, new_object(glGenFramebuffers));
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
  glBindVertexArray(new_object(glGenVertexArrays));
  glViewport(0, 0, side, side);
  glDrawArrays(GL_TRIANGLES, 0, 3);

  const auto size = static_cast<std::uint32_t>(side);
  traxlab::scene::Picture picture = {size, size, std::vector<float>(std::size_t{3} * size * size)};
  glReadPixels(0, 0, side, side, GL_RGB, GL_FLOAT, picture.rgb.data());
  if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
    throw std::runtime_error("OpenGL reports error " + std::to_string(error));
  }
  return picture;
}
