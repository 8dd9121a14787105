#compdef traxlab
# Completion of traxlab for zsh, after compinit. The command itself says what may come next.

_traxlab() {
  local line paths ret=1
  local -a whole keys
  for line in ${(f)"$(${~${(Q)words[1]}} --complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"}; do
    case $line in
      :files | :folders) paths=$line ;;
      *=$'\t') keys+=(${line%$'\t'}) ;;
      *) whole+=(${${${line//:/\\:}%$'\t'}/$'\t'/:}) ;;
    esac
  done

  _describe traxlab whole && ret=0
  compadd -Q -S '' -a keys && ret=0
  if [[ -n $paths ]]; then
    compset -P '*='
    if [[ $paths == :files ]]; then _files && ret=0; else _files -/ && ret=0; fi
  fi
  return ret
}

# Found in fpath, this file is the function's first call.
if [[ $funcstack[1] == _traxlab ]]; then _traxlab "$@"; else compdef _traxlab traxlab; fi
