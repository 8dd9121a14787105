#!/bin/bash
# installed.sh BUILD [CMAKE ARGUMENT...]: installs that build, moves the result, and uses it as an
# outside project and a user would.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
build=$1
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cmake --install "$build" --prefix "$scratch/first place" >/dev/null
prefix="$scratch/second place"
mv "first place" "$prefix"
export PATH="$prefix/bin:$PATH"

for file in man/man1/traxlab-material-bake.1.gz bash-completion/completions/traxlab \
  zsh/site-functions/_traxlab fish/vendor_completions.d/traxlab.fish doc/traxlab/copyright; do
  ls "$prefix/share/$file"
done

"$here/commands.sh"
grep -F "$prefix/share/traxlab/isa/target" "my work/my tracer/compile_flags.txt"

cp -r "$here/../../examples/own_memory" "own memory"
cmake -S "own memory" -B outside -DCMAKE_PREFIX_PATH="$prefix" "$@"
cmake --build outside
# Programs must now be built with this header, and not with the source tree's.
echo '#define IS_INSTALLED true' >>"$prefix/share/traxlab/isa/target/trax.hpp"
cat >installed.cc <<'END'
#include "trax.hpp"
static_assert(IS_INSTALLED);
void trax_main() { storef(1, GetFrameBuffer()); }
END
outside/own_memory installed.cc installed.png
ls installed.png
