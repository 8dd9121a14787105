#include "app/material/forms/saving.hpp"

#include <fmt/format.h>

#include "app/console/output_files.hpp"
#include "app/material/forms/form_report.hpp"
#include "app/workload/missing_textures.hpp"
#include "compiler/material/mdl_text.hpp"
#include "compiler/material/save.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workloads/baking/gltf_export.hpp"

namespace traxlab::app {
namespace {

namespace fs = std::filesystem;
using material::CompiledMaterial;

/// Of the ball that a glTF file shows, if it is given no model.
constexpr int kExportedBallRings = 32;

struct Destination {
  enum class Kind : std::uint8_t { kNowhere, kStandardOutput, kMdl, kFolder, kGltf };

  Kind kind = Kind::kNowhere;
  fs::path file = {};
  std::string name = {};  ///< of the material in it
};

Destination destination_of(const std::string& output, const CompiledMaterial& material) {
  using Kind = Destination::Kind;
  const auto [file, given_name] = split_source(output);
  const std::string own = short_name(material);
  const std::string name = !given_name.empty()            ? given_name
                           : material::is_identifier(own) ? own
                                                          : "distilled";
  material::check_material_name(name);
  const std::string ending = lower_case(file.extension().string());
  if (output.empty()) return {};
  if (is_standard_output(file)) return {Kind::kStandardOutput, "distilled.mdl", name};
  if (ending == ".mdl") return {Kind::kMdl, file, name};
  if (ending == ".gltf" || ending == ".glb") return {Kind::kGltf, file, name};
  if (ending.empty() || fs::is_directory(file))
    return {Kind::kFolder, file / (name + ".mdl"), name};
  throw InputError(
      fmt::format("-o {}: expected FILE.mdl, FILE.gltf, FILE.glb or a folder. For one "
                  "picture, use `material bake --path PATH`",
                  output));
}

class FormMaker {
 public:
  FormMaker(const LoadedMaterial& loaded, FormOptions options)
      : loaded_(loaded),
        options_(std::move(options)),
        inputs_(loaded.files),
        to_(destination_of(options_.output, loaded.compiled)),
        stream_(to_.kind == Destination::Kind::kStandardOutput || options_.reports_on_stderr
                    ? stderr
                    : stdout),
        style_(Style::of(stream_)) {}

  void make() {
    using Kind = Destination::Kind;
    const bool bakes = options_.bake || to_.kind == Kind::kFolder || to_.kind == Kind::kGltf;
    if (bakes && (to_.kind == Kind::kNowhere || to_.kind == Kind::kStandardOutput)) {
      throw InputError("textures need a place: -o FILE.mdl, FILE.gltf, FILE.glb or a folder");
    }
    if (to_.kind == Kind::kGltf && options_.model.empty()) options_.model = baking::kGltfModel;
    if (options_.model.empty() && !options_.rules.empty())
      throw InputError("--rules needs --to MODEL");
    if (bakes) {
      refuse_missing_textures(loaded_.instance);
      options_.baking.take_time(options_.material);
      options_.baking.load_mesh(inputs_);
    }
    if (!options_.model.empty()) distill();
    if (to_.kind == Kind::kGltf) return save_gltf();
    if (bakes) return save_baked();
    if (to_.kind != Kind::kNowhere)
      save_mdl(distilled_ ? distilled_->material : loaded_.compiled, {});
  }

 private:
  void distill() {
    const distill::Model& model = model_.emplace(options_.model, options_.rules);
    inputs_.insert(inputs_.end(), model.rules().files().begin(), model.rules().files().end());
    distilled_ = distill::distill(loaded_.compiled, model);
    if (options_.trace) print(stream_, steps_text(*distilled_, style_) + '\n');
    print(stream_, distilled_text(loaded_.compiled, model, *distilled_, style_));
  }

  void save_baked() {
    const baking::PixelFormat format = options_.baking.pixel_format();
    const baking::BakedValues baked = baking::bake_values(
        distilled_ ? distilled_->parameters : loaded_.compiled, options_.baking.options);
    const fs::path prefix = to_.file.parent_path() / (to_.file.stem().string() + '_');
    baking::StoredValues stored = options_.baking.store(baked, prefix);
    print(stream_, (distilled_ ? "\n" : "") + baked_text(baked, stored, format, style_));
    if (distilled_) {
      distilled_ = distill::with_parameters(baking::with_arguments_folded(loaded_.compiled),
                                            *model_, stored.source);
    }
    if (to_.kind == Destination::Kind::kFolder) {
      std::error_code reported_on_writing;
      fs::create_directories(to_.file.parent_path(), reported_on_writing);
    }
    save_mdl(distilled_ ? distilled_->material : stored.source, std::move(stored.files));
  }

  void save_mdl(const CompiledMaterial& material, std::vector<baking::File> files) {
    std::map<material::Digest, std::string> names;
    for (std::size_t i = 0; distilled_ && i < distilled_->paths.size(); ++i) {
      const std::string& name = distilled_->paths[i].name;
      const material::Node& node = *distilled_->parameters.at(name);
      if (!node.operands.empty()) names.emplace(node.digest, name);
    }
    const material::SavedModule saved =
        material::save_as_mdl(material, to_.name, to_.file, {}, names);
    if (to_.kind == Destination::Kind::kStandardOutput) return print(stdout, saved.text);
    files.push_back({to_.file, saved.text});
    write_files(files, inputs_);
    print(stream_, saved_message(to_.file, saved.search_paths));
  }

  void save_gltf() {
    const BakeSettings& settings = options_.baking;
    if (settings.format == baking::PixelFormat::kExr) throw InputError("glTF has no EXR images");
    const CompiledMaterial source = baking::with_arguments_folded(distilled_->material);
    const CompiledMaterial parameters =
        options_.model == baking::kGltfModel
            ? distilled_->parameters
            : distill::distill(source, distill::Model(baking::kGltfModel)).parameters;
    const baking::BakedValues baked = baking::bake_values(parameters, settings.options);
    const bool is_ball = settings.mesh.empty() || settings.mesh == "ball";
    const baking::Faces ball = baking::ball_faces(is_ball ? kExportedBallRings : 0);
    const bool emits_power = distill::is_number(source.at("surface.emission.mode"), 1);
    const std::vector<baking::File> files =
        baking::to_gltf(baked, to_.name, is_ball ? ball : *settings.options.mesh, emits_power,
                        to_.file, settings.pixel_format());
    write_files(files, inputs_);
    for (const baking::File& file : files) print(stream_, saved_message(file.path, {}));
  }

  const LoadedMaterial& loaded_;
  FormOptions options_;
  std::vector<fs::path> inputs_;
  Destination to_;
  std::FILE* stream_;
  Style style_;
  std::optional<distill::Model> model_;
  std::optional<distill::Distilled> distilled_;
};

}  // namespace

void add_model_options(CommandLine& line, FormOptions& options) {
  line.add(
      "Distilling",
      {{"--to", "MODEL", fmt::format("{}, or FILE.rules", fmt::join(distill::model_names(), ", ")),
        store(options.model), distill::model_names},
       rules_option(options.rules),
       {"--trace", "", "print each rule that is applied", set_true(options.trace)}});
}

void make_form(const LoadedMaterial& loaded, FormOptions options) {
  FormMaker(loaded, std::move(options)).make();
}

void write_files(const std::vector<baking::File>& files, const std::vector<fs::path>& inputs) {
  OutputFiles outputs;
  for (const baking::File& file : files) outputs.add("-o", file.path);
  outputs.protect(inputs);
  std::vector<FileContents> contents;
  contents.reserve(files.size());
  for (const baking::File& file : files) contents.emplace_back(file.path, file.bytes);
  write_outputs(contents);
}

std::string short_name(const CompiledMaterial& material) {
  return material.name().substr(material.name().rfind(':') + 1);
}

}  // namespace traxlab::app
