#!/bin/sh
# Stands in for each compiler in a checking build of a student's own Makefile. Under the name `build`, it starts that
# build with its own folder first on the search path.
here=$(cd "$(dirname "$0")" && pwd)
name=$(basename "$0")
if [ "$name" = build ]; then
  export JUDGE_PATH="$PATH"
  PATH=$here:$PATH exec "$@"
fi
# A stripped program has no lines to report.
if [ "$name" = strip ]; then
  case " $* " in
    *" -o "*) PATH=$JUDGE_PATH exec strip "$@" ;;
  esac
  exit 0
fi

links=yes
for word; do
  shift
  case $word in
    -c | -S | -E | -M | -MM | -r | -shared) links= ;;
    -static | -s | -Wl,-s | -Wl,--strip-all | -fsanitize=* | -fno-sanitize*) continue ;;
  esac
  set -- "$@" "$word"
done
set -- "$@" COMPILE_ARGS
[ -z "$links" ] || set -- "$@" -x none "$here/support.o" LINK_ARGS
PATH=$JUDGE_PATH exec "$name" "$@"
