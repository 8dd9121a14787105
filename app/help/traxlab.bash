# Completion of traxlab for bash. The command itself says what may come next.
# shellcheck shell=bash

_traxlab() {
  # COMP_WORDS and $2 are split at = and : too, and traxlab wants whole words.
  local words word paths=''
  # shellcheck disable=SC2162 # a backslash does quote a space here
  read -a words <<<"${COMP_LINE:0:COMP_POINT}."
  words[-1]=${words[-1]%.}
  local lead=''
  [[ ${words[-1]} != *"$2" ]] || lead=${words[-1]%"$2"}

  COMPREPLY=()
  while IFS=$'\t' read -r word _; do
    case $word in
      :files) paths='file' ;;
      :folders) paths='directory' ;;
      *) COMPREPLY+=("${word#"$lead"}") ;;
    esac
  done < <("${1/#\~/$HOME}" --complete "${words[@]:1}" 2>/dev/null)

  if [[ ${COMPREPLY[0]-} == *= ]]; then
    compopt -o nospace
  elif [[ -n $paths ]]; then
    compopt -o filenames
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -A "$paths" -- "$2")
  fi
}

complete -F _traxlab traxlab
