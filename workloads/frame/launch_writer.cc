#include "workloads/frame/launch_writer.hpp"

#include <bit>
#include <cassert>
#include <cstring>

#include "support/srgb.hpp"
#include "workloads/frame/planner.hpp"
#include "workloads/programs/material/table_format.hpp"
#include "workloads/tracer/material_traits.hpp"

namespace traxlab::frame {
namespace {

using Words = std::vector<std::uint32_t>;

constexpr std::uint32_t kSrgbSteps = 256;

template <class Record>
constexpr std::uint32_t kWordsOf = sizeof(Record) / sizeof(std::uint32_t);

void set_rows(float (&rows)[3][4], const Transform& transform) {
  for (int row = 0; row < 3; ++row) {
    std::ranges::copy(
        std::array{transform.x[row], transform.y[row], transform.z[row], transform.origin[row]},
        rows[row]);
  }
}

/// If every triangle glows.
std::uint64_t most_emitter_words(const Drawing& drawing) {
  std::uint64_t words = choice_format::kChances + drawing.looks.size();
  for (const Placement& each : drawing.placements)
    words += 2 * each.mesh->triangles.size() * each.copies;
  return words;
}

}  // namespace

std::vector<const KernelCall*> calls_of(const Pass& pass) {
  std::vector<const KernelCall*> calls = {&pass.kernel};
  for (const auto* list : {&pass.lights, &pass.drawing.looks}) {
    for (const KernelCall& call : *list) calls.push_back(&call);
  }
  for (const DrawnField& field : pass.drawing.fields) {
    calls.insert(calls.end(), {&field.step, &field.tint, &field.look});
  }
  return calls;
}

std::list<Geometry>::iterator LaunchWriter::find_geometry(
    const std::vector<Placement>& placements) {
  return std::ranges::find_if(geometries_, [&](const Geometry& geometry) {
    return have_same_meshes(geometry.placements(), placements);
  });
}

void LaunchWriter::expect(const Pass& pass) {
  if (pass.target.texels() != 0) expected_words_ += targets_.expect(pass.target);
  if (pass.depth) expected_words_ += targets_.expect(*pass.depth);
  std::uint64_t words = kWordsOf<pass_format::Pass>;
  for (const KernelCall* call : calls_of(pass)) {
    linker_.expect(*call);
    words += kWordsOf<pass_format::Surface>;  // a light's Call, or a third of a Field, is less
    if (call->kernel != nullptr) words += call->kernel->code.layout().words();
    for (const auto& [offset, word] : call->host_words) {
      if (word.previous) targets_.expect_previous(word.target);
    }
  }
  for (const DrawnField& field : pass.drawing.fields) linker_.expect_step(*field.step.kernel);
  if (pass.record.kind == pass_format::Kind::kPoints && pass.points == pass.name)
    targets_.expect_previous(pass.name);
  if (pass.record.traces_paths != 0) {
    linker_.expect_paths();
    words += most_emitter_words(pass.drawing);
  }
  most_record_words_ = std::max(most_record_words_, words);
  const std::vector<Placement>& placements = pass.drawing.placements;
  if (!placements.empty() && find_geometry(placements) == geometries_.end()) {
    expected_words_ += geometries_.emplace_back(placements).fewest_words();
  }
  if (expected_words_ > isa::MemoryImage::kMaxWords && pass.node != nullptr) {
    graph::refuse(pass.node->place,
                  fmt::format("with '{}', the targets and layers take {} MiB, and do not fit in "
                              "the 2 GiB of global memory",
                              pass.name, expected_words_ * sizeof(std::uint32_t) >> 20));
  }
}

void LaunchWriter::place(isa::MemoryImage& image, const scene::LayoutOptions& layout,
                         int texture_spaces) {
  epsilon_ = layout.epsilon;
  scene::AddressCounter addresses;
  addresses.take(image.words.size());
  const auto take = [&](std::uint64_t words) {
    return static_cast<int>(take_aligned(addresses, words));
  };
  const auto begin_range = [&](const char* name) {
    if (image.ranges.back().first_word == addresses.next()) image.ranges.pop_back();
    image.ranges.push_back({name, addresses.next()});
  };
  image.ranges.back().name = "arguments";
  records_ = take(most_record_words_);
  shared_.materials = take(linker_.linked().table.size());
  shared_.srgb_steps = take(kSrgbSteps);
  begin_range("textures");
  shared_.resources = take(linker_.linked().resources.size());
  targets_.place_descriptions(shared_.resources, addresses);
  begin_range("geometry");
  for (Geometry& geometry : geometries_) geometry.place(addresses, layout, texture_spaces);
  begin_range("targets");
  shared_.scratch = take(4 * pass_format::kHarmonics * pass_format::kHarmonicParts);
  targets_.place_texels(addresses);
  image.free_words = addresses.next() - image.words.size();
}

void LaunchWriter::start(Memory memory) {
  memory_ = memory;
  std::ranges::copy(linker_.linked().table, &memory[shared_.materials]);
  std::ranges::copy(linker_.linked().resources, &memory[shared_.resources]);
  scene::WordWriter steps(memory, shared_.srgb_steps);
  for (std::uint32_t byte = 0; byte < kSrgbSteps; ++byte) {
    steps.put(srgb_to_linear((static_cast<float>(byte) - 0.5F) / 255));
  }
  targets_.start(memory);
  for (Geometry& geometry : geometries_) geometry.forget();
}

template <class Record>
int LaunchWriter::append(std::span<const Record> records) {
  const std::uint32_t address = next_;
  next_ += records.size() * kWordsOf<Record>;
  assert(next_ - records_ <= most_record_words_);
  std::ranges::copy(std::as_bytes(records),
                    std::as_writable_bytes(memory_.subspan(address)).begin());
  return static_cast<int>(address);
}

Words LaunchWriter::arguments_of(const KernelCall& call) {
  Words words = linker_.argument_words(call);
  for (const auto& [offset, word] : call.host_words) {
    words[offset] = word.target.empty() ? word.bits : targets_.number(word.target, word.previous);
  }
  return words;
}

pass_format::Call LaunchWriter::write_call(const KernelCall& call) {
  if (call.kernel == nullptr) return {};
  return {linker_.index_of(*call.kernel), append<std::uint32_t>(arguments_of(call))};
}

void LaunchWriter::write_material(const KernelCall& call, double area) {
  const Memory table = memory_.subspan(shared_.materials);
  const Memory record =
      table.subspan(linker_.index_of(*call.kernel) * material_format::kRecordWords);
  std::ranges::copy(arguments_of(call), &table[record[material_format::kArguments]]);
  scene::WordWriter(record, material_format::kInverseArea)
      .put(static_cast<float>(area > 0 ? 1 / area : 0));
}

pass_format::Surface LaunchWriter::write_surface(const graph::Node& node, const Transform& to_world,
                                                 const KernelCall& look, double area) {
  pass_format::Surface surface{};
  surface.object_id = static_cast<int>(node.index) + 1;
  set_rows(surface.object_to_world, to_world);
  set_rows(surface.world_to_object, to_world.inverse());
  if (look.kernel != nullptr && is_material(*look.kernel)) {
    surface.material = linker_.index_of(*look.kernel);
    write_material(look, area);
  } else {
    surface.material = pass_format::kNoMaterial;
    surface.shader = write_call(look);
  }
  return surface;
}

pass_format::Layer LaunchWriter::write_layer(const Drawing& drawing) {
  std::vector<pass_format::Field> fields;
  for (const DrawnField& field : drawing.fields) {
    pass_format::Field& record = fields.emplace_back(field.record);
    record.step = write_call(field.step);
    record.look = write_call(field.tint);
    record.surface = write_surface(*field.node, field.to_world, field.look, 0);
  }
  pass_format::Layer layer = write_meshes(drawing);
  layer.field_count = static_cast<int>(fields.size());
  layer.fields = append<pass_format::Field>(fields);
  return layer;
}

pass_format::Layer LaunchWriter::write_meshes(const Drawing& drawing) {
  memory_[TRAX_EPSILON] = std::bit_cast<std::uint32_t>(epsilon_);  // a Geometry has its own
  if (drawing.placements.empty()) return {};
  Geometry& geometry = *find_geometry(drawing.placements);
  std::vector<Placement> placements = drawing.placements;
  for (Placement& placement : placements) {
    if (placement.points.empty()) continue;
    placement.places.resize(placement.copies);
    std::memcpy(placement.places.data(), &memory_[targets_.texels(placement.points, false)],
                std::span(placement.places).size_bytes());
  }
  pass_format::Layer layer = geometry.use(placements, memory_);
  std::vector<pass_format::Surface> surfaces;
  std::map<const Kernel*, double> areas;
  for (const Placement& placement : drawing.placements) {
    for (std::size_t i = 0; i < placement.mesh->materials.size(); ++i) {
      const KernelCall& look = drawing.looks[surfaces.size()];
      const double area = areas[look.kernel] += geometry.areas()[surfaces.size()];
      surfaces.push_back(write_surface(*placement.node, placement.to_world, look, area));
      surfaces.back().has_transfer = placement.transfer_rays;
      surfaces.back().may_be_clear = look.may_be_clear() ? 1 : 0;
      layer.may_be_clear |= surfaces.back().may_be_clear;
    }
  }
  layer.surfaces = append<pass_format::Surface>(surfaces);
  return layer;
}

/// After `write_layer`. Gives 0 if no triangle glows.
int LaunchWriter::write_emitters(const Drawing& drawing) {
  if (drawing.placements.empty()) return 0;
  const Geometry& geometry = *find_geometry(drawing.placements);
  std::vector<double> exitances;
  exitances.reserve(drawing.looks.size());
  for (const KernelCall& look : drawing.looks) {
    const double area = geometry.areas()[exitances.size()];
    const bool may_glow = look.kernel != nullptr && is_material(*look.kernel);
    exitances.push_back(
        may_glow ? tracer::traits_of(look.kernel->code, look.arguments).exitance(area) : 0);
  }
  const Words words = tracer::pack_emitters(geometry.facets(), exitances);
  return words.empty() ? 0 : append<std::uint32_t>(words);
}

pass_format::Pass LaunchWriter::write(const Pass& pass) {
  next_ = records_;
  pass_format::Pass record = pass.record;
  record.resources = shared_.resources;
  record.materials = shared_.materials;
  record.srgb_steps = shared_.srgb_steps;
  record.scratch = shared_.scratch;
  record.kernel = write_call(pass.kernel);
  std::vector<pass_format::Call> lights;
  for (const KernelCall& light : pass.lights) lights.push_back(write_call(light));
  record.light_count = static_cast<int>(lights.size());
  record.lights = append<pass_format::Call>(lights);
  record.points.source = static_cast<int>(targets_.texels(pass.points, pass.points == pass.name));
  record.layer = write_layer(pass.drawing);
  if (record.traces_paths != 0) record.layer.emitters = write_emitters(pass.drawing);
  if (pass.target.texels() != 0) record.target = targets_.open(pass.target);
  if (pass.depth) record.depth_texels = targets_.open(*pass.depth).texels;
  memory_[TRAX_START_CAMERA] = append<pass_format::Pass>({&record, 1});
  return record;
}

}  // namespace traxlab::frame
