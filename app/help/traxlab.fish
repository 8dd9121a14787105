# Completion of traxlab for fish. The command itself says what may come next.

function __traxlab_answer
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l program (string replace -r '^~' $HOME -- $words[1])
    set -e words[1]
    $program --complete $words "$typed" 2>/dev/null
end

complete -c traxlab -f -a '(__traxlab_answer | string match -rv \'^:f[a-z]+$\')'
complete -c traxlab -n 'contains :files (__traxlab_answer)' -F
complete -c traxlab -n 'contains :folders (__traxlab_answer)' -a '(__fish_complete_directories)'
