// The edits, for `apply_edits` and for each other. Each throws InputError to refuse.
#pragma once

#include "app/studio/document/editing.hpp"

namespace traxlab::studio {

// attribute_edits.cc
void set_edit(Editing& work, const Yaml& edit);
void reset_edit(Editing& work, const Yaml& edit);
void connect_edit(Editing& work, const Yaml& edit);
void disconnect_edit(Editing& work, const Yaml& edit);
void state_edit(Editing& work, const Yaml& edit);
void code_edit(Editing& work, const Yaml& edit);
void keys_edit(Editing& work, const Yaml& edit);
void preset_edit(Editing& work, const Yaml& edit);
void save_preset_edit(Editing& work, const Yaml& edit);
void remove_preset_edit(Editing& work, const Yaml& edit);

void connect(Editing& work, const std::string& from, const SlotName& slot,
             const std::string& steps = "");
/// Takes away the connections at those paths, and with them all that is at `others`.
void unplug(Editing& work, const std::vector<Path>& paths, std::vector<Path> others = {});

// node_edits.cc
void add_edit(Editing& work, const Yaml& edit);
void add_input_edit(Editing& work, const Yaml& edit);
void rename_edit(Editing& work, const Yaml& edit);
void duplicate_edit(Editing& work, const Yaml& edit);
void remove_edits(Editing& work, std::span<const Yaml> edits);
void move_edits(Editing& work, std::span<const Yaml> edits);

/// Makes a node that is written in place one of its own, and gives its address. Others stay.
Address with_own_name(Editing& work, const Address& node, std::string name = "");
/// `at`, in whole numbers.
Yaml position_yaml(const std::array<double, 2>& position);

// graph_edits.cc
void output_edit(Editing& work, const Yaml& edit);
void import_edit(Editing& work, const Yaml& edit);
void group_edit(Editing& work, const Yaml& edit);
void remove_subgraph_edit(Editing& work, const Yaml& edit);

/// Gives the path of a scope's `nodes`, `inputs` or the like, which it adds in its usual place.
Path section(Editing& work, const std::string& scope, const std::string& key);
/// Throws unless it can name a node.
void check_new_name(const Yaml& root, const std::string& scope, const std::string& name);

}  // namespace traxlab::studio
