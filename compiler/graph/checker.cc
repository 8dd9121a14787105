// Each attribute and each output is a step, checked after the steps that it reads. A chain of nodes
// may be of any length, so the walk keeps a stack of its own.
#include "compiler/graph/checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "compiler/graph/binder.hpp"
#include "compiler/graph/fields.hpp"
#include "compiler/mdl/limits.hpp"

namespace traxlab::graph {
namespace {

/// A larger subgraph with several uses becomes a function. So expanding the others multiplies the
/// size of a file by no more than this, however they nest.
constexpr std::size_t kLargestExpanded = 32;
constexpr std::size_t kMostNamedInCycle = 100;
constexpr int kMostErrorsInSketch = 1000;

/// What a definition's prototype has shown.
struct Survey {
  std::size_t size = 0;  ///< in nodes, when it is expanded
  int depth = 1;
  bool has_hosts = false;
  const Yaml* output = nullptr;
  const Subgraph* shared = nullptr;
};

class GraphChecker {
 public:
  GraphChecker(Graph::Data& data, mdl::Loader& loader, Findings& findings)
      : data_(data),
        is_sketch_(data.documents.is_sketch),
        errors_(findings.errors),
        reads_(findings.reads),
        drafts_(findings.drafts.emplace(loader, data.documents, data.storage, errors_)),
        binder_(drafts_, loader, data.documents) {}

  void check() {
    for (const Definition* subgraph : data_.documents.documents.front().own_subgraphs) {
      drafts_.prototype(*subgraph);
    }
    // Checking makes more drafts.
    for (std::size_t next = 0; next < drafts_.all().size() && !has_enough_errors();) {
      check_all_of(drafts_.all()[next++]);
    }
    if (is_sketch_) return;
    if (!errors_.empty()) throw_errors();
    for (const Draft& draft : drafts_.all()) {
      if (!is_in_use(draft)) continue;
      draft.node->index = data_.nodes.size();
      draft.node->is_in_shared = draft.scope->prototype != nullptr;
      data_.nodes.push_back(draft.node);
      data_.by_name.emplace(draft.node->name, draft.node);
    }
  }

 private:
  struct Frame {
    Step step;
    std::vector<Step> reads = {};
    std::size_t next = 0;
    bool reads_failure = false;
  };

  bool has_enough_errors() const {
    return std::ssize(errors_) >= (is_sketch_ ? kMostErrorsInSketch : mdl::kMaxErrors);
  }

  [[noreturn]] void throw_errors() {
    drop_repeats(errors_);
    const auto count =
        std::ranges::count(errors_, mdl::Severity::kError, &mdl::Diagnostic::severity);
    throw mdl::CompileError(fmt::format("{}: {} error{}", data_.documents.files.front().string(),
                                        count, count == 1 ? "" : "s"),
                            errors_);
  }

  bool is_in_use(const Draft& draft) {
    if (draft.scope == nullptr) return false;
    const Draft* prototype = draft.scope->prototype;
    return prototype == nullptr || surveys_[prototype->definition].shared != nullptr;
  }

  void check_all_of(Draft& draft) {
    run({&draft});
    for (int i = 0; i < std::ssize(draft.slots) && !draft.is_checked_whole; ++i) run({&draft, i});
    if (draft.definition == nullptr || draft.scope == nullptr || draft.output != Progress::kDone)
      return;
    if (draft.scope->prototype != nullptr) run({draft.scope->prototype});
    if (is_in_use(draft)) run({&draft, Step::kResult});
  }

  void run(Step first) {
    if (first.progress() != Progress::kWaiting) return;
    stack_ = {{first}};
    while (!stack_.empty()) {
      try {
        advance();
      } catch (const mdl::CompileError& error) {
        if (!has_enough_errors())
          errors_.insert(errors_.end(), error.diagnostics().begin(), error.diagnostics().end());
        finish(Progress::kFailed);
      }
    }
  }

  void finish(Progress outcome) {
    const Step step = stack_.back().step;
    const bool is_guessed = is_sketch_ && outcome == Progress::kFailed &&
                            step.slot == Step::kOutput && guess_types(*step.draft);
    step.progress() = is_guessed ? Progress::kDone : outcome;
    stack_.pop_back();
  }

  /// In a sketch, a bad attribute does not hide the type of its node's output.
  bool is_settled(Step read, Step reader) const {
    const bool is_own = read.draft == reader.draft && read.slot >= 0 && reader.slot < 0;
    return read.progress() == Progress::kDone ||
           (is_sketch_ && is_own && read.progress() == Progress::kFailed);
  }

  /// Takes the top step, or one that it reads, a little further.
  void advance() {
    Frame& frame = stack_.back();
    const Step step = frame.step;
    if (step.draft->is_broken) return finish(Progress::kFailed);
    if (frame.next < frame.reads.size()) {
      const Step read = frame.reads[frame.next];
      if (read.progress() == Progress::kStarted) refuse_cycle(read);
      if (read.progress() == Progress::kWaiting) return stack_.push_back({read});
      ++frame.next;
      if (is_settled(read, step)) return;
      if (!is_sketch_) return finish(Progress::kFailed);
      frame.reads_failure = true;  // a cycle may lie behind the other reads
      return;
    }
    if (frame.reads_failure) return finish(Progress::kFailed);
    // What a subgraph reads is known in full only after its prototype.
    if (step.progress() == Progress::kWaiting || step.draft->definition != nullptr) {
      step.progress() = Progress::kStarted;
      frame = {step, reads_of(step)};
      for (std::size_t i = 0; is_sketch_ && i < frame.reads.size(); ++i) {
        reads_.push_back({step, frame.reads[i]});
      }
      std::erase_if(frame.reads, [&](const Step& read) { return is_settled(read, step); });
      if (!frame.reads.empty()) return;
    }
    complete(step);
    finish(Progress::kDone);
  }

  [[noreturn]] void refuse_cycle(Step closing) const {
    const auto first = std::ranges::find(stack_, closing, &Frame::step);
    std::vector<std::string> names;
    bool is_of_subgraphs = false;
    std::string advice;
    for (auto frame = first; frame != stack_.end(); ++frame) {
      const Draft& draft = *frame->step.draft;
      is_of_subgraphs = is_of_subgraphs || draft.scope == nullptr;
      if (advice.empty() && is_pass(*draft.node)) {
        advice = fmt::format(". For the frame before, read ${}@previous", draft.node->name);
      }
      if (names.empty() || names.back() != draft.node->name) names.push_back(draft.node->name);
    }
    if (names.size() > kMostNamedInCycle) {
      names[kMostNamedInCycle] = fmt::format("({} more)", names.size() - kMostNamedInCycle);
      names.resize(kMostNamedInCycle + 1);
    }
    if (names.size() == 1 || names.back() != names.front()) names.push_back(names.front());
    const auto [draft, slot] = stack_.back().step;
    const Yaml* given = slot >= 0 ? draft->slots[slot].whole : nullptr;
    refuse(given != nullptr ? given->place : draft->node->place,
           fmt::format("these form a cycle, in which each {} the next: {}{}",
                       is_of_subgraphs ? "holds or reads" : "reads", fmt::join(names, " -> "),
                       advice));
  }

  void add_reads(const Yaml& yaml, const ir::Type* type, const Binder::Site& site,
                 std::vector<Step>& reads) {
    const Form form = form_of(yaml, type);
    for (std::size_t i = 0; i < yaml.items.size() && form == Form::kMixed; ++i) {
      add_reads(yaml.items[i], item_type(yaml, type, i), site.item(item_name(yaml, i)), reads);
    }
    if (form != Form::kReference && form != Form::kNode) return;
    const Target target = drafts_.target(yaml, site.scope, site.holder, site.suffix);
    if (const std::optional<Step> step = step_of(target)) reads.push_back(*step);
  }

  void add_reads(Draft& draft, const Slot& slot, std::vector<Step>& reads) {
    const Binder::Site site = Binder::site_of(draft, slot);
    if (slot.whole != nullptr) add_reads(*slot.whole, slot.declared_type(), site, reads);
    for (const auto& [key, value] : slot.components) {
      add_reads(*value, nullptr, {site.scope, draft, '/' + key->text}, reads);
    }
  }

  /// A subgraph's attribute and the input inside it are one value, which either may have been
  /// given. This is the other's step, if it was.
  std::optional<Step> giver_of(Step step) {
    Draft& draft = *step.draft;
    if (draft.definition != nullptr) {
      const bool has_default = draft.definition->inputs[step.slot].fallback != nullptr;
      if (draft.slots[step.slot].is_given() || !has_default) return std::nullopt;
      return Step{&drafts_.member(drafts_.inner(draft), step.slot), 0};
    }
    Draft& owner = *draft.scope->owner;
    if (draft.node->kind != Node::Kind::kInput || owner.scope == nullptr) return std::nullopt;
    const int index = owner.slot_index(draft.slots[0].declaration->name);
    if (!owner.slots[index].is_given() && draft.slots[0].whole != nullptr) return std::nullopt;
    return Step{&owner, index};
  }

  std::vector<Step> reads_of(Step step) {
    Draft& draft = *step.draft;
    std::vector<Step> reads;
    if (step.slot >= 0) {
      if (const std::optional<Step> giver = giver_of(step)) return {*giver};
      add_reads(draft, draft.slots[step.slot], reads);
      for (const int earlier : read_by_default(draft.slots[step.slot].declaration))
        reads.push_back({&draft, earlier});
    } else if (draft.is_checked_whole) {
      for (const Slot& slot : draft.slots) add_reads(draft, slot, reads);
    } else if (draft.definition == nullptr) {
      add_attributes(draft, reads);
    } else {
      add_subgraph_reads(step, reads);
    }
    return reads;
  }

  static void add_attributes(Draft& draft, std::vector<Step>& reads) {
    for (int i = 0; i < std::ssize(draft.slots); ++i) {
      reads.push_back({&draft, i});
    }
  }

  void add_subgraph_reads(Step step, std::vector<Step>& reads) {
    Draft& draft = *step.draft;
    if (draft.scope == nullptr) return add_members(draft, reads);
    reads.push_back({&drafts_.prototype(*draft.definition)});
    if (reads.back().progress() != Progress::kDone) return;
    const Survey& survey = surveys_[draft.definition];
    if (step.slot == Step::kResult) {
      if (survey.shared == nullptr) add_members(draft, reads);
    } else if (!survey.has_hosts) {
      add_attributes(draft, reads);
    } else if (draft.scope->prototype == nullptr) {
      reads.push_back({&draft, Step::kResult});
    }
  }

  /// Makes every member. A use needs only its output, but the graph or a prototype needs them all.
  void add_members(Draft& owner, std::vector<Step>& reads) {
    Scope& scope = drafts_.inner(owner);
    for (std::size_t i = 0; i < scope.members.size(); ++i) {
      Draft& member = drafts_.member(scope, i);
      if (owner.scope != nullptr) continue;
      reads.push_back({&member});
      for (int slot = 0; slot < std::ssize(member.slots) && !member.is_checked_whole; ++slot) {
        reads.push_back({&member, slot});
      }
    }
    const auto is_done = [](const Step& read) { return read.progress() == Progress::kDone; };
    if (owner.scope == nullptr && !std::ranges::all_of(reads, is_done)) return;
    if (const Yaml* output = output_of(owner))
      add_reads(*output, nullptr, output_site(owner), reads);
  }

  Binder::Site output_site(Draft& owner) {
    owner.argument = owner.scope == nullptr ? owner.definition->name : owner.argument;
    return {drafts_.inner(owner), owner, "/output"};
  }

  /// What `output` says, which needs no `$`, or else the last node that nothing reads.
  const Yaml* output_of(const Draft& owner) {
    const Definition& definition = *owner.definition;
    const Yaml*& output = surveys_[&definition].output;
    if (output != nullptr) return output;
    if (const Yaml* given = definition.output) {
      const bool is_bare = given->is_scalar() && form_of(*given, nullptr) == Form::kValue;
      return output = is_bare ? &drafts_.reference(given->text, given->place) : given;
    }
    for (std::size_t i = definition.inputs.size(); i < definition.member_count(); ++i) {
      const Draft& member = *owner.inner->members[i];
      if (!member.is_read || output == nullptr)
        output = &drafts_.reference(definition.member_name(i), member.node->place);
    }
    return output;
  }

  void complete(Step step) {
    Draft& draft = *step.draft;
    Node& node = *draft.node;
    if (step.slot >= 0) return complete_attribute(step);
    if (draft.is_checked_whole) binder_.bind_whole(draft);
    if (draft.definition != nullptr) complete_subgraph(step);
    const Yaml* last = draft.yaml != nullptr ? draft.yaml->find("last") : nullptr;
    if (last != nullptr && step.slot == Step::kOutput)
      node.last = drafts_.values().read(*last, node.type);
  }

  void complete_attribute(Step step) {
    Draft& draft = *step.draft;
    Attribute& attribute = draft.node->attributes[step.slot];
    const std::optional<Step> giver = giver_of(step);
    if (!giver) return binder_.bind(draft, draft.slots[step.slot], attribute);
    attribute.source = {.kind = Source::Kind::kConnection,
                        .type = attribute.type,
                        .place = draft.node->place,
                        .from = {giver->draft->node, giver->slot}};
  }

  void complete_subgraph(Step step) {
    Draft& draft = *step.draft;
    Node& node = *draft.node;
    if (draft.scope == nullptr) return complete_definition(draft);
    const Node& prototype = *drafts_.prototype(*draft.definition).node;
    node.type = prototype.type;
    if (step.slot != Step::kResult) return;
    node.shared = surveys_[draft.definition].shared;
    node.result = node.shared != nullptr ? prototype.result
                                         : binder_.bind_any(*output_of(draft), output_site(draft));
  }

  void complete_definition(Draft& owner) {
    const bool is_root = &owner == &drafts_.root();
    const Yaml* output = output_of(owner);
    if (output == nullptr && is_root) return;
    if (output == nullptr) refuse(owner.node->place, "this subgraph has no nodes");
    owner.node->result = binder_.bind_any(*output, output_site(owner));
    owner.node->type = owner.node->result.type;
    if (!is_root) survey(owner);
  }

  void survey(const Draft& owner) {
    const Definition& definition = *owner.definition;
    Survey& whole = surveys_[&definition];
    for (const Draft* draft : owner.inner->drafts) {
      const Survey part =
          draft->definition != nullptr ? surveys_[draft->definition] : Survey{.depth = 0};
      whole.size += 1 + (part.shared == nullptr ? part.size : 0);
      whole.depth = std::max(whole.depth, part.depth + 1);
      whole.has_hosts = whole.has_hosts || part.has_hosts || draft->node->kind == Node::Kind::kHost;
    }
    if (whole.depth > Drafts::kMaxNesting) {
      refuse(definition.place,
             fmt::format("subgraphs are nested more than {} deep", Drafts::kMaxNesting));
    }
    if (whole.size > Drafts::kMaxNodes) {
      refuse(definition.place,
             fmt::format("this subgraph expands to more than {} nodes", Drafts::kMaxNodes));
    }
    if (whole.has_hosts || definition.uses < 2 || whole.size <= kLargestExpanded) return;
    // A function cannot be given a field, which is a function itself.
    const auto takes_field = [](const auto& input) { return is_field(input.declaration.type); };
    if (std::ranges::any_of(definition.inputs, takes_field)) return;
    Subgraph& shared = data_.shared.emplace_back(Subgraph{definition.name, {}});
    for (std::size_t i = 0; i < definition.inputs.size(); ++i)
      shared.inputs.push_back(owner.inner->members[i]->node);
    whole.shared = &shared;
  }

  Graph::Data& data_;
  bool is_sketch_;
  std::vector<mdl::Diagnostic>& errors_;
  std::vector<Findings::Read>& reads_;
  Drafts& drafts_;
  Binder binder_;
  std::map<const Definition*, Survey> surveys_;
  std::vector<Frame> stack_;
};

}  // namespace

void check_graph(Graph::Data& data, mdl::Loader& loader, Findings& findings) {
  GraphChecker(data, loader, findings).check();
}

Step step_of(Draft& draft, int slot) {
  return {&draft, draft.is_checked_whole ? Step::kOutput : slot};
}

std::optional<Step> step_of(const Target& target) {
  // An object's shader may read a field of that object, and a layer may draw it with another
  // shader. The host finds the cycles that are real.
  const Node& node = *target.draft->node;
  const bool is_left_to_host =
      node.kind == Node::Kind::kHost && target.attribute.empty() &&
      (!target.steps.empty() || (node.type && node.type->name == "Object"));
  if ((target.previous || is_left_to_host) && !target.draft->is_broken) return std::nullopt;
  return step_of(*target.draft, target.attribute.empty()
                                    ? Step::kOutput
                                    : target.draft->slot_index(target.attribute));
}

void drop_repeats(std::vector<mdl::Diagnostic>& diagnostics) {
  std::set<std::string> seen;
  std::erase_if(diagnostics,
                [&](const mdl::Diagnostic& one) { return !seen.insert(to_string(one)).second; });
}

std::vector<int> read_by_default(const ir::Variable* declaration) {
  if (declaration == nullptr || declaration->default_value == nullptr ||
      declaration->default_value->is_constant())
    return {};
  std::vector<int> earlier;
  std::unordered_set<const ir::Expr*> seen;
  for (std::vector<const ir::Expr*> pending = {declaration->default_value}; !pending.empty();) {
    const ir::Expr* expression = pending.back();
    pending.pop_back();
    if (!seen.insert(expression).second) continue;
    if (expression->kind == ir::ExprKind::kVariable) earlier.push_back(expression->variable->index);
    pending.insert(pending.end(), expression->operands.begin(), expression->operands.end());
  }
  return earlier;
}

}  // namespace traxlab::graph
