#include <cstdio>
#include <map>
#include <memory>
#include <sstream>

#include "command.hpp"

namespace sinew::cli {
namespace {

/// Each script looks up the command typed so far, and offers its words. Where those are flags and
/// no dash has been typed, the shell offers files.
struct Script {
    std::string_view head;
    std::string_view before_words;  ///< After the command, which is in single quotes.
    std::string_view after_words;
    std::string_view tail;
};

constexpr Script bash{R"(_sinew() {
    local typed=${COMP_WORDS[COMP_CWORD]} command= choices=
    ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}
    [[ $command == weights ]] && ((COMP_CWORD > 2)) && command+=" ${COMP_WORDS[2]}"
    case $command in
        )",
                      ") choices='", "' ;;\n        ", R"(*) ;;
    esac
    COMPREPLY=()
    if [[ $typed == -* || $choices != -* ]]; then
        COMPREPLY=($(compgen -W "$choices" -- "$typed"))
    fi
}
complete -o default -F _sinew sinew
)"};

constexpr Script zsh{R"(#compdef sinew
local command= choices=
((CURRENT > 2)) && command=$words[2]
[[ $command == weights ]] && ((CURRENT > 3)) && command+=" $words[3]"
case $command in
    )",
                     ") choices='", "' ;;\n    ", R"(*) ;;
esac
if [[ $PREFIX == -* || $choices != -* ]]; then
    compadd -- ${=choices}
else
    _files
fi
)"};

constexpr Script fish{R"(function __sinew_choices
    set -l typed (commandline -opc)
    set -l choices
    set -l last 2
    test "$typed[2]" = weights; and set last 3
    switch "$typed[2..$last]"
        case )",
                      "\n            set choices ", "\n        case ", R"fish('*'
    end
    if string match -q -- '-*' (commandline -ct); or not string match -q -- '-*' "$choices"
        string join \n -- $choices
    end
end
complete -c sinew -a '(__sinew_choices)'
)fish"};

constexpr Script powershell{R"(Register-ArgumentCompleter -Native -CommandName sinew -ScriptBlock {
    param($typed, $line, $cursor)
    $words = @($line.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor })
    $last = if ($words[1].Value -eq 'weights') { 2 } else { 1 }
    $choices = switch ($words[1..$last] -join ' ') {
        )",
                            " { '", "' }\n        ", R"(default { '-' }
    }
    if ($typed.StartsWith('-') -or -not $choices.StartsWith('-')) {
        $choices.Split(' ') | Where-Object { $_.StartsWith($typed) }
    }
}
)"};

/// For each command, and for none: its members if it is a group, and else its flags.
std::map<std::string, std::string> words_by_command() {
    std::map<std::string, std::string> words;
    for (const Command& command : all_commands()) {
        const std::size_t space = command.name.find(' ');
        words[space == std::string::npos ? "" : command.name.substr(0, space)] +=
            command.name.substr(space + 1) + " ";
        for (const Option& option : command.options) {
            std::istringstream names(option.names);
            for (std::string name; std::getline(names, name, ',');) {
                if (name.starts_with('-')) words[command.name] += name + " ";
            }
        }
    }
    words[""] += "--version ";
    words["completion"] = "bash zsh fish powershell ";
    return words;
}

}  // namespace

Command completion_command() {
    const auto shell = std::make_shared<std::string>();
    Command command{"completion",
                    "Print a script that completes commands and flags",
                    "An installation has those for bash, zsh and fish in place.\n\n"
                    "Example:\n  sinew completion powershell",
                    {{"shell", "SHELL", "bash, zsh, fish or powershell", shell.get(), true}}};
    command.run = [shell](Report& /*report*/) {
        const auto script = choose<Script>(
            "the shell", *shell,
            {{"bash", bash}, {"zsh", zsh}, {"fish", fish}, {"powershell", powershell}});
        std::string text(script.head);
        for (const auto& [name, words] : words_by_command()) {
            text.append("'").append(name).append("'").append(script.before_words);
            text.append(words).append("--help").append(script.after_words);
        }
        std::fputs(text.append(script.tail).c_str(), stdout);
        return done;
    };
    return command;
}

}  // namespace sinew::cli
