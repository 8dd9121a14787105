// Follows "Object files", in Alias|Wavefront's File Formats, version 4.2. tinyobjloader, which the
// tests compare this with, is several times slower, and reads a mistyped number as 0.
#include "workloads/scene/obj.hpp"

#include <algorithm>
#include <climits>
#include <map>
#include <set>

#include "support/error.hpp"
#include "support/text.hpp"
#include "workloads/scene/line_reader.hpp"
#include "workloads/scene/mtl.hpp"
#include "workloads/scene/polygon.hpp"
#include "workloads/scene/referenced_file.hpp"

namespace traxlab::scene {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxPolygonCorners = 20'000;  // a concave one takes quadratic time
constexpr std::size_t kMaxValues = 3 * Mesh::kMaxTriangles;
constexpr std::size_t kMaxListedFiles = 100'000;
constexpr std::int64_t kMaxIndex = 1'000'000'000;
constexpr std::uint32_t kGrey = Triangle::kGrey;

/// One of the three arrays that faces index. Each OBJ file counts from its own first value.
class IndexedValues {
 public:
  IndexedValues(const std::vector<Vec3>& values, const char* noun)
      : values_(values), noun_(noun), first_(values.size()) {}

  /// Reads an index from inside a face's corner, and returns its place in the array.
  std::uint32_t read_index(LineReader& reader) {
    std::int64_t index = 0;
    if (!reader.take_integer(index)) fail_corner(reader);
    if (index <= 0 || index > count()) index = unusual_index(reader, index);
    return static_cast<std::uint32_t>(first_ + index - 1);
  }

  /// A face may use a value that comes later, so this waits for the end of the file.
  void check_later_values(const fs::path& path) const {
    if (highest_ > count()) throw InputError(path, highest_line_, out_of_range(highest_));
  }

  [[noreturn]] static void fail_corner(const LineReader& reader) {
    reader.fail(fmt::format("{} is not a corner of a face: v, v/vt, v//vn or v/vt/vn",
                            in_quotes(reader.current_word())));
  }

 private:
  std::int64_t count() const { return static_cast<std::int64_t>(values_.size() - first_); }

  std::string out_of_range(std::int64_t index) const {
    return fmt::format("{} index {} is out of range: the file has {}{}", noun_, index, count(),
                       index < 0 ? " so far" : "");
  }

  std::int64_t unusual_index(const LineReader& reader, std::int64_t index) {
    if (index == 0) reader.fail(fmt::format("{} index 0 is out of range: they start at 1", noun_));
    if (index < -count() || index > kMaxIndex) reader.fail(out_of_range(index));
    if (index < 0) return count() + index + 1;
    if (index > highest_) std::tie(highest_, highest_line_) = std::pair(index, reader.line());
    return index;
  }

  const std::vector<Vec3>& values_;
  const char* noun_;
  std::size_t first_;
  std::int64_t highest_ = 0;
  std::size_t highest_line_ = 0;
};

/// Adds one OBJ file to a mesh.
class ObjReader {
 public:
  ObjReader(const fs::path& path, Mesh& mesh, MtlReader& mtl_reader, LoadReport& report)
      : reader_(path), mesh_(mesh), mtl_reader_(mtl_reader), report_(report) {}

  void read() {
    report_.add_file(reader_.path());
    if (mesh_.triangles.empty()) {
      constexpr std::size_t kShortLineBytes = 16;  // what is reserved and not used costs nothing
      const std::size_t lines =
          std::min(reader_.size_bytes() / kShortLineBytes, Mesh::kMaxTriangles);
      mesh_.positions.reserve(lines);
      mesh_.triangles.reserve(lines);
    }
    while (reader_.next_line()) read_statement(reader_.word());
    for (const IndexedValues* values : {&positions_, &texture_coordinates_, &normals_}) {
      values->check_later_values(reader_.path());
    }
    for (const Fan& fan : fans_) recut_if_concave(fan);
    assign_materials();
  }

 private:
  struct Corner {
    std::uint32_t position = 0;
    std::uint32_t texture_coordinate = Attribute::kAbsent;
    std::uint32_t normal = Attribute::kAbsent;
  };
  /// The triangles of a face of more than three corners.
  struct Fan {
    std::uint32_t first_triangle, triangle_count;
  };
  struct MaterialUse {
    std::string_view name;
    std::size_t first_triangle, line;
  };

  void read_statement(std::string_view keyword) {
    if (keyword == "f") {
      read_face();
    } else if (keyword == "v") {
      add_value(mesh_.positions, reader_.vector());
      while (reader_.more()) reader_.number();  // a weight, or a colour
    } else if (keyword == "vn") {
      add_value(mesh_.normals.values, reader_.vector());
    } else if (keyword == "vt") {
      const auto optional = [&] { return reader_.more() ? reader_.number() : 0.F; };
      add_value(mesh_.texture_coordinates.values, {reader_.number(), optional(), optional()});
    } else if (keyword == "usemtl") {
      material_uses_.push_back({reader_.name(), mesh_.triangles.size(), reader_.line()});
    } else if (keyword == "mtllib") {
      read_libraries(reader_.name());
    } else {
      read_other(keyword);
    }
  }

  void add_value(std::vector<Vec3>& values, Vec3 value) {
    if (values.size() == kMaxValues) {
      reader_.fail(fmt::format("a model has at most {} each of v, vt and vn", kMaxValues));
    }
    values.push_back(value);
  }

  void read_other(std::string_view keyword) {
    // Groups, and points and lines, which no ray can hit.
    static const std::set<std::string_view> kIgnored = {"g", "o", "s", "mg", "l", "p", "vp"};
    if (kIgnored.contains(keyword)) return;
    if (const std::string lower = lower_case(keyword); lower != keyword) {
      return read_statement(lower);
    }
    // "v1 2 3" must not pass as unknown: every later index would name the wrong vertex.
    if (keyword != "curv2" &&
        keyword.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") != keyword.npos) {
      reader_.fail(fmt::format("{} is not an OBJ statement", in_quotes(keyword)));
    }
    warn_once(reader_.line(), fmt::format("{} statements are ignored", in_quotes(keyword)));
  }

  Corner read_corner() {
    Corner corner{positions_.read_index(reader_)};
    if (reader_.take('/')) {
      bool normal_follows = reader_.take('/');
      if (!normal_follows && !reader_.at_word_end()) {
        corner.texture_coordinate = texture_coordinates_.read_index(reader_);
        normal_follows = reader_.take('/');
      }
      if (normal_follows && !reader_.at_word_end()) corner.normal = normals_.read_index(reader_);
    }
    if (!reader_.at_word_end()) IndexedValues::fail_corner(reader_);
    return corner;
  }

  void read_face() {
    corners_.clear();
    while (reader_.more() && corners_.size() <= kMaxPolygonCorners) {
      corners_.push_back(read_corner());
    }
    if (corners_.size() < 3 || corners_.size() > kMaxPolygonCorners) {
      reader_.fail(fmt::format("a face needs from 3 to {} corners", kMaxPolygonCorners));
    }
    const auto first = static_cast<std::uint32_t>(mesh_.triangles.size());
    const auto count = static_cast<std::uint32_t>(corners_.size() - 2);
    if (first + count > Mesh::kMaxTriangles) {
      reader_.fail(fmt::format("more triangles than the limit of {}", Mesh::kMaxTriangles));
    }
    for (std::uint32_t i = 0; i < count; ++i) {
      mesh_.triangles.emplace_back();
      set_triangle(first + i, corners_[0], corners_[i + 1], corners_[i + 2]);
    }
    if (count > 1) fans_.push_back({first, count});
  }

  void set_triangle(std::size_t index, const Corner& a, const Corner& b, const Corner& c) {
    mesh_.triangles[index].positions = {a.position, b.position, c.position};
    mesh_.texture_coordinates.set(
        index, {a.texture_coordinate, b.texture_coordinate, c.texture_coordinate});
    mesh_.normals.set(index, {a.normal, b.normal, c.normal});
  }

  void recut_if_concave(const Fan& fan) {
    corners_.clear();
    points_.clear();
    const auto add = [&](std::size_t triangle, int corner) {
      corners_.push_back({mesh_.triangles[triangle].positions[corner],
                          mesh_.texture_coordinates.index(triangle, corner),
                          mesh_.normals.index(triangle, corner)});
      points_.push_back(mesh_.positions[corners_.back().position]);
    };
    add(fan.first_triangle, 0);
    add(fan.first_triangle, 1);
    for (std::uint32_t i = 0; i < fan.triangle_count; ++i) add(fan.first_triangle + i, 2);
    if (fan_covers(points_)) return;
    std::size_t index = fan.first_triangle;
    for (const auto& [a, b, c] : triangulate(points_)) {
      set_triangle(index++, corners_[a], corners_[b], corners_[c]);
    }
  }

  /// The format lists several files on a line, but Blender writes one name with spaces in it.
  void read_libraries(std::string_view names) {
    std::size_t end = lower_case(names).find(".mtl ");
    if (end == names.npos) end = lower_case(names).find(".mtl\t");
    const bool several =
        end != names.npos && names.size() <= PATH_MAX && !find_referenced_file(reader_, names);
    const std::string_view first = several ? names.substr(0, end + 4) : names;
    const fs::path path = referenced_file(reader_, first, "material library");
    if (libraries_.insert(path).second) mtl_reader_.read(path);
    if (several) read_libraries(trim(names.substr(first.size())));
  }

  /// Waits for the end of the file, since mtllib may follow usemtl.
  void assign_materials() {
    std::map<std::string_view, std::uint32_t> indices;
    for (std::size_t i = first_material_; i < mesh_.materials.size(); ++i) {
      indices.emplace(mesh_.materials[i].name, i);
    }
    std::uint32_t material = indices.empty() ? kGrey : first_material_;
    std::size_t triangle = first_triangle_;
    const auto fill_up_to = [&](std::size_t end) {
      for (; triangle < end; ++triangle) mesh_.triangles[triangle].material = material;
    };
    for (const MaterialUse& use : material_uses_) {
      fill_up_to(use.first_triangle);
      const auto found = indices.find(use.name);
      material = found == indices.end() ? kGrey : found->second;
      if (material == kGrey) {
        warn_once(use.line,
                  fmt::format("no material is named {}; using grey", in_quotes(use.name)));
      }
    }
    fill_up_to(mesh_.triangles.size());
  }

  void warn_once(std::size_t line, const std::string& cause) {
    if (report_.warnings.size() < LoadReport::kMaxWarnings && warned_.insert(cause).second) {
      report_.warnings.push_back(fmt::format("{}:{}: {}", reader_.path().string(), line, cause));
    }
  }

  LineReader reader_;
  Mesh& mesh_;
  MtlReader& mtl_reader_;
  LoadReport& report_;
  const std::size_t first_triangle_ = mesh_.triangles.size();
  const std::size_t first_material_ = mesh_.materials.size();
  IndexedValues positions_{mesh_.positions, "vertex"};
  IndexedValues texture_coordinates_{mesh_.texture_coordinates.values, "texture coordinate"};
  IndexedValues normals_{mesh_.normals.values, "normal"};
  std::vector<Fan> fans_;
  std::vector<MaterialUse> material_uses_;
  std::set<fs::path> libraries_;
  std::set<std::string> warned_;
  std::vector<Corner> corners_;  // of one face; kept for their storage
  std::vector<Vec3> points_;
};

void check_list_length(const fs::path& path) {
  LineReader list(path);
  for (std::size_t count = 1; list.next_line(); ++count) {
    if (count > kMaxListedFiles)
      list.fail(fmt::format("a list has at most {} files", kMaxListedFiles));
  }
}

}  // namespace

Mesh read_obj(const fs::path& path, LoadReport& report, bool map_textures) {
  Mesh mesh;
  MtlReader mtl_reader(mesh, report, map_textures);
  if (lower_case(path.extension().native()) == ".objl") {
    check_list_length(path);
    LineReader list(path);
    report.add_file(path);
    while (list.next_line()) {
      ObjReader(referenced_file(list, list.name(), "model"), mesh, mtl_reader, report).read();
    }
  } else {
    ObjReader(path, mesh, mtl_reader, report).read();
  }
  return mesh;
}

}  // namespace traxlab::scene
