// Completion at a shell's prompt. The scripts in this folder run `traxlab --complete WORD...` with
// the words that follow `traxlab`, up to the cursor. Each line of the answer is a word that may
// replace the last, then a tab and what it means; or else ":files" or ":folders".
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace traxlab::app {

/// Each command is passed the request as its first argument, followed by its own words.
inline constexpr std::string_view kCompletionRequest = "--complete";

/// Prints `word` if it starts with `typed`.
void offer(std::string_view typed, std::string_view word, std::string_view meaning = {});

/// Offers what may stand for `form`, which is an Option's `values`: those of its alternatives that
/// are in lower case, any files or folders that it names, and `words`. `typed` starts with `lead`,
/// which is no part of the value.
void offer_values(std::string_view typed, const std::string& lead, const std::string& form,
                  const std::vector<std::string>& words);

}  // namespace traxlab::app
