#include "app/advice/remarks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "app/console/text_table.hpp"
#include "isa/elf/elf_file.hpp"

namespace traxlab::app {
namespace {

using Remarks = std::vector<std::string>;

/// Brighter than any light that a picture is full of, and so most likely a byte.
constexpr float kLikelyByte = 16;

void remark_on_picture(const scene::Picture& picture, Remarks& remarks) {
  std::size_t lit = 0, tiny = 0, bright = 0, broken = 0, first_broken = 0;
  for (std::size_t pixel = 0; 3 * pixel < picture.rgb.size(); ++pixel) {
    const float sum =
        picture.rgb[3 * pixel] + picture.rgb[3 * pixel + 1] + picture.rgb[3 * pixel + 2];
    if (std::isnan(sum) && broken++ == 0) first_broken = pixel;
    lit += sum != 0 ? 1 : 0;
    tiny += std::fpclassify(sum) == FP_SUBNORMAL ? 1 : 0;
    bright += sum > 3 * kLikelyByte ? 1 : 0;
  }
  if (broken > 0) {
    remarks.push_back(fmt::format(
        "A NaN, which shows as black, is in {}; the first is x = {}, y = {}.",
        counted(broken, "pixel"), first_broken % picture.width, first_broken / picture.width));
  }
  if (lit == 0) {
    remarks.emplace_back(
        "The picture is black. A pixel is drawn by storef(value, GetFrameBuffer() + 3 * pixel, "
        "channel).");
  } else if (2 * tiny > lit) {
    remarks.emplace_back("The picture seems to hold integers. Colours are floats: use storef.");
  } else if (2 * bright > lit) {
    remarks.emplace_back("Most of the picture is far above white. Colours run to 1, not to 255.");
  }
}

std::uint64_t stores_to(const Record& record, const std::string& range) {
  const auto& ranges = record.whole.statistics.ranges;
  const auto found = ranges.find(range);
  return found == ranges.end() ? 0 : found->second.stores;
}

void remark_on_stores(const Outcome& outcome, Remarks& remarks) {
  const Record& record = outcome.record;
  if (const std::uint64_t stores = stores_to(record, "header"); stores > 0) {
    remarks.push_back(
        fmt::format("The header at address 0 was overwritten, by {}. storef takes the value first, "
                    "and pixels start at GetFrameBuffer().",
                    counted(stores, "store")));
  }
  const std::uint64_t threads = record.machine.threads();
  if (threads > 1 && stores_to(record, "framebuffer") == threads * outcome.picture.rgb.size()) {
    remarks.push_back(fmt::format(
        "Each pixel was stored {} times, as if by every thread. atomicinc(0) shares them out.",
        threads));
  }
}

void remark_on_doubles(const Workload& workload, Remarks& remarks) {
  const auto is_double_arithmetic = [](const isa::ElfFile::Symbol& symbol) {
    return symbol.name == "__adddf3" || symbol.name == "__subdf3" || symbol.name == "__muldf3" ||
           symbol.name == "__divdf3";
  };
  if (std::ranges::any_of(isa::ElfFile(workload.compiled.executable).symbols(),
                          is_double_arithmetic)) {
    remarks.emplace_back(
        "The program has arithmetic on doubles, which runs in software. Write 0.5f, not 0.5; "
        "--profile shows what __muldf3 and its kin cost.");
  }
}

}  // namespace

std::string remarks_text(const Workload& workload, const Outcome& outcome) {
  Remarks remarks;
  remark_on_picture(outcome.picture, remarks);
  if (!outcome.record.native) {
    remark_on_stores(outcome, remarks);
    remark_on_doubles(workload, remarks);
  }
  std::string text;
  for (const std::string& remark : remarks) text += fmt::format("Note: {}\n", remark);
  return text.empty() ? text : "\n" + text;
}

}  // namespace traxlab::app
