# shellcheck shell=sh disable=SC2154,SC3013
# Starts the hooks. hooks.json sets $hooks to the folder above this one, and $0 to a
# function in entry.py. It also sets a trap that makes every other way out exit with 1.
#
# Hooks run outside the sandbox, and the model can replace any file in the work tree,
# such as an active virtualenv's python3. So this takes the first Python 3.9 or newer
# on PATH that is not in the work tree.

start='import sys
if sys.version_info < (3, 9): sys.exit(9)
import os
os.chdir(sys.argv[1]); sys.path.append(os.path.abspath(sys.argv[2]))
from codex_hooks import entry
getattr(entry, sys.argv[3])()'

cd -P . || exit 1
here=$PWD
top=$here
until [ -f "$top/.git" ] || [ -f "$top/.git/HEAD" ] || [ -z "$top" ]; do
  top=${top%/*}
done
top=${top:-$here}

in_work_tree() {
  while [ -n "$1" ]; do
    [ "$1" -ef "$top" ] && return 0
    set -- "${1%/*}"
  done
  return 1
}

for name in python3 'python3.[1-9][0-9]' python3.9; do
  folders=$PATH:/usr/bin:/usr/local/bin:/opt/homebrew/bin:
  while [ -n "$folders" ]; do
    folder=${folders%%:*}
    folders=${folders#*:}
    case $folder in /*) ;; *) continue ;; esac
    for python in "$folder"/$name; do
      [ -x "$python" ] || continue
      cd -P "$folder" || continue
      if in_work_tree "$folder" || in_work_tree "$PWD"; then continue; fi
      # From /, a version manager's shim cannot be steered by a file in the work tree.
      cd / && "$python" -I -S -X utf8 -c "$start" "$here" "$hooks" "$0"
      case $? in
        0) trap - EXIT && exit 0 ;;
        9 | 126 | 127) ;; # too old, or a shim with nothing behind it
        *) exit 1 ;;
      esac
    done
  done
done
echo "codex-hooks needs Python 3.9 or newer, outside the work tree" >&2
exit 1
