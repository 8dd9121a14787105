// What `material distill` and `bake` print.
#pragma once

#include <string>

#include "app/console/terminal.hpp"
#include "workloads/baking/baked_material.hpp"

namespace traxlab::app {

/// Each parameter with its path and its value, or what it depends on; and what the model left out.
std::string distilled_text(const material::CompiledMaterial& original, const distill::Model& model,
                           const distill::Distilled& distilled, const Style& style);

/// The rules that were applied, in order.
std::string steps_text(const distill::Distilled& distilled, const Style& style);

/// "0.5", or "(1, 0.5, 0)".
std::string constant_text(const baking::Texture& constant);
/// "1024 x 1024, sRGB", with any scale and offset.
std::string texture_text(const baking::Texture& texture, baking::PixelFormat format);

/// What became of each value that was not a constant already.
std::string baked_text(const baking::BakedValues& baked, const baking::StoredValues& stored,
                       baking::PixelFormat format, const Style& style);

}  // namespace traxlab::app
