#pragma once

#include <map>

#include "compiler/backend/distribution/shares.hpp"
#include "compiler/backend/distribution/text_results.hpp"

namespace traxlab::backend {

/// A distribution function, and what all its routines are built from.
struct DistributionSource {
  PartList parts;
  /// For the code that belongs to no one part.
  ir::Location location;
  /// For a BSDF, the material's ior and thin_walled, and the parts' normal.
  material::Nodes medium = {};
  /// Of the function that holds each part's code.
  std::vector<std::string> names = {};

  bool is_edf() const { return parts.type->is(ir::TypeKind::kEdf); }
  /// Whether it is so small that it is quicker with no calls, though sample then has its own copy
  /// of evaluate.
  bool is_flat() const;
  /// Group 0 has what belongs to no one part, and group i + 1 the arguments of part i.
  std::vector<material::Nodes> argument_groups() const;
};

/// One pass from the root to the lobes, in straight-line code. Each part is visited once, with the
/// sum of the shares that reach it, so the code is as long as the list of parts.
class Walk {
 public:
  using Views = std::map<Setting, Flat>;

  /// A lobe, when its turn comes.
  struct Lobe {
    int index;
    Flat share;
    Flat point;

    Operand chance() const { return share.back(); }
  };

  Walk(Program& program, Builder& builder, const DistributionSource& source,
       const TextResults& cache);

  // One of these comes first.
  /// Makes the root's view. `medium_inputs` are ior1, ior2 and k1; an EDF has none.
  void look_from(const Flat& medium_inputs);
  /// Takes what another walk has made.
  void set_views(Views views) { views_ = std::move(views); }

  /// The weights of the shares are those toward `k2`.
  void run(const Flat& k2, const std::function<void(const Lobe&)>& visit);

  /// Builds `body` as the part's own function. Its arguments are `first`, and then the part's.
  Flat in_part(int index, Library::Arguments first, const Library::Body& body);

  /// Whether the part's arguments take no more than loads.
  bool is_ready(int index) const { return arguments_.is_ready(index + 1); }

  const Library& library() const { return library_; }
  /// The root's, and any that `run` has needed.
  const Views& views() const { return views_; }
  /// In the state's own setting.
  const Flat& root_view() const { return views_.at({}); }

 private:
  const Flat& view(const Setting& setting);
  const Flat& meeting(const Setting& setting, const Flat& k2);
  Flat divide(int index, const Flat& share, const Flat& k2);

  const DistributionSource& source_;
  Builder& builder_;
  Library library_;
  PartArguments arguments_;
  Views views_;
  std::map<const material::Node*, Flat> meetings_;  // by normal
};

}  // namespace traxlab::backend
