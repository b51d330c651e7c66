# shellcheck shell=bash
# Completion for spotcheck and spotcheck-cli. Commands, options and settings come from their --help.

_spotcheck_help() {
  LC_ALL=C.UTF-8 LANGUAGE='' "$@" 2>/dev/null
}

_spotcheck() {
  # Bash also breaks words at "=" and ":", so the line is split here, at spaces alone.
  local -r line=${COMP_LINE:0:COMP_POINT}
  local -r word=${line##* }
  local -a before
  read -ra before <<<"${line% *}"

  local -a program=("${before[0]/#\~/$HOME}")
  local option=${before[-1]} typed=$word choices=''
  [[ $word != --*=* ]] || option=${word%%=*} typed=${word#*=}
  [[ ${program[0]} != *-cli ]] || program+=("${before[1]:-help}")

  if [[ ${program[0]} == *-cli && ${#before[@]} == 1 ]]; then
    choices="$(_spotcheck_help "${program[@]}" | sed -n 's/^  \([a-z]*\) .*/\1/p') --help --version"
  else
    case $option in
      --a | --b | --engine)
        choices=$(_spotcheck_help "${program[@]}" --help | sed -n 's/plugin\|python\|file/&:/g; s/^Engines: //p') ;;
      --algorithm) choices=$(_spotcheck_help "${program[@]}" --help-all | sed -n 's/^Settings of \([^,]*\),.*/\1/p') ;;
      --set | --vary) choices=$(_spotcheck_help "${program[@]}" --help-all | sed -n 's/^  \([a-z_]*=\).*/\1/p') ;;
      *)
        if [[ $word == -* && $word != *=* ]]; then
          choices=$(_spotcheck_help "${program[@]}" --help-all | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p')
        elif [[ $typed == demo:* ]]; then
          choices=$(printf 'demo:%s ' crystal powder target event three short tall plateau)
        else
          choices=$(_spotcheck_help "${program[@]}" --help-all | sed -n "s/^  ${option//[^a-z-]/_}=\([a-z|-]*|[a-z-]*\) .*/\1/p" | tr '|' ' ')
        fi ;;
    esac
  fi

  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$typed" | sort -u)
  [[ ${COMPREPLY[0]:-} != *[=:] ]] || compopt -o nospace 2>/dev/null
  [[ $typed != *:* || $COMP_WORDBREAKS != *:* ]] || COMPREPLY=("${COMPREPLY[@]#*:}")
}

complete -o default -F _spotcheck spotcheck spotcheck-cli
