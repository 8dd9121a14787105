#include "workloads/frame/launch_writer.hpp"

#include <cassert>
#include <cstring>

#include "compiler/backend/textures/image.hpp"
#include "workloads/frame/planner.hpp"
#include "workloads/programs/material/table_format.hpp"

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

}  // namespace

std::vector<const KernelCall*> calls_of(const Pass& pass) {
  std::vector<const KernelCall*> calls = {&pass.kernel};
  for (const auto* list : {&pass.lights, &pass.drawing.looks}) {
    for (const KernelCall& call : *list) calls.push_back(&call);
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
  if (pass.target.texels() != 0) targets_.expect(pass.target);
  if (pass.depth) targets_.expect(*pass.depth);
  std::uint64_t words = kWordsOf<pass_format::Pass>;
  for (const KernelCall* call : calls_of(pass)) {
    linker_.expect(*call);
    words += kWordsOf<pass_format::Surface>;  // a light's Call is less
    if (call->kernel != nullptr) words += call->kernel->code.layout().words();
    for (const auto& [offset, word] : call->host_words) {
      if (word.previous) targets_.expect_previous(word.target);
    }
  }
  most_record_words_ = std::max(most_record_words_, words);
  const std::vector<Placement>& placements = pass.drawing.placements;
  if (!placements.empty() && find_geometry(placements) == geometries_.end()) {
    geometries_.emplace_back(placements);
  }
}

void LaunchWriter::place(isa::MemoryImage& image, const scene::LayoutOptions& layout,
                         int texture_spaces) {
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
    steps.put(backend::srgb_to_linear((static_cast<float>(byte) - 0.5F) / 255));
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

pass_format::Layer LaunchWriter::write_layer(const Drawing& drawing) {
  if (drawing.placements.empty()) return {};
  Geometry& geometry = *find_geometry(drawing.placements);
  pass_format::Layer layer = geometry.use(drawing.placements, memory_);
  std::vector<pass_format::Surface> surfaces;
  std::map<const Kernel*, double> areas;
  for (const Placement& placement : drawing.placements) {
    pass_format::Surface surface{};
    surface.object_id = static_cast<int>(placement.node->index) + 1;
    surface.has_transfer = placement.transfer_rays;
    set_rows(surface.object_to_world, placement.to_world);
    set_rows(surface.world_to_object, placement.to_world.inverse());
    for (std::size_t i = 0; i < placement.mesh->materials.size() && !drawing.looks.empty(); ++i) {
      const KernelCall& look = drawing.looks[surfaces.size()];
      if (look.kernel != nullptr && is_material(*look.kernel)) {
        surface.material = linker_.index_of(*look.kernel);
        write_material(look, areas[look.kernel] += geometry.areas()[surfaces.size()]);
      } else {
        surface.material = pass_format::kNoMaterial;
        surface.shader = write_call(look);
      }
      surfaces.push_back(surface);
    }
  }
  layer.surfaces = append<pass_format::Surface>(surfaces);
  return layer;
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
  record.layer = write_layer(pass.drawing);
  if (pass.target.texels() != 0) record.target = targets_.open(pass.target);
  if (pass.depth) record.depth_texels = targets_.open(*pass.depth).texels;
  memory_[TRAX_START_CAMERA] = append<pass_format::Pass>({&record, 1});
  return record;
}

}  // namespace traxlab::frame
