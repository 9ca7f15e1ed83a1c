from typing import Literal

from tagbridge.cli.printing import show

# cyclopts offers file names only for `Path` options, and ours are text, such as `-` or `ud:en_ewt`.
_FILE_NAMES = {
    "bash": "complete -o default -F _tagbridge tagbridge",
    "zsh": """_tagbridge_or_files() {
  _cyclopts_tagbridge
  (( compstate[nmatches] )) || { _files && compstate[insert]=unambiguous }
}
compdef _tagbridge_or_files tagbridge""",
    "fish": "complete -c tagbridge -n 'not __fish_use_subcommand' --force-files",
}


def completion(shell: Literal["bash", "zsh", "fish"], /) -> None:
    """Print a script that lets your shell complete commands, options and file names.

    Example: `tagbridge completion bash > ~/.tagbridge.bash`

    Then have the shell's start-up file `source` it.

    Parameters
    ----------
    shell
        The shell that you use.
    """
    from tagbridge.cli.main import build_app

    show(build_app().generate_completion(shell=shell), _FILE_NAMES[shell])
